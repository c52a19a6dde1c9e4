import { laneTypeOf, type Type } from './types.js';

/**
 * Each stands for one type, the same throughout a use of the intrinsic. `ints` and `floats` are vectors, and `int` and
 * `float` may be too if the intrinsic works lane by lane.
 */
export type TypeFamily = 'int' | 'float' | 'any' | 'ints' | 'floats' | 'vector';
const FAMILIES: readonly TypeFamily[] = ['int', 'float', 'any', 'ints', 'floats', 'vector'];
/** The type of an intrinsic's parameter or result. `lane` is that of the family's type. */
export type TypePattern = Type | TypeFamily | 'lane';

/** What an intrinsic takes and gives. */
export interface IntrinsicShape {
  readonly parameters: readonly TypePattern[];
  readonly results: readonly TypePattern[];
  /** It touches no memory and has no other effect, so it may move or be dropped. */
  readonly pure: boolean;
}

const pure = (parameters: TypePattern[], results: TypePattern[]): IntrinsicShape => ({
  parameters,
  results,
  pure: true,
});
const effect = (parameters: TypePattern[], results: TypePattern[] = []): IntrinsicShape => ({
  parameters,
  results,
  pure: false,
});

const integerUnary = pure(['int'], ['int']);
const integerBinary = pure(['int', 'int'], ['int']);
const funnelShift = pure(['int', 'int', 'int'], ['int']);
const withOverflow = pure(['int', 'int'], ['int', 'i1']);
const floatUnary = pure(['float'], ['float']);
const floatBinary = pure(['float', 'float'], ['float']);
const integerReduction = pure(['ints'], ['lane']);
const floatReduction = pure(['floats'], ['lane']);

/** The intrinsics that take vectors too, and then work on each lane apart. */
export const LANE_WISE = {
  // Of zero, these give the width, and the `nonzero` forms any value.
  ctlz: integerUnary,
  cttz: integerUnary,
  ctlz_nonzero: integerUnary,
  cttz_nonzero: integerUnary,
  ctpop: integerUnary,
  bswap: integerUnary,
  bitreverse: integerUnary,
  abs: integerUnary,
  // High half, low half, and a count that is taken modulo the width.
  fshl: funnelShift,
  fshr: funnelShift,
  smin: integerBinary,
  smax: integerBinary,
  umin: integerBinary,
  umax: integerBinary,
  sadd_sat: integerBinary,
  uadd_sat: integerBinary,
  ssub_sat: integerBinary,
  usub_sat: integerBinary,

  fneg: floatUnary,
  fabs: floatUnary,
  sqrt: floatUnary,
  floor: floatUnary,
  ceil: floatUnary,
  ftrunc: floatUnary,
  round: floatUnary,
  roundeven: floatUnary,
  // Both follow the rounding mode, but only `rint` raises the inexact exception.
  rint: floatUnary,
  nearbyint: floatUnary,
  copysign: floatBinary,
  // For all four, -0 is less than +0. A NaN wins, but for a quiet one in the first two.
  fmin: floatBinary,
  fmax: floatBinary,
  fminimum: floatBinary,
  fmaximum: floatBinary,
  fma: pure(['float', 'float', 'float'], ['float']),
};

/** Each joins all the lanes by the operator or intrinsic of its name. */
const REDUCTIONS = {
  reduce_add: integerReduction,
  reduce_mul: integerReduction,
  reduce_and: integerReduction,
  reduce_or: integerReduction,
  reduce_xor: integerReduction,
  reduce_smin: integerReduction,
  reduce_smax: integerReduction,
  reduce_umin: integerReduction,
  reduce_umax: integerReduction,
  reduce_fmin: floatReduction,
  reduce_fmax: floatReduction,
  reduce_fminimum: floatReduction,
  reduce_fmaximum: floatReduction,
};

/** Each intrinsic that all targets have, with its types. */
export const INTRINSICS = {
  ...LANE_WISE,
  ...REDUCTIONS,
  // An index that is out of range gives any value.
  extract_lane: pure(['vector', 'i64'], ['lane']),
  insert_lane: pure(['vector', 'lane', 'i64'], ['vector']),

  sadd_overflow: withOverflow,
  uadd_overflow: withOverflow,
  ssub_overflow: withOverflow,
  usub_overflow: withOverflow,
  smul_overflow: withOverflow,
  umul_overflow: withOverflow,
  // The low and the high half of the full product.
  smul_wide: pure(['i64', 'i64'], ['i64', 'i64']),
  umul_wide: pure(['i64', 'i64'], ['i64', 'i64']),
  lrint: pure(['float'], ['i64']),
  lround: pure(['float'], ['i64']),
  /** Raises the invalid exception if either is a NaN, as C's `<` does. A `compare` is quiet. */
  raise_unordered: effect(['float', 'float']),
  // The mode is numbered as C's `FLT_ROUNDS` is.
  get_rounding: effect([], ['i32']),
  set_rounding: effect(['i32']),

  // Destination, source or byte, and size.
  memcpy: effect(['ptr', 'ptr', 'i64']),
  memmove: effect(['ptr', 'ptr', 'i64']),
  memset: effect(['ptr', 'i8', 'i64']),
  // These never become calls.
  memcpy_inline: effect(['ptr', 'ptr', 'i64']),
  memset_inline: effect(['ptr', 'i8', 'i64']),
  // One access to 16 bytes, with each value as its low and its high half. Lowering makes them from those of an `i128`.
  load_pair: effect(['ptr'], ['i64', 'i64']),
  atomic_load_pair: effect(['ptr'], ['i64', 'i64']),
  store_pair: effect(['ptr', 'i64', 'i64']),
  compare_exchange_pair: effect(['ptr', 'i64', 'i64', 'i64', 'i64'], ['i64', 'i64']),
  // They fill in the target's C `va_list`.
  va_start: effect(['ptr']),
  va_copy: effect(['ptr', 'ptr']),
  stack_save: effect([], ['ptr']),
  stack_restore: effect(['ptr']),
  frame_address: pure([], ['ptr']),
  return_address: pure([], ['ptr']),
  /** This thread's instance of a thread-local symbol, which is given as a constant. */
  thread_local_address: pure(['ptr'], ['ptr']),
  /** Has the function save every callee-saved register in its frame, where a conservative collector finds it. */
  save_registers: effect([]),
  // The `reserve` whose result is the argument holds nothing before a start, or after an end, so others may use its
  // bytes then. One that has no start lives as long as the call. Each start leaves the contents undefined.
  lifetime_start: effect(['ptr']),
  lifetime_end: effect(['ptr']),
  // Lowering makes these for `stackProtector`, and the guard's value never outlives either. The first copies the guard
  // to the `reserve` that is its argument. The second gives zero just if the two are still equal.
  canary_set: effect(['ptr']),
  canary_check: effect(['ptr'], ['i64']),
  /** What a landing pad gives for a catch of this type, which is a symbol or `null`. It holds in this function alone. */
  type_id: pure(['ptr'], ['i32']),
  /** Tells the processor that this loop waits for another thread. */
  spin_hint: effect([]),
  /** A hint that never faults. Two constants follow: 1 if a write is to come, and from 0 to 3 how long to keep it. */
  prefetch: effect(['ptr', 'i32', 'i32']),
  trap: effect([]),
  /** A trap whose instruction holds this constant, which tells a handler what check has failed. */
  coded_trap: effect(['i8']),
  /** A breakpoint, after which the program may go on. */
  debug_trap: effect([]),
  /** No memory access moves across it. It emits nothing. */
  barrier: effect([]),
  /** Gives its input back, and hides that from each pass. */
  opaque: effect(['any'], ['any']),
} satisfies Record<string, IntrinsicShape>;

/** A key of `INTRINSICS`. */
export type IntrinsicName = keyof typeof INTRINSICS;
/** A key of `LANE_WISE`. */
export type LaneWiseIntrinsic = keyof typeof LANE_WISE;
/** An intrinsic that joins all the lanes of a vector into one scalar. */
export type Reduction = Extract<IntrinsicName, `reduce_${string}`>;

export function isLaneWise(name: string): name is LaneWiseIntrinsic {
  return Object.hasOwn(LANE_WISE, name);
}

export function isReduction(name: string): name is Reduction {
  return Object.hasOwn(REDUCTIONS, name);
}

export function isIntrinsicName(name: string): name is IntrinsicName {
  return Object.hasOwn(INTRINSICS, name);
}

export function isTypeFamily(pattern: TypePattern): pattern is TypeFamily {
  return (FAMILIES as readonly string[]).includes(pattern);
}

/** An intrinsic that serves a family of types has it in its first parameter, and as a rule in its first result. */
export function typesOf(patterns: readonly TypePattern[], familyType: Type): Type[] {
  return patterns.map((pattern) => typeOfPattern(pattern, familyType));
}

export function typeOfPattern(pattern: TypePattern, familyType: Type): Type {
  if (pattern === 'lane') return laneTypeOf(familyType);
  return isTypeFamily(pattern) ? familyType : pattern;
}
