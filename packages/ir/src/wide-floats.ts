/** Exact conversions for the floats that JavaScript lacks. */
import type { WideFloatType } from './types.js';

const BIAS = 16383;
const TOP_EXPONENT = 0x7fffn;
/** Ten to this power is too large for either type, and its inverse rounds to zero. */
const DECIMAL_RANGE = 5000;

/** The bits below the exponent. An `f80` spends one of them on the leading digit. */
function fieldBits(type: WideFloatType): bigint {
  return type === 'f80' ? 64n : 112n;
}

function precisionOf(type: WideFloatType): number {
  return type === 'f80' ? 64 : 113;
}

function lengthOf(value: bigint): number {
  return value.toString(2).length;
}

function pack(type: WideFloatType, isNegative: boolean, exponent: bigint, digits: bigint): bigint {
  const field = fieldBits(type);
  return (((isNegative ? 0x8000n : 0n) | exponent) << field) | BigInt.asUintN(Number(field), digits);
}

/** The float nearest to a ratio of two numbers that aren't negative. A tie goes to the even one. */
function roundRatio(type: WideFloatType, isNegative: boolean, numerator: bigint, denominator: bigint): bigint {
  if (numerator === 0n) return pack(type, isNegative, 0n, 0n);
  const precision = precisionOf(type);
  const over = (power: number): [bigint, bigint] =>
    power < 0 ? [numerator << BigInt(-power), denominator] : [numerator, denominator << BigInt(power)];
  let exponent = lengthOf(numerator) - lengthOf(denominator);
  const [top, bottom] = over(exponent);
  exponent = Math.max(top < bottom ? exponent - 1 : exponent, 1 - BIAS);

  const [dividend, divisor] = over(exponent - precision + 1);
  let digits = dividend / divisor;
  const excess = (dividend % divisor) * 2n - divisor;
  if (excess > 0n || (excess === 0n && digits % 2n === 1n)) digits++;
  const leading = 1n << BigInt(precision - 1);
  if (digits === leading * 2n) [digits, exponent] = [leading, exponent + 1];
  if (exponent > BIAS) return pack(type, isNegative, TOP_EXPONENT, leading);
  return pack(type, isNegative, digits < leading ? 0n : BigInt(exponent + BIAS), digits);
}

/** The float nearest to a number as `.pir` writes one, or `undefined` if that would be an infinity. */
export function readWideFloat(type: WideFloatType, isNegative: boolean, text: string): bigint | undefined {
  const [mantissa, exponent = '0'] = text.startsWith('0x') ? [text] : text.split(/e/i);
  const [whole, fraction = ''] = mantissa.split('.');
  const power = Math.min(Math.max(Number(exponent) - fraction.length, -DECIMAL_RANGE - text.length), DECIMAL_RANGE);
  const [digits, scale] = [BigInt(whole + fraction), 10n ** BigInt(Math.abs(power))];
  const bits =
    power < 0 ? roundRatio(type, isNegative, digits, scale) : roundRatio(type, isNegative, digits * scale, 1n);
  return ((bits >> fieldBits(type)) & TOP_EXPONENT) === TOP_EXPONENT ? undefined : bits;
}

/** The same value. A NaN becomes the default quiet one. */
export function widen(type: WideFloatType, value: number): bigint {
  const leading = 1n << BigInt(precisionOf(type) - 1);
  if (Number.isNaN(value)) return pack(type, false, TOP_EXPONENT, leading | (leading >> 1n));
  const isNegative = value < 0 || Object.is(value, -0);
  if (!Number.isFinite(value)) return pack(type, isNegative, TOP_EXPONENT, leading);
  let whole = Math.abs(value);
  let denominator = 1n;
  for (; !Number.isInteger(whole); whole *= 2) denominator *= 2n;
  return roundRatio(type, isNegative, BigInt(whole), denominator);
}

export function widenInteger(type: WideFloatType, value: bigint): bigint {
  return roundRatio(type, value < 0n, value < 0n ? -value : value, 1n);
}

/** A number near it: the same value, if a number can hold that. */
export function narrow(type: WideFloatType, bits: bigint): number {
  const field = fieldBits(type);
  const precision = precisionOf(type);
  const sign = bits >> (field + 15n) === 0n ? 1 : -1;
  const exponent = (bits >> field) & TOP_EXPONENT;
  const fraction = BigInt.asUintN(precision - 1, bits);
  if (exponent === TOP_EXPONENT) return fraction === 0n ? sign * Infinity : NaN;
  return sign * (1 + Number(fraction) / 2 ** (precision - 1)) * 2 ** (Number(exponent) - BIAS);
}
