import { stored } from '../system/cache.js';
import { run } from '../system/commands.js';
import { gccFor, llvmIr, TARGETS } from '../system/toolchain.js';
import { faultOf, firstDifference, llcPasses } from './trial.js';

const sourceOf = (body) => stored('unit/main.c', `int main(void) { ${body} }`);

describe.each(TARGETS)('on %s', (target) => {
  const judge = (body, demands = {}) =>
    faultOf(run([gccFor(target), '-w', '-S', sourceOf(body), '-o', '-']), { input: '', ...demands }, target);

  test('a program that prints what it should has no fault', () => {
    expect(judge('puts("right");', { expected: 'right\n' })).toBeUndefined();
  });

  test.each([
    ['puts("wrong");', 'expected "right", got "wrong"'],
    ['puts("right"); return 3;', 'exited with status 3'],
    ['abort();', 'SIGABRT'],
    ['for (;;);', 'ran past its limit of 1 s'],
    ['nowhere();', 'undefined reference'],
  ])('`%s` is a fault', (body, message) => {
    expect(judge(body, { expected: 'right\n', cpuSeconds: 1 })).toContain(message);
  });

  test('llc is really asked whether it passes a program', () => {
    const passes = (body) => llcPasses({ input: llvmIr({ path: sourceOf(body), flags: [] }, target) }, target);
    expect([passes('return 0;'), passes('return 1;')]).toEqual([true, false]);
  });
});

test('output that stops early or runs on differs', () => {
  expect(firstDifference('a\nb\n', 'a')).toContain('line 2: expected "b", got nothing more');
  expect(firstDifference('a\n', 'a\n\n')).toContain('line 3: expected nothing more');
});
