import type { RegisterId } from './ids.js';
import { newIntegers } from './slabs.js';

declare const opaque: unique symbol;

/** An immutable set of registers of one class. Equal sets are `===`. */
export interface RegisterSet {
  readonly [opaque]: true;
}

export interface RegisterSetColumn {
  [index: number]: RegisterSet;
  readonly length: number;
}

/**
 * What a set really is. A class has at most 32 consecutive ids, so the low five bits of an id tell its registers apart.
 * These are the hottest functions of all, so none calls another.
 */
type Bits = number & RegisterSet;

export const Registers = {
  none: 0 as Bits as RegisterSet,
  only: (register: RegisterId): RegisterSet => (1 << register) as Bits,
  of: (registers: readonly RegisterId[]): RegisterSet => registers.reduce((all, one) => all | (1 << one), 0) as Bits,
  has: (set: RegisterSet, register: RegisterId): boolean => ((set as Bits) & (1 << register)) !== 0,
  with: (set: RegisterSet, register: RegisterId): RegisterSet => ((set as Bits) | (1 << register)) as Bits,
  without: (set: RegisterSet, register: RegisterId): RegisterSet => ((set as Bits) & ~(1 << register)) as Bits,
  union: (a: RegisterSet, b: RegisterSet): RegisterSet => ((a as Bits) | (b as Bits)) as Bits,
  intersect: (a: RegisterSet, b: RegisterSet): RegisterSet => ((a as Bits) & (b as Bits)) as Bits,
  subtract: (a: RegisterSet, b: RegisterSet): RegisterSet => ((a as Bits) & ~(b as Bits)) as Bits,
  /** Without the unwanted registers, unless that would leave none. */
  avoiding: (set: RegisterSet, unwanted: RegisterSet): RegisterSet =>
    ((set as Bits) & ~(unwanted as Bits) || set) as Bits,
  isEmpty: (set: RegisterSet): boolean => set === (0 as Bits),
  count(set: RegisterSet): number {
    // Sums of two bits, of four, and of each byte; the product adds the bytes.
    const pairs = ((set as Bits) - (((set as Bits) >>> 1) & 0x55555555)) | 0;
    const nibbles = (pairs & 0x33333333) + ((pairs >>> 2) & 0x33333333);
    return Math.imul((nibbles + (nibbles >>> 4)) & 0x0f0f0f0f, 0x01010101) >>> 24;
  },
  /** A column of empty sets. */
  column: (length: number): RegisterSetColumn => newIntegers(length) as unknown as RegisterSetColumn,
} as const;
