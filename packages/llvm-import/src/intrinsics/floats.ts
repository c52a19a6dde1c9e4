import { bitsOf, float, integer, integerType, type IntrinsicName, type Operand, type Type } from '@placement/ir';
import { callLibrary } from '../function/emit-call.js';
import type { Emitter } from '../function/emitter.js';
import type { FunctionReader } from '../function/function-reader.js';
import { constantIntegerOf } from '../function/value.js';
import { direct, effect, lanewise, type Expansion, type Expansions } from './expander.js';
import { testFloatClass } from './float-class.js';

const UNARY_LIBM = [
  ...['sin', 'cos', 'tan', 'asin', 'acos', 'atan', 'sinh', 'cosh', 'tanh', 'exp', 'exp2', 'exp10', 'log', 'log2'],
  'log10',
];

function floatLike(emit: Emitter, operand: Operand, value: number): Operand {
  return float(emit.typeOf(operand) === 'f32' ? 'f32' : 'f64', value);
}

function callLibm(reader: FunctionReader, name: string, operands: Operand[], type: Type): Operand {
  const suffix = reader.emit.typeOf(operands[0]) === 'f32' ? 'f' : '';
  return callLibrary(reader, name + suffix, operands, type).value.parts[0];
}

function libm(letters: string, name: string): Expansion {
  return lanewise(letters, (reader, operands, type) => callLibm(reader, name, operands, type));
}

/** The C function gives its second result through a pointer. */
function libmWithSecondResult(name: string, secondType: Type | undefined): Expansion {
  return lanewise('f', (reader, [value], type) => {
    const second = reader.emit.reserve(8, 8);
    return [callLibm(reader, name, [value, second], type), reader.emit.load(secondType ?? type, second)];
  });
}

/** The C functions take an `int`. */
function withExponent({ emit }: FunctionReader, [value, exponent]: Operand[]): Operand[] {
  const type = emit.typeOf(exponent);
  if (bitsOf(type) > 32) throw emit.error(`an exponent of type ${type} is not supported`);
  return [value, emit.resize(exponent, 32, 'sext')];
}

function roundingToInteger(name: IntrinsicName): Expansion {
  return lanewise('f', ({ emit }, operands, type) =>
    emit.resize(emit.intrinsic(name, operands, ['i64'])[0], bitsOf(type), 'sext'),
  );
}

/** The same value, but a signalling NaN has become a quiet one. */
function quietened(emit: Emitter, value: Operand): Operand {
  return emit.binary('fmul', value, floatLike(emit, value, 1));
}

/** IEEE 754's `minimumNumber` or `maximumNumber`, in which even a signalling NaN loses. */
function numberExtremum(name: IntrinsicName): Expansion {
  return lanewise('ff', ({ emit }, operands) => emit.apply(name, ...operands.map((value) => quietened(emit, value))));
}

function saturatingConversion(signed: boolean): Expansion {
  return lanewise('f', ({ emit }, [value], resultType) => {
    const type = integerType(bitsOf(resultType));
    const limit = 1n << BigInt(bitsOf(type) - (signed ? 1 : 0));
    const lowest = signed ? -limit : 0n;
    const isHigh = emit.compare('foge', value, floatLike(emit, value, Number(limit)));
    const isLow = emit.compare('fole', value, floatLike(emit, value, Number(lowest)));
    const capped = emit.select(
      isHigh,
      integer(type, limit - 1n),
      emit.convert(signed ? 'fptosi' : 'fptoui', value, type),
    );
    const clamped = emit.select(isLow, integer(type, lowest), capped);
    return emit.select(emit.compare('funo', value, value), integer(type, 0), clamped);
  });
}

const roundingMode = lanewise('', ({ emit }) => emit.intrinsic('get_rounding', [], ['i32']));

export const FLOAT_INTRINSICS: Expansions = {
  ...Object.fromEntries(UNARY_LIBM.map((name) => [name, libm('f', name)])),
  pow: libm('ff', 'pow'),
  atan2: libm('ff', 'atan2'),
  ldexp: lanewise('fi', (reader, operands, type) => callLibm(reader, 'ldexp', withExponent(reader, operands), type)),
  frexp: libmWithSecondResult('frexp', 'i32'),
  modf: libmWithSecondResult('modf', undefined),
  sincos: lanewise('f', (reader, [value], type) => ['sin', 'cos'].map((name) => callLibm(reader, name, [value], type))),
  powi: lanewise(
    'fi',
    (reader, operands, type) =>
      callLibrary(reader, type === 'f32' ? '__powisf2' : '__powidf2', withExponent(reader, operands), type).value.parts,
  ),
  fabs: direct('f', 'fabs'),
  sqrt: direct('f', 'sqrt'),
  floor: direct('f', 'floor'),
  ceil: direct('f', 'ceil'),
  trunc: direct('f', 'ftrunc'),
  round: direct('f', 'round'),
  roundeven: direct('f', 'roundeven'),
  rint: direct('f', 'rint'),
  nearbyint: direct('f', 'nearbyint'),
  lrint: roundingToInteger('lrint'),
  llrint: roundingToInteger('lrint'),
  lround: roundingToInteger('lround'),
  llround: roundingToInteger('lround'),
  copysign: direct('ff', 'copysign'),
  minnum: direct('ff', 'fmin'),
  maxnum: direct('ff', 'fmax'),
  fma: direct('fff', 'fma'),
  fmuladd: lanewise('fff', ({ emit }, [left, right, addend]) =>
    emit.binary('fadd', emit.binary('fmul', left, right), addend),
  ),
  minimum: direct('ff', 'fminimum'),
  maximum: direct('ff', 'fmaximum'),
  minimumnum: numberExtremum('fmin'),
  maximumnum: numberExtremum('fmax'),
  canonicalize: lanewise('f', ({ emit }, [value]) => quietened(emit, value)),
  'fptosi.sat': saturatingConversion(true),
  'fptoui.sat': saturatingConversion(false),
  'is.fpclass': lanewise('fi', ({ emit }, [value, mask]) => {
    const classes = constantIntegerOf(mask);
    if (classes === undefined) throw emit.error('the classes to test for must be a constant');
    return testFloatClass(emit, value, Number(classes));
  }),
  'get.rounding': roundingMode,
  'flt.rounds': roundingMode,
  'set.rounding': effect('i', 'set_rounding'),
};
