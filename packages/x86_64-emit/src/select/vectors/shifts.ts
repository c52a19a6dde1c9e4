/** SSE2 shifts all lanes by one count, has no shift of bytes, and no signed one of 64 bits. */
import { inFirstLane } from './lanes.js';
import { choose, signsOf } from './masks.js';
import { multiply } from './products.js';
import { ANY, inBytes, times, ZERO } from './shuffle-steps.js';
import { shuffle } from './shuffles.js';
import {
  type LaneBits,
  LETTERS,
  type SelectVector,
  type Vector,
  type VectorSelectors,
  type VectorWriter,
} from './writer.js';

type Direction = 'shl' | 'lshr' | 'ashr';
/** A number, or the low half of a vector. */
type Count = number | Vector;

/** The bits of that float. */
const MINUS_ONE = 0xbf80_0000;

export const SHIFTS: VectorSelectors = {
  shl_all: byOneCount('shl'),
  lshr_all: byOneCount('lshr'),
  ashr_all: byOneCount('ashr'),
  shl: byLane('shl'),
  lshr: byLane('lshr'),
  ashr: byLane('ashr'),
};

function byOneCount(direction: Direction): SelectVector {
  return (writer, { bits, inputs: [input, { operand }] }) =>
    shift(writer, direction, input, writer.selection.ssa.numberOf(operand) ?? inFirstLane(writer, operand), bits);
}

function shift(writer: VectorWriter, direction: Direction, input: Vector, count: Count, bits: LaneBits): Vector {
  if (count === 0) return input;
  if (direction === 'shl' && count === 1) return writer.binary(`padd${LETTERS[bits]}`, input, input);
  if (direction === 'ashr' && count === bits - 1) return signsOf(writer, input, bits);
  if (direction === 'ashr' && (bits === 8 || bits === 64)) {
    // Flipping the sign where it lands, and taking it away, fills what lies above it.
    const sign = shiftConstant(writer, 'lshr', 1n << BigInt(bits - 1), count, bits);
    return writer.binary(
      `psub${LETTERS[bits]}`,
      writer.binary('pxor', shift(writer, 'lshr', input, count, bits), sign),
      sign,
    );
  }
  if (bits === 8) {
    const words = shift(writer, direction, input, count, 16);
    return writer.binary('pand', words, shiftConstant(writer, direction, 0xffn, count, 8));
  }
  const mnemonic =
    direction === 'ashr'
      ? bits === 16
        ? 'psraw'
        : 'psrad'
      : (`ps${direction === 'shl' ? 'l' : 'r'}l${LETTERS[bits]}` as const);
  return typeof count === 'number' ? writer.shift(mnemonic, input, count) : writer.binary(mnemonic, input, count);
}

/** With no sign. */
function shiftConstant(writer: VectorWriter, direction: Direction, lane: bigint, count: Count, bits: LaneBits): Vector {
  if (typeof count === 'number')
    return writer.splat(direction === 'shl' ? lane << BigInt(count) : lane >> BigInt(count), bits);
  if (bits !== 8) return shift(writer, direction, writer.splat(lane, bits), count, bits);
  return shuffle(
    writer,
    [shift(writer, direction, writer.splat(lane, 16), count, 16)],
    times(16, () => 0),
  );
}

function byLane(direction: Direction): SelectVector {
  return (writer, { bits, inputs: [input, counts] }) => {
    const known = writer.lanesOf(counts, bits)?.map((count) => Number(count % BigInt(bits)));
    if (known !== undefined) return byKnownCounts(writer, direction, input, known, bits);
    if (bits <= 16) return bitByBit(writer, direction, input, counts, bits);
    if (bits === 32 && direction === 'shl') return byPowers(writer, input, counts);
    const size = bits / 8;
    const shifts = times(128 / bits, (lane) => {
      const count = shuffle(
        writer,
        [counts],
        times(16, (at) => (at < size ? lane * size + at : at < 8 ? ZERO : ANY)),
      );
      return shift(writer, direction, input, count, bits);
    });
    return diagonalOf(writer, shifts);
  };
}

/** A count, put in a float's exponent, converts to a power of two. It is negative, since 2 to the 31 would overflow. */
function byPowers(writer: VectorWriter, input: Vector, counts: Vector): Vector {
  const powers = writer.unary(
    'cvttps2dq',
    writer.binary('paddd', writer.shift('pslld', counts, 23), writer.splat(MINUS_ONE, 32)),
  );
  return writer.binary(
    'psubd',
    writer.zero,
    writer.isSplat(input, 1, 32) ? powers : multiply(writer, input, powers, 32),
  );
}

/** The first lane of the first, the second of the second, and so on. */
function diagonalOf(writer: VectorWriter, vectors: readonly Vector[]): Vector {
  if (vectors.length === 2) return writer.binary('movsd', vectors[1], vectors[0]);
  const low = writer.binary('punpcklqdq', vectors[0], vectors[1]);
  return writer.pick(low, writer.binary('punpckhqdq', vectors[2], vectors[3]), 0b11_00_11_00);
}

function byKnownCounts(
  writer: VectorWriter,
  direction: Direction,
  input: Vector,
  counts: readonly number[],
  bits: LaneBits,
): Vector {
  const distinct = [...new Set(counts)];
  if (distinct.length <= 2 && (bits !== 16 || direction !== 'shl')) {
    const shifts = distinct.map((count) => shift(writer, direction, input, count, bits));
    return shuffle(
      writer,
      shifts,
      inBytes(
        counts.map((count, lane) => lane + distinct.indexOf(count) * counts.length),
        bits / 8,
      ),
    );
  }
  if (direction === 'shl' && bits > 8)
    return multiply(
      writer,
      input,
      writer.constant(
        counts.map((count) => 1n << BigInt(count)),
        bits,
      ),
      bits,
    );
  if (bits === 32)
    return diagonalOf(
      writer,
      counts.map((count) => shift(writer, direction, input, count, bits)),
    );
  if (bits === 16 && direction === 'lshr') {
    const shifted = writer.binary(
      'pmulhuw',
      input,
      writer.constant(
        counts.map((count) => 0x10000n >> BigInt(count)),
        16,
      ),
    );
    if (!counts.includes(0)) return shifted;
    return writer.binary(
      'por',
      shifted,
      writer.binary(
        'pand',
        input,
        writer.constant(
          counts.map((count) => (count === 0 ? -1n : 0n)),
          16,
        ),
      ),
    );
  }
  let result = input;
  for (let count = bits / 2; count >= 1; count /= 2) {
    const lanes = counts.map((own) => ((own & count) === 0 ? 0n : -1n));
    if (lanes.includes(-1n))
      result = choose(writer, writer.constant(lanes, bits), shift(writer, direction, result, count, bits), result);
  }
  return result;
}

/** Brings each bit of the counts to the sign, which says what lanes to shift by that bit's worth. */
function bitByBit(writer: VectorWriter, direction: Direction, input: Vector, counts: Vector, bits: LaneBits): Vector {
  let result = input;
  let atSign = writer.shift('psllw', counts, bits - Math.log2(bits));
  for (let count = bits / 2; count >= 1; count /= 2) {
    result = choose(writer, signsOf(writer, atSign, bits), shift(writer, direction, result, count, bits), result);
    if (count > 1) atSign = shift(writer, 'shl', atSign, 1, bits);
  }
  return result;
}
