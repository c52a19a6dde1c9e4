/** What each operation means, on unsigned bits. It shares nothing with the passes' own folding. */
import { bitsOf, float, floatValue, type FloatType, type Type } from '@placement/ir';

/** Stands for "any value", and is unlike what a careless expansion would hope for. */
export const JUNK = 0x5a17c3e96b2d48f1a7n;

export const wrap = (type: Type, value: bigint) => BigInt.asUintN(bitsOf(type), value);
const signed = (type: Type, value: bigint) => BigInt.asIntN(bitsOf(type), value);
const toNumber = (type: Type, bits: bigint) => floatValue({ kind: 'float', type: type as FloatType, bits });
export const toBits = (type: Type, value: number) => float(type as FloatType, value).bits;

export function binary(operator: string, type: Type, a: bigint, b: bigint): bigint {
  if (operator.startsWith('f')) {
    const [x, y] = [toNumber(type, a), toNumber(type, b)];
    return toBits(type, { fadd: x + y, fsub: x - y, fmul: x * y, fdiv: x / y, frem: x % y }[operator] ?? NaN);
  }
  const [x, y] = [signed(type, a), signed(type, b)];
  const inRange = b < bitsOf(type);
  const operators: Record<string, () => bigint> = {
    add: () => a + b,
    sub: () => a - b,
    mul: () => a * b,
    and: () => a & b,
    or: () => a | b,
    xor: () => a ^ b,
    udiv: () => a / b,
    urem: () => a % b,
    sdiv: () => x / y,
    srem: () => x % y,
    shl: () => (inRange ? a << b : JUNK),
    lshr: () => (inRange ? a >> b : JUNK),
    ashr: () => (inRange ? x >> b : JUNK),
  };
  return wrap(type, operators[operator]());
}

export function compare(predicate: string, type: Type, a: bigint, b: bigint): boolean {
  const read = predicate[0] === 'f' ? toNumber : predicate[0] === 's' ? signed : wrap;
  const [x, y] = [read(type, a), read(type, b)];
  if (Number.isNaN(x) || Number.isNaN(y)) return predicate[1] === 'u';
  return (
    { eq: x === y, ne: x !== y, lt: x < y, le: x <= y, gt: x > y, ge: x >= y, rd: true }[predicate.slice(-2)] ?? false
  );
}

export function convert(conversion: string, from: Type, to: Type, value: bigint): bigint {
  if (conversion === 'sext') return wrap(to, signed(from, value));
  if (conversion === 'sitofp') return roundToFloat(to, signed(from, value));
  if (conversion === 'uitofp') return roundToFloat(to, value);
  if (conversion === 'fpext' || conversion === 'fptrunc') return toBits(to, toNumber(from, value));
  if (!conversion.startsWith('fpto')) return wrap(to, value);
  const number = Math.trunc(toNumber(from, value));
  if (!Number.isFinite(number)) return wrap(to, JUNK);
  const whole = BigInt(number);
  return wrap(to, (conversion === 'fptosi' ? signed : wrap)(to, whole) === whole ? whole : JUNK);
}

/** Rounds once: for an `f32`, the bits that a double would drop are first gathered in the lowest that it keeps. */
function roundToFloat(type: Type, value: bigint): bigint {
  const magnitude = value < 0n ? -value : value;
  const dropped = BigInt(type === 'f32' ? Math.max(magnitude.toString(2).length - 53, 0) : 0);
  const kept = ((magnitude >> dropped) | (magnitude % (1n << dropped) === 0n ? 0n : 1n)) << dropped;
  return toBits(type, Number(value < 0n ? -kept : kept));
}

export function intrinsic(name: string, type: Type, [a, b = 0n, c = 0n]: bigint[]): bigint[] {
  const bits = bitsOf(type);
  const width = BigInt(bits);
  const digits = a.toString(2).padStart(bits, '0');
  const read = name[0] === 's' ? signed : wrap;
  const [x, y] = [read(type, a), read(type, b)];
  const exact = name.includes('add') ? x + y : name.includes('sub') ? x - y : x * y;
  const [least, most] = name[0] === 's' ? [-(1n << (width - 1n)), (1n << (width - 1n)) - 1n] : [0n, (1n << width) - 1n];
  if (name.endsWith('_overflow')) return [wrap(type, exact), BigInt(exact < least || exact > most)];
  if (name.endsWith('_wide')) return [wrap(type, exact), wrap(type, exact >> 64n)];
  if (name.endsWith('_sat')) return [wrap(type, exact < least ? least : exact > most ? most : exact)];
  if (name.endsWith('_nonzero') && a === 0n) return [wrap(type, JUNK)];
  const sign = 1n << (width - 1n);
  const onFloats = (apply: (...inputs: number[]) => number) => () =>
    toBits(type, apply(toNumber(type, a), toNumber(type, b)));
  const meanings: Record<string, () => bigint> = {
    ctlz: () => BigInt(`${digits}1`.indexOf('1')),
    cttz: () => BigInt(bits - 1 - digits.lastIndexOf('1')),
    ctpop: () => BigInt(digits.replaceAll('0', '').length),
    bswap: () => BigInt(`0b${digits.match(/.{8}/g)?.reverse().join('')}`),
    bitreverse: () => BigInt(`0b${[...digits].reverse().join('')}`),
    abs: () => (a >= sign ? -a : a),
    fshl: () => (((a << width) | b) << (c % width)) >> width,
    fshr: () => ((a << width) | b) >> (c % width),
    smin: () => (x < y ? x : y),
    umin: () => (x < y ? x : y),
    smax: () => (x > y ? x : y),
    umax: () => (x > y ? x : y),
    copysign: () => (a & ~sign) | (b & sign),
    floor: onFloats(Math.floor),
    ceil: onFloats(Math.ceil),
    ftrunc: onFloats(Math.trunc),
    sqrt: onFloats(Math.sqrt),
    opaque: () => a,
  };
  return [wrap(type, meanings[name.replace('_nonzero', '')]())];
}

/** The functions of libm and libgcc, with each 128-bit integer as two halves. */
export function library(name: string, inputs: bigint[]): bigint[] {
  const joined = (at: number) => inputs[at] | (inputs[at + 1] << 64n);
  const halves = (value: bigint) => [wrap('i64', value), value >> 64n];
  const division = { __divti3: 'sdiv', __udivti3: 'udiv', __modti3: 'srem', __umodti3: 'urem' }[name];
  if (division !== undefined) return halves(binary(division, 'i128', joined(0), joined(2)));
  const single = name.startsWith('__') ? name.includes('sf') : name.endsWith('f');
  const type = single ? 'f32' : 'f64';
  if (/^__float(un)?ti[sd]f$/.test(name))
    return [convert(name.includes('un') ? 'uitofp' : 'sitofp', 'i128', type, joined(0))];
  if (/^__fix(uns)?[sd]fti$/.test(name))
    return halves(convert(name.includes('uns') ? 'fptoui' : 'fptosi', type, 'i128', inputs[0]));
  const base = single ? name.slice(0, -1) : name;
  if (base === 'fmod') return [binary('frem', type, inputs[0], inputs[1])];
  return intrinsic(base === 'trunc' ? 'ftrunc' : base, type, inputs);
}
