/** Counting, reversing and funnel shifts. Each is reduced to `i32` or `i64`, and then to what the target has. */
import { bitsOf, type IntrinsicName, Op, type SsaOperand } from '@placement/ir';
import { exactLogarithm } from '../clean/fold.js';
import { divide } from './division.js';
import { wordTypeFor, type Expander, type Expansions } from './expander.js';

type End = 'ctlz' | 'cttz';

export const BIT_EXPANSIONS: Expansions = {
  ctlz: (build, [value]) => [countZeros(build, 'ctlz', value, true)],
  cttz: (build, [value]) => [countZeros(build, 'cttz', value, true)],
  ctlz_nonzero: (build, [value]) => [countZeros(build, 'ctlz', value, false)],
  cttz_nonzero: (build, [value]) => [countZeros(build, 'cttz', value, false)],
  ctpop: (build, [value]) => [countOnes(build, value)],
  bswap: (build, [value]) => [reverse(build, 'bswap', value)],
  bitreverse: (build, [value]) => [reverse(build, 'bitreverse', value)],
  fshl: (build, [high, low, count]) => [funnelShift(build, 'fshl', high, low, count)],
  fshr: (build, [high, low, count]) => [funnelShift(build, 'fshr', high, low, count)],
};

function countZeros(build: Expander, end: End, value: SsaOperand, mayBeZero: boolean): SsaOperand {
  const type = build.typeOf(value);
  const bits = bitsOf(type);
  const nonzero: IntrinsicName = `${end}_nonzero`;
  const spare = bitsOf(wordTypeFor(bits)) - bits;
  if (spare > 0) {
    // A set bit just past the value stops the count at its width.
    const wide = build.resize(value, wordTypeFor(bits));
    const aligned = end === 'ctlz' ? build.shift(Op.Shl, wide, spare) : wide;
    const stop = mayBeZero ? 1n << BigInt(end === 'ctlz' ? spare - 1 : bits) : 0n;
    return build.resize(build.apply(nonzero, build.binary(Op.Or, aligned, stop)), type);
  }
  if (bits > 64) {
    const words = end === 'ctlz' ? wordsOf(build, value) : wordsOf(build, value).reverse();
    let count = build.apply(end, words[0]);
    for (const word of words.slice(1)) {
      count = build.select(build.compare('ne', word, 0n), build.apply(nonzero, word), build.binary(Op.Add, count, 64n));
    }
    return build.resize(count, type);
  }
  if (build.isNative(end, type)) return build.apply(end, value);
  if (build.isNative(nonzero, type)) {
    return build.select(build.compare('ne', value, 0n), build.apply(nonzero, value), BigInt(bits));
  }
  if (end === 'cttz') {
    if (build.isNative('bitreverse', type)) return build.apply('ctlz', build.apply('bitreverse', value));
    return build.apply('ctpop', build.binary(Op.And, build.not(value), build.binary(Op.Add, value, -1n)));
  }
  let smeared = value;
  for (let step = 1; step < bits; step *= 2)
    smeared = build.binary(Op.Or, smeared, build.shift(Op.Lshr, smeared, step));
  return build.apply('ctpop', build.not(smeared));
}

function countOnes(build: Expander, value: SsaOperand): SsaOperand {
  const type = build.typeOf(value);
  const bits = bitsOf(type);
  if (type !== wordTypeFor(bits))
    return build.resize(build.apply('ctpop', build.resize(value, wordTypeFor(bits))), type);
  if (bits > 64) {
    const counts = wordsOf(build, value).map((word) => build.apply('ctpop', word));
    const total = counts.reduce((sum, count) => build.binary(Op.Add, sum, count));
    return build.resize(total, type);
  }
  const lowHalves = (input: SsaOperand, width: number): SsaOperand =>
    build.binary(Op.And, input, alternateFields(width));
  const pairs = build.binary(Op.Sub, value, lowHalves(build.shift(Op.Lshr, value, 1), 1));
  const nibbles = build.binary(Op.Add, lowHalves(pairs, 2), lowHalves(build.shift(Op.Lshr, pairs, 2), 2));
  const bytes = lowHalves(build.binary(Op.Add, nibbles, build.shift(Op.Lshr, nibbles, 4)), 4);
  return build.shift(Op.Lshr, build.binary(Op.Mul, bytes, 0x0101010101010101n), bits - 8);
}

function reverse(build: Expander, name: 'bswap' | 'bitreverse', value: SsaOperand): SsaOperand {
  const type = build.typeOf(value);
  const bits = bitsOf(type);
  const spare = bitsOf(wordTypeFor(bits)) - bits;
  if (spare > 0) {
    return build.resize(build.shift(Op.Lshr, build.apply(name, build.resize(value, wordTypeFor(bits))), spare), type);
  }
  if (bits > 64) {
    return wordsOf(build, value)
      .map((word) => build.resize(build.apply(name, word), type))
      .reduce((high, word) => build.binary(Op.Or, build.shift(Op.Shl, high, 64), word));
  }
  let result = name === 'bswap' ? value : build.apply('bswap', value);
  const [narrowest, limit] = name === 'bswap' ? [8, bits] : [1, 8];
  for (let width = narrowest; width < limit; width *= 2) {
    const raised = build.shift(Op.Shl, build.binary(Op.And, result, alternateFields(width)), width);
    result = build.binary(
      Op.Or,
      raised,
      build.binary(Op.And, build.shift(Op.Lshr, result, width), alternateFields(width)),
    );
  }
  return result;
}

function funnelShift(
  build: Expander,
  name: 'fshl' | 'fshr',
  high: SsaOperand,
  low: SsaOperand,
  count: SsaOperand,
): SsaOperand {
  const type = build.typeOf(high);
  const bits = bitsOf(type);
  const opposite = name === 'fshl' ? 'fshr' : 'fshl';
  const unshifted = name === 'fshl' ? high : low;
  if (bits === 1) return unshifted;
  const rotates = high === low && exactLogarithm(BigInt(bits)) >= 0;
  if (rotates && build.isNative(opposite, type)) return build.apply(opposite, high, low, build.negate(count));

  const amount = divide(build, Op.Urem, count, build.constant(type, BigInt(bits)));
  const known = Number(build.ssa.unsignedOf(amount) ?? -1);
  if (known >= 0) {
    if (known === 0) return unshifted;
    if (build.isNative(opposite, type))
      return build.apply(opposite, high, low, build.constant(type, BigInt(bits - known)));
    const left = name === 'fshl' ? known : bits - known;
    return build.binary(Op.Or, build.shift(Op.Shl, high, left), build.shift(Op.Lshr, low, bits - left));
  }
  // The other half moves in two steps, since one step could be by the whole width.
  const rest = build.binary(Op.Sub, build.constant(type, BigInt(bits - 1)), amount);
  return name === 'fshl'
    ? build.binary(Op.Or, build.binary(Op.Shl, high, amount), build.binary(Op.Lshr, build.shift(Op.Lshr, low, 1), rest))
    : build.binary(Op.Or, build.binary(Op.Lshr, low, amount), build.binary(Op.Shl, build.shift(Op.Shl, high, 1), rest));
}

/** Lowest first. */
function wordsOf(build: Expander, value: SsaOperand): SsaOperand[] {
  const length = build.bitsOf(value) / 64;
  return Array.from({ length }, (_, word) => build.resize(build.shift(Op.Lshr, value, 64 * word), 'i64'));
}

/** 0x5555..., 0x3333..., 0x0f0f... and so on: `width` ones, then `width` zeros. */
export function alternateFields(width: number): bigint {
  return ((1n << 64n) - 1n) / ((1n << BigInt(width)) + 1n);
}
