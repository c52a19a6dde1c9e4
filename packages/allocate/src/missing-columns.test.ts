import { validateAllocation, validateLiveness, validateProblem } from '@placement/contracts';
import { linearScan } from '@placement/linear-scan';
import { machineWith, problemFrom } from '@placement/testing';
import { allocate } from './allocate.js';

const machine = machineWith();
const { problem, liveness, allocation } = allocate(machine, problemFrom(machine, '%a = load; return %a'), {
  allocator: linearScan,
});

test.each([
  ['a Problem', problem, (made) => validateProblem(machine, made)],
  ['a Liveness', liveness, (made) => validateLiveness(problem, made)],
  ['an Allocation', allocation, (made) => validateAllocation(machine, problem, made)],
])('%s that lacks any one column is refused by its name', (_, { constructor, columns }, validate) => {
  for (const name of Object.keys(columns).filter((key) => key !== 'name')) {
    expect(() => validate(new constructor({ ...columns, [name]: undefined }))).toThrow(name);
  }
});
