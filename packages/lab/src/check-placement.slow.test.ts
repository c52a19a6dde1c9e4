import { allocate } from '@placement/allocate';
import { PlacementBuilder } from '@placement/contracts';
import { greedy } from '@placement/greedy';
import { findCounterexample, machineWith, problemFrom, randomCutter } from '@placement/testing';
import { checkPlacement, placementAsGiven } from './index.js';

test('each Placement that allocate makes is accepted for the Problem as given', () => {
  const throughCheck = (machine, problem, seed) => {
    const allocated = allocate(machine, problem, { allocator: seed % 2 === 0 ? greedy : randomCutter(seed) });
    return checkPlacement(machine, problem, placementAsGiven(problem, allocated)).allocation;
  };
  expect(findCounterexample(throughCheck, { count: 150 })).toBeUndefined();
});

test('two live values in one register are rejected, and so is a register that the machine lacks', () => {
  const machine = machineWith({ registers: 2 });
  const problem = problemFrom(machine, '%a = load\n%b = load\nstore %a, %b\nreturn');
  const check = (...registers) => {
    const homes = new PlacementBuilder(problem);
    registers.forEach((register, value) => homes.setHome(value, register));
    return () => checkPlacement(machine, problem, homes.build());
  };
  expect(check(0, 1)).not.toThrow();
  expect(check(1, 1)).toThrow(expect.objectContaining({ kind: 'rejected', instruction: 1 }));
  expect(check(0, 2)).toThrow('invalid Placement');
});
