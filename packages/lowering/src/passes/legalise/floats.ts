/**
 * Float intrinsics, and conversions between floats and integers. Each expansion raises only the exceptions of the
 * operation that it stands for, since strict floating point goes through them too.
 */
import { bitsOf, float, integerType, type FloatType, isWideFloat, Op, type SsaOperand, type Type } from '@placement/ir';
import { libgccMode, libmSuffix } from '@placement/ir/internal';
import { leastSigned, wordTypeFor, type Expander, type Expansion, type Expansions } from './expander.js';

const QUIET_BITS = { f32: 22n, f64: 51n, f80: 62n, f128: 111n };

export const FLOAT_EXPANSIONS: Expansions = {
  sqrt: libm('sqrt'),
  floor: libm('floor'),
  ceil: libm('ceil'),
  ftrunc: libm('trunc'),
  round: (build, inputs) => [
    build.isNative('ftrunc', build.typeOf(inputs[0]))
      ? roundByTruncating(build, inputs[0])
      : callLibm(build, 'round', inputs),
  ],
  roundeven: libm('roundeven'),
  rint: libm('rint'),
  nearbyint: libm('nearbyint'),
  lrint: libm('lrint', 'i64'),
  lround: libm('lround', 'i64'),
  fmin: extremum('folt', 'loses'),
  fmax: extremum('fogt', 'loses'),
  fminimum: extremum('folt', 'wins'),
  fmaximum: extremum('fogt', 'wins'),
  fma: libm('fma'),
  copysign: (build, [magnitude, sign]) => {
    const bits = build.bitsOf(magnitude);
    const masked = (value: SsaOperand, mask: bigint): SsaOperand =>
      build.binary(Op.And, build.convert(Op.Bitcast, value, integerType(bits)), mask);
    const joined = build.binary(Op.Or, masked(magnitude, ~leastSigned(bits)), masked(sign, leastSigned(bits)));
    return [build.convert(Op.Bitcast, joined, build.typeOf(magnitude))];
  },
};

function libm(name: string, resultType?: Type): Expansion {
  return (build, inputs) => [callLibm(build, name, inputs, resultType)];
}

export function callLibm(build: Expander, name: string, inputs: SsaOperand[], resultType?: Type): SsaOperand {
  const type = build.typeOf(inputs[0]);
  return build.callLibrary(name + libmSuffix(type, build.options.longDouble), inputs, resultType ?? type);
}

/** Doubling the fraction is exact, and carries into the whole part just where it is a half or more. */
function roundByTruncating(build: Expander, value: SsaOperand): SsaOperand {
  const type = build.typeOf(value) as FloatType;
  // A select by an ordering may raise an exception for a NaN, and one by equality raises none.
  const isInfinite = build.compare('foeq', build.apply('fabs', value), build.ssa.constant(float(type, Infinity)));
  const finite = build.select(isInfinite, build.constant(type, 0n), value);
  const fraction = build.binary(Op.Fsub, finite, build.apply('ftrunc', finite));
  return build.apply('copysign', build.apply('ftrunc', build.binary(Op.Fadd, value, fraction)), value);
}

/** A signalling NaN always wins. It chooses among the bits, which takes no branch on any target. */
function extremum(prefersLeft: 'folt' | 'fogt', quietNaN: 'wins' | 'loses'): Expansion {
  return (build, [left, right]) => {
    const type = build.typeOf(left);
    const [first, second] = [left, right].map((value) => build.convert(Op.Bitcast, value, integerType(bitsOf(type))));
    const quietBit = 1n << QUIET_BITS[type as FloatType];
    const unlessNaN = (value: SsaOperand, own: SsaOperand, other: SsaOperand, otherwise: SsaOperand): SsaOperand => {
      const quietened = build.binary(Op.Or, own, quietBit);
      const instead =
        quietNaN === 'wins' ? quietened : build.select(build.compare('eq', own, quietened), other, quietened);
      return build.select(build.compare('funo', value, value), instead, otherwise);
    };
    // Equal values differ at most in the sign of a zero.
    const merged = build.binary(prefersLeft === 'folt' ? Op.Or : Op.And, first, second);
    const unequal = build.select(build.compare(prefersLeft, left, right), first, second);
    const ordered = build.select(build.compare('fueq', left, right), merged, unequal);
    return [build.convert(Op.Bitcast, unlessNaN(left, first, second, unlessNaN(right, second, first, ordered)), type)];
  };
}

export function integerToFloat(build: Expander, value: SsaOperand, type: Type, signed: boolean): SsaOperand {
  const bits = build.bitsOf(value);
  if (bits > 128) return build.refuse(`conversion to a float from i${bits}, which is wider than 128 bits,`);
  if (bits > 64 || type === 'f128') {
    const name = `__float${signed ? '' : 'un'}${bits > 64 ? 'ti' : 'di'}${libgccMode(type)}`;
    return build.callLibrary(name, [build.resize(value, bits > 64 ? 'i128' : 'i64', signed)], type);
  }
  // With a spare bit on top, an unsigned value is a signed one too.
  if (signed || bits < 64) {
    return build.convert(Op.Sitofp, build.resize(value, signedWordFor(type, bits, signed), signed), type);
  }
  if (type === 'f80') {
    // It holds each such value, so the sum is exact.
    const wrapped = build.convert(Op.Sitofp, value, type);
    return build.binary(Op.Fadd, wrapped, powerOrZero(build, build.compare('slt', value, 0n), 64, type));
  }
  // The lowest bit is kept, so that halving doesn't change the rounding.
  const halved = build.binary(Op.Or, build.shift(Op.Lshr, value, 1), build.binary(Op.And, value, 1n));
  const large = build.compare('slt', value, 0n);
  const converted = build.convert(Op.Sitofp, build.select(large, halved, value), type);
  return build.select(large, build.binary(Op.Fadd, converted, converted), converted);
}

export function floatToInteger(build: Expander, value: SsaOperand, type: Type, signed: boolean): SsaOperand {
  const bits = bitsOf(type);
  const source = build.typeOf(value) as FloatType;
  if (bits > 128) return build.refuse(`conversion of a float to ${type}, which is wider than 128 bits,`);
  if (bits > 64 || source === 'f128') {
    const name = `__fix${signed ? '' : 'uns'}${libgccMode(source)}${bits > 64 ? 'ti' : 'di'}`;
    return build.resize(build.callLibrary(name, [value], bits > 64 ? 'i128' : 'i64'), type);
  }
  if (signed || bits < 64) {
    return build.resize(build.convert(Op.Fptosi, value, signedWordFor(source, bits, signed)), type);
  }
  const limit = build.ssa.constant(float(source, 2 ** 63));
  // Only a value that is too large to be signed is lowered by the limit, and for that the subtraction is exact.
  const isLarge = build.compare('foge', value, limit);
  const lowered = build.binary(Op.Fsub, value, powerOrZero(build, isLarge, 63, source));
  return build.binary(
    Op.Xor,
    build.convert(Op.Fptosi, lowered, type),
    build.shift(Op.Shl, build.resize(isLarge, type), 63),
  );
}

/** The integer type through which the selector converts. */
function signedWordFor(floatType: Type, bits: number, signed: boolean): Type {
  return floatType === 'f80' ? 'i64' : wordTypeFor(signed ? bits : bits + 1);
}

/** It chooses among the bits, which takes no branch on any target. */
function powerOrZero(build: Expander, condition: SsaOperand, exponent: number, type: FloatType): SsaOperand {
  const carrier = isWideFloat(type) ? 'f32' : type;
  const bits = build.constant(integerType(bitsOf(carrier)), float(carrier, 2 ** exponent).bits);
  return build.convert(Op.Fpext, build.convert(Op.Bitcast, build.select(condition, bits, 0n), carrier), type);
}
