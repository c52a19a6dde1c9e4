import { allocate } from '@placement/allocate';
import { PlacementBuilder } from '@placement/contracts';
import { frequencyWeights } from '@placement/loop-weights';
import { machineWith, problemFrom } from '@placement/testing';
import { countExecuted, withMeasuredFrequencies } from '../index.js';

const machine = machineWith({ registers: 3 });
const problem = problemFrom(
  machine,
  `%a = load; branch -> side, join
  side: jump -> join
  join: use %a; return`,
);
/** Of ten calls, three go by `side`. */
const counts = { blocks: [10, 3, 10], edges: [3, 7, 3], returns: new Array(problem.instructionCount).fill(0) };

test('a move on a critical edge counts as often as that edge, and not as either of its ends', () => {
  const place = () => {
    const homes = new PlacementBuilder(problem);
    homes.addSegment(0, 0, 0);
    homes.addSegment(0, problem.firstInstruction(1), 1);
    homes.addSegment(0, problem.firstInstruction(2), 2);
    return homes.build();
  };
  const { allocation } = allocate(machine, problem, { allocator: { name: 'wandering', place } });
  expect(countExecuted(machine, problem, allocation, counts)).toMatchObject({
    moves: 3 + 7 + 3,
    spills: 0,
    reloads: 0,
  });
});

test('a measured frequency is for one call, and the weights follow it', () => {
  const measured = withMeasuredFrequencies(problem, { ...counts, blocks: [10, 3, 5] });
  expect([...measured.columns.blockFrequency]).toEqual([1, 0.3, 0.5]);
  expect(frequencyWeights({ problem: measured }).of(0)).toBe(1.5);
  expect(withMeasuredFrequencies(problem, { ...counts, blocks: [0, 0, 0] })).toBe(problem);
});

test("another function's counts are refused", () => {
  expect(() => withMeasuredFrequencies(problem, { ...counts, edges: [] })).toThrow('need 3 blocks, 3 edges');
});
