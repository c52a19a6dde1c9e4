import { colouring } from '@placement/colouring';
import { EditKind, REMAT, STACK, ValueTrait } from '@placement/contracts';
import { briggs, chow, containment, passive } from '@placement/splitting';
import { findCounterexample, judgeAllocation, machineWith, problemFrom, randomCutter } from '@placement/testing';
import { ALL_FEATURES, randomMachine, randomProblem } from '@placement/testing';
import { allocators } from './cases.test-support.js';
import { allocate, allocateInSlots } from './index.js';

const SEEDS = 400;

/** `make` gives the allocator for a seed. */
function search(make, options) {
  const allocateCase = (machine, problem, seed) => allocate(machine, problem, { allocator: make(seed) }).allocation;
  return findCounterexample(allocateCase, options);
}

describe.each(Object.keys(allocators))('%s', (name) => {
  const seed = Object.keys(allocators).indexOf(name) * SEEDS;

  test('allocated code runs as its Problem does', () => {
    expect(search(allocators[name], { seed, count: SEEDS, features: [] })).toBeUndefined();
  });

  test('so does that for any register file', () => {
    expect(search(allocators[name], { seed, count: SEEDS / 4, features: ALL_FEATURES })).toBeUndefined();
  });

  test('so does it where the allocator is given SSA', () => {
    const make = (drawn) => ({ ...allocators[name](drawn), wantsSsa: true });
    expect(search(make, { seed: seed + SEEDS / 4, count: 25, features: ALL_FEATURES })).toBeUndefined();
  });

  test('so does that of large Problems', () => {
    expect(search(allocators[name], { seed, count: 10, blocks: 40, blockLength: 14, features: [] })).toBeUndefined();
  });
});

test('code in slots runs as its Problem does, with any register file', () => {
  const allocateCase = (machine, problem) => allocateInSlots(machine, problem).allocation;
  expect(findCounterexample(allocateCase, { count: SEEDS / 4, features: ALL_FEATURES })).toBeUndefined();
});

test.each([briggs, chow, containment, passive])('code split by $name runs as its Problem does', (split) => {
  const makers = [allocators.colouring, allocators.colouring, ...Object.values(allocators)];
  let mappedInPieces = 0;
  const allocateCase = (machine, given, seed) => {
    const allocator = makers[seed % makers.length](seed);
    const { problem, placement, allocation } = allocate(machine, given, { allocator, split });
    // Under colouring, only the method can have split a reference that a stack map lists.

    for (let value = 0; allocator === colouring && value < problem.valueCount; value++) {
      if (!problem.valueIs(value, ValueTrait.Reference) || !placement.isSplit(value)) continue;
      if (allocation.columns.mapSlot.includes(placement.slotOf(value))) mappedInPieces++;
    }
    return allocation;
  };
  expect(findCounterexample(allocateCase, { seed: 0, count: SEEDS / 2, features: [] })).toBeUndefined();
  expect(findCounterexample(allocateCase, { seed: 0, count: 25, features: ALL_FEATURES })).toBeUndefined();
  expect(mappedInPieces).toBeGreaterThan(0);
});

test('the random cutter splits values over registers, the stack and remat, and so draws each kind of edit', () => {
  const places = new Set();
  const kinds = new Set();
  for (let seed = 0; seed < 30; seed++) {
    const machine = randomMachine(seed);
    const { placement, allocation } = allocate(machine, randomProblem(machine, seed), {
      allocator: randomCutter(seed),
    });
    const { segmentFrom, segmentPlace } = placement.columns;
    segmentPlace.forEach((place, segment) => segmentFrom[segment] > 0 && places.add(Math.min(place, 0)));
    for (let edit = 0; edit < allocation.editCount; edit++) kinds.add(allocation.kindOf(edit));
  }
  expect(places).toEqual(new Set([0, STACK, REMAT]));
  expect(kinds).toEqual(new Set([EditKind.Move, EditKind.Spill, EditKind.Reload, EditKind.Remat]));
});

test.each([['a result of the last instruction, which no edit can take home', '%x:stack = stop']])('%s', (_, text) => {
  const machine = machineWith({ registers: 3 });
  for (const make of Object.values(allocators)) {
    for (let seed = 0; seed < 8; seed++) {
      const problem = problemFrom(machine, text);
      const { allocation } = allocate(machine, problem, { allocator: make(seed) });
      expect(judgeAllocation(machine, problem, allocation)).toBeUndefined();
    }
  }
});

test.each([
  ['an early def that only a merged parameter reads is no temporary', 21403],
  ['a tied result on a sealed edge does not take a frame object that its input overflows', 24595],
  ['wide operands that fit only when they are packed find their registers', 71930],
])('%s', (_, seed) => {
  expect(search(allocators.colouring, { seed, count: 1, features: ALL_FEATURES })).toBeUndefined();
});

test('a def that crosses a sealed edge in a temporary slot is still stored when it later leaves its register', () => {
  expect(search(allocators['ssa-colouring'], { seed: 9269, count: 1, features: ALL_FEATURES })).toBeUndefined();
});
