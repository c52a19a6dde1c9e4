import { isSlot, NOWHERE, PlacementBuilder, STACK } from '@placement/contracts';
import { machineWith, problemFrom, valueNamed } from '@placement/testing';
import { allocate, variableLocations } from './index.js';

const machine = machineWith({ registers: 3, calleeSaved: 1 });

/** `segments` are `[value, from, place]`. */
function allocateAs(given, segments) {
  const place = ({ problem }) => {
    const builder = new PlacementBuilder(problem);
    for (const [name, from, register] of segments) builder.addSegment(valueNamed(given, name), from, register);
    return builder.build();
  };
  return allocate(machine, given, { allocator: { name: 'given', place } });
}

/** Each range as `variable location from-to`, in steps. */
function rangesOf(text, ...segments) {
  const given = problemFrom(machine, text);
  const found = variableLocations(machine, given, allocateAs(given, segments));
  return Array.from({ length: found.rangeCount }, (_, range) => {
    const at = found.locationOf(range);
    const variable = given.columns.variableNames[given.columns.bindingVariable[found.bindingOf(range)]];
    return `${variable} ${at === NOWHERE ? 'fixed' : isSlot(at) ? 'slot' : `r${at}`} ${found.from(range)}-${found.to(range)}`;
  });
}

test('a variable follows its value to the stack, and is there for the whole of a call', () => {
  const text = '%x = load; bind v = %x; work; call; return %x:any';
  expect(rangesOf(text, ['x', 0, 0], ['x', 2, STACK])).toEqual(['v r0 2-3', 'v slot 3-5']);
});

test('a variable outlives the last use of its value, until the register is taken', () => {
  const text = '%x = load; bind v = %x; print %x; work; %y = load; return %y';
  expect(rangesOf(text, ['x', 0, 0], ['y', 0, 0])).toEqual(['v r0 1-4']);
});

test('a binding ends when its value is overwritten, or another takes its place', () => {
  const text = '%x = load; bind v = %x; bind w = 7; %x = step %x; bind w = nothing; return %x';
  expect(rangesOf(text, ['x', 0, 0])).toEqual(['v r0 1-2', 'w fixed 1-2']);
});

test('a binding passes a join only if each way in agrees', () => {
  const text = `%x, %y = load; bind same = %x; bind differs = %x; branch -> left, join
    left: bind differs = %y; jump -> join
    join: return %x, %y`;
  expect(rangesOf(text, ['x', 0, 0], ['y', 0, 1]).filter((range) => range.endsWith('3-4'))).toEqual(['same r0 3-4']);
});

test('a parameter that nothing reads is reported in its register, which its edge does not take as a carrier', () => {
  const text = `%x, %kept:stack = load; jump -> next(%x, %kept)
    next(%unread, %copy): bind v = %unread; work; return %copy:any, %kept:any`;
  const segments = ['x', 'unread'].map((name) => [name, 0, 0]);
  const { editTo } = allocateAs(problemFrom(machine, text), segments).allocation.columns;
  expect([...editTo].filter((to) => !isSlot(to))).toEqual([1]);
  expect(rangesOf(text, ...segments)).toEqual(['v r0 2-4']);
});

test('pieces of a variable stand side by side, until one for the whole replaces them', () => {
  const text = '%x, %y = load; bind v piece(0, 64) = %x; bind v piece(64, 64) = %y; work; bind v = 0; return %x, %y';
  expect(rangesOf(text, ['x', 0, 0], ['y', 0, 1])).toEqual(['v r0 1-2', 'v r1 1-2', 'v fixed 2-3']);
});
