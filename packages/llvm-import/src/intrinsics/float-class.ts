/**
 * `llvm.is.fpclass`. Read as unsigned integers, the floats of one sign run through zero, the subnormals, the normals,
 * infinity, the signalling NaNs and the quiet ones. So each run of wanted classes is one range test on the bits.
 */
import { Op, bitsOf, isWideFloat, type SsaOperand } from '@placement/ir';
import { regroup } from '../function/bits.js';
import type { Emitter } from '../function/emitter.js';

/** The mask's bit for each class, in that order. */
const POSITIVE_CLASSES = [6, 7, 8, 9, 0, 1];
const NEGATIVE_CLASSES = [5, 4, 3, 2, 0, 1];

/** The fraction of `summaryOf`. */
const SUMMARY_FRACTION_BITS = 48n;
const SIGNALLING_SUMMARY = 0x7fff_0000_0000_0001n;

/** A word of the same class: the sign, the exponent, the fraction's first bits, and whether any other is set. */
function summaryOf(emit: Emitter, value: SsaOperand): SsaOperand {
  const [low, high] = regroup(emit, [value], 'i64', 2);
  const by = (op: Op, word: SsaOperand, number: bigint) => emit.binary(op, word, emit.integer('i64', number));
  const isSet = (word: SsaOperand) => emit.compare('ne', word, emit.integer('i64', 0));
  if (emit.typeOf(value) === 'f128') return emit.binary(Op.Or, high, emit.resize(isSet(low), 64));
  const fraction = by(Op.Shl, low, 1n);
  const shortened = emit.binary(Op.Or, by(Op.Lshr, fraction, 16n), emit.resize(isSet(fraction), 64));
  const summary = emit.binary(Op.Or, by(Op.Shl, high, SUMMARY_FRACTION_BITS), shortened);
  // The x87 stores the leading digit. Where that and the exponent disagree, the bits are no number.
  const isNumber = emit.compare('eq', isSet(by(Op.And, high, 0x7fffn)), isSet(by(Op.Lshr, low, 63n)));
  return emit.select(isNumber, summary, emit.integer('i64', SIGNALLING_SUMMARY));
}

export function testFloatClass(emit: Emitter, value: SsaOperand, mask: number): SsaOperand {
  const type = emit.typeOf(value);
  if (isWideFloat(type)) return testBits(emit, summaryOf(emit, value), SUMMARY_FRACTION_BITS, mask);
  return testBits(emit, emit.asInteger(value), type === 'f32' ? 23n : 52n, mask);
}

function testBits(emit: Emitter, word: SsaOperand, fractionBits: bigint, mask: number): SsaOperand {
  const sign = 1n << BigInt(bitsOf(emit.typeOf(word)) - 1);
  const leastNormal = 1n << fractionBits;
  const infinity = sign - leastNormal;
  const starts = [0n, 1n, leastNormal, infinity, infinity + 1n, infinity + leastNormal / 2n];
  const bounds = [...starts, ...starts.map((start) => sign + start), 2n * sign];

  const [positive, negative] = [POSITIVE_CLASSES, NEGATIVE_CLASSES].map((bits) => bits.map((bit) => (mask >> bit) & 1));
  const ignoresSign = positive.every((isWanted, index) => isWanted === negative[index]);
  const wanted = ignoresSign ? positive : [...positive, ...negative];
  const bits = ignoresSign ? emit.binary(Op.And, word, emit.numberLike(word, sign - 1n)) : word;

  let result: SsaOperand | undefined;
  for (let first = wanted.indexOf(1); first >= 0;) {
    let end = first;
    while (wanted[end] === 1) end++;
    const distance = first === 0 ? bits : emit.binary(Op.Sub, bits, emit.numberLike(bits, bounds[first]));
    const inRange = emit.compare('ult', distance, emit.numberLike(bits, bounds[end] - bounds[first]));
    result = result === undefined ? inRange : emit.binary(Op.Or, result, inRange);
    first = wanted.indexOf(1, end);
  }
  return result ?? emit.integer('i1', 0);
}
