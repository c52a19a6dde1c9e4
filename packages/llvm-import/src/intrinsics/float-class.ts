/**
 * `llvm.is.fpclass`. Read as unsigned integers, the floats of one sign run through zero, the subnormals, the normals,
 * infinity, the signalling NaNs and the quiet ones. So each run of wanted classes is one range test on the bits.
 */
import { Op, bitsOf, type SsaOperand } from '@placement/ir';
import type { Emitter } from '../function/emitter.js';

/** The mask's bit for each class, in that order. */
const POSITIVE_CLASSES = [6, 7, 8, 9, 0, 1];
const NEGATIVE_CLASSES = [5, 4, 3, 2, 0, 1];

export function testFloatClass(emit: Emitter, value: SsaOperand, mask: number): SsaOperand {
  const width = bitsOf(emit.typeOf(value));
  const sign = 1n << BigInt(width - 1);
  const leastNormal = 1n << (width === 32 ? 23n : 52n);
  const infinity = sign - leastNormal;
  const starts = [0n, 1n, leastNormal, infinity, infinity + 1n, infinity + leastNormal / 2n];
  const bounds = [...starts, ...starts.map((start) => sign + start), 2n * sign];

  const [positive, negative] = [POSITIVE_CLASSES, NEGATIVE_CLASSES].map((bits) => bits.map((bit) => (mask >> bit) & 1));
  const ignoresSign = positive.every((isWanted, index) => isWanted === negative[index]);
  const wanted = ignoresSign ? positive : [...positive, ...negative];
  let bits = emit.asInteger(value);
  if (ignoresSign) bits = emit.binary(Op.And, bits, emit.numberLike(bits, sign - 1n));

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
