import { computeLiveness, RangeUnion } from '@placement/liveness';
import { randomMachine, randomProblem } from '@placement/testing';
import { RegisterMatrix } from './index.js';

test('a register is free for the values of its class that do not overlap its occupant, until that is released', () => {
  const outcomes = new Set();
  for (let seed = 1; seed <= 30; seed++) {
    const problem = randomProblem(randomMachine(seed), seed);
    const liveness = computeLiveness(problem);
    const matrix = new RegisterMatrix(problem, liveness);
    const ranges = Array.from({ length: problem.valueCount }, (_, value) => new RangeUnion(liveness, value));
    for (let occupant = 0; occupant < problem.valueCount; occupant++) {
      matrix.assign(0, occupant);
      const rivals = [...ranges.keys()].filter((value) => problem.classOf(value) === problem.classOf(occupant));
      const free = rivals.map((value) => matrix.isFree(0, value));
      expect(free).toEqual(rivals.map((value) => !ranges[value].overlaps(ranges[occupant])));
      matrix.release(0, occupant);
      for (const outcome of free) outcomes.add(outcome);
    }
  }
  expect(outcomes.size).toBe(2);
});
