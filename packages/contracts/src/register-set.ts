import type { RegisterId } from './ids.js';
import { newIntegers } from './slabs.js';

declare const opaque: unique symbol;

/** An immutable set of registers of one class. Equal sets are `===`. */
export interface RegisterSet {
  readonly [opaque]: true;
}

/** A `RegisterSet` for each index, as `Registers.column` makes it. */
export interface RegisterSetColumn {
  [index: number]: RegisterSet;
  readonly length: number;
}

/** A class with more registers than a mask has bits is *wide*. */
export const MASK_BITS = 32;
/** No wide class has an id below this, so an id alone tells how a set holds it, and no function here needs a Machine. */
export const FIRST_WIDE_ID = 256;

/**
 * What a set really is. Below `FIRST_WIDE_ID` the low five bits of an id tell a class's registers apart, and pick a bit
 * of a 32-bit mask. Each higher id has a bit of its own above those, and only a set that has one of them is a BigInt.
 */
type Mask = number & RegisterSet;
type Wide = bigint & RegisterSet;

const GREATEST_MASK = 0xffffffffn;
/** By id: the BigInt that has only its bit. */
const wideBits: bigint[] = [];
/** Each step on a BigInt makes a new one, so words go in and out two at a time. */
const twoWords = new DataView(new ArrayBuffer(8));

function bitOf(register: RegisterId): bigint {
  for (let id = wideBits.length; id <= register; id++) {
    wideBits.push(1n << BigInt(id < FIRST_WIDE_ID ? id % MASK_BITS : id - FIRST_WIDE_ID + MASK_BITS));
  }
  return wideBits[register];
}

function widen(set: RegisterSet): bigint {
  return typeof set === 'bigint' ? set : set === (0 as Mask) ? 0n : BigInt((set as Mask) >>> 0);
}

function settle(bits: bigint): RegisterSet {
  return bits > GREATEST_MASK ? (bits as Wide) : ((Number(bits) | 0) as Mask);
}

function countBits(mask: number): number {
  // Sums of two bits, of four, and of each byte; the product adds the bytes.
  const pairs = (mask - ((mask >>> 1) & 0x55555555)) | 0;
  const nibbles = (pairs & 0x33333333) + ((pairs >>> 2) & 0x33333333);
  return Math.imul((nibbles + (nibbles >>> 4)) & 0x0f0f0f0f, 0x01010101) >>> 24;
}

/** The set's bits, 32 at a time, lowest first. */
function wordsOf(set: RegisterSet): number[] {
  if (typeof set === 'number') return [set];
  const words: number[] = [];
  for (let rest: bigint = set as Wide; rest !== 0n; rest >>= 32n) words.push(Number(BigInt.asIntN(32, rest)));
  return words;
}

function registerAt(bit: number, firstOfClass: RegisterId): RegisterId {
  return bit < MASK_BITS ? firstOfClass + ((bit - firstOfClass) & (MASK_BITS - 1)) : bit - MASK_BITS + FIRST_WIDE_ID;
}

/** The members of a set of the class whose ids start here, in no particular order. */
export function listMembers(set: RegisterSet, firstOfClass: RegisterId): RegisterId[] {
  const members: RegisterId[] = [];
  const words = wordsOf(set);
  for (let index = 0; index < words.length; index++) {
    for (let word = words[index]; word !== 0; word &= word - 1) {
      members.push(registerAt(index * MASK_BITS + 31 - Math.clz32(word & -word), firstOfClass));
    }
  }
  return members;
}

/** Fills the words with a set of a wide class: bit `i` is the register `i` after its first. */
export function writeWideSet(set: RegisterSet, firstOfClass: RegisterId, words: Int32Array): void {
  let rest = widen(set) >> BigInt(firstOfClass - FIRST_WIDE_ID + MASK_BITS);
  for (let index = 0; index < words.length; index += 2) {
    if (index > 0) rest >>= 64n;
    twoWords.setBigUint64(0, rest, true);
    words[index] = twoWords.getInt32(0, true);
    if (index + 1 < words.length) words[index + 1] = twoWords.getInt32(4, true);
  }
}

export function readWideSet(words: Int32Array, firstOfClass: RegisterId): RegisterSet {
  let bits = 0n;
  for (let index = (words.length - 1) & -2; index >= 0; index -= 2) {
    twoWords.setInt32(0, words[index], true);
    twoWords.setInt32(4, index + 1 < words.length ? words[index + 1] : 0, true);
    bits = bits === 0n ? twoWords.getBigUint64(0, true) : (bits << 64n) | twoWords.getBigUint64(0, true);
  }
  return settle(bits << BigInt(firstOfClass - FIRST_WIDE_ID + MASK_BITS));
}

/** The lowest id in a set of a wide class, which must not be empty. */
export function lowestWideMember(set: RegisterSet): RegisterId {
  let lowest = (set as Wide) & -(set as Wide);
  let skipped = 0;
  // A double holds each power of two up to 2 ** 1023.
  for (; Number(lowest) === Infinity; lowest >>= 1000n) skipped += 1000;
  return registerAt(skipped + Math.round(Math.log2(Number(lowest))), FIRST_WIDE_ID);
}

/** The operations on a `RegisterSet`. Each gives a set and changes none. */
export const Registers = {
  none: 0 as Mask as RegisterSet,
  only: (register: RegisterId): RegisterSet =>
    register < FIRST_WIDE_ID ? ((1 << register) as Mask) : (bitOf(register) as Wide),
  /** They must be of one class. */
  of: (registers: readonly RegisterId[]): RegisterSet =>
    registers.reduce<RegisterSet>((all, one) => Registers.with(all, one), Registers.none),
  has: (set: RegisterSet, register: RegisterId): boolean =>
    typeof set === 'number'
      ? (set & (1 << register)) !== 0 && register < FIRST_WIDE_ID
      : ((set as Wide) & bitOf(register)) !== 0n,
  with: (set: RegisterSet, register: RegisterId): RegisterSet =>
    typeof set === 'number' && register < FIRST_WIDE_ID
      ? ((set | (1 << register)) as Mask)
      : ((widen(set) | bitOf(register)) as Wide),
  without: (set: RegisterSet, register: RegisterId): RegisterSet =>
    typeof set === 'number' && register < FIRST_WIDE_ID
      ? ((set & ~(1 << register)) as Mask)
      : settle(widen(set) & ~bitOf(register)),
  union: (a: RegisterSet, b: RegisterSet): RegisterSet =>
    typeof a === 'number' && typeof b === 'number' ? ((a | b) as Mask) : wideUnion(a, b),
  intersect: (a: RegisterSet, b: RegisterSet): RegisterSet =>
    typeof a === 'number' && typeof b === 'number' ? ((a & b) as Mask) : settle(widen(a) & widen(b)),
  subtract: (a: RegisterSet, b: RegisterSet): RegisterSet =>
    typeof a === 'number' && typeof b === 'number' ? ((a & ~b) as Mask) : wideDifference(a, b),
  /** Without the unwanted registers, unless that would leave none. */
  avoiding: (set: RegisterSet, unwanted: RegisterSet): RegisterSet =>
    typeof set === 'number' && typeof unwanted === 'number'
      ? ((set & ~unwanted || set) as Mask)
      : (wideDifference(set, unwanted) as Mask) || set,
  isEmpty: (set: RegisterSet): boolean => set === (0 as Mask),
  count: (set: RegisterSet): number =>
    typeof set === 'number' ? countBits(set) : wordsOf(set).reduce((sum, word) => sum + countBits(word), 0),
  /** A column of empty sets. Given the Machine, it is a typed array where that will do, which is quicker. */
  column: (length: number, machine?: { readonly hasWideSets: boolean }): RegisterSetColumn =>
    machine?.hasWideSets === false
      ? (newIntegers(length) as unknown as RegisterSetColumn)
      : new Array<RegisterSet>(length).fill(Registers.none),
} as const;

function wideUnion(a: RegisterSet, b: RegisterSet): RegisterSet {
  if (a === Registers.none) return b;
  return b === Registers.none ? a : ((widen(a) | widen(b)) as Wide);
}

function wideDifference(a: RegisterSet, b: RegisterSet): RegisterSet {
  return a === Registers.none || b === Registers.none ? a : settle(widen(a) & ~widen(b));
}
