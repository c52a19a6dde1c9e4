/** Moves lanes between registers. It never fails: what the target has no shuffle for goes lane by lane. */
import { NONE } from '@placement/contracts';
import { ANY_LANE, type Arrangement, isLocal, laneCountOf, type SsaOperand } from '@placement/ir';
import { doubled, laneBitsOf, tabulate } from './arrangements.js';
import type { Origin, RegisterBuilder } from './registers.js';

/** For each of a register's first lanes: where it comes from, or nothing if it may hold anything. */
export type Origins = readonly (Origin | undefined)[];

/** `laneAt` counts the lanes of `right` on from those of `left`. */
export function shuffle(
  build: RegisterBuilder,
  type: Arrangement,
  left: SsaOperand,
  right: SsaOperand,
  laneAt: (index: number) => number,
): SsaOperand {
  if (left === NONE || right === NONE) return NONE;
  const count = laneCountOf(type);
  const origins = tabulate(count, laneAt).map((lane) =>
    lane === ANY_LANE ? undefined : { register: lane < count ? left : right, lane: lane % count },
  );
  return gather(build, type, origins);
}

export function gather(build: RegisterBuilder, type: Arrangement, given: Origins): SsaOperand {
  const origins = given.map((origin) => (origin && build.ssa.isUndefined(origin.register) ? undefined : origin));
  const inPlace = wholeRegisterOf(build, origins);
  if (inPlace !== NONE) return inPlace;
  const traced = origins.map((origin) => origin && build.originOf(type, origin.register, origin.lane));
  const movedBack = wholeRegisterOf(build, traced);
  if (movedBack !== NONE) return movedBack;

  const scalars = traced.map((origin) => origin && build.scalarAt(type, origin));
  const [first, ...rest] = scalars.filter((scalar) => scalar !== undefined);
  if (first !== NONE && rest.length > 0 && rest.every((scalar) => scalar === first)) return build.splat(type, first);
  if ([first, ...rest].every((scalar) => scalar !== NONE && !isLocal(scalar))) {
    return build.fill(
      type,
      scalars.map((scalar) => scalar ?? first),
    );
  }
  return merge(build, type, origins);
}

/** The register that has each lane in its place already, or `NONE`. */
function wholeRegisterOf(build: RegisterBuilder, origins: Origins): SsaOperand {
  const register = origins.find((origin) => origin !== undefined)?.register ?? build.anything;
  const isWhole = origins.every((origin, lane) => !origin || (origin.register === register && origin.lane === lane));
  return isWhole ? register : NONE;
}

/**
 * Of more than two sources, each half first gives its lanes side by side. A transposition, or the picking of each
 * fourth lane, is then made of the same steps as one of two sources is.
 */
function merge(build: RegisterBuilder, type: Arrangement, origins: Origins): SsaOperand {
  const sources = [...new Set(origins.flatMap((origin) => (origin ? [origin.register] : [])))];
  const count = laneCountOf(type);
  if (sources.length <= 2) {
    const lanes = tabulate(count, (index) => {
      const origin = origins.at(index);
      return origin ? sources.indexOf(origin.register) * count + origin.lane : ANY_LANE;
    });
    return permute(build, type, sources[0], sources.at(1) ?? build.anything, lanes);
  }
  let merged = origins;
  const middle = Math.ceil(sources.length / 2);
  for (const half of [sources.slice(0, middle), sources.slice(middle)]) {
    if (half.length === 1) continue;
    const taken = origins.filter((origin) => origin && half.includes(origin.register));
    const gathered = zipHolding(half, taken, count) ?? taken;
    const register = merge(build, type, gathered);
    const laneOf = (origin: Origin): number =>
      gathered.findIndex((held) => held?.register === origin.register && held.lane === origin.lane);
    merged = merged.map((origin) => (origin && taken.includes(origin) ? { register, lane: laneOf(origin) } : origin));
  }
  return merge(build, type, merged);
}

/** The low or the high lanes of two registers in turn, if those are all that is taken. The next result needs the rest. */
function zipHolding(registers: readonly SsaOperand[], taken: Origins, count: number): Origins | undefined {
  const sides = new Set(taken.map((origin) => origin !== undefined && origin.lane >= count / 2));
  if (registers.length !== 2 || sides.size > 1) return undefined;
  const first = sides.has(true) ? count / 2 : 0;
  return tabulate(count, (index) => ({ register: registers[index & 1], lane: first + (index >> 1) }));
}

/** One shuffle, with no look at what its operands hold. */
export function permute(
  build: RegisterBuilder,
  type: Arrangement,
  left: SsaOperand,
  right: SsaOperand,
  lanes: readonly number[],
): SsaOperand {
  const count = lanes.length;
  if (lanes.every((lane, index) => lane === ANY_LANE || lane === index)) return left;
  const pairs = laneBitsOf(type) < 64 ? pairsOf(lanes) : undefined;
  if (pairs !== undefined) return permute(build, doubled(type), left, right, pairs);
  if (build.selects('shuffle', type, lanes)) return build.write('shuffle', type, [left, right], lanes);
  const swapped = lanes.map((lane) => (lane === ANY_LANE ? lane : (lane + count) % (2 * count)));
  if (lanes.some((lane) => lane >= count) && build.selects('shuffle', type, swapped)) {
    return build.write('shuffle', type, [right, left], swapped);
  }
  const inPlaceOf = (order: readonly number[]): number => order.filter((lane, index) => lane === index).length;
  const [base, other, order] = inPlaceOf(swapped) > inPlaceOf(lanes) ? [right, left, swapped] : [left, right, lanes];
  return order.reduce(
    (register, lane, index) =>
      lane === ANY_LANE || lane === index
        ? register
        : build.insert(type, register, build.extract(type, lane < count ? base : other, lane % count), index),
    inPlaceOf(order) > 0 ? base : build.anything,
  );
}

/** The same shuffle in lanes of twice the width, if it keeps each pair together. */
function pairsOf(lanes: readonly number[]): number[] | undefined {
  const pairs: number[] = [];
  for (let index = 0; index < lanes.length; index += 2) {
    const [low, high] = [lanes[index], lanes[index + 1]];
    const pair = Math.max(low, high) >> 1;
    if ((low !== ANY_LANE && low !== 2 * pair) || (high !== ANY_LANE && high !== 2 * pair + 1)) return undefined;
    pairs.push(pair);
  }
  return pairs;
}
