/**
 * Any order of one register's eight words. An instruction can order the words of one half, or the four pairs, so a plan
 * pairs the words up, moves the pairs to their halves, and orders each half.
 */
import { ANY, binary, cheapestOf, FIRST, inBytes, masked, permuted, type Plan, times, ZERO } from './shuffle-steps.js';

type Words = readonly number[];

const known = new Map<string, Plan>();

/** The same words give the very same plan, so parts of a shuffle share their instructions. */
export function planWords(words: Words): Plan {
  let plan = known.get(words.join());
  if (plan === undefined) known.set(words.join(), (plan = search(words)));
  return plan;
}

function search(words: Words): Plan {
  const direct = plansOver(FIRST, words);
  if (direct.length > 0) return cheapestOf(direct);
  // A half that takes three words from one side and one from the other needs the pairs dealt out anew.
  const dealt = [
    [0, 2, 1, 3],
    [0, 3, 2, 1],
  ].flatMap((pairs) => {
    const moved = words.map((word) => (word === ANY ? ANY : 2 * pairs.indexOf(word >> 1) + (word & 1)));
    return plansOver(permuted('pshufd', FIRST, pairs), moved);
  });
  if (dealt.length > 0) return cheapestOf(dealt);
  const [low, high] = [0, 1].map((half) => {
    const own = words.map((word) => (word === ANY || word >> 2 === half ? word : ZERO));
    return masked(planWords(own.map((word) => Math.max(word, ANY))), inBytes(own, 2));
  });
  return binary('por', low, high);
}

function plansOver(input: Plan, words: Words): Plan[] {
  if (words.every((word, at) => word === ANY || word >> 2 === at >> 2)) return [withHalvesOrdered(input, words)];
  const plans: Plan[] = [];
  const highs = pairingsOf(words, 1);
  for (const low of pairingsOf(words, 0)) {
    for (const high of highs) {
      const paired = [...low, ...high];
      const [lowPairs, highPairs] = [0, 4].map((start) => pairsFor(words.slice(start, start + 4), paired));
      if (lowPairs === undefined || highPairs === undefined) continue;
      const pairs = [...lowPairs, ...highPairs];
      const moved = times(8, (at) => paired[2 * pairs[at >> 1] + (at & 1)]);
      const last = words.map((word, at) => (word === ANY || moved[at] === word ? at : moved.indexOf(word, at & 4)));
      plans.push(withHalvesOrdered(permuted('pshufd', withHalvesOrdered(input, paired), pairs), last));
    }
  }
  return plans;
}

function withHalvesOrdered(input: Plan, words: Words): Plan {
  return permuted('pshufhw', permuted('pshuflw', input, words.slice(0, 4)), words.slice(4));
}

/** Orders worth trying for a half of the input: its own, the result's pairs, and a pair for each half of the result. */
function pairingsOf(words: Words, half: number): Words[] {
  const isOwn = (word: number): boolean => word >> 2 === half;
  const distinct = (some: Words): number[] => [...new Set(some.filter(isOwn))];
  const asPairs = (groups: readonly Words[]): Words =>
    times(4, (at) => {
      const word = groups.at(at >> 1)?.at(at & 1) ?? ANY;
      return isOwn(word) ? word : 4 * half + at;
    });
  const wanted = times(4, (pair) => words.slice(2 * pair, 2 * pair + 2)).filter((pair) => pair.some(isOwn));
  const unlike = wanted.filter(
    (pair, at) => wanted.findIndex(([one, other]) => one === pair[0] && other === pair[1]) === at,
  );
  const orders = [asPairs([]), asPairs(unlike), asPairs([distinct(words.slice(0, 4)), distinct(words.slice(4))])];
  return orders.filter(
    (order, at) => orders.findIndex((other) => other.every((word, place) => word === order[place])) === at,
  );
}

/** Two pairs that hold the four words: in their very order, if any do. */
function pairsFor(words: Words, paired: Words): Words | undefined {
  const exact = [0, 2].map((at) =>
    [0, 1, 2, 3].findIndex((pair) =>
      [0, 1].every((side) => words[at + side] === ANY || words[at + side] === paired[2 * pair + side]),
    ),
  );
  if (!exact.includes(-1)) return exact;
  for (let both = 0; both < 16; both++) {
    const pairs = [both & 3, both >> 2];
    const held = pairs.flatMap((pair) => paired.slice(2 * pair, 2 * pair + 2));
    if (words.every((word) => word === ANY || held.includes(word))) return pairs;
  }
  return undefined;
}
