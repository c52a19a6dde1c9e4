import { allocate } from '@placement/allocate';
import { NONE, parseProblem, Registers, REMAT, STACK } from '@placement/contracts';
import { linearScan } from '@placement/linear-scan';
import { chow } from '@placement/splitting';
import { firstFit, withoutLaterRanges } from './first-fit.test-support.js';
import { fuzz } from './index.js';

const valuesOf = ({ valueCount }) => Array.from({ length: valueCount }, (_, value) => value);

const PLANTED_FAULTS = [
  firstFit({ name: 'forgets all but the first range', livenessOf: withoutLaterRanges }),
  firstFit({
    name: 'takes a partly saved register for a saved one',
    allowed({ machine, problem, masks }, value) {
      const { calleeSaved } = machine.classes[problem.classOf(value)];
      const partlySaved = Registers.intersect(
        calleeSaved,
        machine.clobberedByCall(problem.classOf(value), problem.sizeOf(value)),
      );
      return masks.crossesCall(value) ? Registers.union(masks.of(value), partlySaved) : masks.of(value);
    },
  }),
  firstFit({
    name: 'looks for clobbers in the first block alone',
    allowed: ({ problem, masks }, value) => masks.over(value, 0, problem.endInstruction(0)),
  }),
  firstFit({
    name: 'gives all spilled values one slot',
    finish({ problem }, homes) {
      for (const value of valuesOf(problem)) {
        if (homes.homeOf(value) === STACK && problem.frameObjectOf(value) === NONE) homes.setSlot(value, 0);
      }
    },
  }),
  firstFit({
    name: 'rematerialises each value that has one operand',
    finish({ problem }, homes) {
      for (const value of valuesOf(problem)) if (problem.occurrences.count(value) === 1) homes.setHome(value, REMAT);
    },
  }),
];

test('the allocator in which the faults are planted passes, with and without splitting', () => {
  expect(fuzz({ allocator: firstFit(), count: 200 })).toBeUndefined();
  expect(fuzz({ allocator: firstFit(), split: chow, count: 40 })).toBeUndefined();
});

test.each(PLANTED_FAULTS)('an allocator that $name is caught, and the case reduced', (allocator) => {
  const found = fuzz({ allocator, count: 2000 });
  const { machine, problems } = parseProblem(found.text);
  expect(problems[0].instructionCount).toBeLessThanOrEqual(10);
  expect(() => allocate(machine, problems[0], { allocator })).toThrow(found.fault);
  expect(() => allocate(machine, problems[0], { allocator: firstFit() })).not.toThrow();
  expect(fuzz({ allocator, seed: found.seed, count: 1 })).toEqual(found);
});

test('a fault that shows only once is still reported', () => {
  let calls = 0;
  const place = (input) => (++calls === 3 ? undefined : linearScan.place(input));
  expect(fuzz({ allocator: { name: 'flaky', place }, count: 5 })).toMatchObject({
    seed: 3,
    fault: expect.stringContaining('`flaky` returned undefined'),
  });
});

test.each([0, -1, 1.5, NaN])('a count of %d is refused, since nothing would be tried', (count) => {
  expect(() => fuzz({ allocator: linearScan, count })).toThrow(RangeError);
});
