import { Constraint, validateProblem } from '@placement/contracts';
import { between } from '@placement/contracts/internal';
import { definesEachUse } from './defined-uses.js';
import { ALL_FEATURES, machineWith, problemFrom, randomMachine, randomProblem, reduceProblem } from './index.js';

test('a failure that needs one tie shrinks to that tie and the def of its input', () => {
  const hasTie = ({ columns }) => columns.operandConstraint.includes(Constraint.Tied);
  let reduced = 0;
  for (const seed of between(0, 20)) {
    const machine = randomMachine(seed);
    const problem = randomProblem(machine, seed, { blocks: 5 });
    if (!hasTie(problem)) continue;
    const smallest = reduceProblem(machine, problem, (candidate) => {
      validateProblem(machine, candidate);
      expect(definesEachUse(candidate)).toBe(true);
      return hasTie(candidate);
    });
    expect(hasTie(smallest)).toBe(true);
    expect(smallest.instructionCount).toBeLessThanOrEqual(4);
    reduced++;
  }
  expect(reduced).toBeGreaterThan(5);
});

test.each(['groupClass', 'operandPartClass', 'operandEdge'])(
  'one that needs %s loses the other rare columns',
  (column) => {
    const features = ALL_FEATURES.filter((feature) => feature !== 'wide');
    const rareColumnsOf = ({ columns }) =>
      ['groupClass', 'operandPartClass', 'operandEdge', 'operandSubset', 'edgeUnsplittable'].filter(
        (name) => columns[name],
      );
    const { machine, problem } = between(0, 60)
      .map((seed) => randomMachine(seed, { features }))
      .map((machine, seed) => ({
        machine,
        problem: randomProblem(machine, seed, { features, blocks: 3, blockLength: 3 }),
      }))
      .find(({ problem }) => problem.columns[column] && rareColumnsOf(problem).length >= 3);
    const smallest = reduceProblem(machine, problem, ({ columns }) => columns[column] !== undefined);
    expect(rareColumnsOf(smallest)).toEqual([column]);
    expect(smallest.operandCount).toBeLessThanOrEqual(4);
  },
);

test('a Problem that fails only as it is stays as it is', () => {
  const problem = problemFrom(machineWith(), '%a = op; use %a');
  expect(reduceProblem(machineWith(), problem, () => false)).toBe(problem);
});

test('a def for one edge does not define a use along another', () => {
  const text = (edge) => `%x:edge(${edge}) = call -> a, b; a: use %x; b: return`;
  expect([0, 1].map((edge) => definesEachUse(problemFrom(machineWith(), text(edge))))).toEqual([true, false]);
});

test('a def on one path of two does not define a use', () => {
  const text = (other) => `branch -> a, b; a: %x = op -> end; b: ${other} = op -> end; end: use %x`;
  expect(['%x', '%y'].map((other) => definesEachUse(problemFrom(machineWith(), text(other))))).toEqual([true, false]);
});
