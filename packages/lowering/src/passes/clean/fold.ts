/** Each fold gives an operand that equals the operation, or undefined if an instruction is needed. */
import {
  bitsOf,
  float,
  floatValue,
  integer,
  isFloat,
  type BinaryOperator,
  type Conversion,
  type FloatConstant,
  type IntegerConstant,
  type Operand,
  type Predicate,
  type Type,
} from '@placement/ir';

export function isIntegerConstant(operand: Operand): operand is IntegerConstant {
  return typeof operand !== 'number' && operand.kind === 'integer';
}

export function isConstant(operand: Operand, value: bigint): boolean {
  return isIntegerConstant(operand) && operand.value === value;
}

export function isUndefined(operand: Operand): boolean {
  return typeof operand !== 'number' && operand.kind === 'undefined';
}

function isFloatConstant(operand: Operand): operand is FloatConstant {
  return typeof operand !== 'number' && operand.kind === 'float';
}

export function unsignedValue(constant: IntegerConstant): bigint {
  return BigInt.asUintN(bitsOf(constant.type), constant.value);
}

/** The `n` for which `value` is 2 to the `n`, or -1. */
export function exactLogarithm(value: bigint): number {
  return value > 0n && (value & (value - 1n)) === 0n ? value.toString(2).length - 1 : -1;
}

/** For two operands of one type. */
export function sameOperand(left: Operand, right: Operand): boolean {
  if (left === right) return true;
  if (typeof left === 'number' || typeof right === 'number') return false;
  if (left.kind === 'integer') return isConstant(right, left.value);
  if (left.kind === 'float') return right.kind === 'float' && left.bits === right.bits;
  return (
    left.kind === 'symbol' && right.kind === 'symbol' && left.symbol === right.symbol && left.offset === right.offset
  );
}

export function isCommutative(operator: BinaryOperator): boolean {
  return operator === 'add' || operator === 'and' || operator === 'or' || operator === 'xor' || operator === 'mul';
}

/** A lone constant of a commutative operator is expected on the right. */
export function foldBinary(operator: BinaryOperator, type: Type, left: Operand, right: Operand): Operand | undefined {
  if (isFloat(type))
    return isFloatConstant(left) && isFloatConstant(right) ? foldFloats(operator, left, right) : undefined;
  if (isIntegerConstant(right)) {
    if (!isIntegerConstant(left)) return foldIdentity(operator, left, right);
    const value = evaluate(operator, left, right);
    return value === undefined ? undefined : integer(type, value);
  }
  if (left === right) {
    if (operator === 'and' || operator === 'or') return left;
    if (operator === 'xor' || operator === 'sub') return integer(type, 0n);
  }
  const shifts = operator === 'shl' || operator === 'lshr' || operator === 'ashr';
  return shifts && isConstant(left, 0n) ? left : undefined;
}

function foldIdentity(operator: BinaryOperator, left: Operand, right: IntegerConstant): Operand | undefined {
  const { value } = right;
  switch (operator) {
    case 'and':
      return value === 0n ? right : value === -1n ? left : undefined;
    case 'or':
      return value === 0n ? left : value === -1n ? right : undefined;
    case 'mul':
      return value === 0n ? right : value === 1n ? left : undefined;
    case 'sdiv':
    case 'udiv':
      return value === 1n ? left : undefined;
    case 'srem':
    case 'urem':
      return value === 1n ? integer(right.type, 0n) : undefined;
    default:
      return value === 0n ? left : undefined;
  }
}

function evaluate(operator: BinaryOperator, left: IntegerConstant, right: IntegerConstant): bigint | undefined {
  const [a, b] = [left.value, right.value];
  // A shift by the width or more may give anything.
  const count = unsignedValue(right) % BigInt(bitsOf(left.type));
  switch (operator) {
    case 'add':
      return a + b;
    case 'sub':
      return a - b;
    case 'mul':
      return a * b;
    case 'and':
      return a & b;
    case 'or':
      return a | b;
    case 'xor':
      return a ^ b;
    case 'shl':
      return a << count;
    case 'lshr':
      return unsignedValue(left) >> count;
    case 'ashr':
      return a >> count;
    case 'sdiv':
      return b === 0n ? undefined : a / b;
    case 'srem':
      return b === 0n ? undefined : a % b;
    case 'udiv':
      return b === 0n ? undefined : unsignedValue(left) / unsignedValue(right);
    case 'urem':
      return b === 0n ? undefined : unsignedValue(left) % unsignedValue(right);
    default:
      return undefined;
  }
}

/** A double has so many more bits than an `f32` that rounding twice gives the same as rounding once. */
function foldFloats(operator: BinaryOperator, left: FloatConstant, right: FloatConstant): Operand | undefined {
  const [a, b] = [floatValue(left), floatValue(right)];
  const results: Partial<Record<BinaryOperator, number>> = { fadd: a + b, fsub: a - b, fmul: a * b, fdiv: a / b };
  return isDenormal(left) || isDenormal(right) ? undefined : foldedFloat(left.type, results[operator] ?? NaN);
}

/** Which NaN an operation gives is the target's affair. */
function foldedFloat(type: Type, value: number): Operand | undefined {
  const result = isFloat(type) && !Number.isNaN(value) ? float(type, value) : undefined;
  return result === undefined || isDenormal(result) ? undefined : result;
}

/** A program may have the processor take these for zero, as `-ffast-math` does. */
function isDenormal(constant: FloatConstant): boolean {
  const magnitude = Math.abs(floatValue(constant));
  return magnitude > 0 && magnitude < (constant.type === 'f32' ? 2 ** -126 : 2 ** -1022);
}

export function foldCompare(predicate: Predicate, left: Operand, right: Operand): Operand | undefined {
  if (!isIntegerConstant(right)) return undefined;
  if (!isIntegerConstant(left)) {
    if (right.value !== 0n || (predicate !== 'ult' && predicate !== 'uge')) return undefined;
    return integer('i1', predicate === 'uge' ? 1n : 0n);
  }
  const [a, b] = predicate.startsWith('u') ? [unsignedValue(left), unsignedValue(right)] : [left.value, right.value];
  const relations: Record<string, boolean> = { eq: a === b, ne: a !== b, lt: a < b, le: a <= b, gt: a > b, ge: a >= b };
  return integer('i1', relations[predicate.slice(-2)] ? 1n : 0n);
}

export function foldSelect(condition: Operand, whenTrue: Operand, whenFalse: Operand): Operand | undefined {
  if (typeof condition !== 'number') return isConstant(condition, 0n) ? whenFalse : whenTrue;
  return sameOperand(whenTrue, whenFalse) ? whenTrue : undefined;
}

export function foldConvert(conversion: Conversion, value: Operand, type: Type): Operand | undefined {
  if (isFloatConstant(value)) {
    if (conversion !== 'bitcast') return isDenormal(value) ? undefined : foldedFloat(type, floatValue(value));
    return isFloat(type) ? value : integer(type, value.bits);
  }
  if (!isIntegerConstant(value)) return undefined;
  const number = conversion === 'sext' || conversion === 'sitofp' ? value.value : unsignedValue(value);
  if (!isFloat(type)) return integer(type, number);
  if (conversion === 'bitcast') return { kind: 'float', type, bits: number };
  return Number.isSafeInteger(Number(number)) ? float(type, Number(number)) : undefined;
}
