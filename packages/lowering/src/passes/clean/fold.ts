/** Each fold gives an operand that equals the operation, or `NONE` if an instruction is needed. */
import { NONE } from '@placement/contracts';
import {
  bitsOf,
  float,
  type FloatConstant,
  floatValue,
  isFloat,
  isLocal,
  isVector,
  isWideFloat,
  Op,
  type Predicate,
  type SsaFunction,
  type SsaOperand,
  type Type,
} from '@placement/ir';
import { isFloatBinary } from '@placement/ir/internal';

/** The `n` for which `value` is 2 to the `n`, or -1. */
export function exactLogarithm(value: bigint): number {
  return value > 0n && (value & (value - 1n)) === 0n ? value.toString(2).length - 1 : -1;
}

/** A lone constant of a commutative operator belongs on the right, where the folds expect it. */
export function standsReversed(op: Op, left: SsaOperand, right: SsaOperand): boolean {
  if (isLocal(left) || !isLocal(right)) return false;
  return op === Op.Add || op === Op.And || op === Op.Or || op === Op.Xor || op === Op.Mul;
}

export function foldBinary(ssa: SsaFunction, op: Op, left: SsaOperand, right: SsaOperand): SsaOperand {
  if (!isLocal(left) && !isLocal(right)) {
    const folded = isFloatBinary(op) ? foldFloats(ssa, op, left, right) : foldIntegers(ssa, op, left, right);
    if (folded !== NONE) return folded;
  }
  const value = ssa.numberOf(right);
  if (value === 0) {
    if (op === Op.And || op === Op.Mul) return right;
    return op >= Op.Sdiv && op <= Op.Urem ? NONE : left;
  }
  if (value === -1) return op === Op.And ? left : op === Op.Or ? right : NONE;
  if (value === 1) {
    if (op === Op.Srem || op === Op.Urem) return zeroLike(ssa, left);
    return op === Op.Mul || op === Op.Sdiv || op === Op.Udiv ? left : NONE;
  }
  if (left === right) {
    if (op === Op.And || op === Op.Or) return left;
    if (op === Op.Xor || op === Op.Sub) return zeroLike(ssa, left);
  }
  return op >= Op.Shl && op <= Op.Ashr && ssa.numberOf(left) === 0 ? left : NONE;
}

function zeroLike(ssa: SsaFunction, operand: SsaOperand): SsaOperand {
  const type = ssa.typeOf(operand);
  return isFloat(type) ? NONE : ssa.ofBits(type, 0n);
}

function foldIntegers(ssa: SsaFunction, op: Op, left: SsaOperand, right: SsaOperand): SsaOperand {
  const [one, other] = [ssa.constantOf(left), ssa.constantOf(right)];
  if (one.kind !== 'integer' || other.kind !== 'integer') return NONE;
  const value = evaluate(op, bitsOf(one.type), one.value, other.value);
  return value === undefined ? NONE : ssa.integer(one.type, value);
}

function evaluate(op: Op, bits: number, a: bigint, b: bigint): bigint | undefined {
  const [unsignedA, unsignedB] = [BigInt.asUintN(bits, a), BigInt.asUintN(bits, b)];
  // A shift by the width or more may give anything.
  const count = unsignedB % BigInt(bits);
  if (op === Op.Add) return a + b;
  if (op === Op.Sub) return a - b;
  if (op === Op.Mul) return a * b;
  if (op === Op.And) return a & b;
  if (op === Op.Or) return a | b;
  if (op === Op.Xor) return a ^ b;
  if (op === Op.Shl) return a << count;
  if (op === Op.Lshr) return unsignedA >> count;
  if (op === Op.Ashr) return a >> count;
  if (b === 0n) return undefined;
  if (op === Op.Sdiv) return a / b;
  if (op === Op.Srem) return a % b;
  return op === Op.Udiv ? unsignedA / unsignedB : unsignedA % unsignedB;
}

/** A double has so many more bits than an `f32` that rounding twice gives the same as rounding once. */
function foldFloats(ssa: SsaFunction, op: Op, left: SsaOperand, right: SsaOperand): SsaOperand {
  const [one, other] = [ssa.constantOf(left), ssa.constantOf(right)];
  if (one.kind !== 'float' || other.kind !== 'float' || !isFoldable(one) || !isFoldable(other)) return NONE;
  const [a, b] = [floatValue(one), floatValue(other)];
  const value = op === Op.Fadd ? a + b : op === Op.Fsub ? a - b : op === Op.Fmul ? a * b : a / b;
  return op === Op.Frem ? NONE : foldedFloat(ssa, one.type, value);
}

/** Which NaN an operation gives is the target's affair. */
function foldedFloat(ssa: SsaFunction, type: Type, value: number): SsaOperand {
  const result = isFloat(type) && !Number.isNaN(value) ? float(type, value) : undefined;
  return result === undefined || isDenormal(result) ? NONE : ssa.constant(result);
}

/** A number can't hold a wide float. */
function isFoldable(constant: FloatConstant): boolean {
  return !isWideFloat(constant.type) && !isDenormal(constant);
}

/** A program may have the processor take these for zero, as `-ffast-math` does. */
function isDenormal(constant: FloatConstant): boolean {
  const magnitude = Math.abs(floatValue(constant));
  return magnitude > 0 && magnitude < (constant.type === 'f32' ? 2 ** -126 : 2 ** -1022);
}

export function foldCompare(ssa: SsaFunction, predicate: Predicate, left: SsaOperand, right: SsaOperand): SsaOperand {
  if (isLocal(right)) return NONE;
  if (ssa.numberOf(right) === 0 && (predicate === 'ult' || predicate === 'uge')) {
    return ssa.integer('i1', predicate === 'uge' ? 1 : 0);
  }
  return isLocal(left) ? NONE : compareConstants(ssa, predicate, left, right);
}

function compareConstants(ssa: SsaFunction, predicate: Predicate, left: SsaOperand, right: SsaOperand): SsaOperand {
  const [a, b] = [left, right].map((each) => (predicate[0] === 'u' ? ssa.unsignedOf(each) : ssa.integerOf(each)));
  if (a === undefined || b === undefined) return NONE;
  const relations: Record<string, boolean> = { eq: a === b, ne: a !== b, lt: a < b, le: a <= b, gt: a > b, ge: a >= b };
  return ssa.integer('i1', relations[predicate.slice(-2)] ? 1 : 0);
}

export function foldSelect(ssa: SsaFunction, condition: SsaOperand, yes: SsaOperand, no: SsaOperand): SsaOperand {
  if (!isLocal(condition) && !isVector(ssa.typeOf(condition))) return ssa.numberOf(condition) === 0 ? no : yes;
  return yes === no ? yes : NONE;
}

export function foldConvert(ssa: SsaFunction, op: Op, value: SsaOperand, type: Type): SsaOperand {
  if (ssa.typeOf(value) === type) return value;
  return isLocal(value) ? NONE : convertConstant(ssa, op, value, type);
}

function convertConstant(ssa: SsaFunction, op: Op, value: SsaOperand, type: Type): SsaOperand {
  if (isVector(type)) return NONE;
  const constant = ssa.constantOf(value);
  if (constant.kind === 'float') {
    if (op !== Op.Bitcast) return isFoldable(constant) ? foldedFloat(ssa, type, floatValue(constant)) : NONE;
    return isFloat(type) ? value : ssa.integer(type, constant.bits);
  }
  const number = op === Op.Sext || op === Op.Sitofp ? ssa.integerOf(value) : ssa.unsignedOf(value);
  if (number === undefined) return NONE;
  if (!isFloat(type)) return ssa.integer(type, number);
  if (op === Op.Bitcast) return ssa.constant({ kind: 'float', type, bits: number });
  return Number.isSafeInteger(Number(number)) ? ssa.constant(float(type, Number(number))) : NONE;
}
