import { colouring } from '@placement/colouring';
import { EditKind, STACK } from '@placement/contracts';
import { briggs, chow, containment, passive } from '@placement/splitting';
import { machineWith, problemFrom, valueNamed } from '@placement/testing';
import { allocate, countEdits } from './index.js';

const run = (from, to) => Array.from({ length: to - from }, (_, index) => from + index);

/** The edits read `spill %x in loop` or `reload %x on loop>done`. */
function outcome(options, text, split) {
  const machine = machineWith(options);
  const allocated = allocate(machine, problemFrom(machine, text), { allocator: colouring, split });
  const { problem, allocation } = allocated;
  const name = (block) => problem.columns.blockNames[block];
  const editsOf = (first, last, place) =>
    run(allocation.firstEdit(first), allocation.endEdit(last)).map(
      (edit) =>
        `${EditKind[allocation.kindOf(edit)].toLowerCase()} ${problem.describeValue(allocation.valueOf(edit))} ${place}`,
    );
  const edits = run(0, problem.blockCount).flatMap((block) => [
    ...editsOf(
      allocation.gapBefore(problem.firstInstruction(block)),
      allocation.gapAfter(problem.terminatorOf(block)),
      `in ${name(block)}`,
    ),
    ...run(problem.firstEdge(block), problem.endEdge(block)).flatMap((edge) =>
      editsOf(allocation.gapOn(edge), allocation.gapOn(edge), `on ${name(block)}>${name(problem.targetOf(edge))}`),
    ),
  ]);
  const { weightedSpills, weightedReloads, weightedMoves } = countEdits(allocated);
  return { edits, cost: weightedSpills + weightedReloads + weightedMoves };
}

function expectGain(options, text, split, edits) {
  const cut = outcome(options, text, split);
  expect(cut.edits).toEqual(edits);
  expect(cut.cost).toBeLessThan(outcome(options, text).cost);
}

/** `%x` is busy in the first loop and the last, and idle in the second, where `%y` is busy. */
const threeLoops = `entry: %x = load; jump -> first
  first: %x = step %x; branch -> first, between
  between: jump -> second
  second: pause; %y = load; print %y; print %y; branch -> second, after
  after: jump -> third
  third: print %x; branch -> third, done
  done: return`;

test('briggs cuts a range around a loop that it spans with no reference', () => {
  expectGain({ registers: 1 }, threeLoops, briggs, ['spill %x on between>second', 'reload %x on second>after']);
});

test('briggs cuts at a phi, so that the arm with a call does not spill the loop that follows', () => {
  const text = `entry: branch -> calls, plain
    calls: %a = load; call; jump -> join(%a)
    plain: %b = load; jump -> join(%b)
    join(%x): jump -> loop
    loop: print %x; branch -> loop, done
    done: return`;
  const edits = outcome({}, text, briggs).edits.map((edit) => edit.replace(/%\w+ /, ''));
  expect(edits).toEqual(['spill in calls', 'reload on calls>join']);
  expect(outcome({}, text, briggs).cost).toBeLessThan(outcome({}, text).cost);
});

test('chow grows a piece from the def up to the block that has no colour, and another beyond it', () => {
  const text = `entry: %x = load; jump -> first
    first: %x = step %x; branch -> first, calls
    calls: call; jump -> second
    second: print %x; branch -> second, done
    done: return`;
  expectGain({}, text, chow, ['spill %x on first>calls', 'reload %x on calls>second']);
});

test("containment stores the outer range at the inner one's start, and reloads it at its death", () => {
  const text = `entry: %x = load; jump -> first
    first: %x = step %x; branch -> first, between
    between: pause; %y = load; print %y; jump -> last
    last: print %x; branch -> last, done
    done: return`;
  expectGain({ registers: 1 }, text, containment, ['spill %x in between', 'reload %x in between']);
});

test('containment leaves a load in a loop, and passive splits around that loop', () => {
  const text = threeLoops.replace('%x = step %x;', '%x = step %x; %x = step %x;');
  expect(outcome({ registers: 1 }, text, containment).edits).toEqual(['spill %x in between', 'reload %x in second']);
  expectGain({ registers: 1 }, text, passive, ['spill %x on between>second', 'reload %x on second>after']);
});

test('passive spills where a split would cost more', () => {
  const text = 'entry: %x = load; call; pause; call; pause; call; return %x';
  expect(outcome({}, text, passive).edits).toEqual(['spill %x in entry', 'reload %x in entry']);
});

test.each([briggs, chow, containment, passive])('$name cuts nothing where the graph colours', (method) => {
  const cuts = [];
  const spy = { name: 'spy', cut: (input) => (cuts.push(...method.cut(input)), cuts) };
  expect([outcome({ registers: 2 }, threeLoops, spy).edits, cuts]).toEqual([[], []]);
});

describe('a method of your own', () => {
  const cutting = (from, to) => ({
    name: 'mine',
    cut: ({ problem }) => [{ value: valueNamed(problem, 'x'), from, to, piece: STACK }],
  });

  test('makes no store where the slot holds the value already', () => {
    const twice = { name: 'twice', cut: (input) => [...cutting(2, 3).cut(input), ...cutting(5, 6).cut(input)] };
    const text = 'entry: %x = load; print %x; pause; print %x; pause; pause; return %x';
    expect(outcome({}, text, twice).edits.filter((edit) => edit.startsWith('spill'))).toEqual(['spill %x in entry']);
  });

  test('is refused if a cut lies outside the function', () => {
    expect(() => outcome({}, threeLoops, cutting(0, 99))).toThrow('lies outside the function');
  });
});
