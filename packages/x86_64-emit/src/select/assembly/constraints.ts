/** What the constraint codes and the clobber names of GCC and clang mean. */
import { Constraint, NONE, type RegisterId } from '@placement/contracts';
import { bitsOf, type Constant, isFloat, isWideFloat, type Type } from '@placement/ir';
import { type Argument, immediate, symbol } from '@placement/machine-ir';
import type { AssemblyClobber, AssemblyContext, AssemblyPlace } from '@placement/select';
import { flagConditionOf } from '../../conditions.js';
import { CALLER_SAVED_SUBSET, FLOAT_CLASS, HIGH_BYTE_SUBSET, INTEGER_CLASS } from '../../machine.js';
import { LEGACY_SUBSET, machineFor, reservedBy } from '../../machine.js';
import { ALIGNED_VECTOR_MOV, MOV } from '../../opcodes/table.js';
import { RAX, RBP, RBX, RCX, RDI, RDX, registerInBraces, registerNamed, RSI, RSP, XMM0 } from '../../registers.js';
import { mayNeedFramePointer } from './frame-pointer.js';
import { x87PositionOf } from './x87-operands.js';

/** The integers that a code takes, read as signed or not. */
const RANGES = new Map<string, readonly [least: number, most: number]>([
  ['I', [0, 31]],
  ['J', [0, 63]],
  ['K', [-128, 127]],
  ['M', [0, 3]],
  ['N', [0, 255]],
  ['O', [0, 127]],
  ['e', [-(2 ** 31), 2 ** 31 - 1]],
  ['Z', [0, 2 ** 32 - 1]],
]);
/** Those of `L`. */
const MASKS = [0xffn, 0xffffn, 0xffffffffn];
const ANY_INTEGER = /^[ingX]$/;
const ANY_SYMBOL = /^(?:[iseXg]|Ws)$/;
const CONSTANT_CODES = /^(?:[I-OeZinsEF]|Ws)$/;

/** `A` is either half of the pair that an integer of 128 bits takes. */
const FIXED = new Map(Object.entries({ a: RAX, b: RBX, c: RCX, d: RDX, S: RSI, D: RDI, A: RAX, Yz: XMM0 }));
const SUBSETS = new Map(Object.entries({ Q: HIGH_BYTE_SUBSET, R: LEGACY_SUBSET, U: CALLER_SAVED_SUBSET }));
const INTEGER_CODES = /^(?:[rqlg]|j[rR])$/;
const VECTOR_CODES = /^(?:[xv]|Y[it2])$/;
/** State that no value lives in. */
const UNTRACKED =
  /^(?:[er]?flags|dirflag|df|fp[cs][rw]|mxcsr|ssp|redzone|argp|frame|[c-gs]s|st|st\([0-7]\)|(?:t?mm|k|bnd)[0-7]|[cd]r\d+|[xyz]mm(?:1[6-9]|2\d|3[01])|r(?:1[6-9]|2\d|3[01])[bwd]?)$/;

export function constantOf(code: string, constant: Constant, { assembly }: AssemblyContext): Argument | undefined {
  if (constant.kind === 'symbol' || constant.kind === 'blockAddress') {
    return ANY_SYMBOL.test(code) ? symbol(assembly.expressionOf(constant)) : undefined;
  }
  const bits = bitsOf(constant.type);
  if (constant.kind === 'float') {
    return /^[iEF]$/.test(code) && bits <= 64 ? immediate(BigInt.asIntN(bits, constant.bits)) : undefined;
  }
  const given = constant.kind === 'integer' ? constant.value : 0n;
  const [signed, unsigned] = [BigInt.asIntN(bits, given), BigInt.asUintN(bits, given)];
  if (ANY_INTEGER.test(code)) return immediate(signed);
  if (code === 'L') return MASKS.includes(unsigned) ? immediate(unsigned) : undefined;
  const [least, most] = RANGES.get(code) ?? [1, 0];
  const value = least < 0 ? signed : unsigned;
  return value >= least && value <= most ? immediate(value) : undefined;
}

/** The register that a code names, or `NONE`. */
export function fixedRegisterOf(code: string): RegisterId {
  return FIXED.get(code) ?? registerInBraces(code);
}

/** `index` is the operand's. */
export function placeOf(
  code: string,
  type: Type,
  context: AssemblyContext,
  index: number,
): AssemblyPlace | 'constant' | undefined {
  if (CONSTANT_CODES.test(code)) return 'constant';
  if ((context.code.operands[index].indirect ? /^[moV<>gX]$/ : /^[moV<>]$/).test(code)) return { kind: 'memory' };
  if (code === 'p') return { kind: 'address' };
  if (flagConditionOf(code) !== undefined) {
    return isFloat(type) ? undefined : { kind: 'carried', constraint: Constraint.Register };
  }
  if (code === 'f' || x87PositionOf(code) !== NONE) {
    return isFloat(type) && type !== 'f128' ? { kind: 'carried', constraint: Constraint.Stack } : undefined;
  }
  if (type === 'f80') return undefined;
  const fixed = fixedRegisterOf(code);
  if (fixed >= XMM0 || VECTOR_CODES.test(code) || (code === 'X' && isFloat(type))) {
    return fixed === NONE ? inClass(FLOAT_CLASS) : inRegister(context, fixed);
  }
  if (isWideFloat(type)) return undefined;
  if (fixed !== NONE) return inRegister(context, fixed);
  const subset = SUBSETS.get(code);
  if (subset === undefined && code !== 'X' && !INTEGER_CODES.test(code)) return undefined;
  const hasHighByte = context.code.pieces.some(
    (piece) => typeof piece !== 'string' && piece.kind === 'operand' && piece.index === index && piece.modifier === 'h',
  );
  if (hasHighByte) return inClass(INTEGER_CLASS, Constraint.Subset, HIGH_BYTE_SUBSET);
  return subset === undefined ? inClass(INTEGER_CLASS) : inClass(INTEGER_CLASS, Constraint.Subset, subset);
}

function inClass(classId: number, constraint = Constraint.Register, detail = 0): AssemblyPlace {
  return { kind: 'register', classId, constraint, detail };
}

function classOf(register: RegisterId): number {
  return register < XMM0 ? INTEGER_CLASS : FLOAT_CLASS;
}

function inRegister(context: AssemblyContext, register: RegisterId): AssemblyPlace {
  if (register === RBP && mayNeedFramePointer(context.lowered))
    return { kind: 'carried', constraint: Constraint.Register };
  const classId = classOf(register);
  if (!isReserved(context, register)) return inClass(classId, Constraint.Fixed, register);
  return { kind: 'reserved', classId, register, move: register < XMM0 ? MOV(8) : ALIGNED_VECTOR_MOV };
}

function isReserved({ header }: AssemblyContext, register: RegisterId): boolean {
  return register === RSP || reservedBy(header).includes(register);
}

export function registerCount(classId: number, { header, lowered }: AssemblyContext): number {
  return machineFor(mayNeedFramePointer(lowered), undefined, reservedBy(header)).classes[classId].order.length;
}

export function clobberOf(name: string, context: AssemblyContext): AssemblyClobber | undefined {
  const register = registerNamed(name);
  if (register === NONE) return UNTRACKED.test(name) ? { kind: 'untracked' } : undefined;
  // A frame pointer is saved around the text.
  if (isReserved(context, register) || (register === RBP && mayNeedFramePointer(context.lowered)))
    return { kind: 'untracked' };
  return { kind: 'register', classId: classOf(register), register };
}
