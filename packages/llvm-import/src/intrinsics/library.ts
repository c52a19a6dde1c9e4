/** The intrinsics that call the system's libraries, and so add a declaration to the module. */
import { bitsOf, isWideFloat, Op, type SsaOperand, StepTrait, type Type } from '@placement/ir';
import { libgccMode, libmSuffix } from '@placement/ir/internal';
import { callLibrary } from '../function/emit-call.js';
import type { FunctionReader } from '../function/function-reader.js';
import { lanewise, tableOf, type Expansion, type Expansions } from './expander.js';

const UNARY_LIBM = 'sin cos tan asin acos atan sinh cosh tanh exp exp2 exp10 log log2 log10'.split(' ');

/** Enough for the C library's `jmp_buf` on both targets. */
const JUMP_BUFFER_SIZE = 512;

function callLibm(reader: FunctionReader, name: string, operands: SsaOperand[], type: Type): SsaOperand {
  const float = reader.emit.typeOf(operands[0]);
  const suffix = libmSuffix(float, reader.module.target === 'aarch64' ? 'f128' : 'f80');
  return callLibrary(reader, name + suffix, operands, type)[0];
}

function libm(letters: string, name: string): Expansion {
  return lanewise(letters, (reader, operands, type) => callLibm(reader, name, operands, type));
}

/** The C function gives its second result through a pointer. */
function libmWithSecondResult(name: string, secondType: Type | undefined): Expansion {
  return lanewise('f', (reader, [value], type) => {
    const second = isWideFloat(type) ? reader.emit.reserve(16, 16) : reader.emit.reserve(8, 8);
    return [callLibm(reader, name, [value, second], type), reader.emit.load(secondType ?? type, second)];
  });
}

/** The C functions take an `int`. */
function withExponent({ emit }: FunctionReader, [value, exponent]: SsaOperand[]): SsaOperand[] {
  const type = emit.typeOf(exponent);
  if (bitsOf(type) > 32) throw emit.error(`an exponent of type ${type} is not supported`);
  return [value, emit.resize(exponent, 32, Op.Sext)];
}

export const LIBRARY_INTRINSICS: Expansions = {
  ...tableOf('*', UNARY_LIBM, (name) => libm('f', name)),
  pow: libm('ff', 'pow'),
  atan2: libm('ff', 'atan2'),
  ldexp: lanewise('fi', (reader, operands, type) => callLibm(reader, 'ldexp', withExponent(reader, operands), type)),
  frexp: libmWithSecondResult('frexp', 'i32'),
  modf: libmWithSecondResult('modf', undefined),
  sincos: lanewise('f', (reader, [value], type) => ['sin', 'cos'].map((name) => callLibm(reader, name, [value], type))),
  powi: lanewise('fi', (reader, operands, type) =>
    callLibrary(reader, `__powi${libgccMode(type)}2`, withExponent(reader, operands), type),
  ),
  clear_cache: lanewise('pp', (reader, range) => callLibrary(reader, '__clear_cache', range)),

  // `__builtin_setjmp` has five words, too few for the C library. The second is left for us, and points at more.
  'eh.sjlj.setjmp': lanewise('p', (reader, [words]) => {
    const buffer = reader.emit.reserve(JUMP_BUFFER_SIZE, 16);
    reader.emit.store(reader.emit.offset(words, 8), buffer, 'plain');
    return callLibrary(reader, '_setjmp', [buffer], 'i32', StepTrait.ReturnsTwice);
  }),
  'eh.sjlj.longjmp': lanewise('p', (reader, [words]) => {
    const buffer = reader.emit.load('ptr', reader.emit.offset(words, 8));
    return callLibrary(reader, '_longjmp', [buffer, reader.emit.integer('i32', 1)]);
  }),
};

const STEMS = Object.keys(LIBRARY_INTRINSICS).join('|');
const NAMES = new RegExp(`llvm\\.(?:experimental\\.)?(?:constrained\\.)?(?:${STEMS})\\b`);

/** An escape could spell any name. */
const ESCAPED_NAME = /@"[^"\n]*\\/;

/** It errs towards yes. */
export function mayCallLibrary(body: string): boolean {
  return NAMES.test(body) || (body.includes('\\') && ESCAPED_NAME.test(body));
}
