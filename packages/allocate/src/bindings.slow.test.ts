import { colouring } from '@placement/colouring';
import { BindingKind, NOWHERE, Problem, slotLocation, VariableLocations } from '@placement/contracts';
import { linearScan } from '@placement/linear-scan';
import { briggs, chow, containment, passive } from '@placement/splitting';
import { machineWith, problemFrom, Random, randomMachine, randomProblem } from '@placement/testing';
import { verifyVariableLocations } from '@placement/verifier';
import { allocators } from './cases.test-support.js';
import { allocate, allocateInSlots, variableLocations } from './index.js';

const SEEDS = 80;
const VARIABLES = 5;

/** Binds any value anywhere: live, dead, or not yet defined. */
function withRandomBindings(problem, seed) {
  const random = new Random(seed);
  const bindings = [];
  for (let at = 0; at < problem.instructionCount; at++) {
    const recent = problem.firstOperand(at) - 1 - random.below(4);
    const value = recent >= 0 && random.below(4) > 0 ? problem.valueOf(recent) : random.below(problem.valueCount);
    if (problem.valueCount > 0 && random.below(2) === 0)
      bindings.push({ at, value, variable: random.below(VARIABLES) });
  }
  const column = (field) => Int32Array.from(bindings, field);
  return new Problem({
    ...problem.columns,
    bindingInstruction: column(({ at }) => at),
    bindingVariable: column(({ variable }) => variable),
    bindingKind: column(() => BindingKind.Value),
    bindingTarget: column(({ value }) => value),
    bindingPieceOffset: column(() => 0),
    bindingPieceSize: column(() => 0),
  });
}

const WAYS = [
  ...Object.entries(allocators).map(([name, make]) => ({
    name,
    run: (machine, problem, seed) => allocate(machine, problem, { allocator: make(seed) }),
  })),
  ...[briggs, chow, containment, passive].map((split) => ({
    name: split.name,
    run: (machine, problem) => allocate(machine, problem, { allocator: colouring, split }),
  })),
  { name: 'no allocator', run: (machine, problem) => allocateInSlots(machine, problem) },
];

test.each(WAYS)('with $name, the locations are true, and bindings change no allocation', ({ run }) => {
  let ranges = 0;
  for (let seed = 0; seed < SEEDS; seed++) {
    const machine = randomMachine(seed);
    const plain = randomProblem(machine, seed);
    const problem = withRandomBindings(plain, seed);
    const allocated = run(machine, problem, seed);
    ranges += variableLocations(machine, problem, allocated).rangeCount;
    if (seed % 10 === 0) expect(allocated.allocation.columns).toEqual(run(machine, plain, seed).allocation.columns);
  }
  expect(ranges).toBeGreaterThan(SEEDS * 5);
});

test('with no allocator, each value has a slot that no other has', () => {
  for (let seed = 0; seed < SEEDS; seed++) {
    const machine = randomMachine(seed);
    const { placement, liveness } = allocateInSlots(machine, randomProblem(machine, seed));
    const slots = [...placement.columns.valueSlot].filter((_, value) => liveness.isEverLive(value));
    expect(new Set(slots.filter((slot) => slot >= 0)).size).toBe(slots.length);
  }
});

describe('the verifier', () => {
  const machine = machineWith({ registers: 3, calleeSaved: 1 });

  /** Checks one range of the first binding. Each location in the text is fixed, so no edit shifts the steps. */
  const check = (text, location, from, to) => () => {
    const problem = problemFrom(machine, text);
    const { allocation } = allocate(machine, problem, { allocator: linearScan });
    const [rangeBinding, rangeLocation, rangeFrom, rangeTo] = [0, location, from, to].map((one) => Int32Array.of(one));
    const locations = new VariableLocations({ rangeBinding, rangeLocation, rangeFrom, rangeTo });
    verifyVariableLocations(machine, problem, allocation, locations);
  };
  const TAKEN = '%x:r0 = load; bind v = %x; print %x:r0; %y:r0 = load; return %y:r0';
  const CALLING = '%x:r0 = load; bind v = %x; print %x:r0; call; return';

  test.each([
    ['up to the step that takes its register', check(TAKEN, 0, 1, 3)],
    ['up to a call', check(CALLING, 0, 1, 2)],
  ])('accepts a range %s', (_, run) => expect(run).not.toThrow());

  test.each([
    ['in another register', check(TAKEN, 1, 1, 3), 'a debugger there reads %x from `r1`'],
    ['that starts before the def', check(TAKEN, 0, 0, 2), 'is overwritten'],
    ['that ends a step late', check(TAKEN, 0, 1, 4), 'is overwritten with %y'],
    ['that has a call which destroys its register', check(CALLING, 0, 1, 3), 'is clobbered by'],
    ['with no location', check(TAKEN, NOWHERE, 1, 2), 'has no location'],
    ['past a new def', check('%x:r0 = load; bind v = %x; %x:r0 = step %x:r0; return %x:r0', 0, 1, 3), 'goes on after'],
    ['over two blocks', check('%x:r0 = load; bind v = %x; jump -> on\non: return %x:r0', 0, 1, 3), 'within one block'],
    ['of a constant in a register', check('work; bind v = 7; return', 0, 1, 2), 'bound to no value'],
    ['of nothing', check('work; bind v = nothing; return', NOWHERE, 1, 2), 'bound to nothing'],
  ])('rejects a range %s', (_, run, reason) => expect(run).toThrow(reason));

  // A mutant may be true by luck: another place may hold a copy, and an undefined value is anywhere.
  test('rejects most ranges that are moved to another slot', () => {
    const verdicts = [];
    for (let seed = 0; seed < SEEDS; seed++) {
      const machine = randomMachine(seed);
      const problem = withRandomBindings(randomProblem(machine, seed), seed);
      const allocated = allocateInSlots(machine, problem);
      const { columns, rangeCount } = variableLocations(machine, problem, allocated);
      const range = seed % rangeCount;
      const wrong = slotLocation(seed % allocated.allocation.slotCount);
      if (rangeCount === 0 || columns.rangeLocation[range] === wrong) continue;
      const mutant = new VariableLocations({ ...columns, rangeLocation: columns.rangeLocation.with(range, wrong) });
      try {
        verifyVariableLocations(machine, problem, allocated.allocation, mutant);
        verdicts.push('accepted');
      } catch (error) {
        verdicts.push(error.kind);
      }
    }
    expect(verdicts.filter((verdict) => verdict === 'rejected').length).toBeGreaterThan(SEEDS * 0.75);
  });
});
