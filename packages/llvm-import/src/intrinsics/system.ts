/** The intrinsics of addresses, the stack and the run-time system, and those that an optimiser would have answered. */
import { bitsOf, integer, integerType, type Operand } from '@placement/ir';
import { callLibrary } from '../function/emit-call.js';
import type { Emitter } from '../function/emitter.js';
import { constantIntegerOf } from '../function/value.js';
import { effect, lanewise, type Expansions } from './expander.js';

/** Enough for the C library's `jmp_buf` on both targets. */
const JUMP_BUFFER_SIZE = 512;

const identity = lanewise('a', (_, [value]) => value);
const stackPointer = lanewise('', ({ emit }) => emit.intrinsic('stack_save', [], ['ptr']));
const checkIsAllowed = lanewise('', () => integer('i1', 1));

function isNumber(operand: Operand): boolean {
  return typeof operand !== 'number' && (operand.kind === 'integer' || operand.kind === 'float');
}

/** On both targets a frame record holds the caller's record, and after it the return address. */
function frameRecord(emit: Emitter, depth: Operand): Operand {
  const levels = constantIntegerOf(depth);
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
  'eh.unwind.init': effect('', 'save_registers'),
  frameaddress: lanewise('i', ({ emit }, [depth]) => frameRecord(emit, depth)),
  returnaddress: lanewise('i', ({ emit }, [depth]) =>
    constantIntegerOf(depth) === 0n
      ? emit.intrinsic('return_address', [], ['ptr'])
      : emit.load('ptr', emit.offset(frameRecord(emit, depth), 8)),
  ),
  // Reading a symbol that is known to be thread-local has already found its address.
  'threadlocal.address': lanewise('p', ({ emit }, [address]) =>
    typeof address === 'number' ? address : emit.apply('thread_local_address', address),
  ),
  'load.relative': lanewise('pi', ({ emit }, [table, offset]) => {
    const entry = emit.load('i32', emit.address(table, emit.resize(offset, 64, 'sext'), 1, 0));
    return emit.address(table, emit.resize(entry, 64, 'sext'), 1, 0);
  }),
  ptrmask: lanewise('pi', ({ emit }, [pointer, mask]) =>
    emit.bitcast(emit.binary('and', emit.asInteger(pointer), emit.resize(mask, 64)), 'ptr'),
  ),
  clear_cache: lanewise('pp', (reader, range) => callLibrary(reader, '__clear_cache', range).value.parts),

  // `__builtin_setjmp` has five words, too few for the C library. The second is left for us, and points at more.
  'eh.sjlj.setjmp': lanewise('p', (reader, [words]) => {
    const buffer = reader.emit.reserve(JUMP_BUFFER_SIZE, 16);
    reader.emit.store(reader.emit.offset(words, 8), buffer);
    const { call } = callLibrary(reader, '_setjmp', [buffer], 'i32');
    call.returnsTwice = true;
    return call.results;
  }),
  'eh.sjlj.longjmp': lanewise('p', (reader, [words]) => {
    const buffer = reader.emit.load('ptr', reader.emit.offset(words, 8));
    return callLibrary(reader, '_longjmp', [buffer, integer('i32', 1)]).value.parts;
  }),

  expect: identity,
  'expect.with.probability': identity,
  annotation: identity,
  'ptr.annotation': identity,
  'arithmetic.fence': identity,
  'launder.invariant.group': identity,
  'strip.invariant.group': identity,
  'allow.ubsan.check': checkIsAllowed,
  'allow.runtime.check': checkIsAllowed,
  'invariant.start': lanewise('', () => integer('ptr', 0)),
  'is.constant': {
    operands: 'a',
    expand({ unevaluated }, [value]) {
      unevaluated.push(...value.parts);
      return [integer('i1', value.parts.every(isNumber) ? 1 : 0)];
    },
  },
  // The size is unknown: zero as a lower bound, and all ones as an upper.
  objectsize: lanewise('pi', ({ unevaluated }, [pointer, wantsLeast], type) => {
    unevaluated.push(pointer);
    return integer(integerType(bitsOf(type)), constantIntegerOf(wantsLeast) === 0n ? -1 : 0);
  }),
};
