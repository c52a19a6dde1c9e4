/** What LLVM's operations give for one lane. Each lane is its unsigned bits, and `undefined` is a result not to ask for. */
import { float, floatValue } from '@placement/ir';

export type Lane = bigint;
export type Rule = (bits: number, ...lanes: Lane[]) => Lane | undefined;

export const signed = BigInt.asIntN;
const least = (bits: number) => -(1n << BigInt(bits - 1));
const clamp = (value: bigint, low: bigint, high: bigint) => (value < low ? low : value > high ? high : value);
const saturated = (bits: number, value: bigint) => clamp(value, least(bits), ~least(bits));
const digitsOf = (bits: number, lane: Lane) => lane.toString(2).padStart(bits, '0');
const divides = (bits: number, a: Lane, b: Lane) =>
  b !== 0n && !(signed(bits, a) === least(bits) && signed(bits, b) === -1n);

export const realOf = (bits: number, lane: Lane) =>
  floatValue({ kind: 'float', type: bits === 32 ? 'f32' : 'f64', bits: lane });
/** Which NaN comes is the target's affair. */
export const laneOfReal = (bits: number, value: number) =>
  Number.isNaN(value) ? undefined : float(bits === 32 ? 'f32' : 'f64', value).bits;
const onReals =
  (compute: (...values: number[]) => number): Rule =>
  (bits, ...lanes) =>
    laneOfReal(bits, compute(...lanes.map((lane) => realOf(bits, lane))));

export const INTEGER_OPERATORS: Record<string, Rule> = {
  add: (_, a, b) => a + b,
  sub: (_, a, b) => a - b,
  mul: (_, a, b) => a * b,
  and: (_, a, b) => a & b,
  or: (_, a, b) => a | b,
  xor: (_, a, b) => a ^ b,
  shl: (bits, a, b) => (b < bits ? a << b : undefined),
  lshr: (bits, a, b) => (b < bits ? a >> b : undefined),
  ashr: (bits, a, b) => (b < bits ? signed(bits, a) >> b : undefined),
  udiv: (_, a, b) => (b === 0n ? undefined : a / b),
  urem: (_, a, b) => (b === 0n ? undefined : a % b),
  sdiv: (bits, a, b) => (divides(bits, a, b) ? signed(bits, a) / signed(bits, b) : undefined),
  srem: (bits, a, b) => (divides(bits, a, b) ? signed(bits, a) % signed(bits, b) : undefined),
};

export const FLOAT_OPERATORS: Record<string, Rule> = {
  fadd: onReals((a, b) => a + b),
  fsub: onReals((a, b) => a - b),
  fmul: onReals((a, b) => a * b),
  fdiv: onReals((a, b) => a / b),
  frem: onReals((a, b) => a % b),
};

/** With its number of operands. */
export const INTEGER_INTRINSICS: Record<string, [number, Rule]> = {
  smin: [2, (bits, a, b) => (signed(bits, a) < signed(bits, b) ? a : b)],
  smax: [2, (bits, a, b) => (signed(bits, a) > signed(bits, b) ? a : b)],
  umin: [2, (_, a, b) => (a < b ? a : b)],
  umax: [2, (_, a, b) => (a > b ? a : b)],
  abs: [1, (bits, a) => (signed(bits, a) < 0n ? -a : a)],
  'sadd.sat': [2, (bits, a, b) => saturated(bits, signed(bits, a) + signed(bits, b))],
  'ssub.sat': [2, (bits, a, b) => saturated(bits, signed(bits, a) - signed(bits, b))],
  'uadd.sat': [2, (bits, a, b) => clamp(a + b, 0n, (1n << BigInt(bits)) - 1n)],
  'usub.sat': [2, (_, a, b) => (a > b ? a - b : 0n)],
  ctpop: [1, (bits, a) => BigInt(digitsOf(bits, a).replaceAll('0', '').length)],
  ctlz: [1, (bits, a) => BigInt(`${digitsOf(bits, a)}1`.indexOf('1'))],
  cttz: [1, (bits, a) => BigInt(bits - `1${digitsOf(bits, a)}`.lastIndexOf('1'))],
  bitreverse: [1, (bits, a) => BigInt(`0b${[...digitsOf(bits, a)].reverse().join('')}`)],
  bswap: [1, (bits, a) => (bits % 16 ? undefined : BigInt(`0b${digitsOf(bits, a).match(/.{8}/g).reverse().join('')}`))],
  fshl: [3, (bits, a, b, n) => ((a << BigInt(bits)) | b) >> (BigInt(bits) - (n % BigInt(bits)))],
  fshr: [3, (bits, a, b, n) => ((a << BigInt(bits)) | b) >> (n % BigInt(bits))],
};

const withSignOf = (value: number, sign: number) => (sign < 0 || Object.is(sign, -0) ? -value : value);
const toEven = (value: number) => {
  const rounded = Math.round(Math.abs(value));
  return withSignOf(Math.abs(value) % 1 === 0.5 ? rounded - (rounded % 2) : rounded, value);
};
const ignoringNaN = (choose: (a: number, b: number) => number) =>
  onReals((a, b) => (Number.isNaN(a) ? b : Number.isNaN(b) ? a : choose(a, b)));

export const FLOAT_INTRINSICS: Record<string, [number, Rule]> = {
  fabs: [1, (bits, a) => a & ~least(bits)],
  copysign: [2, (bits, a, b) => (a & ~least(bits)) | (b & least(bits))],
  sqrt: [1, onReals(Math.sqrt)],
  floor: [1, onReals(Math.floor)],
  ceil: [1, onReals(Math.ceil)],
  trunc: [1, onReals(Math.trunc)],
  round: [1, onReals((a) => withSignOf(Math.round(Math.abs(a)), a))],
  roundeven: [1, onReals(toEven)],
  rint: [1, onReals(toEven)],
  nearbyint: [1, onReals(toEven)],
  minnum: [2, ignoringNaN(Math.min)],
  maxnum: [2, ignoringNaN(Math.max)],
  minimum: [2, onReals(Math.min)],
  maximum: [2, onReals(Math.max)],
  // Only where a double holds the exact result.
  fma: [
    3,
    onReals((a, b, c) => ([a, b, c].every((x) => Number.isInteger(x * 4) && Math.abs(x) < 1e6) ? a * b + c : NaN)),
  ],
};

/** The rule by which each reduction joins two lanes. */
export const INTEGER_REDUCTIONS: Record<string, Rule> = Object.fromEntries([
  ...['add', 'mul', 'and', 'or', 'xor'].map((name) => [name, INTEGER_OPERATORS[name]]),
  ...['smin', 'smax', 'umin', 'umax'].map((name) => [name, INTEGER_INTRINSICS[name][1]]),
]);
export const FLOAT_REDUCTIONS: Record<string, Rule> = {
  fmin: FLOAT_INTRINSICS.minnum[1],
  fmax: FLOAT_INTRINSICS.maxnum[1],
  fminimum: FLOAT_INTRINSICS.minimum[1],
  fmaximum: FLOAT_INTRINSICS.maximum[1],
};

export const RELATIONS = {
  eq: (a, b) => a === b,
  ne: (a, b) => a !== b,
  lt: (a, b) => a < b,
  le: (a, b) => a <= b,
  gt: (a, b) => a > b,
  ge: (a, b) => a >= b,
};
const unordered = (bits: number, ...lanes: Lane[]) => lanes.some((lane) => Number.isNaN(realOf(bits, lane)));

export const INTEGER_PREDICATES: Record<string, Rule> = {};
export const FLOAT_PREDICATES: Record<string, Rule> = {
  ord: (bits, a, b) => BigInt(!unordered(bits, a, b)),
  uno: (bits, a, b) => BigInt(unordered(bits, a, b)),
};
for (const [name, holds] of Object.entries(RELATIONS)) {
  const isOrder = name !== 'eq' && name !== 'ne';
  INTEGER_PREDICATES[isOrder ? `u${name}` : name] = (_, a, b) => BigInt(holds(a, b));
  if (isOrder) INTEGER_PREDICATES[`s${name}`] = (bits, a, b) => BigInt(holds(signed(bits, a), signed(bits, b)));
  for (const kind of ['o', 'u']) {
    FLOAT_PREDICATES[kind + name] = (bits, a, b) =>
      BigInt(unordered(bits, a, b) ? kind === 'u' : holds(realOf(bits, a), realOf(bits, b)));
  }
}

type Conversion = (from: number, to: number, lane: Lane) => Lane | undefined;

/** A double that is not exact would round twice on its way to a float. */
const toReal = (bits: number, value: bigint) =>
  bits === 32 && BigInt(Number(value)) !== value ? undefined : laneOfReal(bits, Number(value));
const toInteger = (value: number, low: bigint, end: bigint) =>
  Math.trunc(value) >= low && Math.trunc(value) < end ? BigInt(Math.trunc(value)) : undefined;

export const CONVERSIONS: Record<string, Conversion> = {
  zext: (_, __, lane) => lane,
  trunc: (_, __, lane) => lane,
  sext: (from, _, lane) => signed(from, lane),
  fpext: (from, to, lane) => laneOfReal(to, realOf(from, lane)),
  fptrunc: (from, to, lane) => laneOfReal(to, realOf(from, lane)),
  uitofp: (_, to, lane) => toReal(to, lane),
  sitofp: (from, to, lane) => toReal(to, signed(from, lane)),
  fptoui: (from, to, lane) => toInteger(realOf(from, lane), 0n, 1n << BigInt(to)),
  fptosi: (from, to, lane) => toInteger(realOf(from, lane), least(to), -least(to)),
};
