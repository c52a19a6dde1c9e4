/** Operators, comparisons, selects, intrinsics and reductions: in registers where that can be done, else by lanes. */
import { NONE } from '@placement/contracts';
import {
  ANY_LANE,
  type Arrangement,
  type BinaryOperator,
  laneCountOf,
  type LaneWiseIntrinsic,
  type Op,
  operatorOf,
  type Predicate,
  type Reduction,
  type SsaOperand,
  type VectorOperation,
  vectorType,
} from '@placement/ir';
import { isLaneWise, OP_NAMED } from '@placement/ir/internal';
import { exactLogarithm } from '../clean/fold.js';
import { reciprocalOf } from '../legalise/division.js';
import { isLogical } from '../legalise/expander.js';
import { laneBitsOf, maskOf } from './arrangements.js';
import { arranged } from './conversions.js';
import { shiftBy, signsOf, withSigns } from './expansions.js';
import { isConstant, isMask, type Vector, type VectorBuilder } from './parts.js';
import { shuffle } from './shuffles.js';

/** Brings masks to one width: the narrowest that isn't a constant's. */
export function alike(build: VectorBuilder, vectors: readonly Vector[]): Vector[] {
  const rankOf = (vector: Vector): number =>
    isConstant(vector) || vector.arrangement === undefined ? Infinity : laneBitsOf(vector.arrangement);
  const { arrangement } = vectors.reduce((best, vector) => (rankOf(vector) < rankOf(best) ? vector : best));
  return vectors.map((vector) => arranged(build, vector, arrangement));
}

export function binary(build: VectorBuilder, op: Op, inputs: readonly Vector[]): Vector {
  const [{ type }] = inputs;
  const inRegisters =
    (!isMask(inputs[0]) || isLogical(op)) &&
    build.byRegister(type, alike(build, inputs), (arrangement, [left, right]) =>
      binaryOnRegisters(build, operatorOf(op), arrangement, left, right),
    );
  return inRegisters || build.byLane(type, inputs, (left, right) => build.binary(op, left, right));
}

function binaryOnRegisters(
  build: VectorBuilder,
  operator: BinaryOperator,
  type: Arrangement,
  left: SsaOperand,
  right: SsaOperand,
): SsaOperand {
  switch (operator) {
    case 'shl':
    case 'lshr':
    case 'ashr':
      return shiftBy(build, operator, type, left, right);
    case 'sdiv':
    case 'udiv':
      return quotient(build, type, left, right, operator === 'sdiv');
    case 'srem':
    case 'urem': {
      const multiple = build.apply('mul', type, quotient(build, type, left, right, operator === 'srem'), right);
      return build.apply('sub', type, left, multiple);
    }
    case 'frem':
      return NONE;
    default:
      return build.apply(operator, type, left, right);
  }
}

/** By a constant that is the same in each lane. */
function quotient(build: VectorBuilder, type: Arrangement, left: SsaOperand, right: SsaOperand, isSigned: boolean) {
  const bits = laneBitsOf(type);
  const constant = build.repeatedIn(type, right);
  if (constant === undefined || constant === 0n) return NONE;
  if (!isSigned) return unsignedQuotient(build, type, left, constant);
  const divisor = BigInt.asIntN(bits, constant);
  const signs = signsOf(build, type, left);
  const count = exactLogarithm(divisor);
  if (count > 0) {
    const bias = build.shiftAll('lshr', type, count === 1 ? left : signs, bits - count);
    return build.shiftAll('ashr', type, build.apply('add', type, left, bias), count);
  }
  const magnitude = unsignedQuotient(
    build,
    type,
    withSigns(build, type, left, signs),
    divisor < 0n ? -divisor : divisor,
  );
  return withSigns(build, type, magnitude, divisor < 0n ? build.apply('not', type, signs) : signs);
}

function unsignedQuotient(build: VectorBuilder, type: Arrangement, value: SsaOperand, divisor: bigint): SsaOperand {
  const bits = laneBitsOf(type);
  if (exactLogarithm(divisor) >= 0) return build.shiftAll('lshr', type, value, exactLogarithm(divisor));
  const { multiplier, shift } = reciprocalOf(divisor, bits, bits);
  const high = build.apply('umul_high', type, value, build.repeated(type, multiplier));
  if (multiplier >> BigInt(bits) === 0n) return build.shiftAll('lshr', type, high, shift - bits);
  // The multiplier has one more bit, and adding the value for that would overflow.
  const half = build.shiftAll('lshr', type, build.apply('sub', type, value, high), 1);
  return build.shiftAll('lshr', type, build.apply('add', type, half, high), shift - bits - 1);
}

export function compare(build: VectorBuilder, predicate: Predicate, given: readonly Vector[]): Vector {
  const inputs = alike(build, given);
  const [{ type, arrangement }] = inputs;
  const maskType = vectorType(laneCountOf(type), 'i1');
  const compareParts = (read: Arrangement, parts: SsaOperand[]) => build.apply(predicate, read, ...parts);
  return (
    build.byRegister(maskType, inputs, compareParts, arrangement && maskOf(arrangement)) ??
    build.byLane(maskType, inputs, (left, right) => build.compare(predicate, left, right))
  );
}

/** The condition is a mask, or one `i1`. */
export function select(build: VectorBuilder, condition: Vector | SsaOperand, given: readonly Vector[]): Vector {
  const choices = alike(build, given);
  const [{ type, arrangement, parts }, other] = choices;
  if (arrangement === undefined) {
    const holds = (lane: number) => (typeof condition === 'number' ? condition : build.laneOf(condition, lane));
    return { type, arrangement, parts: parts.map((part, lane) => build.select(holds(lane), part, other.parts[lane])) };
  }
  const mask =
    typeof condition === 'number'
      ? build.splatOf(type, condition, maskOf(arrangement))
      : arranged(build, condition, maskOf(arrangement));
  const chosen = parts.map((part, at) => build.apply('select', arrangement, mask.parts[at], part, other.parts[at]));
  return { type, arrangement, parts: chosen };
}

export function intrinsic(build: VectorBuilder, name: LaneWiseIntrinsic, inputs: readonly Vector[]): Vector {
  const [{ type }] = inputs;
  const inRegisters =
    !isMask(inputs[0]) && build.byRegister(type, inputs, (read, parts) => build.apply(name, read, ...parts));
  return inRegisters || build.byLane(type, inputs, (...lanes) => onScalars(build, name, lanes));
}

type Joiner = Reduction extends `reduce_${infer Name extends VectorOperation}` ? Name : never;

export function reduce(build: VectorBuilder, reduction: Reduction, vector: Vector): SsaOperand {
  const joiner = reduction.slice('reduce_'.length) as Joiner;
  const held = reduceRegisters(build, joiner, vector);
  if (held !== NONE) return build.fromHeld(held, vector.type);
  return build.scalarsOf(vector).reduce((left, right) => onScalars(build, joiner, [left, right]));
}

/** In a mask, each operator gives the right lowest bit. */
function reduceRegisters(build: VectorBuilder, joiner: Joiner, { type, arrangement, parts }: Vector): SsaOperand {
  if (arrangement === undefined) return NONE;
  const [count, perRegister] = [laneCountOf(type), laneCountOf(arrangement)];
  if (count < perRegister ? exactLogarithm(BigInt(count)) < 0 : count % perRegister !== 0) return NONE;
  let joined = parts.reduce((left, right) => build.apply(joiner, arrangement, left, right));
  if (count >= perRegister && build.selects(`reduce_${joiner}`, arrangement)) {
    return build.apply(`reduce_${joiner}`, arrangement, joined);
  }
  if (
    count > 2 &&
    2 * count === perRegister &&
    /add|min|max/.test(joiner) &&
    build.selects(`reduce_${joiner}`, arrangement)
  ) {
    const idle = joiner === 'add' ? build.repeated(arrangement, 0n) : joined;
    return build.apply(
      `reduce_${joiner}`,
      arrangement,
      shuffle(build, 'v2i64', joined, idle, (lane) => 2 * lane),
    );
  }
  for (let half = Math.min(count, perRegister) / 2; half >= 1; half /= 2) {
    const upper = shuffle(build, arrangement, joined, joined, (lane) => (lane < half ? lane + half : ANY_LANE));
    joined = build.apply(joiner, arrangement, joined, upper);
  }
  return joined === NONE ? NONE : build.extract(arrangement, joined, 0);
}

function onScalars(build: VectorBuilder, name: LaneWiseIntrinsic | Joiner, lanes: SsaOperand[]): SsaOperand {
  if (isLaneWise(name)) return build.writer.intrinsic(name, lanes, [build.typeOf(lanes[0])])[0];
  return build.binary(OP_NAMED[name], lanes[0], lanes[1]);
}
