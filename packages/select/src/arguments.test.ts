import { NONE } from '@placement/contracts';
import type { Passed, Passing, Type } from '@placement/ir';
import { type Convention, planArguments } from './arguments.js';

const convention: Convention = { integer: [0, 1, 2, 3], float: [10, 11] };
const passed = (type: Type, passing: Passing = { kind: 'direct' }): Passed => ({ type, passing });
const word = passed('i64');
const pair = [passed('i64', { kind: 'group', count: 2, align: 16 }), word];

function placesOf(parameters: Passed[], changes: Partial<Convention> = {}): string {
  const { places } = planArguments(parameters, { ...convention, ...changes });
  return places.map(({ register, offset }) => (register === NONE ? `+${offset}` : `r${register}`)).join(' ');
}

test('each class fills its own registers, and then each takes a word of the stack', () => {
  const float = passed('f32');
  expect(placesOf([float, word, float, float, passed('i8'), float])).toBe('r10 r0 r11 +0 r1 +8');
});

test('a group goes whole to the stack, and only a strict convention gives up the register that is left', () => {
  expect(placesOf([word, word, word, ...pair, word])).toBe('r0 r1 r2 +0 +8 r3');
  expect(placesOf([word, word, word, ...pair, word], { strictGroups: true })).toBe('r0 r1 r2 +0 +8 +16');
});

test('a strict convention starts an aligned pair at an even register', () => {
  expect(placesOf([word, ...pair])).toBe('r0 r1 r2');
  expect(placesOf([word, ...pair], { strictGroups: true })).toBe('r0 r2 r3');
});

test('the parts of a group lie packed', () => {
  const float = passed('f32');
  expect(placesOf([passed('f32', { kind: 'group', count: 3, align: 4 }), float, float, float, float, float])).toBe(
    '+0 +4 +8 r10 r11 +16',
  );
});

test('a stack copy keeps its alignment, and passes it on to the stack', () => {
  const copies = [
    passed('ptr', { kind: 'stackCopy', size: 3, align: 1 }),
    passed('ptr', { kind: 'stackCopy', size: 20, align: 32 }),
  ];
  expect(placesOf([...copies, word])).toBe('+0 +32 r0');
  expect(planArguments(copies, convention)).toMatchObject({ stackSize: 56, stackAlign: 32, integerCount: 0 });
});

test('a result’s address takes its own register where there is one', () => {
  const parameters = [passed('ptr', { kind: 'resultAddress' }), word];
  expect(placesOf(parameters)).toBe('r0 r1');
  expect(placesOf(parameters, { resultAddress: 8 })).toBe('r8 r0');
});
