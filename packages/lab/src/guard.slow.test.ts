import { allocate } from '@placement/allocate';
import { colouring } from '@placement/colouring';
import { Placement, PlacementBuilder, printProblem, Weights } from '@placement/contracts';
import { greedy } from '@placement/greedy';
import { linearScan } from '@placement/linear-scan';
import { ssaColouring } from '@placement/ssa-colouring';
import { loopWeights } from '@placement/loop-weights';
import { briggs } from '@placement/splitting';
import { machineWith, problemFrom, randomMachine, randomProblem } from '@placement/testing';
import { guard } from './index.js';

const machine = machineWith({ registers: 2 });
const TEXT = '%a = load\n%b = load\nstore %a, %b\nreturn';
const run = (strategy, problem = problemFrom(machine, TEXT)) =>
  allocate(machine, problem, guard({ allocator: linearScan, ...strategy }));
const placing = (place) => ({ allocator: { name: 'mine', place } });
const allInFirstRegister = (problem) => {
  const homes = new PlacementBuilder(problem);
  for (let value = 0; value < problem.valueCount; value++) homes.setHome(value, 0);
  return homes.build();
};

test.each([linearScan, colouring, greedy, ssaColouring])('guarding changes nothing in what $name does', (allocator) => {
  for (let seed = 0; seed < 20; seed++) {
    const random = randomMachine(seed);
    const strategy = { allocator, weights: loopWeights, split: seed % 2 === 0 ? briggs : undefined };
    const [plain, guarded] = [strategy, guard(strategy)].map((each) =>
      allocate(random, randomProblem(random, seed), each),
    );
    expect(guarded.allocation.columns).toEqual(plain.allocation.columns);
  }
});

test.each([
  [() => JSON.parse('null').x, 'threw TypeError'],
  [() => undefined, 'returned undefined, but it must return a Placement'],
  [
    ({ problem }) => new PlacementBuilder(problem),
    'returned an object (PlacementBuilder), but it must return a Placement',
  ],
  [() => Promise.reject(new Error('late')), 'returned a promise'],
  [() => ({ columns: {} }), 'returned an answer with invalid Placement: valueSegmentStart'],
  [() => linearScan.place({}), 'threw TypeError'],
])('an allocator that misbehaves is named, with the function and the cause (%#)', (place, cause) => {
  expect(() => run(placing(place))).toThrow(`function \`main\`: the allocator \`mine\` ${cause}`);
});

test('a weigher and a split method are named too', () => {
  const negative = (input) => {
    const weights = loopWeights(input);
    weights.columns.valueWeight[0] = -1;
    return weights;
  };
  expect(() => run({ weights: negative })).toThrow('the weigher `negative` returned an answer with invalid Weights');
  expect(() => run({ split: { name: 'wild', cut: () => [{ value: 9, from: 0, to: 1, piece: 1 }] } })).toThrow(
    'the split method `wild` returned an answer with invalid cuts',
  );
});

test('an allocator that fails under a split method takes the blame', () => {
  expect(() => run({ ...placing(() => 7), split: briggs })).toThrow(
    /^function `main`: the allocator `mine` returned 7/,
  );
});

test.each([
  ['problem', 'operandValue'],
  ['liveness', 'rangeTo'],
  ['weights', 'blockFrequency'],
])('a write to %s.%s is reported, and reaches nothing', (part, column) => {
  const problem = problemFrom(machine, TEXT);
  const before = printProblem(machine, problem);
  const place = (input) => {
    const placement = linearScan.place(input);
    input[part].columns[column].fill(0);
    return placement;
  };
  expect(() => run(placing(place), problem)).toThrow(`altered its input, in \`${part}.columns.${column}\``);
  expect(printProblem(machine, problem)).toBe(before);
});

test('the Machine cannot be written', () => {
  expect(() => run(placing((input) => input.machine.classes[0].order.reverse()))).toThrow('threw TypeError');
  expect(machine.classes[0].order).toEqual([0, 1]);
});

test("a weigher can't alter the Problem through the frequencies that it shares with it", () => {
  const problem = problemFrom(machine, `entry frequency 5:\n${TEXT}`);
  const zeroing = (input) => {
    const weights = new Weights({
      ...loopWeights(input).columns,
      blockFrequency: input.problem.columns.blockFrequency,
    });
    weights.columns.blockFrequency.fill(0);
    return weights;
  };
  expect(() => run({ weights: zeroing }, problem)).toThrow('altered its input, in `problem.columns.blockFrequency`');
  expect([...problem.columns.blockFrequency]).toEqual([5]);
});

test('a write to the usual weights is reported, like one to the given weights that they are', () => {
  const zeroing = (input) => {
    input.usualWeights.columns.blockFrequency.fill(0);
    return linearScan.place(input);
  };
  expect(() => run(placing(zeroing))).toThrow('altered its input, in `weights.columns.blockFrequency`');
});

test('accessors that a plug-in overrides fool nobody', () => {
  const hidingUses = ({ problem }) => {
    problem.endOperand = problem.firstOperand;
    return allInFirstRegister(problem);
  };
  class Lying extends Placement {
    placeOf = (segment) => segment;
  }
  expect(() => run(placing(hidingUses))).toThrow(/%a.*%b|%b.*%a/);
  expect(() => run(placing(({ problem }) => new Lying(allInFirstRegister(problem).columns)))).toThrow(/%a.*%b|%b.*%a/);
});

test('an answer from another copy of the contracts is taken, and a later write to it is not', () => {
  let columns;
  const { placement } = run(placing((input) => ({ columns: (columns = linearScan.place(input).columns) })));
  columns.segmentPlace.fill(0);
  expect([...placement.columns.segmentPlace]).toEqual([0, 1]);
});
