/**
 * Vectors as a selector meets them. Lowering leaves no local of a vector type: a register of 16 bytes is an `f128`,
 * which travels as a vector does under each psABI, and each `Op.Vector` says by its form how it reads its registers.
 */
import type { Predicate } from './predicates.js';
import type { LaneWiseIntrinsic, Reduction } from './intrinsics.js';

/** The type that a local has, once it is lowered, if it holds a whole vector register. */
export const VECTOR_REGISTER = 'f128';

/** The ways to fill a vector register with lanes. */
export type Arrangement = 'v16i8' | 'v8i16' | 'v4i32' | 'v2i64' | 'v4f32' | 'v2f64';

/**
 * What a step on vector registers does. A mask has all ones or all zeros in each lane. Any operand may be a constant,
 * or undefined.
 */
export type VectorOperation =
  /** A target that has vectors selects these three, and `extract` and `insert`, for each arrangement. */
  | ('and' | 'or' | 'xor')
  /** `and_not` inverts its second operand. */
  | ('not' | 'and_not')
  | ('add' | 'sub' | 'mul' | 'fadd' | 'fsub' | 'fmul' | 'fdiv')
  /** The upper half of the unsigned product. */
  | 'umul_high'
  /** The unsigned mean, rounded up. */
  | 'uavg'
  /** By a count for each lane, and by one `i32` for all. A constant one is above 0 and below the lane's width. */
  | ('shl' | 'lshr' | 'ashr' | 'shl_all' | 'lshr_all' | 'ashr_all')
  | LaneWiseIntrinsic
  /** Gives a mask. */
  | Predicate
  /** Of a mask and two registers. */
  | 'select'
  /** Between lanes of one width. */
  | ('sitofp' | 'uitofp' | 'fptosi' | 'fptoui')
  /** Half of the lanes, at twice their width. */
  | `${'zext' | 'sext' | 'fpext'}_${'low' | 'high'}`
  | 'sitofp_low'
  /** The lanes of two registers, at half their width. */
  | ('trunc_pair' | 'fptrunc_pair')
  /** At half their width, in the low half. */
  | 'fptosi_low'
  /** Of a scalar; of a register; and of a register and a scalar. */
  | ('splat' | 'extract' | 'insert')
  /** Of two registers. The second is undefined if no lane comes from it. */
  | 'shuffle'
  | Reduction
  /** Of a mask: an `i32` that has the top bit of each lane, the first lowest, and zeros above them. */
  | 'sign_bits';

/** A step on whole vector registers, as lowering offers it to a target's `selectsVector`. */
export interface VectorForm {
  readonly operation: VectorOperation;
  /** Of the operands. For `splat`, of the result. */
  readonly type: Arrangement;
  /**
   * For `extract` and `insert`, the one lane. For `shuffle`, where each lane of the result comes from: a lane of the
   * first register, of the second counted on from there, or `ANY_LANE`. Else empty.
   */
  readonly lanes: readonly number[];
}

/** The lanes of a constant register, lowest first and unsigned. */
export function lanesOfBits(bits: bigint, laneBits: number, count = 128 / laneBits): bigint[] {
  return Array.from({ length: count }, (_, lane) => BigInt.asUintN(laneBits, bits >> BigInt(lane * laneBits)));
}

/** Packs lanes into one constant, the first lowest. It is the reverse of `lanesOfBits`. */
export function bitsOfLanes(lanes: readonly bigint[], laneBits: number): bigint {
  return lanes.reduceRight((bits, lane) => (bits << BigInt(laneBits)) | BigInt.asUintN(laneBits, lane), 0n);
}

/** What each lane of a constant register holds, unsigned, if they are all alike. */
export function splatOf(bits: bigint, laneBits: number): bigint | undefined {
  const [first, ...rest] = lanesOfBits(bits, laneBits);
  return rest.every((lane) => lane === first) ? first : undefined;
}
