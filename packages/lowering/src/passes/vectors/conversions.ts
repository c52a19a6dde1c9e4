/** Conversions go by steps that double or halve the lanes' width, or keep it. */
import { NONE } from '@placement/contracts';
import { ANY_LANE, type Arrangement, bitsOf, float, laneCountOf, laneTypeOf, Op, type VectorType } from '@placement/ir';
import type { SsaOperand } from '@placement/ir';
import { doubled, halved, integersOf, laneBitsOf, maskOf, tabulate } from './arrangements.js';
import { upperHalfOf } from './expansions.js';
import { isConstant, isMask, partCountOf, type Vector, type VectorBuilder, whole } from './parts.js';
import { shuffle } from './shuffles.js';

/** Undefined once a step has failed. */
type Attempt = Vector | undefined;
type Extension = 'zext' | 'sext' | 'fpext';

/** Any conversion but a bitcast. */
export function convert(build: VectorBuilder, op: Op, value: Vector, type: VectorType): Vector {
  const to = build.arrangementFor(type);
  const converted = to && value.arrangement && !isConstant(value) && inRegisters(build, op, value, type, to);
  if (converted) return { ...converted, type };
  return build.byLane(type, [value], (lane) => build.convert(op, lane, laneTypeOf(type)));
}

/** The same vector in that arrangement, which only a mask may not have already. */
export function arranged(build: VectorBuilder, vector: Vector, arrangement: Arrangement | undefined): Vector {
  if (vector.arrangement === arrangement || arrangement === undefined) return vector;
  const resized = isConstant(vector) ? undefined : resize(build, vector, laneBitsOf(arrangement), 'sext');
  return resized ?? build.ofScalars(vector.type, build.scalarsOf(vector), arrangement);
}

function inRegisters(build: VectorBuilder, op: Op, value: Vector, type: VectorType, to: Arrangement): Attempt {
  const bits = laneBitsOf(to);
  switch (op) {
    case Op.Sext:
      return resize(build, value, bits, 'sext');
    case Op.Zext:
      return resize(build, isMask(value) ? lowestBits(build, arranged(build, value, to)) : value, bits, 'zext');
    case Op.Trunc:
      if (laneTypeOf(type) !== 'i1') return resize(build, value, bits, 'zext');
      return each(build, lowestBits(build, value), (from, bit) =>
        build.apply('sub', from, build.repeated(from, 0n), bit),
      );
    case Op.Fpext:
    case Op.Fptrunc:
      return resize(build, value, bits, 'fpext');
    case Op.Sitofp:
    case Op.Uitofp:
      return isMask(value) ? undefined : toFloats(build, value, to, op === Op.Sitofp);
    default:
      return laneTypeOf(type) === 'i1' ? undefined : toIntegers(build, value, bits, op === Op.Fptosi);
  }
}

function each(
  build: VectorBuilder,
  value: Attempt,
  compute: (type: Arrangement, register: SsaOperand) => SsaOperand,
  to = value?.arrangement,
): Attempt {
  return value && build.byRegister(value.type, [value], (type, [register]) => compute(type, register), to);
}

function lowestBits(build: VectorBuilder, value: Vector): Attempt {
  return each(build, value, (type, register) => build.apply('and', type, register, build.repeated(type, 1n)));
}

/** Its `type` stays, and tells only the number of lanes. */
function resize(build: VectorBuilder, value: Attempt, bits: number, extension: Extension): Attempt {
  const from = value?.arrangement;
  if (value === undefined || from === undefined || laneBitsOf(from) === bits) return value;
  const next =
    laneBitsOf(from) < bits
      ? widen(value, doubled(from), (register, isHigh) => extendHalf(build, extension, from, register, isHigh))
      : narrow(build, value, halved(from), (low, high) =>
          build.apply(extension === 'fpext' ? 'fptrunc_pair' : 'trunc_pair', from, low, high),
        );
  return resize(build, next, bits, extension);
}

function extendHalf(
  build: VectorBuilder,
  extension: Extension,
  type: Arrangement,
  register: SsaOperand,
  isHigh: boolean,
): SsaOperand {
  const inPlace = extension === 'fpext' ? NONE : extendInPlace(build, extension === 'sext', type, register, isHigh);
  if (inPlace !== NONE) return inPlace;
  const moved = isHigh ? NONE : build.definitionAs('shuffle', register);
  if (moved !== NONE && build.ssa.formOf(moved).lanes.join() === `1,${ANY_LANE}`) {
    return build.apply(`${extension}_high`, type, build.ssa.operand(moved, 0));
  }
  return build.apply(`${extension}_${isHigh ? 'high' : 'low'}`, type, register);
}

/** The even or the odd lanes of one register each lie in their wide lane already. `NONE` for any others. */
function extendInPlace(
  build: VectorBuilder,
  isSigned: boolean,
  type: Arrangement,
  register: SsaOperand,
  isHigh: boolean,
) {
  const [wide, bits] = [doubled(type), laneBitsOf(type)];
  const count = laneCountOf(wide);
  const origins = tabulate(count, (lane) => build.originOf(type, register, lane + (isHigh ? count : 0)));
  const [{ register: source, lane: first }] = origins;
  if (first > 1 || !origins.every((origin, at) => origin.register === source && origin.lane === first + 2 * at))
    return NONE;
  if (first === 0 && !isSigned)
    return build.apply('and', wide, source, build.repeated(wide, (1n << BigInt(bits)) - 1n));
  return build.shiftAll(
    isSigned ? 'ashr' : 'lshr',
    wide,
    build.shiftAll('shl', wide, source, first === 0 ? bits : 0),
    bits,
  );
}

function widen(value: Attempt, to: Arrangement, half: (register: SsaOperand, isHigh: boolean) => SsaOperand): Attempt {
  if (value === undefined) return undefined;
  const parts = tabulate(partCountOf(value.type, to), (part) => half(value.parts[part >> 1], part % 2 === 1));
  return whole(value.type, to, parts);
}

function narrow(
  build: VectorBuilder,
  { type, parts }: Vector,
  to: Arrangement,
  join: (low: SsaOperand, high: SsaOperand) => SsaOperand,
): Attempt {
  const joined = tabulate(partCountOf(type, to), (part) =>
    join(parts[2 * part], parts.at(2 * part + 1) ?? build.anything),
  );
  return whole(type, to, joined);
}

function toFloats(build: VectorBuilder, value: Vector, to: Arrangement, isSigned: boolean): Attempt {
  const [from, bits] = [bitsOf(laneTypeOf(value.type)), laneBitsOf(to)];
  if (from > bits) return undefined;
  const extension = isSigned ? 'sext' : 'zext';
  // With a spare bit on top, an unsigned value is a signed one too.
  const operation = isSigned || from < bits ? 'sitofp' : 'uitofp';
  if (from === bits || to === 'v4f32' || build.selects('sitofp', 'v2i64')) {
    return each(build, resize(build, value, bits, extension), (type, part) => build.apply(operation, type, part), to);
  }
  if (isSigned || from < 32) {
    return widen(resize(build, value, 32, extension), to, (register, isHigh) =>
      build.apply('sitofp_low', 'v4i32', isHigh ? upperHalfOf(build, register) : register),
    );
  }
  // The last bits of this double count in ones.
  const large = build.repeated(to, float('f64', 2 ** 52).bits);
  const convertPart = (type: Arrangement, part: SsaOperand): SsaOperand =>
    build.apply('fsub', to, build.apply('or', type, part, large), large);
  return each(build, resize(build, value, bits, extension), convertPart, to);
}

function toIntegers(build: VectorBuilder, value: Vector, bits: number, isSigned: boolean): Attempt {
  const from = laneTypeOf(value.type);
  if (from === 'f64' && bits <= (isSigned ? 32 : 16) && build.selects('fptosi_low', 'v2f64')) {
    const lowHalfOf = (part: SsaOperand) =>
      build.ssa.isUndefined(part) ? part : build.apply('fptosi_low', 'v2f64', part);
    const words = narrow(build, value, integersOf(32), (low, high) =>
      shuffle(build, 'v2i64', lowHalfOf(low), lowHalfOf(high), (lane) => 2 * lane),
    );
    return resize(build, words, bits, 'zext');
  }
  const floats = resize(build, value, Math.max(bits, bitsOf(from)), 'fpext');
  if (floats?.arrangement === undefined) return undefined;
  const operation = isSigned || bits < bitsOf(from) ? 'fptosi' : 'fptoui';
  const integers = each(build, floats, (type, part) => build.apply(operation, type, part), maskOf(floats.arrangement));
  return resize(build, integers, bits, 'zext');
}
