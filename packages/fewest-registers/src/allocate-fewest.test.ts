import { def, earlyDef, INSERTED, use } from '@placement/allocate';
import { Random } from '@placement/testing';
import { allocateFewest } from './index.js';
import { instructionSet, mostLive, randomProgram } from './programs.test-support.js';

function allocated(blocks, extras = {}) {
  const result = allocateFewest({ blocks, instructionSet, ...extras });
  if (!result.ok) throw new Error(result.message);
  const moves = result.instructions.filter(({ name }) => name === 'move').map(({ locations }) => locations);
  return { ...result, moves, count: result.registerCounts.r };
}

const straight = (...operandLists) => [{ instructions: [...operandLists, []].map((operands) => ({ operands })) }];
const names = (count) => Array.from({ length: count }, (_, index) => `v${index}`);

/** Gives how many programs needed the one more, which no instruction of theirs may name. */
function checkCounts(shapeOf, seeds) {
  let withCycle = 0;
  for (const seed of seeds) {
    const blocks = randomProgram(new Random(seed), shapeOf(seed));
    const { count, operandLocations, moves } = allocated(blocks);
    const most = mostLive(blocks);
    expect([seed, operandLocations.flat().every(({ number }) => number < most)]).toEqual([seed, true]);
    const parkings = moves.filter(([to]) => to.number === most).length;
    expect([seed, count <= most + Math.sign(parkings)]).toEqual([seed, true]);
    expect([seed, moves.filter(([, from]) => from.number === most).length >= parkings]).toEqual([seed, true]);
    withCycle += Math.sign(parkings);
  }
  return withCycle;
}

test('SSA takes as many registers as are live at once, and at most one more to open a cycle', () => {
  const shapeOf = (seed) => ({ isSsa: true, hasCopies: seed % 2 === 0, length: seed % 25 ? 6 : 80 });
  // In the last two, the bundles alone would take too many.
  expect(checkCounts(shapeOf, [...Array(200).keys(), 812, 1317])).toBeLessThan(20);
});

test('so do mutable values', () => {
  expect(checkCounts((seed) => ({ isSsa: false, hasCopies: seed % 2 === 0 }), Array(200).keys())).toBeLessThan(20);
});

test('variables that are written all over a large function cost few moves', () => {
  const random = new Random(1);
  const write = () => ({ operands: [def(random.pick(names(60))), use(random.pick(names(60)))] });
  const blocks = Array.from({ length: 100 }, (_, block) => ({
    parameters: [],
    instructions:
      block === 0 ? [{ operands: names(60).map((value) => def(value)) }] : Array.from({ length: 10 }, write),
    successors: [block + 1, block + 2].filter((next) => next < 100).map((next) => ({ block: next, arguments: [] })),
  }));
  const { count, moves } = allocated(blocks);
  expect(count).toBeLessThanOrEqual(mostLive(blocks) + 1);
  expect(moves.length).toBeLessThan(150);
});

test('three variables that overlap in pairs share two registers', () => {
  const blocks = straight([def('a')], [def('b')], [def('c'), use('a')], [def('a'), use('b')], [use('a'), use('c')]);
  expect(allocated(blocks)).toMatchObject({ count: 2, moves: [] });
});

test('a copy and its source share a register while both live', () => {
  const copy = { copy: true, operands: [def('b'), use('a')] };
  const blocks = [{ instructions: [{ operands: [def('a')] }, copy, { operands: [use('a'), use('b')] }] }];
  expect(allocated(blocks)).toMatchObject({ count: 1, moves: [] });
});

test('a loop needs no move, though first fit would give its counter two registers', () => {
  const blocks = [
    {
      instructions: [{ operands: [def('x'), def('start')] }, { operands: [use('x')] }],
      successors: [{ block: 1, arguments: ['start'] }],
    },
    {
      parameters: ['i'],
      instructions: [{ operands: [def('t'), def('next'), use('i')] }, { operands: [use('t')] }],
      successors: [{ block: 1, arguments: ['next'] }],
    },
  ];
  expect(allocated(blocks)).toMatchObject({ count: 2, moves: [] });
});

test('a swap in a loop takes one more register', () => {
  const blocks = [
    { instructions: [{ operands: [def('x'), def('y')] }], successors: [{ block: 1, arguments: ['x', 'y'] }] },
    {
      parameters: ['a', 'b'],
      instructions: [{ operands: [use('a')] }],
      successors: [{ block: 1, arguments: ['b', 'a'] }],
    },
  ];
  const { count, moves } = allocated(blocks);
  expect([count, moves.length]).toEqual([3, 3]);
});

test('fixed, tied and early operands take only what they need, and a call keeps each register', () => {
  const blocks = straight(
    [def('a', { fixed: 'r1' }), def('b', { fixed: 'r0' })],
    [def('c', { tied: 1 }), use('a'), use('b')],
    [earlyDef('d'), use('c'), use('a')],
    [use('d')],
  );
  const describe = ({ operands }) => ({ operands, call: operands.length === 1 });
  const { count, moves } = allocated(blocks, { instructionSet: { ...instructionSet, describe } });
  expect([count, moves.length]).toEqual([3, 1]);
});

test('constants are repeated only where that saves registers', () => {
  const describeValue = (value) => ({ rematerialisable: value.startsWith('v') });
  const extras = { instructionSet: { ...instructionSet, describeValue } };
  const constants = names(5).map((value) => [def(value)]);
  const repeats = ({ origins }) => origins.filter((origin) => origin === INSERTED).length;
  const apart = allocated(straight(...constants, ...names(5).map((value) => [use(value)])), extras);
  expect([apart.count, repeats(apart)]).toEqual([1, 5]);
  const together = allocated(
    straight(
      ...constants,
      names(5).map((value) => use(value)),
    ),
    extras,
  );
  expect([together.count, repeats(together)]).toEqual([5, 0]);
});

test('each class is counted and numbered apart, however many registers it needs', () => {
  const blocks = straight(
    [def('x')],
    ...names(1500).map((value) => [def(value)]),
    ...names(1500).map((value) => [use(value), use('x')]),
  );
  const describeValue = (value) => ({ class: value === 'x' ? 'f64' : 'i32' });
  const classes = { i32: 4, i64: 8, f64: 8 };
  const result = allocated(blocks, { classes, instructionSet: { ...instructionSet, describeValue } });
  expect(result.registerCounts).toEqual({ i32: 1500, i64: 0, f64: 1 });
  expect(result.operandLocations.at(-2)).toMatchObject([
    { name: 'i32_1499', number: 1499 },
    { name: 'f64_0', number: 0 },
  ]);
  expect(result.slots.count).toBe(0);
});

test('a fixed register may have any number', () => {
  expect(allocated(straight([def('a', { fixed: 'r99' })], [use('a')]))).toMatchObject({ count: 100, moves: [] });
});

test.each([
  [{ machine: {} }, 'takes no `machine`'],
  [{ classes: ['i32'] }, '`classes` must be an object'],
  [{ classes: { i32: 3 } }, 'size'],
  [{ clases: {} }, '`clases`'],
  [{ blocks: straight([def('a', { fixed: 'x1' })]) }, 'x1'],
  [{ blocks: straight([null]) }, 'instruction 0'],
])('%j is refused by name', (fields, words) => {
  const result = allocateFewest({ blocks: straight(), instructionSet, ...fields });
  expect(result).toMatchObject({ ok: false, kind: 'invalid-problem', message: expect.stringContaining(words) });
});
