/** SSE2 multiplies words, and the even lanes of 32 bits into 64. The other products are made of those. */
import { isNonNegative, liesWithin } from './ranges.js';
import { spread } from './shuffles.js';
import { type LaneBits, LETTERS, type Vector, type VectorWriter } from './writer.js';

const ODD_LANES = 0b11_11_01_01;
const EVEN_OF_EACH = 0b10_00_10_00;
const ODD_OF_EACH = 0b11_01_11_01;
const INTERLEAVED = 0b11_01_10_00;
const LOW_32 = 0xffff_ffff;

/** Not for bytes. */
export function multiply(writer: VectorWriter, one: Vector, other: Vector, bits: LaneBits): Vector {
  const [left, right] = writer.bitsOf(one) === undefined ? [one, other] : [other, one];
  if (bits === 16) return writer.binary('pmullw', left, right);
  const ofWords = bits === 32 ? multiplyAsWords(writer, left, right) : undefined;
  return (
    ofWords ?? byShift(writer, left, right, bits) ?? (bits === 32 ? multiplyInts : multiplyLongs)(writer, left, right)
  );
}

/** By a constant that is next to a power of two. */
function byShift(writer: VectorWriter, left: Vector, right: Vector, bits: LaneBits): Vector | undefined {
  const factor = writer.lanesOf(right, bits)?.[0];
  if (factor === undefined || factor < 3n || !writer.isSplat(right, factor, bits)) return undefined;
  const power = [factor - 1n, factor + 1n].find((near) => (near & (near - 1n)) === 0n);
  if (power === undefined) return undefined;
  const shifted = writer.shift(bits === 32 ? 'pslld' : 'psllq', left, power.toString(2).length - 1);
  return writer.binary(`p${power < factor ? 'add' : 'sub'}${LETTERS[bits]}`, shifted, left);
}

/** The lane's low word, with zeros or with anything above it, if that is less work than the lane. */
function lowWordsOf(writer: VectorWriter, vector: Vector, needsZeros: boolean): Vector | undefined {
  for (const half of ['low', 'high'] as const) {
    const words = writer.match(vector, `sext_${half}`, 16)?.[0];
    if (words !== undefined)
      return spread(writer, words, 16, half === 'low' ? 'l' : 'h', needsZeros ? 'zeros above' : 'at the bottom');
  }
  const lanes = writer.lanesOf(vector, 32)?.map((lane) => lane & 0xffffn);
  return lanes && writer.constant(lanes, 32);
}

/** `pmaddwd` adds the signed products of a lane's two words, so one factor must have zero for its high word. */
function multiplyAsWords(writer: VectorWriter, left: Vector, right: Vector): Vector | undefined {
  if (![left, right].every((factor) => liesWithin(writer, factor, 32, -0x8000, 0x7fff))) {
    if (![left, right].every((factor) => liesWithin(writer, factor, 32, 0, 0xffff))) return undefined;
    const high = writer.shift('pslld', writer.binary('pmulhuw', left, right), 16);
    return writer.binary('por', writer.binary('pmullw', left, right), high);
  }
  const [loose, strict] = isNonNegative(writer, left, 32) ? [right, left] : [left, right];
  const cleared = isNonNegative(writer, strict, 32)
    ? strict
    : (lowWordsOf(writer, strict, true) ?? writer.binary('pand', strict, writer.splat(0xffff, 32)));
  return writer.binary('pmaddwd', lowWordsOf(writer, loose, false) ?? loose, cleared);
}

function oddLanesOf(writer: VectorWriter, vector: Vector): Vector {
  const lanes = writer.lanesOf(vector, 32);
  if (lanes !== undefined)
    return writer.constant(
      lanes.map((_, lane) => lanes[lane | 1]),
      32,
    );
  const step = writer.definitionOf(vector);
  return step?.operation === 'splat' && step.bits === 32 ? vector : writer.permute('pshufd', vector, ODD_LANES);
}

/** `halves` picks the low or the high half of each product. */
function multiplyInts(writer: VectorWriter, left: Vector, right: Vector, halves = EVEN_OF_EACH): Vector {
  const oddLeft = oddLanesOf(writer, left);
  const isSquare = left.operand === right.operand && left.value === right.value;
  const odd = writer.binary('pmuludq', oddLeft, isSquare ? oddLeft : oddLanesOf(writer, right));
  return writer.permute('pshufd', writer.pick(writer.binary('pmuludq', left, right), odd, halves), INTERLEAVED);
}

/** For lanes of 16 or 32 bits. */
export function multiplyHigh(writer: VectorWriter, left: Vector, right: Vector, bits: LaneBits): Vector {
  return bits === 16 ? writer.binary('pmulhuw', left, right) : multiplyInts(writer, left, right, ODD_OF_EACH);
}

/** `pmuludq` reads only the low half of each lane. */
function lowHalvesOf(writer: VectorWriter, vector: Vector): Vector {
  const step = writer.definitionOf(vector);
  return step?.operation === 'and' && writer.isSplat(step.inputs[1], LOW_32, 64) ? step.inputs[0] : vector;
}

function multiplyLongs(writer: VectorWriter, left: Vector, right: Vector): Vector {
  if (writer.lanesOf(right, 64)?.every((lane) => BigInt.asUintN(32, lane) === 0n)) {
    return writer.shift('psllq', writer.binary('pmuludq', lowHalvesOf(writer, left), oddLanesOf(writer, right)), 32);
  }
  const lows = [left, right].map((factor) => lowHalvesOf(writer, factor));
  const crosses = [left, right].flatMap((factor, side) => {
    if (liesWithin(writer, factor, 64, 0, LOW_32)) return [];
    return writer.binary('pmuludq', oddLanesOf(writer, factor), lows[1 - side]);
  });
  const low = writer.binary('pmuludq', lows[0], lows[1]);
  if (crosses.length === 0) return low;
  const cross = crosses.reduce((one, other) => writer.binary('paddq', one, other));
  return writer.binary('paddq', low, writer.shift('psllq', cross, 32));
}
