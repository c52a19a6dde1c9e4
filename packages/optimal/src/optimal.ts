/** The cheapest choice of one home for each value, found by integer programming with HiGHS. */
import { type Allocator, type AllocatorInput, type Place, type Placement } from '@placement/contracts';
import { Fields, PlacementBuilder, type Problem } from '@placement/contracts';
import type { Highs } from 'highs';
import { firstFit } from './first-fit.js';
import { Formulation } from './formulation.js';
import { totalPrice } from './home-cost.js';
import { Prices } from './prices.js';
import { Search } from './search.js';
import { WIDEST_TWIN } from './spillable-twin.js';

/** The solver can't be stopped within its first relaxation, whose time grows fast with the function. */
const MOST_VALUES = 500;
/** Pairs of a value and a register of its class. */
const MOST_CHOICES = MOST_VALUES * 32;

/** How long the solver may search. */
export interface OptimalOptions {
  /** The time limit for each function. The default is 10. */
  readonly seconds?: number;
  /** Gives the time in milliseconds. By default `Date.now`. */
  readonly clock?: () => number;
}

const OPTIONS = new Fields<OptimalOptions>({ seconds: 'number', clock: 'function' });

/** The solver's answer for one function, and whether it is proved to be the best. */
export interface Optimum {
  /** The best that was found. */
  readonly placement: Placement;
  /** Only `proved` says that no one-home Placement costs less. */
  readonly status: 'proved' | 'out-of-time' | 'too-large' | 'failed';
  /** Why it failed, or what is too large. */
  readonly reason?: string;
  /** No one-home Placement has a lower `homeCost`. */
  readonly bound: number;
}

/** Gives each value one home, at the least `homeCost` that an integer program finds in its time. */
export interface OptimalAllocator extends Allocator {
  /** `place`, with what is known about the result. */
  solve(input: AllocatorInput): Optimum;
}

/** Makes the allocator. Loads the solver, which nothing else in this package does. */
export async function createOptimal(options: OptimalOptions = {}): Promise<OptimalAllocator> {
  OPTIONS.check('options of createOptimal', options);
  const { seconds = 10, clock = Date.now } = options;
  if (!(seconds > 0)) throw new RangeError(`seconds must be above 0, not ${seconds}`);
  // The package's declarations describe its CommonJS build, so they nest the default export once too often.
  const loadHighs = (await import('highs')).default as unknown as () => Promise<Highs>;
  const highs = await loadHighs();
  const solve = (input: AllocatorInput): Optimum => {
    const deadline = clock() + seconds * 1000;
    return search(highs, input, () => clock() > deadline);
  };
  const place = (input: AllocatorInput): Placement => {
    const { placement, status, reason } = solve(input);
    if (status === 'out-of-time') input.noteFallback?.(`no optimum was proved within ${seconds} s`);
    if (status === 'failed') input.noteFallback?.(`no optimum was proved, since ${reason}`);
    if (status === 'too-large') input.noteFallback?.(`no optimum is sought for ${reason}`);
    return placement;
  };
  return { name: 'optimal', place, solve };
}

function search(highs: Highs, input: AllocatorInput, isOutOfTime: () => boolean): Optimum {
  const { problem } = input;
  const start = firstFit(input);
  const reason = excessOf(input);
  if (reason !== undefined) return { placement: placementOf(problem, start), status: 'too-large', reason, bound: 0 };
  const prices = new Prices(input);
  if (totalPrice(prices, start) === 0) {
    return { placement: placementOf(problem, start), status: 'proved', bound: 0 };
  }
  const { homes, ...finding } = new Search(highs, new Formulation(input, prices), start, isOutOfTime).run();
  return { placement: placementOf(problem, homes), ...finding };
}

function excessOf({ machine: { classes }, problem }: AllocatorInput): string | undefined {
  if (problem.valueCount > MOST_VALUES) return `over ${MOST_VALUES} values`;
  const choices = problem.columns.valueClass.reduce((sum, classId) => sum + classes[classId].order.length, 0);
  if (choices > MOST_CHOICES) return `over ${MOST_CHOICES} pairs of a value and a register`;
  const isTooWide = classes.some(({ firstRegister, endRegister }) => endRegister - firstRegister > WIDEST_TWIN);
  return isTooWide ? `a class of over ${WIDEST_TWIN} registers` : undefined;
}

function placementOf(problem: Problem, homes: readonly Place[]): Placement {
  const builder = new PlacementBuilder(problem);
  homes.forEach((home, value) => builder.setHome(value, home));
  return builder.build();
}
