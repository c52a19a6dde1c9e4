/** Reinterprets parts as others, as a store and a load would on a little-endian machine. */
import { Op, bitsOf, integerType, isInteger, type SsaOperand, type Type } from '@placement/ir';
import type { Emitter } from './emitter.js';
import { type Value } from './value.js';

/** The sources, all of one type, are laid bit against bit, and cut into `count` parts of that type. */
export function regroup(emit: Emitter, sources: readonly SsaOperand[], type: Type, count: number): SsaOperand[] {
  const sourceBits = bitsOf(emit.typeOf(sources[0]));
  const bits = bitsOf(type);
  if (sourceBits === bits) return sources.map((source) => emit.bitcast(source, type));
  const integers = sources.map((source) =>
    emit.ssa.isUndefined(source) ? emit.zero(integerType(sourceBits)) : emit.bitcast(source, integerType(sourceBits)),
  );
  return Array.from({ length: count }, (_, index) => {
    const low = index * bits;
    const end = Math.min(integers.length, Math.ceil((low + bits) / sourceBits));
    let known = 0n;
    let joined: SsaOperand | undefined;
    for (let source = Math.floor(low / sourceBits); source < end; source++) {
      const shift = source * sourceBits - low;
      const constant = emit.ssa.integerOf(integers[source]);
      if (constant !== undefined) known |= BigInt.asUintN(sourceBits, constant) << BigInt(shift);
      else {
        const piece = shifted(emit, integers[source], shift, bits);
        joined = joined === undefined ? piece : emit.binary(Op.Or, joined, piece);
      }
    }
    const rest = emit.integer(integerType(bits), known);
    if (joined !== undefined && emit.ssa.numberOf(rest) !== 0) joined = emit.binary(Op.Or, joined, rest);
    return emit.bitcast(joined ?? rest, type);
  });
}

function shifted(emit: Emitter, source: SsaOperand, shift: number, bits: number): SsaOperand {
  if (shift < 0) return emit.resize(emit.binary(Op.Lshr, source, emit.numberLike(source, -shift)), bits);
  const resized = emit.resize(source, bits);
  return shift === 0 ? resized : emit.binary(Op.Shl, resized, emit.numberLike(resized, shift));
}

/** The same value, passed through `opaque` a word, a float or a vector at a time. */
export function hide(emit: Emitter, value: Value): Value {
  const parts = value.parts.map((part) => {
    const type = emit.typeOf(part);
    if (bitsOf(type) <= 64 || !isInteger(type)) return emit.apply('opaque', part);
    const words = regroup(emit, [part], 'i64', Math.ceil(bitsOf(type) / 64)).map((word) => emit.apply('opaque', word));
    return regroup(emit, words, type, 1)[0];
  });
  return { type: value.type, parts };
}
