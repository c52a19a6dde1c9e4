/** The intrinsics of addresses, the stack and the run-time system, and those that an optimiser would have answered. */
import { Op, bitsOf, integerType, isLocal, type SsaOperand } from '@placement/ir';
import type { Emitter } from '../function/emitter.js';
import { pure } from './assembled.js';
import { effect, lanewise, tableOf, type Expansions, whole } from './expander.js';

const identity = whole('a', (_, [value]) => value);
const stackPointer = lanewise('', ({ emit }) => emit.intrinsic('stack_save', [], ['ptr']));
const checkIsAllowed = lanewise('', ({ emit }) => emit.integer('i1', 1));
/** `xpaclri`, in the form that each AArch64 processor runs. */
const withoutSignature = pure('p', 'hint #7', '={x30},0');

function isNumber({ ssa }: Emitter, operand: SsaOperand): boolean {
  return !isLocal(operand) && ['integer', 'float', 'vector'].includes(ssa.constantOf(operand).kind);
}

/** On both targets a frame record holds the caller's record, and after it the return address. */
function frameRecord(emit: Emitter, depth: SsaOperand): SsaOperand {
  const levels = emit.ssa.integerOf(depth);
  if (levels === undefined || levels < 0 || levels > 0xffff) throw emit.error('the depth must be a small constant');
  let [frame] = emit.intrinsic('frame_address', [], ['ptr']);
  for (let level = 0; level < levels; level++) frame = emit.load('ptr', frame);
  return frame;
}

export const SYSTEM_INTRINSICS: Expansions = {
  va_start: effect('p', 'va_start'),
  va_copy: effect('pp', 'va_copy'),
  stacksave: stackPointer,
  stackaddress: stackPointer,
  stackrestore: effect('p', 'stack_restore'),
  trap: effect('', 'trap'),
  debugtrap: effect('', 'debug_trap'),
  ubsantrap: effect('i', 'coded_trap'),
  // The last operand is 0 for the cache of instructions, which gets no hint.
  prefetch: lanewise('piii', ({ emit }, [address, writes, locality, cache]) =>
    emit.ssa.integerOf(cache) === 0n ? [] : emit.intrinsic('prefetch', [address, writes, locality]),
  ),
  'eh.unwind.init': effect('', 'save_registers'),
  'eh.typeid.for': lanewise('p', ({ emit }, operands) => emit.intrinsic('type_id', operands, ['i32'])),
  frameaddress: lanewise('i', ({ emit }, [depth]) => frameRecord(emit, depth)),
  returnaddress: lanewise('i', (reader, [depth]) => {
    const { emit, module, types } = reader;
    if (emit.ssa.integerOf(depth) === 0n) return emit.intrinsic('return_address', [], ['ptr']);
    const saved = emit.load('ptr', emit.offset(frameRecord(emit, depth), 8));
    return module.target === 'aarch64' ? withoutSignature.expand(reader, [emit.asValue(saved)], types.pointer) : saved;
  }),
  // Reading a symbol that is known to be thread-local has already found its address.
  'threadlocal.address': lanewise('p', ({ emit }, [address]) =>
    isLocal(address) ? address : emit.apply('thread_local_address', address),
  ),
  'load.relative': lanewise('pi', ({ emit }, [table, offset]) => {
    const entry = emit.load('i32', emit.address(table, emit.resize(offset, 64, Op.Sext), 1, 0));
    return emit.address(table, emit.resize(entry, 64, Op.Sext), 1, 0);
  }),
  ptrmask: lanewise('pi', ({ emit }, [pointer, mask]) =>
    emit.bitcast(emit.binary(Op.And, emit.asInteger(pointer), emit.resize(mask, 64)), 'ptr'),
  ),

  ...tableOf('*', ['expect', 'expect.with.probability', 'annotation', 'ptr.annotation'], () => identity),
  ...tableOf('*', ['arithmetic.fence', 'launder.invariant.group', 'strip.invariant.group'], () => identity),
  'allow.ubsan.check': checkIsAllowed,
  'allow.runtime.check': checkIsAllowed,
  'invariant.start': lanewise('', ({ emit }) => emit.integer('ptr', 0)),
  'is.constant': {
    operands: 'a',
    expand({ emit, unevaluated }, [value]) {
      unevaluated.push(...value.parts);
      return [emit.integer('i1', value.parts.every((part) => isNumber(emit, part)) ? 1 : 0)];
    },
  },
  // The size is unknown: zero as a lower bound, and all ones as an upper.
  objectsize: lanewise('pi', ({ emit, unevaluated }, [pointer, wantsLeast], type) => {
    unevaluated.push(pointer);
    return emit.integer(integerType(bitsOf(type)), emit.ssa.integerOf(wantsLeast) === 0n ? -1 : 0);
  }),
};
