/** Each case is judged by the executor too, which shares no method with the verifier. */
import { parseProblem, PlacementBuilder, STACK } from '@placement/contracts';
import { judgeAllocation, problemFrom, valueNamed } from '@placement/testing';
import { allocationFrom, type Sketch } from './allocation-from.test-support.js';
import { verifyAllocation, verifyPlacement } from './index.js';

const { machine } = parseProblem(`machine vfp {
  class f:4(f0..f5) subset low(f0..f2) subset odd(f1, f3)
  class d:8(d0..d2(f0..f5), d3) saved(d2)
  class run:8(t0..t1(f0..f2 by 1))
  class r:8(r0..r3, zero) order(r0..r3) saved(r2, r3:4)
  class flags:1(nzcv) unspillable
}`);

/** All that overlaps these registers. */
function closure(written) {
  const aliases = written.split(' ').flatMap((name) => machine.registers[machine.registerNamed(name)].aliases);
  return [...new Set(aliases)]
    .sort((a, b) => a - b)
    .map((id) => machine.registers[id].name)
    .join(' ');
}

/** Checks that the sketch is right, and gives a function that checks that it is wrong after a change. */
function accepted(text: string, sketch: Sketch) {
  const problem = problemFrom(machine, text);
  const build = (changed: Sketch) => allocationFrom(machine, problem, changed);
  verifyAllocation(machine, problem, build(sketch));
  expect(judgeAllocation(machine, problem, build(sketch))).toBeUndefined();
  return (change: Partial<Sketch>, message: string) => {
    const allocation = build({ ...sketch, ...change });
    expect(() => verifyAllocation(machine, problem, allocation)).toThrow(message);
    expect(judgeAllocation(machine, problem, allocation)).toBeDefined();
  };
}

describe('the second net', () => {
  test('a def, an edit or a clobber destroys what it overlaps, in any block', () => {
    const rejects = accepted('%a:d = load; jump -> b; b: %b = load; op [clobbers(f3)]; jump -> c; c: return %a', {
      at: 'd0;; f2;;; d0',
      clobbered: closure('d0 f2 f3'),
    });
    rejects(
      { at: 'd0;; f1;;; d0', clobbered: closure('d0 f3') },
      '`d0` overlaps `f1`, which is written at instruction 2',
    );
    rejects({ after: { 2: 'b f2 f0' } }, '`d0` overlaps `f0`');
    rejects({ at: 'd1;; f0;;; d1', clobbered: closure('d1 f0') }, '`d1` overlaps `f3`');
    rejects({ clobbered: 'f2 f3 d0' }, '`f0` is written, but is missing');
  });

  test('two defs may not overlap, nor a def and a clobber', () => {
    const rejects = accepted('%a:d, %b = op [clobbers(f5)]', { at: 'd0 f2', clobbered: closure('d0 f2 f5') });
    rejects({ at: 'd1 f2' }, '%b is in `f2`, which overlaps `d1`, where %a is defined too');
    rejects({ at: 'd2 f2' }, '%a is in `d2`, which the instruction clobbers');
  });

  test('no move has ends that overlap', () => {
    const rejects = accepted('%a:t0 = load; return %a:t1', {
      at: 't0; t1',
      after: { 0: 'a t0 s0, a s0 t1' },
      clobbered: closure('t0 t1'),
    });
    rejects({ after: { 0: 'a t0 t1' } }, 'is moved to `t1`, which overlaps it');
  });

  test('a call keeps the halves of a callee-saved register', () => {
    const rejects = accepted('%a = load; call; return %a', { at: 'f5;; f5', clobbered: closure('f5') });
    rejects({ at: 'f3;; f3', clobbered: closure('f3') }, 'is clobbered by instruction 1');
  });

  test('a def of a part keeps the rest, in a register that has the part', () => {
    const rejects = accepted('%v:d = load; %v:part(f, 4) = insert; return %v:part(f, 0)', {
      at: 'd0; d0 d0; d0',
      clobbered: closure('d0'),
    });
    rejects({ at: 'd0; d1 d1; d1', clobbered: closure('d0 d1') }, '`d1` never receives it from `d0`');
    rejects({ at: 'd0; d1 d0; d1', clobbered: closure('d0 d1') }, 'but is tied to `d0`');
    rejects({ at: 'd3; d3 d3; d3', clobbered: 'd3' }, 'which has no part of class f at byte 4');
  });

  test('a group is consecutive, and as aligned as its class', () => {
    const text = (whole) => `{%a, %b}:${whole} = load; return`;
    const rejects = accepted(text('d'), { at: 'f2 f3', clobbered: closure('d1') });
    rejects({ at: 'f3 f2' }, '%a is in `f3`, so its group does not fill a register of class d');
    rejects({ at: 'f0 f3', clobbered: closure('f0 f3') }, '%b is in `f3`, so its group does not fill');
    rejects({ at: 'f1 f2', clobbered: closure('t1') }, 'does not fill');
    accepted(text('run'), { at: 'f1 f2', clobbered: closure('f1 f2') });
  });

  test('a tie meets both subsets', () => {
    const rejects = accepted('%a = load; %b:tied:odd = op %a:low', { at: 'f1; f1 f1', clobbered: closure('f1') });
    rejects({ at: 'f0; f0 f0', clobbered: closure('f0') }, 'but needs a register of odd');
  });

  test('a pinned value is in its reserved register, whatever comes between', () => {
    const rejects = accepted('%z:zero = parameters; call; return %z:zero', { at: 'zero;; zero', clobbered: '' });
    rejects({ at: 'zero;; r0' }, 'but is fixed to `zero`');
  });

  test('only a temporary may take a clobbered register', () => {
    const rejects = accepted('%t:r:early, %kept:r:early = op [clobbers(r0)]; return %kept', {
      at: 'r0 r1; r1',
      clobbered: 'r0 r1',
    });
    rejects({ at: 'r1 r0; r0' }, '%kept is in `r0`, which the instruction clobbers');
  });

  test('a class that cannot be spilled is never in a slot', () => {
    const rejects = accepted('%c:flags = cmp; branch %c:any', { at: 'nzcv; nzcv', clobbered: 'nzcv' });
    rejects({ after: { 0: 'c nzcv s0' } }, 'but its class cannot be spilled');
  });

  test('only defs for different edges may share a register', () => {
    const rejects = accepted(
      '%a:r:edge(0), %b:r:edge(1), %c:r:edge(0) = call -> x, y; x: return %a, %c; y: return %b',
      {
        at: 'r0 r0 r1; r0 r1; r0',
        clobbered: 'r0 r1',
      },
    );
    rejects({ at: 'r0 r0 r0; r0 r0; r0', clobbered: 'r0' }, 'where %a is defined too');
  });

  test.each([
    '-> x, y; x: return; y: return %a',
    '-> y, x; x: return %a; y: return',
    '-> x, y(%a); x: return; y(%p:r): return %p',
  ])('a def is not read along another edge: %s', (rest) => {
    const problem = problemFrom(machine, `%a:r:edge(0) = call ${rest}`);
    const allocation = allocationFrom(machine, problem, { at: 'r0; r0', clobbered: 'r0' });
    expect(() => verifyAllocation(machine, problem, allocation)).toThrow('is not defined on this edge');
    expect(judgeAllocation(machine, problem, allocation)).toMatch('before it is defined');
  });

  test('a stack map can list what a def leaves on its own edge alone', () => {
    const text = '%p:r:reference:stack:edge(0), %n:r:stack:edge(1) = call -> x, y; x: safepoint; y: safepoint';
    accepted(text, { at: 's0 s0', maps: { 1: [0] }, clobbered: '' })({ maps: { 2: [0] } }, 'is overwritten with %n');
  });

  test('a sealed edge has no edits', () => {
    const rejects = accepted('%a:r = load; branch -> x, y:unsplittable; x: jump -> y; y: return %a', {
      at: 'r0;;; r1',
      before: { 1: 'a r0 r1' },
      clobbered: 'r0 r1',
    });
    rejects(
      { before: {}, edges: { 0: 'a r0 r1', 1: 'a r0 r1' } },
      'edits stand on its edge to block y, which cannot be split',
    );
  });

  test('a reference stays in a register that is mapped and outlasts the safepoint', () => {
    const text = (attribute) => `%p:r:reference, %n:r = load; call [safepoint${attribute}]; return %p`;
    const sketch = { at: 'r2 r3;; r2', registerMaps: { 1: 'r2' }, clobbered: 'r2 r3' };
    const rejects = accepted(text(', maps-registers'), sketch);
    rejects({ registerMaps: {} }, 'is not in the stack map');
    rejects({ at: 'r3 r2;; r3', registerMaps: { 1: 'r3' } }, 'in which no reference outlasts it');
    rejects(
      { at: 'r0 r2;; r0', after: { 0: 'p r0 s0' }, maps: { 1: [0] }, before: { 2: 'p s0 r0' }, clobbered: 'r0 r2' },
      'is overwritten with %n',
    );
    const plain = problemFrom(machine, text(''));
    expect(() => verifyAllocation(machine, plain, allocationFrom(machine, plain, sketch))).toThrow(
      'no safepoint that maps registers',
    );
  });
});

describe('the first net', () => {
  function verifying(text, homes) {
    const problem = problemFrom(machine, text);
    const builder = new PlacementBuilder(problem);
    for (const [name, home] of Object.entries(homes)) {
      builder.setHome(valueNamed(problem, name), home === 'stack' ? STACK : machine.registerNamed(home));
      if (home === 'stack') builder.setSlot(valueNamed(problem, name), 0);
    }
    return () => verifyPlacement(machine, problem, builder.build());
  }

  test.each([
    ['%a:d = load; %b = load; return %a', { a: 'd0', b: 'f2' }, { b: 'f1' }, 'but those registers overlap'],
    [
      '%a:run = load; %b:run = copy %a; return %a, %b',
      { a: 't0', b: 't0' },
      { b: 't1' },
      'but those registers overlap',
    ],
    [
      '%a:d = load; op [clobbers(f1)]; return %a',
      { a: 'd1' },
      { a: 'd0' },
      'and so overlaps `f1`, which the instruction clobbers',
    ],
    ['%a = load; %b:d0 = op; return %a', { a: 'f2', b: 'd2' }, { a: 'f1' }, 'the def of %b is fixed to'],
    ['%c:flags = cmp; branch %c', { c: 'nzcv' }, { c: 'stack' }, 'class flags cannot be spilled'],
    ['%z:zero = parameters; return %z:zero', {}, { z: 'r0' }, 'is pinned to a reserved register'],
  ])('%s', (text, homes, change, message) => {
    expect(verifying(text, homes)).not.toThrow();
    expect(verifying(text, { ...homes, ...change })).toThrow(message);
  });
});
