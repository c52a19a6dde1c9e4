import { Op, bitsOf, float, integerType, isFloat, type IntrinsicName, type SsaOperand } from '@placement/ir';
import type { Emitter } from '../function/emitter.js';
import { direct, effect, lanewise, sameNamed, tableOf, type Expansion, type Expansions, whole } from './expander.js';
import { testFloatClass } from './float-class.js';

function floatLike(emit: Emitter, operand: SsaOperand, value: number): SsaOperand {
  const type = emit.typeOf(operand);
  return emit.ssa.constant(float(isFloat(type) ? type : 'f64', value));
}

function roundingToInteger(name: IntrinsicName): Expansion {
  return lanewise('f', ({ emit }, operands, type) =>
    emit.resize(emit.intrinsic(name, operands, ['i64'])[0], bitsOf(type), Op.Sext),
  );
}

/** The same value, but a signalling NaN has become a quiet one. */
function quietened(emit: Emitter, value: SsaOperand): SsaOperand {
  return emit.binary(Op.Fmul, value, floatLike(emit, value, 1));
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
    const converted = emit.convert(signed ? Op.Fptosi : Op.Fptoui, value, type);
    const capped = emit.select(isHigh, emit.integer(type, limit - 1n), converted);
    const clamped = emit.select(isLow, emit.integer(type, lowest), capped);
    return emit.select(emit.compare('funo', value, value), emit.integer(type, 0), clamped);
  });
}

const roundingMode = lanewise('', ({ emit }) => emit.intrinsic('get_rounding', [], ['i32']));

export const FLOAT_INTRINSICS: Expansions = {
  ...sameNamed('f', 'fabs', 'sqrt', 'floor', 'ceil', 'round', 'roundeven', 'rint', 'nearbyint'),
  ...sameNamed('ff', 'copysign'),
  ...sameNamed('fff', 'fma'),
  trunc: direct('f', 'ftrunc'),
  ...tableOf('*', ['lrint', 'llrint'], () => roundingToInteger('lrint')),
  ...tableOf('*', ['lround', 'llround'], () => roundingToInteger('lround')),
  minnum: direct('ff', 'fmin'),
  maxnum: direct('ff', 'fmax'),
  fmuladd: whole('fff', ({ emit }, [left, right, addend]) => emit.multiplyAdd(left, right, addend)),
  minimum: direct('ff', 'fminimum'),
  maximum: direct('ff', 'fmaximum'),
  minimumnum: numberExtremum('fmin'),
  maximumnum: numberExtremum('fmax'),
  canonicalize: lanewise('f', ({ emit }, [value]) => quietened(emit, value)),
  'fptosi.sat': saturatingConversion(true),
  'fptoui.sat': saturatingConversion(false),
  'is.fpclass': lanewise('fi', ({ emit }, [value, mask]) => {
    const classes = emit.ssa.integerOf(mask);
    if (classes === undefined) throw emit.error('the classes to test for must be a constant');
    return testFloatClass(emit, value, Number(classes));
  }),
  'get.rounding': roundingMode,
  'flt.rounds': roundingMode,
  'set.rounding': effect('i', 'set_rounding'),
};
