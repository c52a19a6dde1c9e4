/** The notation's operands that are numbers. Each gives its bits in their place in the word, or `NONE` for a misfit. */
import { NONE } from '@placement/contracts';
import { type Argument, Kind } from '@placement/machine-ir';
import { bitmaskOf } from './bitmask.js';

/** `before` is the argument of the hole before. */
export type Bits = (argument: Argument, before: Argument) => number;

/** For a number from `least` to `most`. */
function ranged(least: number, most: number, bitsOf: (value: number, before: number) => number): Bits {
  return ({ kind, offset, wide }, before) =>
    kind === Kind.Immediate && wide === undefined && offset >= least && offset <= most
      ? bitsOf(offset, before.offset)
      : NONE;
}

/** For a register's worth of bits, signed or unsigned, in two halves. The upper half of 32 bits is 0. */
function whole(width: number, bitsOf: (low: number, high: number) => number): Bits {
  return ({ kind, offset, wide }) => {
    if (kind !== Kind.Immediate) return NONE;
    if (wide === undefined) return bitsOf(offset, width === 64 ? offset >> 31 : 0);
    if (BigInt.asUintN(width, wide) !== wide && BigInt.asIntN(width, wide) !== wide) return NONE;
    return bitsOf(offset, width === 64 ? Number(BigInt.asIntN(32, wide >> 32n)) : 0);
  };
}

/** sh:imm12. */
function termOf(value: number): number {
  if (value < 0x1000) return value << 10;
  return (value & 0xfff) === 0 ? (1 << 22) | (value >> 2) : NONE;
}

/** hw:imm16, where just one quarter of the value is not zero. */
function quarterOf(low: number, high: number): number {
  if (low !== 0 && high !== 0) return NONE;
  const half = low | high;
  const isUpper = half >>> 16 !== 0;
  if (isUpper && (half & 0xffff) !== 0) return NONE;
  return (high !== 0 ? 1 << 22 : 0) | (isUpper ? (1 << 21) | ((half >>> 16) << 5) : half << 5);
}

function byteFields(byte: number): number {
  return ((byte & 0xe0) << 11) | ((byte & 0x1f) << 5);
}

/** A bit for each byte, which must be all zeros or all ones. */
function bytemaskOf(low: number, high: number): number {
  let mask = 0;
  for (let index = 0; index < 8; index++) {
    const byte = ((index < 4 ? low : high) >> (8 * (index & 3))) & 0xff;
    if (byte !== 0 && byte !== 0xff) return NONE;
    mask |= (byte & 1) << index;
  }
  return byteFields(mask);
}

/** `width` is that of the instruction's first general register. It gives nothing for a name that is no immediate. */
export function immediateNamed(name: string, width: number): Bits | undefined {
  const top = width - 1;
  switch (name) {
    case 'imm12':
      return ranged(0, 0xfff000, termOf);
    case '-imm12':
      return ranged(-0xfff000, -1, (value) => termOf(-value));
    case 'bitmask':
      return whole(width, (low, high) => {
        const bits = bitmaskOf(low, width === 64 ? high : low);
        return bits === NONE ? NONE : bits << 10;
      });
    case 'wide':
      return whole(width, quarterOf);
    case '~wide':
      return whole(width, (low, high) => quarterOf(~low, width === 64 ? ~high : 0));
    case 'imm16':
      return ranged(0, 0xffff, (value) => value << 5);
    case 'hw':
      return ranged(0, top, (shift) => (shift % 16 === 0 ? shift << 17 : NONE));
    case 'imm6':
      return ranged(0, top, (value) => value << 10);
    case 'imm3':
      return ranged(0, 4, (value) => value << 10);
    case 'imm5':
      return ranged(0, 31, (value) => value << 16);
    case 'nzcv':
      return ranged(0, 15, (value) => value);
    case 'bit':
      return ranged(0, top, (bit) => ((bit >> 5) << 31) | ((bit & 31) << 19));
    // The aliases of the bitfield moves.
    case 'immr':
      return ranged(0, top, (value) => value << 16);
    case '-immr':
      return ranged(0, top, (value) => (-value & top) << 16);
    case 'lsl':
      return ranged(0, top, (count) => ((-count & top) << 16) | ((top - count) << 10));
    case 'extracted':
      return ranged(1, width, (length, lowest) => (lowest + length > width ? NONE : (lowest + length - 1) << 10));
    case 'inserted':
      return ranged(1, width, (length, lowest) => (lowest + length > width ? NONE : (length - 1) << 10));
    case 'imm8':
      return ranged(-128, 255, byteFields);
    case 'bytemask':
      return whole(64, bytemaskOf);
    case 'imm4':
      return ranged(0, 15, (value) => value << 11);
    case 'imm3ext':
      return ranged(0, 7, (value) => value << 11);
    default:
      return /^\d+$/.test(name) ? ranged(Number(name), Number(name), () => 0) : byElementNamed(name);
  }
}

/** Shifts and lanes, whose names end in the bits of an element. */
function byElementNamed(name: string): Bits | undefined {
  const [, stem, digits] = /^([a-z]+)(8|16|32|64)$/.exec(name) ?? [];
  const bits = Number(digits);
  const [bytes, lastLane] = [bits / 8, 128 / bits - 1];
  switch (stem) {
    case 'left':
      return ranged(0, bits - 1, (count) => (bits + count) << 16);
    case 'right':
      return ranged(1, bits, (count) => (2 * bits - count) << 16);
    case 'lane':
      return ranged(0, lastLane, (lane) => ((2 * lane + 1) * bytes) << 16);
    case 'from':
      return ranged(0, lastLane, (lane) => (lane * bytes) << 11);
    case 'element':
      return ranged(0, lastLane, (lane) => ((((lane * bytes) >> 3) & 1) << 11) | ((((lane * bytes) >> 1) & 3) << 20));
    default:
      return undefined;
  }
}
