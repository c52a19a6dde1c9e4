/** What only `.pir` brings to lowering: LLVM's importer has turned these into other things, or has no such thing. */
import { parseModule } from '@placement/ir';
import { compile } from '../compile.js';
import { outputOf } from '../run.test-support.js';

const TARGETS = ['x86_64', 'aarch64'] as const;
const compiled = (text: string, options) => compile(parseModule({ file: 'a.pir', text }), options).assembly;

test.each([
  ['x86_64', 'paddb {2}, {0}', 'x'],
  ['aarch64', 'add {0}.16b, {0}.16b, {2}.16b', 'w'],
])('on %s, assembly takes vectors of 4, 8 and 16 bytes', (target, template, code) => {
  const sums = [4, 8, 16].map(
    (count) => `
      %sum${count}: v${count}i8 = assembly "${template}" (out ["${code}"], in tied 0 v${count}i8 2, in ["${code}"] v${count}i8 3)
      %total${count} = reduce_add %sum${count}
      %word${count}: i32 = zext %total${count}`,
  );
  const text = `function @main() -> i32 {${sums.join('')}\ncall @printf("%d %d %d", %word4, %word8, %word16)\nreturn 0\n}`;
  expect(outputOf(text, { target })).toBe('20 40 80');
});

test.each(TARGETS)('on %s, a short vector goes through a tail call and an invoke under `debug`', (target) => {
  const text = `
    function @doubled(%v: v2i32) -> v2i32 {
      %sum = add %v, %v
      return %sum
    }
    function @onward(%v: v2i32) -> v2i32 {
      %result = call must_tail @doubled(%v)
      return %result
    }
    function @main() -> i32 personality @__gcc_personality_v0 {
      %pair = invoke @onward(v2i32 [3, 4]) to fine unwind failed
    fine:
      %product = reduce_mul %pair
      call @printf("%d", %product)
      return 0
    failed:
      %exception, %selector = landing_pad cleanup
      resume %exception
    }`;
  expect(outputOf(text, { target, profile: 'debug' })).toBe('48');
});

test.each([
  ['udiv v4i32 9, v4i32 [1, 2, 0, 4]', 'division by zero'],
  ['srem v2i8 [5, -128], v2i8 [1, -1]', 'division overflow'],
])('under `checked`, %s stops the program', (division, fault) => {
  const run = (line: string) =>
    outputOf(`function @main() -> i32 {\n%r = ${line}\nreturn 0\n}`, { target: 'x86_64', profile: 'checked' });
  expect(() => run(division)).toThrow(fault);
  expect(run('sdiv v2i8 [-128, 5], v2i8 [1, -1]')).toBe('');
});

test.each([
  ['x86_64', /\bmov[a-z]+\s+\(%rdi\)/g, /\d\(%rdi\)/],
  ['aarch64', /\bldr\s+\w+, \[x0\]/g, /\[x0, /],
])('on %s, a volatile vector is read once, even if nothing uses it', (target, whole, further) => {
  for (const type of ['v2i8', 'v4i8', 'v2f32', 'v4i32']) {
    const assembly = compiled(`function @f(%p: ptr) {\n%v: ${type} = load volatile %p\nreturn\n}`, { target });
    expect([type, assembly.replace('ldrh', 'ldr').match(whole)?.length]).toEqual([type, 1]);
    expect(assembly).not.toMatch(further);
  }
});

test.each([
  ['call fixed @g(v8i32 0)', '2:1: passing v8i32, of neither 8 nor 16 bytes, by value is not supported'],
  ['assembly volatile "" (in ["r"] v3i8 0)', '2:1: an operand of assembly that has type v3i8 is not supported'],
  [
    'target_intrinsic "x86.avx.vzeroall"()',
    '2:1: the intrinsic @llvm.x86.avx.vzeroall() is not supported on this target: compile with `--via llvm`',
  ],
  [
    '%r: v2i64 = target_intrinsic "x86.sse2.psad.bw"(v16i8 0)',
    '@llvm.x86.sse2.psad.bw(v16i8) -> v2i64 is not supported',
  ],
])('%s is refused with its place', (line, message) => {
  for (const target of TARGETS) {
    expect(() => compiled(`function @f() {\n${line}\nreturn\n}`, { target })).toThrow(message);
  }
});
