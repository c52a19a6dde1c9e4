import { LIMITS } from './limits.js';

/** An integer of any width from 1 bit. It has no sign: the operations do. */
export type IntegerType = `i${number}`;
/** The x87's extended format, of which ten bytes are stored, and IEEE's quadruple one. */
export type WideFloatType = 'f80' | 'f128';
export const FLOAT_TYPES = ['f32', 'f64', 'f80', 'f128'] as const;
export type FloatType = (typeof FLOAT_TYPES)[number];
/** What a local or a constant can be. A `ptr` has 64 bits, and so has a `ref`, which a collector may update. */
export type Type = IntegerType | FloatType | 'ptr' | 'ref';

export function isFloat(type: Type): type is FloatType {
  return type === 'f64' || type === 'f32' || type === 'f80' || type === 'f128';
}

export function isWideFloat(type: Type): type is WideFloatType {
  return type === 'f80' || type === 'f128';
}

export function isInteger(type: Type): type is IntegerType {
  return type !== 'ptr' && type !== 'ref' && !isFloat(type);
}

export function integerType(bits: number): IntegerType {
  // Literals and property keys are interned, so types compare by identity.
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
      return Object.keys({ [`i${bits}`]: 0 })[0] as IntegerType;
  }
}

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
      return Number(type.slice(1));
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
  return typeof text === 'string' && /^i[1-9][0-9]*$/.test(text) && Number(text.slice(1)) <= LIMITS.integerBits;
}
