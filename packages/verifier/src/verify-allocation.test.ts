import { machineWith, problemFrom } from '@placement/testing';
import { allocationFrom, type Sketch } from './allocation-from.test-support.js';
import { verifyAllocation } from './verify-allocation.js';

const machine = machineWith({
  calleeSaved: 2,
  subsets: { low: ['r0'] },
  float: { size: 16, calleeSaved: 1, savedSize: 8 },
});

/** Checks that the sketch is accepted, and gives a function that verifies it again with a change. */
function accepted(text: string, sketch: Sketch) {
  const problem = problemFrom(machine, text);
  const changed = (change: Partial<Sketch>) => () =>
    verifyAllocation(machine, problem, allocationFrom(machine, problem, { ...sketch, ...change }));
  expect(changed({})).not.toThrow();
  return changed;
}

describe('dataflow', () => {
  test('a missing reload is rejected, with the function, instructions and values', () => {
    const changed = accepted('function f { %a = load; %b = load; store %b; return %a }', {
      at: 'r0; r0; r0; r0',
      after: { 0: 'a r0 s0' },
      before: { 3: 'a s0 r0' },
      clobbered: 'r0',
    });
    expect(changed({ before: {} })).toThrow(
      'function `f`, instruction 3 (`return`): it reads %a from `r0`, but `r0` is overwritten with %b by instruction 1 (`load`)',
    );
    expect(changed({ after: {} })).toThrow(/slot 0 never receives it from `r0`/);
    expect(changed({ slotSizes: [4] })).toThrow(/too narrow/);
  });

  test('a value left in a clobbered register is rejected', () => {
    const changed = accepted('%a = load; call; divide [clobbers(r2)]; return %a', {
      at: 'r3;;; r3',
      clobbered: 'r2 r3',
    });
    expect(changed({ at: 'r2;;; r2', clobbered: 'r2' })).toThrow(
      /%a from `r2`, but `r2` is clobbered by instruction 2/,
    );
    expect(changed({ at: 'r0;;; r0', clobbered: 'r0 r2' })).toThrow(/clobbered by instruction 1 \(`call`\)/);
  });

  test("an edge's edit can spoil a value that falls through to its use", () => {
    const changed = accepted('%a, %b = load; jump -> l; l: return %a', { at: 'r0 r1;; r0', clobbered: 'r0 r1' });
    expect(changed({ edges: { 0: 'b r1 r0' } })).toThrow(/reads %a from `r0`, but `r1` never receives it/);
  });

  test.each([
    ['call', '', /clobbered by instruction 2/],
    ['%b:r0 = load', 'r0', /overwritten with %b/],
  ])('`%s` on one of two paths spoils a value that only passes through', (instruction, at, message) => {
    const text = `%a = load; branch -> l, e; l: ${instruction}; jump -> e; e: return %a`;
    const changed = accepted(text, { at: `r3;; ${at};; r3`, clobbered: `${at} r3` });
    expect(changed({ at: `r0;; ${at};; r0`, clobbered: 'r0' })).toThrow(message);
  });

  test('a call keeps only the saved width', () => {
    const changed = accepted('%a:float:8, %b:float:16 = load; call; return %a, %b:any', {
      at: 'f3 f0;; f3 s0',
      after: { 0: 'b f0 s0' },
      slotSizes: [16],
      clobbered: 'f0 f3',
    });
    expect(changed({ at: 'f0 f3;; f0 f3', after: {} })).toThrow(/%b from `f3`.*clobbered/);
  });

  test('a def makes the copies of its value stale, round a loop too', () => {
    const changed = accepted('%a = load; jump -> l; l: use %a:any; %a = load; jump -> l', {
      at: 'r0;; s0; r0;',
      edges: { 0: 'a r0 s0', 1: 'a r0 s0' },
      clobbered: 'r0',
    });
    expect(changed({ edges: { 0: 'a r0 s0' } })).toThrow(/slot 0 never receives it .* instruction 3/);
  });

  test('the entry defines nothing', () => {
    const problem = problemFrom(machine, 'return %a');
    const allocation = allocationFrom(machine, problem, { at: 'r0', clobbered: '' });
    expect(() => verifyAllocation(machine, problem, allocation)).toThrow(/not written on a path from the entry/);
  });

  test("an edge's edits must put each argument where its parameter is read", () => {
    const changed = accepted('%a, %b = load; jump -> l(%a, %b); l(%x, %y): branch %x, %y -> l(%y, %x), e; e: return', {
      at: 'r0 r1;; r0 r1;',
      edges: { 1: 'x r0 s0, y r1 r0, x s0 r1' },
      clobbered: 'r0 r1',
    });
    expect(changed({ edges: { 1: 'y r1 r0, x r0 r1' } })).toThrow(/instruction 2 .*reads %y from `r1`, a copy of/);
    expect(changed({ edges: {} })).toThrow(/reads %/);
  });

  test('a copy has no code, and may share its source', () => {
    const changed = accepted('%a = load; %b = copy %a; return %a, %b', { at: 'r0; r0 r0; r0 r0', clobbered: 'r0' });
    expect(changed({ at: 'r0; r1 r1; r0 r1' })).toThrow(/from `r1`/);
    expect(changed({ at: 'r0; r1 r0; r0 r0' })).toThrow(/is copied to `r1`/);
  });

  test("an edit's name gives only its width and class", () => {
    const changed = accepted('values %n:4, %w, %f:float:8; %a = load; return %a', {
      at: 'r0; r1',
      after: { 0: 'w r0 s0, w s0 r1' },
      clobbered: 'r0 r1',
    });
    expect(changed({ after: { 0: 'n r0 r1' } })).toThrow(/edit of %n, which is narrower/);
    expect(changed({ after: { 0: 'f r0 r1' } })).toThrow(/not of class float/);
    expect(changed({ after: { 0: 'a r0 s0, f s0 f0, f f0 s1, a s1 r1' }, clobbered: 'r0 r1 f0' })).toThrow(
      /edit of %f/,
    );
  });

  test('a remat meets a use of its own value, or of a copy of it', () => {
    const changed = accepted('%a:remat = one; %b:remat = two; %c = copy %a; return %c, %b:state', {
      at: '-; -; r0 r0; r0 -',
      before: { 2: 'a - r0', 3: 'a - r0' },
      clobbered: 'r0',
    });
    expect(changed({ before: { 2: 'a - r0', 3: 'b - r0' } })).toThrow(/overwritten by a remat of %b/);
    expect(changed({ before: { 2: 'a - r0', 3: 'c - r0' } })).toThrow(/%c cannot be rematerialised/);
    expect(changed({ before: {}, clobbered: '' })).toThrow(/never receives it from no location/);
    expect(changed({ at: '-; -; r0 r0; - -' })).toThrow(/%c is in no location/);
  });

  test('any contents meet an undefined value, and unreachable code is ignored', () => {
    accepted('%a = undefined; return %a; lost: return %a', { at: 'r0; r1; -', clobbered: '' });
  });
});

describe('constraints', () => {
  test.each([
    ['reg', 'r0', 's0', /needs a register/],
    ['low', 'r0', 'r1', /needs a register of low/],
    ['r1', 'r1', 'r0', /fixed to `r1`/],
    ['stack', 's0', 'r0', /needs a slot/],
    ['any', 's0', 'f0', /not of class int/],
  ])('`%s` takes %s and not %s', (constraint, right, wrong, message) => {
    const copies = { after: { 0: 'a r0 s0, a r0 r1' }, clobbered: 'r0 r1' };
    const changed = accepted(`%a = load; return %a:${constraint}`, { at: `r0; ${right}`, ...copies });
    expect(changed({ at: `r0; ${wrong}` })).toThrow(message);
  });

  test('a tie holds by position, where the inputs are swapped too', () => {
    const text = '%a, %b = load; %c:tied = add %a, %b [commutes]; return %c';
    const changed = accepted(text, { at: 'r0 r1; r1 r1 r0; r1', swapped: [1], clobbered: 'r0 r1' });
    expect(changed({ swapped: [] })).toThrow(/reads %b from `r0`/);
    expect(changed({ at: 'r0 r1; r0 r1 r0; r0' })).toThrow(/tied to `r1`/);
    expect(changed({ swapped: [1, 2] })).toThrow(/do not commute/);
  });

  test('a tied pair counts once against the memory limit', () => {
    const changed = accepted('%a:any, %b:any = load; %c:tied = add %a:any, %b:any [memory(1)]; return', {
      at: 's0 r0; s0 s0 r0;',
      clobbered: 'r0',
    });
    expect(changed({ at: 's0 s1; s0 s0 s1;', clobbered: '' })).toThrow(/2 of its operands are in memory/);
  });

  test.each(['%b:early = mix %a', '%b = mix %a:late'])('`%s` keeps its def and its use apart', (instruction) => {
    const changed = accepted(`%a = load; ${instruction}; return`, { at: 'r0; r1 r0;', clobbered: 'r0 r1' });
    expect(changed({ at: 'r0; r0 r0;', clobbered: 'r0' })).toThrow(/reads %a .* overwritten with %b/);
  });

  test('defs keep apart, and out of the clobbers unless fixed there', () => {
    const changed = accepted('%a:r0, %b = divide [clobbers(r0, r1)]; return', { at: 'r0 r2;', clobbered: 'r0 r1 r2' });
    expect(changed({ at: 'r0 r0;' })).toThrow(/where %a is defined too/);
    expect(changed({ at: 'r0 r1;' })).toThrow(/%b is in `r1`, which the instruction clobbers/);
  });

  test('a stack parameter arrives in its own frame object', () => {
    const text = 'frame $x size 8; frame $y size 8; %a:in($x):stack = parameters; return %a:any';
    const changed = accepted(text, { at: 's0; s0', frameObjects: [0], clobbered: '' });
    expect(changed({ at: 's1; s1' })).toThrow(/arrives in frame object 0/);
    expect(changed({ frameObjects: [0, 0] })).toThrow(/as another slot is/);
    expect(changed({ frameObjects: [0, 1] })).toThrow(/no value's home/);
    expect(changed({ slotSizes: [16] })).toThrow(/narrower/);
  });

  test('nothing follows a terminator, and the clobbered set is exact', () => {
    const changed = accepted('%a = load; call [clobbers(r1, r3)]; return', { at: 'r0;;', clobbered: 'r0 r3' });
    expect(changed({ after: { 2: 'a r0 s0' } })).toThrow(/after a terminator/);
    expect(changed({ after: { 0: 'a r0 r2' } })).toThrow(/`r2` is written, but is missing/);
    expect(changed({ clobbered: 'r0 r1 r3' })).toThrow(/`r1` is in the clobbered set, but nothing writes it/);
    expect(changed({ clobbered: 'r0 r3 r3' })).toThrow(/no repeats/);
  });
});

describe('stack maps', () => {
  const text = '%p:reference, %n = load; safepoint; safepoint; return %p:any, %n:any';
  const sketch = {
    at: 'r0 r1;;; s0 s1',
    after: { 0: 'p r0 s0, n r1 s1' },
    maps: { 1: [0], 2: [0] },
    clobbered: 'r0 r1',
  };

  test('a reference passes a safepoint only in a mapped slot', () => {
    const changed = accepted(text, sketch);
    expect(changed({ maps: { 2: [0] } })).toThrow(/slot 0 is not in the stack map of instruction 1/);
    expect(changed({ at: 'r0 r1;;; r0 s1' })).toThrow(/`r0` is not in the stack map of instruction 2/);
  });

  test('a map holds references alone, and stands at a safepoint', () => {
    const changed = accepted(text, sketch);
    expect(changed({ maps: { 1: [0, 1], 2: [0] } })).toThrow(/%n from slot 1.*taken for a reference/);
    expect(changed({ maps: { 1: [0], 2: [0], 3: [0] } })).toThrow(/is no safepoint/);
  });

  test('a mapped slot that nothing reads must still hold a current reference', () => {
    const changed = accepted(text.replace('%p:any, %n:any', ''), { ...sketch, at: 'r0 r1' });
    expect(changed({ maps: { 2: [0] } })).toThrow(/its stack map has a reference in slot 0.*not in the stack map/);
    expect(changed({ maps: { 1: [1] } })).toThrow(/overwritten with %n/);
  });
});
