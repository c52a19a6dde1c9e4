import { earlyPoint, latePoint, NONE, PlacementBuilder } from '@placement/contracts';
import { linearScan } from '@placement/linear-scan';
import { computeLiveness } from '@placement/liveness';
import { machineWith, problemFrom, randomCutter, randomMachine, randomProblem, valueNamed } from '@placement/testing';
import { allocate, editedValues } from './index.js';

const machine = machineWith({ registers: 2 });
/** `%a` and `%b` hold both registers, so each instruction that touches another value borrows one. */
const twoInRegisters = {
  name: 'two-in-registers',
  place({ problem }) {
    const placement = new PlacementBuilder(problem);
    ['a', 'b'].forEach((name, register) => placement.addSegment(valueNamed(problem, name), 0, register));
    return placement.build();
  },
};

test.each([
  ['a dead value', '%first = load\nstore %first\n%a = load\n%b = load\n%c = load\nwork %c\nreturn %a, %b'],
  ['one in the other register', '%a = load\n%b = load\n%c = load\n%d = load\nwork %c, %d\nreturn %a, %b'],
  ['one on the stack', '%first = load\n%a = load\n%b = load\n%c = copy %first\nwork %first, %c:any\nreturn %a, %b'],
])('the edits of a borrowed register go by what it holds, and not by %s', (_, text) => {
  const problem = problemFrom(machine, text);
  const { allocation } = allocate(machine, problem, { allocator: twoInRegisters });
  const edited = editedValues(problem, allocation);
  const renamed = [...edited.keys()].filter((edit) => edited[edit] !== allocation.valueOf(edit));
  expect(renamed.length).toBeGreaterThan(1);
  for (const edit of renamed) {
    const register = Math.max(allocation.from(edit), allocation.to(edit));
    expect(problem.describeValue(edited[edit])).toBe(['%a', '%b'][register]);
  }
});

test('on random functions, an edit beside an instruction goes by a value of its class that is live or defined there', () => {
  let [renamed, unnamed] = [0, 0];
  for (let seed = 0; seed < 200; seed++) {
    const target = randomMachine(seed);
    const problem = randomProblem(target, seed, { blocks: 3 });
    const { allocation } = allocate(target, problem, { allocator: seed % 2 ? linearScan : randomCutter(seed) });
    const [edited, liveness] = [editedValues(problem, allocation), computeLiveness(problem)];
    for (let at = 0; at < problem.instructionCount; at++) {
      const end = allocation.endEdit(allocation.gapAfter(at));
      for (let edit = allocation.firstEdit(allocation.gapBefore(at)); edit < end; edit++) {
        const value = edited[edit];
        if (value === NONE) {
          unnamed++;
          continue;
        }
        const isLive = [earlyPoint(at), latePoint(at)].some((point) => liveness.covers(value, point));
        if (!isLive || problem.classOf(value) !== problem.classOf(allocation.valueOf(edit))) {
          throw new Error(`seed ${seed}: edit ${edit} at instruction ${at} goes by ${problem.describeValue(value)}`);
        }
        if (value !== allocation.valueOf(edit)) renamed++;
      }
    }
  }
  expect(renamed).toBeGreaterThan(100);
  expect(unnamed).toBeLessThan(renamed / 10);
});
