/** The basic operators on limbs. The builder's folding drops the work on limbs that are known to be zero. */
import { Op, type Predicate, type SsaOperand, type Type } from '@placement/ir';
import type { LimbBuilder, Limbs } from './limbs.js';

const AS_UNSIGNED: Partial<Record<Predicate, Predicate>> = { slt: 'ult', sle: 'ule', sgt: 'ugt', sge: 'uge' };

export function binaryOnLimbs(build: LimbBuilder, op: Op, type: Type, left: Limbs, right: Limbs): Limbs {
  switch (op) {
    case Op.Add:
    case Op.Sub:
      return withCarries(build, op, left, right);
    case Op.Mul:
      return multiply(build, left, right);
    case Op.Shl:
    case Op.Lshr:
    case Op.Ashr: {
      const value = op === Op.Shl ? left : build.normalise(left, type, op === Op.Ashr);
      if (left.length > 1) return shift(build, op, value, right[0]);
      return [build.binary(op, value[0], build.normalise(right, type, false)[0])];
    }
    default:
      return left.map((limb, index) => build.binary(op, limb, right[index]));
  }
}

export function compareLimbs(
  build: LimbBuilder,
  predicate: Predicate,
  type: Type,
  first: Limbs,
  second: Limbs,
): SsaOperand {
  const signed = predicate.startsWith('s');
  const [left, right] = [build.normalise(first, type, signed), build.normalise(second, type, signed)];
  const top = left.length - 1;
  const testsSign = (predicate === 'slt' || predicate === 'sge') && right.every((limb) => build.isZero(limb));
  if (top === 0 || testsSign) return build.compare(predicate, left[top], right[top]);
  if (predicate === 'eq' || predicate === 'ne') {
    const differences = left.map((limb, index) => build.binary(Op.Xor, limb, right[index]));
    const any = differences.reduce((all, difference) => build.binary(Op.Or, all, difference));
    return build.compare(predicate, any, 0n);
  }
  const unsigned = AS_UNSIGNED[predicate] ?? predicate;
  let result = build.compare(unsigned, left[0], right[0]);
  for (let index = 1; index <= top; index++) {
    const decided = build.compare(index === top ? predicate : unsigned, left[index], right[index]);
    result = build.select(build.compare('eq', left[index], right[index]), result, decided);
  }
  return result;
}

function withCarries(build: LimbBuilder, op: Op, left: Limbs, right: Limbs): Limbs {
  const carryOf = (before: SsaOperand, input: SsaOperand, after: SsaOperand): SsaOperand => {
    if (build.isZero(input) || (op === Op.Add && build.isZero(before))) return build.constant('i64', 0n);
    return build.resize(build.compare('ult', op === Op.Add ? after : before, input), 'i64');
  };
  let carry = build.constant(build.typeOf(left[0]), 0n);
  return left.map((limb, index) => {
    const partial = build.binary(op, limb, right[index]);
    const total = build.binary(op, partial, carry);
    if (index < left.length - 1) {
      carry = build.binary(Op.Or, carryOf(limb, right[index], partial), carryOf(partial, carry, total));
    }
    return total;
  });
}

function multiply(build: LimbBuilder, left: Limbs, right: Limbs): Limbs {
  const count = left.length;
  if (count === 2 && build.isSignExtended(left) && build.isSignExtended(right)) {
    return build.multiplyWide(left[0], right[0], true);
  }
  const zeros = left.map((limb) => build.constant(build.typeOf(limb), 0n));
  let product: Limbs = zeros;
  for (let row = 0; row < count; row++) {
    for (let column = 0; row + column < count; column++) {
      if (build.isZero(left[row]) || build.isZero(right[column])) continue;
      const place = row + column;
      const term =
        place === count - 1
          ? [build.binary(Op.Mul, left[row], right[column])]
          : build.multiplyWide(left[row], right[column], false);
      product = withCarries(build, Op.Add, product, zeros.toSpliced(place, term.length, ...term));
    }
  }
  return product;
}

/** Moves whole limbs, and then bits within them. */
function shift(build: LimbBuilder, op: Op, value: Limbs, count: SsaOperand): Limbs {
  const fill = build.extensionOf(value, op === Op.Ashr);
  const direction = op === Op.Shl ? -1 : 1;
  const moved = (limbs: Limbs, places: number): Limbs =>
    limbs.map((_, index) => limbs[index + direction * places] ?? fill);
  let limbs = value;
  const known = build.ssa.unsignedOf(count);
  if (known !== undefined) limbs = moved(limbs, Number(known >> 6n));
  else {
    for (let places = 1; places < value.length; places *= 2) {
      const far = moved(limbs, places);
      const moves = build.compare('ne', build.binary(Op.And, count, BigInt(64 * places)), 0n);
      limbs = limbs.map((limb, index) => build.select(moves, far[index], limb));
    }
  }
  const bits = build.binary(Op.And, count, 63n);
  if (build.isZero(bits)) return limbs;
  const [along, against] = op === Op.Shl ? [Op.Shl, Op.Lshr] : [Op.Lshr, Op.Shl];
  return limbs.map((limb, index) => {
    const neighbour: SsaOperand | undefined = limbs[index + direction];
    if (neighbour === undefined) return build.binary(op, limb, bits);
    // An unknown count takes two steps, since one step could be by 64.
    const entering =
      known !== undefined
        ? build.binary(against, neighbour, 64n - (known & 63n))
        : build.binary(against, build.binary(against, neighbour, 1n), build.binary(Op.Xor, bits, 63n));
    return build.binary(Op.Or, build.binary(along, limb, bits), entering);
  });
}
