/** The operations that work lane by lane: arithmetic, comparisons, selects and casts. */
import {
  bitsOf,
  integer,
  isFloat,
  isInteger,
  type BinaryOperator,
  type Conversion,
  type Operand,
  type Predicate,
  type Type,
} from '@placement/ir';
import { regroup } from '../function/bits.js';
import type { Emitter } from '../function/emitter.js';
import type { FunctionReader } from '../function/function-reader.js';
import { isUndefined, laneOf, type Value } from '../function/value.js';
import { zeroOf } from '../syntax/constants.js';
import { laneTypeOf, type LlvmType } from '../syntax/types.js';

type Cast = Conversion | 'ptrtoint' | 'ptrtoaddr' | 'inttoptr';
type Check = (from: Type, to: Type) => boolean;

const BINARY_OPERATORS: ReadonlySet<string> = new Set<BinaryOperator>([
  ...(['add', 'sub', 'mul', 'sdiv', 'udiv', 'srem', 'urem', 'and', 'or', 'xor', 'shl', 'lshr', 'ashr'] as const),
  ...(['fadd', 'fsub', 'fmul', 'fdiv', 'frem'] as const),
]);
const INTEGER_PREDICATES: ReadonlyMap<string, Predicate> = new Map(
  (['eq', 'ne', 'slt', 'sle', 'sgt', 'sge', 'ult', 'ule', 'ugt', 'uge'] as const).map((name) => [name, name]),
);
const FLOAT_PREDICATES: ReadonlyMap<string, Predicate> = new Map(
  (
    [
      'foeq',
      'fone',
      'folt',
      'fole',
      'fogt',
      'foge',
      'ford',
      'fueq',
      'fune',
      'fult',
      'fule',
      'fugt',
      'fuge',
      'funo',
    ] as const
  ).map((name) => [name.slice(1), name]),
);

const widens: Check = (from, to) => isInteger(from) && isInteger(to) && bitsOf(from) < bitsOf(to);
const floatToInteger: Check = (from, to) => isFloat(from) && isInteger(to);
const pointerToInteger: Check = (from, to) => from === 'ptr' && isInteger(to);
const CASTS: Readonly<Record<Cast, Check>> = {
  zext: widens,
  sext: widens,
  trunc: (from, to) => widens(to, from),
  fpext: (from, to) => from === 'f32' && to === 'f64',
  fptrunc: (from, to) => from === 'f64' && to === 'f32',
  fptosi: floatToInteger,
  fptoui: floatToInteger,
  sitofp: (from, to) => floatToInteger(to, from),
  uitofp: (from, to) => floatToInteger(to, from),
  ptrtoint: pointerToInteger,
  ptrtoaddr: pointerToInteger,
  inttoptr: (from, to) => pointerToInteger(to, from),
  bitcast: (from, to) => (from === 'ptr') === (to === 'ptr'),
};

export function isBinaryOperator(opcode: string): opcode is BinaryOperator {
  return BINARY_OPERATORS.has(opcode);
}

export function isCast(opcode: string): opcode is Cast {
  return Object.hasOwn(CASTS, opcode);
}

function requireLanes(emit: Emitter, opcode: string, { type }: Value, suits: (lane: Type) => boolean): void {
  const lane = laneTypeOf(type);
  if (lane === undefined || !suits(lane)) throw emit.error(`\`${opcode}\` does not apply to ${type.name}`);
}

export function binary(emit: Emitter, operator: BinaryOperator, left: Value, right: Value): Value {
  requireLanes(emit, operator, left, operator[0] === 'f' ? isFloat : isInteger);
  if (left.type.kind === 'scalar') {
    return { type: left.type, parts: [emit.binary(operator, left.parts[0], right.parts[0])] };
  }
  const parts = left.parts.map((part, lane) =>
    isUndefined(part) && isUndefined(right.parts[lane]) ? part : emit.binary(operator, part, right.parts[lane]),
  );
  return { type: left.type, parts };
}

export function negate(emit: Emitter, value: Value): Value {
  requireLanes(emit, 'fneg', value, isFloat);
  return { type: value.type, parts: value.parts.map((part) => emit.apply('fneg', part)) };
}

/** A local holds the same bits at each use, so only undefined constants need fixing. */
export function freeze(emit: Emitter, value: Value): Value {
  return { type: value.type, parts: value.parts.map((part) => (isUndefined(part) ? zeroOf(emit.typeOf(part)) : part)) };
}

const isNotFloat = (type: Type): boolean => !isFloat(type);

export function compare(reader: FunctionReader, opcode: string, word: string, left: Value, right: Value): Value {
  const { emit, types } = reader;
  requireLanes(emit, opcode, left, opcode === 'fcmp' ? isFloat : isNotFloat);
  const type = types.shapedLike(left.type, types.boolean);
  const predicate = (opcode === 'fcmp' ? FLOAT_PREDICATES : INTEGER_PREDICATES).get(word);
  if (predicate === undefined) {
    if (opcode !== 'fcmp' || (word !== 'true' && word !== 'false')) throw emit.error(`unknown predicate \`${word}\``);
    return { type, parts: left.parts.map(() => integer('i1', word === 'true' ? 1 : 0)) };
  }
  if (type.kind === 'scalar') return { type, parts: [emit.compare(predicate, left.parts[0], right.parts[0])] };
  return { type, parts: left.parts.map((part, lane) => emit.compare(predicate, part, right.parts[lane])) };
}

export function select(emit: Emitter, condition: Value, whenTrue: Value, whenFalse: Value): Value {
  const type = whenTrue.type;
  const fits = condition.type.kind === 'scalar' || (type.kind === 'vector' && type.count === condition.parts.length);
  if (!fits || laneTypeOf(condition.type) !== 'i1' || whenFalse.type !== type) {
    throw emit.error(`${condition.type.name} cannot select between ${type.name} and ${whenFalse.type.name}`);
  }
  return {
    type,
    parts: whenTrue.parts.map((part, at) => emit.select(laneOf(condition, at), part, whenFalse.parts[at])),
  };
}

export function cast(emit: Emitter, opcode: Cast, value: Value, type: LlvmType): Value {
  const from = laneTypeOf(value.type);
  const to = laneTypeOf(type);
  if (from !== undefined && to !== undefined && CASTS[opcode](from, to)) {
    if (opcode !== 'bitcast' && type.kind === value.type.kind && type.partCount === value.parts.length) {
      const parts = value.parts.slice();
      for (let lane = 0; lane < parts.length; lane++) parts[lane] = castLane(emit, opcode, parts[lane], to);
      return { type, parts };
    }
    if (opcode === 'bitcast' && bitsOf(from) * value.parts.length === bitsOf(to) * type.partCount) {
      return { type, parts: regroup(emit, value.parts, to, type.partCount) };
    }
  }
  throw emit.error(`\`${opcode}\` cannot turn ${value.type.name} into ${type.name}`);
}

function castLane(emit: Emitter, opcode: Cast, part: Operand, type: Type): Operand {
  if (opcode === 'ptrtoint' || opcode === 'ptrtoaddr') return emit.resize(emit.asInteger(part), bitsOf(type));
  if (opcode === 'inttoptr') return emit.bitcast(emit.resize(part, 64), 'ptr');
  return emit.convert(opcode, part, type);
}
