import { LIMITS } from './limits.js';

/** An integer of any width from 1 bit. It has no sign: the operations do. */
export type IntegerType = `i${number}`;
/** The x87's extended format, of which ten bytes are stored, and IEEE's quadruple one. */
export type WideFloatType = 'f80' | 'f128';
/** Each float type, narrowest first. */
export const FLOAT_TYPES = ['f32', 'f64', 'f80', 'f128'] as const;
/** IEEE's single, double or quadruple format, or the x87's extended one. */
export type FloatType = (typeof FLOAT_TYPES)[number];
/** What a vector can be made of. */
export type LaneType = IntegerType | FloatType | 'ptr';
/** Any type but a vector. */
export type ScalarType = LaneType | 'ref';
/** So many lanes of one type, as `v4i32`. They lie end to end in memory, the first lowest. */
export type VectorType = `v${number}${LaneType}`;
/** What a local or a constant can be. A `ptr` has 64 bits, and so has a `ref`, which a collector may update. */
export type Type = ScalarType | VectorType;

const LETTER_I = 105;
const LETTER_V = 118;

/** Whether it is a scalar float. A vector of floats is not. */
export function isFloat(type: Type): type is FloatType {
  return type === 'f64' || type === 'f32' || type === 'f80' || type === 'f128';
}

/** Whether it is `f80` or `f128`. */
export function isWideFloat(type: Type): type is WideFloatType {
  return type === 'f80' || type === 'f128';
}

/** Whether it is a scalar integer. A pointer is not, nor is a vector of integers. */
export function isInteger(type: Type): type is IntegerType {
  return type.charCodeAt(0) === LETTER_I;
}

/** Whether it has lanes, as `v4i32` does. */
export function isVector(type: Type): type is VectorType {
  return type.charCodeAt(0) === LETTER_V;
}

/** Spells the type of so many lanes, as `v4i32`. */
export function vectorType(count: number, lane: LaneType): VectorType {
  return interned(`v${count}${lane}`);
}

/** How many lanes a vector has. A scalar has one. */
export function laneCountOf(type: Type): number {
  return isVector(type) ? partsOf(type).count : 1;
}

/** What a vector is made of. A scalar is its own lane. */
export function laneTypeOf<Given extends Type>(type: Given): LaneType | Exclude<Given, VectorType> {
  return isVector(type) ? partsOf(type).lane : (type as Exclude<Given, VectorType>);
}

/** The type that has as many lanes as `model`, or is a scalar if that is one. */
export function withLanesOf(model: Type, lane: LaneType): Type {
  return isVector(model) ? vectorType(laneCountOf(model), lane) : lane;
}

const knownVectors = new Map<VectorType, { readonly count: number; readonly lane: LaneType }>();

function partsOf(type: VectorType): { readonly count: number; readonly lane: LaneType } {
  let parts = knownVectors.get(type);
  if (parts === undefined) {
    const count = Number.parseInt(type.slice(1));
    knownVectors.set(type, (parts = { count, lane: interned(type.slice(`v${count}`.length) as LaneType) }));
  }
  return parts;
}

/** Literals and property keys are interned, so types compare by identity. */
function interned<Text extends Type>(text: Text): Text {
  return Object.keys({ [text]: 0 })[0] as Text;
}

/** Spells the integer of this width, as `i32`. */
export function integerType(bits: number): IntegerType {
  switch (bits) {
    case 1:
      return 'i1';
    case 8:
      return 'i8';
    case 16:
      return 'i16';
    case 32:
      return 'i32';
    case 64:
      return 'i64';
    default:
      return interned(`i${bits}`);
  }
}

/** The type's width, over all its lanes and with no padding. */
export function bitsOf(type: Type): number {
  switch (type) {
    case 'i32':
    case 'f32':
      return 32;
    case 'ptr':
    case 'i64':
    case 'f64':
    case 'ref':
      return 64;
    case 'i8':
      return 8;
    case 'i1':
      return 1;
    case 'i16':
      return 16;
    default:
      return isVector(type) ? laneCountOf(type) * bitsOf(laneTypeOf(type)) : Number(type.slice(1));
  }
}

/** The bytes that a load or a store of the type touches. */
export function bytesOf(type: Type): number {
  return (bitsOf(type) + 7) >> 3;
}

export function isType(text: unknown): text is Type {
  if (text === 'ptr' || text === 'i32' || text === 'i64' || text === 'i1' || text === 'i8') return true;
  if (text === 'i16' || text === 'f64' || text === 'f32' || text === 'ref') return true;
  if (text === 'f80' || text === 'f128') return true;
  if (typeof text !== 'string') return false;
  if (/^i[1-9][0-9]*$/.test(text)) return Number(text.slice(1)) <= LIMITS.integerBits;
  const [, count, lane] = /^v([1-9][0-9]*)([ifp].*)$/.exec(text) ?? [];
  if (!isType(lane) || Number(count) > LIMITS.parts) return false;
  // Lanes that are not whole bytes go to and from memory as one integer.
  return bitsOf(lane) % 8 === 0 || Number(count) * bitsOf(lane) <= LIMITS.integerBits;
}

const LIBGCC_MODES: Readonly<Record<FloatType, string>> = { f32: 'sf', f64: 'df', f80: 'xf', f128: 'tf' };

/** What follows `sin` and its kin in the name of libm's function for a float type. */
export function libmSuffix(floatType: Type, longDouble: Type | undefined): string {
  if (floatType === longDouble) return 'l';
  return floatType === 'f128' ? 'f128' : floatType === 'f32' ? 'f' : '';
}

/** What stands for a float type in the names of libgcc's routines. */
export function libgccMode(floatType: Type): string {
  return LIBGCC_MODES[floatType as FloatType];
}
