/**
 * The shape of a module, for callers that have no type checker. The compiler holds it to the declared types.
 * Each object is strict: a key that nothing reads is most likely a misspelling of one that matters.
 * Making a schema is slow, so those of each kind stand in a function, which runs only if the kind is met.
 */
import * as z from 'zod';
import type { DebugInfo, FunctionDebugInfo } from '../debug/debug-info.js';
import { ATOMIC_OPERATORS, CANARY, CONVERSIONS, OPERATORS, ORDERINGS } from '../instructions.js';
import { PREDICATES } from '../predicates.js';
import { type IntrinsicName, isIntrinsicName } from '../intrinsics.js';
import type { Module } from '../module.js';
import type { Operand } from '../operands.js';
import { CONVENTIONS } from '../signature.js';
import type { MemoryType } from '../structs.js';
import { FLOAT_TYPES, type IntegerType, isFloat, isType, isVector, type Type, type VectorType } from '../types.js';
import { ALIGNMENT_RULE, isAlignment, isLinkerName, LINKER_NAME_RULE } from './ranges.js';
import { apart, inFullOnKind, ofKind, orNothing, testOnKind, unionOnKind } from './schema-parts.js';

function once<Made>(make: () => Made): () => Made {
  let made: Made | undefined;
  return () => (made ??= make());
}

const string = z.string();
const boolean = z.boolean();
const flag = boolean.optional();
const int = z.int();
const size = int.min(0);
// Columns hold ids and positions in 32 bits.
const position = z.int32();
const id = position.min(0);
const type = z.custom<Type>(isType, 'expected a type, such as i32, i64, f64 or ptr');
const align = z.custom<number>(isAlignment, ALIGNMENT_RULE);
const linkerName = string.refine(isLinkerName, LINKER_NAME_RULE);
const ordering = once(() => z.enum(ORDERINGS));
const access = once(() => z.enum(['plain', 'volatile', ...ORDERINGS]));

const integer = once(() => ({
  type: z.custom<IntegerType | 'ptr' | 'ref'>(
    (value) => isType(value) && !isFloat(value) && !isVector(value),
    'expected an integer type or ptr',
  ),
  value: z.bigint(),
}));
const float = () => ({ type: z.enum(FLOAT_TYPES), bits: z.bigint() });
const symbolAddress = once(() => ({ type: z.literal('ptr'), symbol: string, offset: int }));
const blockAddress = () => ({ type: z.literal('ptr'), function: string, block: string });
const vector = () => ({
  type: z.custom<VectorType>((value) => isType(value) && isVector(value), 'expected a type such as v4i32'),
  lanes: z.array(z.bigint()),
});
const constants = { integer, symbol: symbolAddress, float, vector, undefined: () => ({ type }), blockAddress };
const isConstant = testOnKind(constants);
export const operand = z.custom<Operand>(
  (value) => (typeof value === 'number' ? (value | 0) === value && value >= 0 : isConstant(value)),
  { error: "expected a local's index or a constant", params: { ifObject: inFullOnKind(constants) } },
);
const operands = z.array(operand);
const ids = z.array(id);

const struct = once(() => {
  const memoryType: z.ZodType<MemoryType> = z.custom<MemoryType>(
    (value) => isType(value) || aggregate.safeParse(value).success,
    {
      error: 'expected a type, a struct with fields, or an array with elements',
      params: { ifObject: () => aggregate },
    },
  );
  const fields = z.array(z.strictObject({ name: string, type: memoryType })).min(1, 'a struct needs a field');
  const withFields = ofKind('struct', { fields });
  const aggregate = z.discriminatedUnion('kind', [
    withFields,
    ofKind('array', { element: memoryType, count: int.min(1) }),
  ]);
  return withFields;
});

const passing = unionOnKind({
  direct: () => ({}),
  extended: () => ({ signed: boolean }),
  group: () => ({ count: int.min(1), align }),
  stackCopy: () => ({ size, align }),
  resultAddress: () => ({}),
  byValue: () => ({ struct: struct() }),
});
const passed = z.array(z.strictObject({ type, passing }));
export const signature = apart(() =>
  z.strictObject({
    parameters: passed,
    results: passed,
    variadic: boolean,
    convention: z.enum(CONVENTIONS).optional(),
  }),
);

const calling = () => ({
  position,
  results: ids,
  callee: operand,
  arguments: operands,
  signature,
  safepoint: flag,
  untracked: flag,
});

const assembling = once(() => {
  const reference = () => ({ index: id, modifier: string });
  const pieces = z.array(z.union([string, unionOnKind({ operand: reference, label: reference, unique: () => ({}) })]));
  const described = z.strictObject({
    direction: z.enum(['in', 'out']),
    codes: z.array(string),
    early: flag,
    tie: id.optional(),
    indirect: flag,
  });
  const code = z.strictObject({
    pieces,
    operands: z.array(described),
    clobbers: z.array(string),
    volatile: boolean,
    dialect: string.optional(),
    alignStack: flag,
  });
  return { position, code, results: ids, arguments: operands };
});

const result = id;
const instruction = unionOnKind({
  address: () => ({ position, result, base: operand, index: orNothing(() => operand), scale: int, offset: int }),
  load: () => ({ position, result, address: operand, access: access(), unaligned: flag, aligned: flag }),
  compare: () => ({ position, result, predicate: z.enum(PREDICATES), left: operand, right: operand }),
  binary: () => ({ position, result, operator: z.enum(OPERATORS), left: operand, right: operand }),
  store: () => ({ position, address: operand, value: operand, access: access(), unaligned: flag }),
  call: () => ({ ...calling(), tail: boolean, mustTail: flag, returnsTwice: boolean }),
  convert: () => ({ position, result, conversion: z.enum(CONVERSIONS), value: operand }),
  select: () => ({ position, result, condition: operand, whenTrue: operand, whenFalse: operand }),
  copy: () => ({ position, result, value: operand }),
  intrinsic: () => ({
    position,
    name: z.custom<IntrinsicName>((name) => typeof name === 'string' && isIntrinsicName(name), 'no such intrinsic'),
    results: ids,
    arguments: operands,
  }),
  shuffle: () => ({ position, result, left: operand, right: operand, lanes: z.array(z.int32()).min(1) }),
  targetIntrinsic: () => ({ position, name: string, results: ids, arguments: operands }),
  reserve: () => ({ position, result, size, align, nearCanary: id.max(CANARY).optional() }),
  alloca: () => ({ position, result, size: operand, align }),
  atomicUpdate: () => ({
    position,
    result,
    operator: z.enum(ATOMIC_OPERATORS),
    address: operand,
    value: operand,
    ordering: ordering(),
    unaligned: flag,
  }),
  compareExchange: () => ({
    position,
    result,
    address: operand,
    expected: operand,
    replacement: operand,
    ordering: ordering(),
    unaligned: flag,
  }),
  fence: () => ({ position, ordering: ordering() }),
  assembly: assembling,
  readRegister: () => ({ position, result, register: string }),
  writeRegister: () => ({ position, register: string, value: operand }),
  landingPad: () => {
    const clause = unionOnKind({
      catch: () => ({ type: orNothing(() => string) }),
      filter: () => ({ types: z.array(string) }),
    });
    return { position, results: ids, clauses: z.array(clause), cleanup: boolean };
  },
});

const terminator = unionOnKind({
  branch: () => ({
    position,
    condition: operand,
    whenTrue: id,
    whenFalse: id,
    probability: orNothing(() => z.number().min(0).max(1)),
  }),
  jump: () => ({ position, target: id }),
  return: () => ({ position, values: operands }),
  switch: () => ({
    position,
    value: operand,
    cases: z.array(z.strictObject({ value: z.bigint(), target: id })),
    otherwise: id,
  }),
  indirectJump: () => ({ position, address: operand, targets: ids }),
  unreachable: () => ({ position }),
  invoke: () => ({ ...calling(), normal: id, unwind: id, returnsTwice: flag }),
  assemblyJump: () => ({ ...assembling(), next: id, targets: ids }),
  resume: () => ({ position, exception: operand }),
});

const phi = apart(() => ofKind('phi', { position, result, blocks: ids, values: operands }));
const block = apart(() =>
  z.strictObject({ name: string, phis: z.array(phi), instructions: z.array(instruction), terminator }),
);

const dataItem = once(() =>
  unionOnKind({
    integer,
    float,
    symbol: symbolAddress,
    blockAddress,
    bytes: () => ({
      // `instanceof` would refuse an array from another realm.
      bytes: z.custom<Uint8Array>(
        (bytes) => Object.prototype.toString.call(bytes) === '[object Uint8Array]',
        'expected a Uint8Array',
      ),
    }),
    zeros: () => ({ size }),
    distance: () => {
      const address = unionOnKind({ symbol: symbolAddress, blockAddress });
      return { type: z.enum(['i32', 'i64']), to: address, from: address };
    },
  }),
);

/** Debug information has schemas of its own, which a module that has none does not pay for. */
const checkedLater = <Part>() => z.custom<Part>().optional();

const head = {
  position,
  name: linkerName,
  linkage: z.enum(['external', 'internal', 'private', 'weak', 'common']),
  visibility: z.enum(['default', 'hidden', 'protected']),
  preemptible: boolean,
  eager: flag,
};
const group = apart(() => z.strictObject({ name: linkerName, comdat: boolean })).optional();
const place = { section: orNothing(() => linkerName), group, retained: flag, associated: string.optional() };
const storage = { threadLocal: boolean, localDynamic: flag, initialExec: flag, localExec: flag };
const symbol = unionOnKind({
  function: () => ({
    ...head,
    signature,
    parameters: ids,
    locals: z.array(z.strictObject({ name: string, type, mutable: boolean })),
    blocks: z.array(block).min(1, 'a function needs a block'),
    ...place,
    align: orNothing(() => align),
    framePointer: z.enum(['always', 'calls']).optional(),
    probeStack: flag,
    noRedZone: flag,
    noJumpTables: flag,
    personality: string.optional(),
    reservedRegisters: z.array(linkerName).optional(),
    realignStack: align.optional(),
    stackProtector: flag,
    markBranchTargets: flag,
    unmarkedEntry: flag,
    naked: flag,
    signReturn: z.enum(['always', 'calls']).optional(),
    secondKey: flag,
    features: z.array(linkerName).optional(),
    prefix: apart(() => z.array(dataItem())).optional(),
    prologue: apart(() => z.array(dataItem())).optional(),
    debug: checkedLater<FunctionDebugInfo>(),
  }),
  data: () => ({
    ...head,
    ...place,
    ...storage,
    items: z.array(dataItem()),
    align,
    readOnly: boolean,
    zeroFilled: flag,
  }),
  declaration: () => ({ ...head, ...storage }),
  alias: () => ({ ...head, target: ofKind('symbol', symbolAddress()) }),
});

const hooks = z.array(z.strictObject({ function: string, priority: id.max(65535), group }));

export const moduleSchema: z.ZodType<Module> = z.strictObject({
  source: orNothing(() => z.strictObject({ file: string, text: string })),
  target: orNothing(() => string.min(1, "a target's name is not empty")),
  shared: flag,
  noPlt: flag,
  assembly: z.array(string).optional(),
  stackGuard: apart(() =>
    z.strictObject({
      kind: z.enum(['global', 'tls', 'sysreg']).optional(),
      register: linkerName.optional(),
      offset: z.int32().optional(),
      symbol: linkerName.optional(),
    }),
  ).optional(),
  markBranchTargets: flag,
  shadowStack: flag,
  signedReturns: flag,
  symbols: z.array(symbol),
  constructors: hooks,
  destructors: hooks,
  debug: checkedLater<DebugInfo>(),
});
