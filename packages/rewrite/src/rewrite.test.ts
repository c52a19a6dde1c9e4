import { machineWith } from '@placement/testing';
import { rewritten } from './rewrite.test-support.js';

const code = (options, text, places) => rewritten(machineWith(options), text, places).lines.join('; ');

describe('staging', () => {
  test('a stack operand takes a free register before a scratch one, and is not loaded twice in a block', () => {
    expect(code({ registers: 2, scratch: ['r0'] }, '%x:stack = load; print %x; return %x')).toBe(
      'load s0; r1<s0; print r1; return r1',
    );
  });

  test('a memory-bound value is loaded for each use', () => {
    expect(code({}, '%x:memory:stack = load; print %x; return %x')).toBe('load s0; r0<s0; print r0; r0<s0; return r0');
  });

  test('with no register free, one is borrowed and restored', () => {
    expect(code({ registers: 1 }, '%x:stack, %y = load; print %x; return %y', { y: 'r0' })).toBe(
      'load s0 r0; s1<r0; r0<s0; print r0; r0<s1; return r0',
    );
  });

  test('a = b - a, tied to b, does not destroy a', () => {
    expect(code({}, '%a, %b = load; %a:tied = sub %b, %a; return %a, %b', { a: 'r0', b: 'r1' })).toBe(
      'load r0 r1; r2<r1; sub r2 r2 r0; r0<r2; return r0 r1',
    );
  });

  test('inputs that commute change places to save the move', () => {
    const text = '%a, %b = load; %a:tied = add %b, %a [commutes]; return %a, %b';
    const { allocation, lines } = rewritten(machineWith(), text, { a: 'r0', b: 'r1' });
    expect([lines[1], allocation.isSwapped(1), allocation.editCount]).toEqual(['add r0 r0 r1', true, 0]);
  });

  test('one value meets two constraints at once', () => {
    expect(code({}, '%x = load; return %x:r1, %x:r2, %x:stack', { x: 'r0' })).toBe(
      'load r0; s0<r0; r1<r0; r2<r0; return r1 r2 s0',
    );
  });

  test('operands stay in memory up to the limit, and a tied pair counts once', () => {
    const text = '%x:stack, %y:stack = load; %x:tied = add %x:any, %y:any [memory(1)]; return %x:any';
    expect(code({}, text)).toBe('load s0 s1; r0<s1; add s0 s0 r0; return s0');
  });

  test('a state operand is reported where it is, and a rematerialised def is dropped', () => {
    expect(code({}, '%x:stack = load; %k:remat = constant; guard %x:state, %k:state; return %k')).toBe(
      'load s0; constant _; guard s0 _; r0<_; return r0',
    );
  });

  test('an instruction that cannot be met is named, with the reason', () => {
    expect(() => code({ registers: 2 }, '%a = load; %b = load; %q:early = divide %a, %b; return %q')).toThrow(
      'instruction 2 (`divide`): it needs 3 registers of class int at once (%q, %a, %b), but machine `test` has 2',
    );
  });

  test('an instruction with 70,000 operands is rewritten', () => {
    const uses = Array(70_000).fill('%x:state').join(', ');
    expect(rewritten(machineWith(), `%x:stack = load; return ${uses}`).allocation.editCount).toBe(0);
  });
});

describe('parallel moves', () => {
  const swap = '%a:any, %b:any, %c:any = load; %a, %b = copy %b, %a; return %a:any, %b:any, %c:any';

  test('a cycle goes through a free register', () => {
    expect(code({}, swap, { a: 'r0', b: 'r1', c: 'r2' })).toContain('r3<r1; r1<r0; r0<r3');
  });

  test('a cycle of slots with no free register is still resolved', () => {
    expect(code({ registers: 1 }, swap, { c: 'r0' })).toMatch(/s\d<r0; r0<s1; s\d<r0; r0<s\d/);
  });

  test("a terminator's result goes home on each edge", () => {
    const text = '%x:r0 = call -> normal, thrown\nnormal: return %x\nthrown: return %x';
    expect(code({}, text, { x: 'r1' })).toBe('call r0; [r1<r0]; [r1<r0]; return r1; return r1');
  });
});

describe('stores', () => {
  test('a value that leaves its register in a loop is stored once, after its def', () => {
    const text = '%x = load; jump -> loop\nloop: print %x; call; branch -> loop, done\ndone: return';
    expect(code({}, text, { x: 'r0 3:stack 4:r0' })).toBe(
      'load r0; s0<r0; jump; print r0; call; r0<s0; branch; return',
    );
  });

  test('a value that is defined in a loop is stored once, where it leaves its register', () => {
    const text = '%x = load; jump -> loop\nloop: %x = step %x; branch -> loop, done\ndone: return %x:any';
    expect(code({}, text, { x: 'r0 4:stack' })).toBe('load r0; jump; step r0 r0; branch; [s0<r0]; return s0');
  });

  test('a value that has come from its slot is not stored again, in whichever block it goes back', () => {
    const text = `entry frequency 1: %x = load; branch -> slow, done
      slow frequency 0.3: call; jump -> again
      again frequency 0.3: print %x; call; jump -> done
      done frequency 1: return %x`;
    expect(code({}, text, { x: 'r0 2:stack 3:r0 5:stack 6:r0' })).toBe(
      'load r0; branch; [s0<r0]; call; r0<s0; jump; print r0; call; r0<s0; jump; return r0',
    );
  });

  test('one store serves two ways to the stack, in the block that leads to both', () => {
    const text = `entry frequency 1: %x = load; branch -> slow, done
      slow frequency 0.2: branch -> left, right
      left frequency 0.1: call; jump -> done
      right frequency 0.1: call; jump -> done
      done frequency 1: return %x`;
    expect(code({}, text, { x: 'r0 3:stack 4:r0 5:stack 6:r0' })).toBe(
      'load r0; branch; s0<r0; branch; call; r0<s0; jump; call; r0<s0; jump; return r0',
    );
  });

  test('one def is stored at once, and another only after its loop', () => {
    const text = `%x = load; jump -> calls
      calls: print %x; call; branch -> calls, steps
      steps: %x = step %x; branch -> steps, done
      done: call; return %x`;
    expect(code({}, text, { x: 'r0 3:stack 4:r0 7:stack 8:r0' })).toBe(
      'load r0; s0<r0; jump; print r0; call; r0<s0; branch; step r0 r0; branch; [s0<r0]; call; r0<s0; return r0',
    );
  });

  test('a reference is stored for a safepoint, listed, and read back, whatever its home', () => {
    const text = '%object:reference, %number = load; safepoint; return %object, %number';
    const { allocation, lines } = rewritten(machineWith(), text, { object: 'r0', number: 'r1' });
    expect(lines.join('; ')).toBe('load r0 r1; s0<r0; safepoint; r0<s0; return r0 r1');
    expect([...allocation.stackMapOf(1)]).toEqual([0]);
  });
});

test("the clobbered set has the defs, the edits and the clobbers, but not a call's", () => {
  const text = '%x:stack = load; call; %y = step %x [clobbers(r3)]; return %y';
  const { allocation } = rewritten(machineWith({ registers: 5 }), text, { y: 'r2' });
  expect([...allocation.clobbered]).toEqual([0, 2, 3]);
});
