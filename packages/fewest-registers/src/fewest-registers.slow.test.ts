import { allocate } from '@placement/allocate';
import { ALL_FEATURES, findCounterexample } from '@placement/testing';
import { fewestRegisters } from './index.js';

test.each([[[]], [ALL_FEATURES]])('it is right on any Machine, with the features %j', (features) => {
  const allocateOne = (machine, problem) => allocate(machine, problem, { allocator: fewestRegisters }).allocation;
  expect(findCounterexample(allocateOne, { count: 60, features })).toBeUndefined();
});
