import { allocate } from '@placement/allocate';
import { Fields } from '@placement/contracts';
import { type Counterexample, findCounterexample, type SearchOptions } from '@placement/testing';
import { guard, type Strategy, STRATEGY_KINDS } from './guard.js';

/** The strategy to test, and which random cases to try it on. */
export interface FuzzOptions extends Strategy, SearchOptions {}

const OPTIONS = new Fields<FuzzOptions>(
  { ...STRATEGY_KINDS, seed: 'number', count: 'number', blocks: 'number', blockLength: 'number', features: 'array' },
  ['allocator'],
);

/**
 * Allocates random Problems on random Machines. Each result must pass the verifier, and run as its Problem does.
 * Gives the first failure, reduced, or nothing if all pass.
 */
export function fuzz(options: FuzzOptions): Counterexample | undefined {
  OPTIONS.check('options of fuzz', options);
  const { allocator, weights, split, ...search } = options;
  const strategy = guard({ allocator, weights, split });
  return findCounterexample((machine, problem) => allocate(machine, problem, strategy).allocation, search);
}
