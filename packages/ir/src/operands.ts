import { refuse } from './errors.js';
import { describeValue } from './fields.js';
import {
  bitsOf,
  type FloatType,
  type IntegerType,
  isVector,
  isWideFloat,
  laneCountOf,
  laneTypeOf,
  isFloat,
  type Type,
  type VectorType,
} from './types.js';
import { isType, type LaneType } from './types.js';
import { narrow, widen, widenInteger } from './wide-floats.js';

/** An index into a function's `locals`. */
export type LocalId = number & { readonly idOf?: 'local' };
/** An index into a function's `blocks`. */
export type BlockId = number & { readonly idOf?: 'IR block' };

/**
 * A constant integer or pointer. `value` is the bits read as a signed number, so an `i1` is 0 or -1. A null pointer is
 * 0 of type `ptr` or `ref`.
 */
export interface IntegerConstant {
  readonly kind: 'integer';
  readonly type: IntegerType | 'ptr' | 'ref';
  readonly value: bigint;
}

/** A constant float, held as its unsigned bits, which keeps a NaN's payload. */
export interface FloatConstant {
  readonly kind: 'float';
  readonly type: FloatType;
  readonly bits: bigint;
}

/** A constant vector. Each lane is held as its unsigned bits. */
export interface VectorConstant {
  readonly kind: 'vector';
  readonly type: VectorType;
  readonly lanes: readonly bigint[];
}

/** The address of a symbol of the module, plus bytes. A thread-local symbol needs `thread_local_address`. */
export interface SymbolAddress {
  readonly kind: 'symbol';
  readonly type: 'ptr';
  readonly symbol: string;
  readonly offset: number;
}

/** The address of the block that has this name in that function, for an `indirectJump`. */
export interface BlockAddress {
  readonly kind: 'blockAddress';
  readonly type: 'ptr';
  readonly function: string;
  readonly block: string;
}

/** Any bits at all, perhaps others at each use. */
export interface UndefinedConstant {
  readonly kind: 'undefined';
  readonly type: Type;
}

/** An operand that no instruction computes. Constants are immutable, so instructions may share one. */
export type Constant =
  IntegerConstant | FloatConstant | VectorConstant | SymbolAddress | BlockAddress | UndefinedConstant;
/** What an instruction reads: a local, by its index, or a constant. */
export type Operand = LocalId | Constant;
/** In an `SsaFunction`: a local, or below -1 one of that function's constants. */
export type SsaOperand = number & { readonly idOf?: 'local' | 'constant' };

/** Tells a local from a constant, in a `Module` or in an `SsaFunction`. */
export function isLocal(operand: Operand | SsaOperand): operand is LocalId {
  return typeof operand === 'number' && operand >= 0;
}

/** A constant of an integer type, or a pointer. It wraps the value to the type's width. */
export function integer(type: IntegerConstant['type'], value: bigint | number): IntegerConstant {
  if (typeof type !== 'string' || !(typeof value === 'bigint' || Number.isInteger(value))) {
    refuse(`\`integer\` takes a type and a whole number, not ${describeValue(type)} and ${describeValue(value)}`);
  }
  return { kind: 'integer', type, value: BigInt.asIntN(bitsOf(type), BigInt(value)) };
}

/** The constant of this type that is nearest to the number. */
export function float(type: FloatType, value: number): FloatConstant {
  if (typeof value !== 'number') {
    refuse(`\`float\` takes a type and a number, not ${describeValue(type)} and ${describeValue(value)}`);
  }
  if (isWideFloat(type)) return { kind: 'float', type, bits: widen(type, value) };
  const view = new DataView(new ArrayBuffer(8));
  if (type === 'f32') view.setFloat32(4, value);
  else view.setFloat64(0, value);
  return { kind: 'float', type, bits: view.getBigUint64(0) };
}

/** A wide float holds more of a bigint's digits than a number does. */
export function nearestFloat(type: FloatType, value: bigint | number): FloatConstant {
  if (typeof value !== 'bigint') return float(type, value);
  return isWideFloat(type) ? { kind: 'float', type, bits: widenInteger(type, value) } : float(type, Number(value));
}

/** The constant as a JavaScript number. An `f80` or an `f128` may lose digits. */
export function floatValue(constant: FloatConstant): number {
  if (isWideFloat(constant.type)) return narrow(constant.type, constant.bits);
  const view = new DataView(new ArrayBuffer(8));
  view.setBigUint64(0, constant.bits);
  return constant.type === 'f32' ? view.getFloat32(4) : view.getFloat64(0);
}

/** A constant vector. A single number stands for all lanes. Integers wrap to the lane's width. */
export function vector(type: VectorType, values: readonly (bigint | number)[] | bigint | number): VectorConstant {
  if (!isType(type) || !isVector(type)) refuse(`\`vector\` takes a type such as v4i32, not ${describeValue(type)}`);
  const [count, lane] = [laneCountOf(type), laneTypeOf(type)];
  const given: readonly (bigint | number)[] = Array.isArray(values) ? values : new Array(count).fill(values);
  if (given.length !== count) refuse(`a ${type} has ${count} lanes, not ${given.length}`);
  return vectorOf(
    type,
    Array.from(given, (value) => (isFloat(lane) ? nearestFloat(lane, value) : integer(lane, value))),
  );
}

export function vectorOf(type: VectorType, lanes: readonly (IntegerConstant | FloatConstant)[]): VectorConstant {
  const bits = bitsOf(laneTypeOf(type));
  return {
    kind: 'vector',
    type,
    lanes: lanes.map((lane) => (lane.kind === 'float' ? lane.bits : BigInt.asUintN(bits, lane.value))),
  };
}

/** The scalar that has these bits. */
export function constantOfBits(type: LaneType, bits: bigint): IntegerConstant | FloatConstant {
  return isFloat(type) ? { kind: 'float', type, bits: BigInt.asUintN(bitsOf(type), bits) } : integer(type, bits);
}

/** The constant that points `offset` bytes into the symbol of this name. */
export function symbolAddress(symbol: string, offset = 0): SymbolAddress {
  return { kind: 'symbol', type: 'ptr', symbol, offset };
}
