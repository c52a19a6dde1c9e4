/**
 * Finds a short plan for any shuffle, though SSE2 has no instruction that shuffles bytes at will. It guesses the last
 * instruction, works out what that would need of its inputs, and plans those in turn, to a small depth. One way always
 * works: to move whole words, shift and mask them, and join the parts.
 */
import { allMerges, ANY, binary, cheapestOf, costOf, FIRST, inLanes, masked, over, permuted } from './shuffle-steps.js';
import { picked, type Plan, SECOND, shifted, times, type Wish, wishesBefore, ZERO, ZEROS } from './shuffle-steps.js';
import { planWords } from './word-shuffles.js';

const LANE_SIZES = [2, 4, 8, 16];

const known = new Map<string, Plan>();

/** The shallow search finds the plans of two instructions, so only a longer one is worth the deeper search. */
export function planShuffle(wish: Wish): Plan {
  const plan = planTo(0, wish);
  return costOf(plan) < 3 ? plan : planTo(1, wish);
}

function planTo(depth: number, wish: Wish): Plan {
  const key = `${depth} ${wish.join()}`;
  let plan = known.get(key);
  if (plan === undefined) known.set(key, (plan = search(wish, depth)));
  return plan;
}

const takesFirst = (wish: Wish): boolean => wish.some((byte) => byte >= 0 && byte < 16);
const takesSecond = (wish: Wish): boolean => wish.some((byte) => byte >= 16);
const takesBoth = (wish: Wish): boolean => takesFirst(wish) && takesSecond(wish);
const isIdle = (wish: Wish): boolean => wish.every((byte) => byte === ANY);
const withoutZeros = (wish: Wish): Wish => wish.map((byte) => Math.max(byte, ANY));
/** The part of a result that is joined from several by `por`. */
const only = (wish: Wish, keeps: (byte: number, at: number) => boolean): Wish =>
  wish.map((byte, at) => (byte < 0 || keeps(byte, at) ? byte : ZERO));

function search(wish: Wish, depth: number): Plan {
  if (takesBoth(wish)) return planTwo(wish, depth);
  if (takesSecond(wish))
    return over(
      planTo(
        depth,
        wish.map((byte) => (byte < 0 ? byte : byte - 16)),
      ),
      SECOND,
    );
  if (wish.every((byte, at) => byte === ANY || byte === at)) return FIRST;
  return takesFirst(wish) ? planOne(wish, depth) : ZEROS;
}

function planOne(wish: Wish, depth: number): Plan {
  const single = mergeGranting(wish) ?? shiftGranting(wish);
  const sure = single !== undefined && inLanes(withoutZeros(wish), 4) === undefined ? single : surePlanOf(wish);
  if (single !== undefined) return cheapestOf([single, sure]);
  if (depth < 0 || costOf(sure) < 2) return sure;
  const plans = [sure, ...endingInShift(wish, depth - 1), ...endingInMerge(wish, depth - 1)];
  if (inLanes(wish, 2) === undefined)
    plans.push(...startingWithMerge(wish, FIRST, depth - 1), endingInPack(wish, depth - 1));
  return cheapestOf(plans);
}

/** Of the inputs as they are, or of one and zeros. */
function mergeGranting(wish: Wish): Plan | undefined {
  const other = takesSecond(wish) ? SECOND : wish.includes(ZERO) ? ZEROS : FIRST;
  for (const { mnemonic, bytes } of allMerges()) {
    for (let swap = 0; swap <= 16; swap += 16) {
      let at = 0;
      for (; at < 16; at++) {
        const byte = bytes[at] ^ swap;
        if (
          wish[at] !== ANY &&
          wish[at] !== (byte < 16 || other === SECOND ? byte : other === FIRST ? byte - 16 : ZERO)
        )
          break;
      }
      if (at === 16) return swap === 0 ? binary(mnemonic, FIRST, other) : binary(mnemonic, other, FIRST);
    }
  }
  return undefined;
}

function shiftGranting(wish: Wish): Plan | undefined {
  const first = wish.findIndex((byte) => byte >= 0);
  const by = first - wish[first];
  const size = LANE_SIZES.find((lane) =>
    wish.every(
      (byte, at) => byte === ANY || byte === (Math.floor((at - by) / lane) === Math.floor(at / lane) ? at - by : ZERO),
    ),
  );
  return size === undefined ? undefined : shifted(FIRST, size, by);
}

function surePlanOf(wish: Wish): Plan {
  const pairs = inLanes(withoutZeros(wish), 4);
  if (pairs !== undefined) return masked(permuted('pshufd', FIRST, pairs), wish);
  const words = inLanes(withoutZeros(wish), 2);
  if (words !== undefined) return masked(planWords(words), wish);
  const parts = [0, 1, 2, 3].flatMap((parities) => {
    const [to, from] = [parities & 1, parities >> 1];
    const part = only(wish, (byte, at) => at % 2 === to && byte % 2 === from);
    if (!takesFirst(part)) return [];
    const sources = times(8, (word) => Math.max(part[2 * word + to], ANY) >> 1);
    // A shift clears the other byte of each word.
    return masked(
      shifted(planWords(sources), 2, to - from),
      part.map((byte, at) => (to !== from && at % 2 !== to ? ANY : byte)),
    );
  });
  return parts.reduce((left, right) => binary('por', left, right));
}

/** Shifts as far as the wish leaves room, or as far as its first byte has to go. */
function endingInShift(wish: Wish, depth: number): Plan[] {
  const places = times(16, (at) => at).filter((at) => wish[at] >= 0);
  return LANE_SIZES.flatMap((size) => {
    const up = Math.min(...places.map((at) => at % size));
    const down = Math.max(...places.map((at) => at % size)) + 1 - size;
    const distances = [...new Set([up, down, places[0] - wish[places[0]]])].filter(
      (by) => by !== 0 && by <= up && by >= down,
    );
    return distances.map((by) => {
      const before = times(16, (at) => ((at % size) + by >= 0 && (at % size) + by < size ? wish[at + by] : ANY));
      return shifted(planTo(depth, before), size, by);
    });
  });
}

/** Of two inputs that each come from one register, or of one that serves as both. */
function endingInMerge(wish: Wish, depth: number): Plan[] {
  return allMerges().flatMap((merge) => {
    const [left, right] = wishesBefore(merge, wish);
    if (!takesBoth(wish) && left.every((byte, at) => byte === ANY || right[at] === ANY || byte === right[at])) {
      if (!merge.mnemonic.startsWith('punpck')) return [];
      const both = planTo(
        depth,
        left.map((byte, at) => (byte === ANY ? right[at] : byte)),
      );
      return binary(merge.mnemonic, both, both);
    }
    const isOfZeros = (side: Wish): boolean => side.every((byte) => byte < 0);
    const helps = takesBoth(wish) ? !takesBoth(left) && !takesBoth(right) : isOfZeros(left) || isOfZeros(right);
    return helps ? binary(merge.mnemonic, planTo(depth, left), planTo(depth, right)) : [];
  });
}

/** Brings all the bytes into one register. A merge of one input with itself has each byte twice. */
function startingWithMerge(wish: Wish, second: Plan, depth: number): Plan[] {
  return allMerges().flatMap(({ mnemonic, bytes }) => {
    if (second === FIRST && !mnemonic.endsWith('bw')) return [];
    const rest = wish.map((byte, at) =>
      byte < 0 ? byte : bytes.indexOf(second === FIRST ? byte + 16 * (at & 1) : byte),
    );
    if (rest.some((place, at) => place < 0 && wish[at] >= 0)) return [];
    return over(planTo(depth, rest), binary(mnemonic, FIRST, second));
  });
}

/** Each half of the wish, with room after each lane of `size`. */
function halvesSpread(wish: Wish, size: number, place: (lane: Wish) => Wish): Wish[] {
  return [0, 8].map((start) =>
    times(8 / size, (lane) => wish.slice(start + lane * size, start + (lane + 1) * size)).flatMap(place),
  );
}

function packed(mnemonic: 'packuswb' | 'packssdw', [low, high]: readonly Wish[], plan: (half: Wish) => Plan): Plan {
  const first = plan(isIdle(low) ? high : low);
  return binary(mnemonic, first, isIdle(low) || isIdle(high) ? first : plan(high));
}

function endingInPack(wish: Wish, depth: number): Plan {
  const halves = halvesSpread(wish, 1, ([byte]) => [byte, byte === ANY ? ANY : ZERO]);
  return packed('packuswb', halves, (half) => planTo(depth, half));
}

/** That pack saturates as signed, so each word must come with its sign. */
function endingInWordPack(wish: Wish, depth: number): Plan {
  const halves = halvesSpread(wish, 2, (word) => [ANY, ANY, ...word]);
  return packed('packssdw', halves, (half) => ({
    kind: 'shift',
    mnemonic: 'psrad',
    count: 16,
    inputs: [planTo(depth, half)],
  }));
}

function planTwo(wish: Wish, depth: number): Plan {
  const single = mergeGranting(wish);
  if (single !== undefined) return single;
  const pairs = inLanes(withoutZeros(wish), 4);
  if (pairs !== undefined) return masked(planPairs(pairs), wish);
  const [first, second] = [0, 1].map((input) =>
    planTo(
      depth - 1,
      only(wish, (byte) => byte >> 4 === input),
    ),
  );
  const plans = [binary('por', first, second)];
  if (depth < 0) return plans[0];
  plans.push(
    ...endingInMerge(wish, depth - 1),
    ...startingWithMerge(wish, SECOND, depth - 1),
    ...startingWithPick(wish, depth - 1),
  );
  plans.push(inLanes(wish, 2) === undefined ? endingInPack(wish, depth - 1) : endingInWordPack(wish, depth - 1));
  return cheapestOf(plans);
}

/** Where each input gives at most two lanes of 32 bits. */
function startingWithPick(wish: Wish, depth: number): Plan[] {
  const used = [0, 1].map((input) => [...new Set(wish.filter((byte) => byte >> 4 === input).map((byte) => byte >> 2))]);
  if (used.some((lanes) => lanes.length > 2)) return [];
  const lanes = used.flatMap((own) => [own[0], own.at(1) ?? ANY]);
  const rest = wish.map((byte) => (byte < 0 ? byte : 4 * lanes.indexOf(byte >> 2) + (byte & 3)));
  return [over(planTo(depth, rest), picked(FIRST, SECOND, lanes))];
}

/** Four lanes of two inputs. `shufps` takes each half of its result from one register, so a mixed half is gathered first. */
function planPairs(lanes: readonly number[]): Plan {
  const halves = [lanes.slice(0, 2), lanes.slice(2)];
  const isMixed = (half: readonly number[]): boolean =>
    half.some((lane) => lane >= 4) && half.some((lane) => lane >> 2 === 0);
  if (halves.every(isMixed)) {
    const gathered = [...lanes.filter((lane) => lane < 4), ...lanes.filter((lane) => lane >= 4)];
    return permuted(
      'pshufd',
      picked(FIRST, SECOND, gathered),
      lanes.map((lane) => gathered.indexOf(lane)),
    );
  }
  const inputOf = (lane: number): Plan => (lane < 4 ? FIRST : SECOND);
  const [low, high] = halves.map(([one, other]) => {
    if (!isMixed([one, other])) return { input: inputOf(Math.max(one, other)), lanes: [one, other] };
    return { input: picked(inputOf(one), inputOf(other), [one, ANY, other, ANY]), lanes: [0, 2] };
  });
  const plan = picked(low.input, high.input, [...low.lanes, ...high.lanes]);
  const wish = times(16, (at) => (lanes[at >> 2] < 0 ? ANY : 4 * lanes[at >> 2] + (at & 3)));
  return costOf(plan) < 2 ? plan : cheapestOf([plan, ...endingInMerge(wish, -1), ...startingWithPick(wish, -1)]);
}
