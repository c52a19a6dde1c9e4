/** A short search, so that the quick run executes allocated code too. The long one is in property.slow.test.ts. */
import { ALL_FEATURES, findCounterexample } from '@placement/testing';
import { allocators } from './cases.test-support.js';
import { allocate } from './index.js';

const FIRST_SEED = 5000;

describe.each(Object.entries(allocators))('%s', (_, make) => {
  const allocateCase = (machine, problem, seed) => allocate(machine, problem, { allocator: make(seed) }).allocation;

  test.each([
    { registers: 'separate registers', count: 25, features: [] },
    { registers: 'any register file', count: 5, features: ALL_FEATURES },
  ])('allocated code runs as its Problem does, with $registers', ({ count, features }) => {
    expect(findCounterexample(allocateCase, { seed: FIRST_SEED, count, features })).toBeUndefined();
  });
});
