/** Division and remainder. By a constant they need no divide (Granlund and Montgomery 1994). */
import { NONE } from '@placement/contracts';
import { bitsOf, Op, operatorOf, type SsaOperand } from '@placement/ir';
import type { Builder } from '../builder.js';
import { exactLogarithm, foldBinary } from '../clean/fold.js';
import { wordTypeFor } from './expander.js';

export function isDivision(op: Op): boolean {
  return op >= Op.Sdiv && op <= Op.Urem;
}

export function divide(build: Builder, op: Op, left: SsaOperand, right: SsaOperand): SsaOperand {
  const { ssa } = build;
  const type = ssa.typeOf(left);
  const folded = foldBinary(ssa, op, left, right);
  if (folded !== NONE) return folded;
  const signed = op === Op.Sdiv || op === Op.Srem;
  const remainder = op === Op.Srem || op === Op.Urem;
  const divisor = (signed ? ssa.integerOf(right) : ssa.unsignedOf(right)) ?? 0n;
  const magnitude = divisor < 0n ? -divisor : divisor;
  const logarithm = exactLogarithm(magnitude);
  if (logarithm >= 0 && !signed) {
    return remainder ? build.binary(Op.And, left, divisor - 1n) : build.shift(Op.Lshr, left, logarithm);
  }
  const wide = wordTypeFor(bitsOf(type));
  if (type !== wide) {
    return build.resize(divide(build, op, build.resize(left, wide, signed), build.resize(right, wide, signed)), type);
  }
  if (logarithm >= 0) {
    const biased = roundTowardsZero(build, left, logarithm);
    if (remainder) return build.binary(Op.Sub, left, build.binary(Op.And, biased, -1n << BigInt(logarithm)));
    const quotient = build.shift(Op.Ashr, biased, logarithm);
    return divisor < 0n ? build.negate(quotient) : quotient;
  }
  if (bitsOf(type) > 128) return build.refuse(`\`${operatorOf(op)}\` on ${type}, which is wider than 128 bits,`);
  if (bitsOf(type) > 64) {
    return build.callLibrary(`__${signed ? '' : 'u'}${remainder ? 'mod' : 'div'}ti3`, [left, right], type);
  }
  if (divisor === 0n) return build.binary(op, left, right);

  const quotient = signed ? signedQuotient(build, left, magnitude) : unsignedQuotient(build, left, magnitude);
  if (remainder) return build.binary(Op.Sub, left, build.binary(Op.Mul, quotient, magnitude));
  return divisor < 0n ? build.negate(quotient) : quotient;
}

/** Adds what a negative value needs for an arithmetic shift by `count` to round up. */
function roundTowardsZero(build: Builder, value: SsaOperand, count: number): SsaOperand {
  if (count === 0) return value;
  const sign = count === 1 ? value : build.signOf(value);
  return build.binary(Op.Add, value, build.shift(Op.Lshr, sign, build.bitsOf(value) - count));
}

/**
 * The least `shift`, from `leastShift`, and its `multiplier`, for which `x * multiplier >> shift` is `x / divisor` for
 * each `x` below 2 to the `precision`.
 */
export function reciprocalOf(
  divisor: bigint,
  precision: number,
  leastShift: number,
): { multiplier: bigint; shift: number } {
  for (let shift = leastShift; ; shift++) {
    const power = 1n << BigInt(shift);
    const multiplier = power / divisor + 1n;
    if (multiplier * divisor - power <= power >> BigInt(precision)) return { multiplier, shift };
  }
}

function unsignedQuotient(build: Builder, value: SsaOperand, divisor: bigint): SsaOperand {
  const type = build.typeOf(value);
  const bits = bitsOf(type);
  if (divisor >> BigInt(bits - 1) !== 0n) return build.resize(build.compare('uge', value, divisor), type);
  const { multiplier, shift } = reciprocalOf(divisor, bits, bits);
  const fits = multiplier >> BigInt(bits) === 0n;
  if (bits === 32) {
    const wide = build.resize(value, 'i64');
    if (fits) return build.resize(build.shift(Op.Lshr, build.binary(Op.Mul, wide, multiplier), shift), type);
    return build.resize(highHalf(build, wide, multiplier << BigInt(64 - shift), false), type);
  }
  if (fits) return build.shift(Op.Lshr, highHalf(build, value, multiplier, false), shift - 64);
  const evenBits = exactLogarithm(divisor & -divisor);
  if (evenBits > 0) {
    // Shifting first leaves fewer bits to be right about, so a shorter multiplier does.
    const odd = reciprocalOf(divisor >> BigInt(evenBits), 64 - evenBits, 64);
    const high = highHalf(build, build.shift(Op.Lshr, value, evenBits), odd.multiplier, false);
    return build.shift(Op.Lshr, high, odd.shift - 64);
  }
  // The multiplier's 65th bit adds the value once more. Averaging does that without overflow.
  const high = highHalf(build, value, multiplier, false);
  const average = build.binary(Op.Add, build.shift(Op.Lshr, build.binary(Op.Sub, value, high), 1), high);
  return build.shift(Op.Lshr, average, shift - 65);
}

function signedQuotient(build: Builder, value: SsaOperand, divisor: bigint): SsaOperand {
  const bits = build.bitsOf(value);
  const { multiplier, shift } = reciprocalOf(divisor, bits - 1, bits);
  let floor: SsaOperand;
  if (bits === 32) {
    const product = build.binary(Op.Mul, build.resize(value, 'i64', true), multiplier);
    floor = build.resize(build.shift(Op.Ashr, product, shift), 'i32');
  } else {
    // A multiplier with its top bit set reads as negative, which takes the value off the high half once.
    const high = highHalf(build, value, multiplier, true);
    floor = build.shift(Op.Ashr, multiplier >> 63n === 0n ? high : build.binary(Op.Add, high, value), shift - 64);
  }
  return build.binary(Op.Add, floor, build.shift(Op.Lshr, value, bits - 1));
}

function highHalf(build: Builder, value: SsaOperand, multiplier: bigint, signed: boolean): SsaOperand {
  return build.multiplyWide(value, build.constant('i64', multiplier), signed)[1];
}
