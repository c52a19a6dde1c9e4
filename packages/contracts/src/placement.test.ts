import { PlacementBuilder, REMAT, STACK, validatePlacement } from './index.js';
import { machine, parse } from './samples.test-support.js';

const problem = parse('%a = op; %c:remat = op; op %a; op %a, %c');

test('a value starts outside the registers', () => {
  const placement = new PlacementBuilder(problem).build();
  expect([placement.homeOf(0), placement.homeOf(1), placement.isSplit(0)]).toEqual([STACK, REMAT, false]);
});

test('a segment lasts until the next one', () => {
  const builder = new PlacementBuilder(problem);
  builder.addSegment(0, 0, 2);
  builder.addSegment(1, 3, 0);
  builder.addSegment(0, 1, STACK);
  builder.addSegment(0, 3, 1);
  const placement = builder.build();
  validatePlacement(machine, problem, placement);
  expect([0, 1, 2, 3].map((at) => placement.placeAt(0, at))).toEqual([2, STACK, STACK, 1]);
  expect([2, 3].map((at) => placement.placeAt(1, at))).toEqual([REMAT, 0]);
});

test.each([
  ['an unknown register', (builder) => builder.setHome(0, 7), 'segmentPlace[0] is 7'],
  ['a cut past the end', (builder) => builder.addSegment(0, 4, 0), 'segmentFrom[1] is 4'],
  ['cuts out of order', (builder) => [2, 1].forEach((at) => builder.addSegment(0, at, 0)), 'must be sorted'],
  ['a slot that would wrap', (builder) => builder.setSlot(0, 2 ** 32), '32'],
  ['a register that would wrap', (builder) => builder.setHome(0, 2 ** 32), '32-bit integer'],
  ['a missing register', (builder) => builder.setHome(0, undefined), '32-bit integer'],
  ['a cut between instructions', (builder) => builder.addSegment(0, 1.5, 0), '32-bit integer'],
  ['a cut of an unknown value', (builder) => builder.addSegment(2, 1, 0), 'value'],
])('%s is refused', (_, spoil, message) => {
  const builder = new PlacementBuilder(problem);
  expect(() => {
    spoil(builder);
    validatePlacement(machine, problem, builder.build());
  }).toThrow(message);
});
