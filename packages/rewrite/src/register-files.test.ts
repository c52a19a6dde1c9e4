import { parseProblem } from '@placement/contracts';
import { rewritten } from './rewrite.test-support.js';

const { machine } = parseProblem(`machine vfp {
  class f:4(f0..f3)
  class d:8(d0..d1(f0..f3))
  class t:8(t0..t2(f0..f3 by 1))
  class r:4(r0..r2) saved(r2)
  class p:1(p0..p2) unspillable
}`);
const code = (text, places) => rewritten(machine, text, places).lines.join('; ');

describe('overlap', () => {
  test('a double and two singles change places with no register free, by parking the double alone', () => {
    const text = '%d:d, %a:f, %b:f = load; return %d, %a, %b';
    expect(code(text, { d: 'd0 1:d1', a: 'f2 1:f0', b: 'f3 1:f1' })).toBe(
      'load d0 f2 f3; s0<d0; f0<f2; f1<f3; d1<s0; return d1 f0 f1',
    );
  });

  test('a move whose ends overlap goes by way of another place', () => {
    expect(code('%t:t = load; return %t', { t: 't0 1:t1' })).toBe('load t0; s0<t0; t1<s0; return t1');
  });

  test('each value in a borrowed register is saved and restored in its own class', () => {
    const text = '%a:f, %t:t, %d:d:stack = load; print %d:d0; return %a, %t';
    expect(code(text, { a: 'f0', t: 't1' })).toBe(
      'load f0 t1 s0; s1<f0; s2<t1; d0<s0; print d0; f0<s1; t1<s2; return f0 t1',
    );
  });

  test('so is each value in a register that carries a move between slots', () => {
    const text = '%a:f, %b:f, %c:d, %d:d:stack = load; %e:d = copy %d; return %a, %b, %c, %d:any, %e:any';
    expect(code(text, { a: 'f0', b: 'f1', c: 'd1' })).toContain('s2<f0; s3<f1; d0<s0; s1<d0; f0<s2; f1<s3');
  });

  test('a staged value is loaded again once an overlapping register is written', () => {
    const text = '%d:d:stack = load; print %d:d0; %x:f1 = load; print %d:d0; return';
    expect(code(text, { x: 'f1' })).toContain('load f1; d0<s0; print d0');
  });
});

test('a group takes the register that most of its members are in already', () => {
  const text = '%a:f, %b:f = load; store {%a, %b}:d; return %a';
  expect(code(text, { a: 'f2', b: 'f0' })).toBe('load f2 f0; f3<f0; store f2 f3; return f2');
});

describe('a sealed edge', () => {
  const branch = `%a:r, %b:r = load; branch -> join(%a):unsplittable, other
    other: jump -> join(%b)
    join(%p:r): return %p`;

  test('has its move before the terminator, where the place is free', () => {
    expect(code(branch, { a: 'r0', b: 'r1', p: 'r2' })).toBe('load r0 r1; r2<r0; branch; jump; [r2<r1]; return r2');
  });

  test('has it at the target, where the place is taken until then', () => {
    expect(code(branch, { a: 'r0', b: 'r1', p: 'r1' })).toBe('load r0 r1; branch; jump; [r0<r1]; r1<r0; return r1');
  });

  test('lets two calls that throw share a landing pad, with the exception in one register', () => {
    const text = `%e:r0:edge(1) = call -> second, pad:unsplittable
      second: %e:r0:edge(1) = call -> done, pad:unsplittable
      done: return
      pad: return %e`;
    expect(code(text, { e: 'r1' })).toBe('call r0; call r0; return; r1<r0; return r1');
  });

  test('is refused where two calls deliver the exception in different registers', () => {
    const text = `%e:r0:edge(1) = call -> second, pad:unsplittable
      second: %e:r1:edge(1) = call -> done, pad:unsplittable
      done: return
      pad: return %e`;
    expect(() => code(text, { e: 'r1' })).toThrow(expect.objectContaining({ kind: 'unsplittable' }));
  });

  test("has a result made in a register that outlasts another edge's call", () => {
    const text = `%a:r = load; %x:r = asm -> second, join(%x):unsplittable
      second: call -> done, join(%a):unsplittable
      done: return
      join(%p:r): return %p`;
    expect(code(text, { x: 'r0', p: 'r0' })).toBe(
      'load r0; s0<r0; asm r2; [r0<r2]; r2<s0; call; return; r0<r2; return r0',
    );
  });

  test('has the results for two parameters made in two registers, though both belong in one', () => {
    const text = `%a:r = load; %x:r = asm -> second, join(%x, %a):unsplittable
      second: %y:r = asm -> done, join(%a, %y):unsplittable
      done: return
      join(%p:r, %q:r): return %p, %q`;
    const results = code(text, { x: 'r0', y: 'r0', p: 'r0', q: 'r1' }).match(/asm r\d/g);
    expect(new Set(results).size).toBe(2);
  });
});

describe('a class that cannot be spilled', () => {
  test('lends a register by moving its value to another', () => {
    expect(code('%a:p, %b:p = load; test %b:p0; return %a, %b', { a: 'p0', b: 'p1' })).toBe(
      'load p0 p1; p2<p0; p0<p1; test p0; p0<p2; return p0 p1',
    );
  });

  test('fails, with its own kind, on a cycle with no register free', () => {
    const places = { a: 'p0 1:p1', b: 'p1 1:p0', c: 'p2' };
    expect(() => code('%a:p, %b:p, %c:p = load; return %a, %b, %c', places)).toThrow(
      expect.objectContaining({ kind: 'unspillable' }),
    );
  });
});

test('a reference whose register a safepoint borrows is mapped where it was saved', () => {
  const text = '%object:r:reference, %x:r = load; poll %x:r0 [safepoint, maps-registers]; return %object, %x';
  const { allocation, lines } = rewritten(machine, text, { object: 'r0', x: 'r1' });
  expect(lines.join('; ')).toBe('load r0 r1; s0<r0; r0<r1; poll r0; r0<s0; return r0 r1');
  expect([[...allocation.stackMapOf(1)], [...allocation.registerMapOf(1)]]).toEqual([[0], []]);
});
