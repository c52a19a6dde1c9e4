/** Copies and fills. A volatile one touches each of its bytes once, and is never dropped or kept in registers. */
import { integerType, type IntrinsicName, type SsaOperand } from '@placement/ir';
import { regroup } from '../function/bits.js';
import type { Emitter } from '../function/emitter.js';
import { lanewise, type Expansion, type Expansions } from './expander.js';

/** Up to this many bytes, a volatile one is a volatile access to an integer of that size. */
const LARGEST_AS_INTEGER = 64;

function blockOperation(letters: string, name: IntrinsicName): Expansion {
  return lanewise(letters, ({ emit }, [destination, source, length, volatile]) => {
    const size = emit.resize(length, 64);
    if (emit.ssa.integerOf(volatile) === 0n) return emit.intrinsic(name, [destination, source, size]);
    const bytes = emit.ssa.integerOf(size) ?? 0n;
    if (bytes > 0 && bytes <= LARGEST_AS_INTEGER) {
      emit.store(destination, volatileContents(emit, source, Number(bytes)), 'volatile');
      return [];
    }
    // With its size hidden it is left to the library or to a loop, as it stands.
    return emit.intrinsic(name, [destination, source, emit.apply('opaque', size)]);
  });
}

/** `source` is an address, or the byte of a fill. */
function volatileContents(emit: Emitter, source: SsaOperand, bytes: number): SsaOperand {
  const type = integerType(8 * bytes);
  if (emit.typeOf(source) === 'ptr') return emit.load(type, source, 'volatile');
  return regroup(emit, new Array<SsaOperand>(bytes).fill(source), type, 1)[0];
}

export const BLOCK_MEMORY_INTRINSICS: Expansions = {
  memcpy: blockOperation('ppii', 'memcpy'),
  'memcpy.inline': blockOperation('ppii', 'memcpy_inline'),
  memmove: blockOperation('ppii', 'memmove'),
  memset: blockOperation('piii', 'memset'),
  'memset.inline': blockOperation('piii', 'memset_inline'),
};
