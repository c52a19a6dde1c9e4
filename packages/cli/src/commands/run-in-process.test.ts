import { HELLO, sandbox, SUCCESS } from '../sandbox.test-support.js';

const MAIN = `
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
extern int shared, twice(int);
__attribute__((weak)) int chosen(void) { return 0; }
static void leave(void) { puts("leave"); }
__attribute__((constructor(200))) static void second(void) { puts("second"); }
__attribute__((destructor)) static void end(void) { puts("end"); }
static char *volatile seen;
static int deep(int n) { char room[1000] = {1}; seen = room; return n ? deep(n - 1) + ((volatile char *)room)[0] : 0; }
int main(int count, char **words) {
  atexit(leave);
  printf("%s %d %d %s %d\\n", words[1], twice(shared), chosen(), getenv("WORD"), deep(atoi(words[2])));
  fputs("unbuffered\\n", stderr);
  if (count > 3) raise(atoi(words[3]));
  return 7;
}`;
const OTHER = `
int puts(const char *), shared = 21;
int chosen(void) { return 1; }
__attribute__((constructor(101))) static void first(void) { puts("first"); }`;

test('a program of several files and a library does just what it does under `run`', () => {
  const box = sandbox({ 'main.c': MAIN, 'other.c': OTHER, 'twice.c': 'int twice(int x) { return 2 * x; }' });
  expect(box.run('cc', ['-shared', 'twice.c', '-o', 'libtwice.so'])).toMatchObject(SUCCESS);
  const run = (how, words) =>
    box.shell(`WORD=w LD_LIBRARY_PATH=. placement run ${how} main.c other.c -L . -l twice -l m -- é ${words} 2>&1`);
  const stdout = 'unbuffered\nfirst\nsecond\né 42 1 w 6000\nleave\nend\n';
  for (const how of ['--jit', '']) expect(run(how, '6000')).toMatchObject({ status: 7, stdout });
  expect(run('--jit', '0 13').status).toBe(128 + 13);
  expect(run('--jit', '1000000').status).toBe(128 + 11);
});

test('C++ throws through such code', () => {
  const text = `#include <iostream>
  struct Loud { ~Loud() { std::cout << "gone "; } } loud;
  int main() { try { Loud inner; std::stoi("x"); } catch (const std::exception &) { std::cout << "caught "; } }`;
  expect(sandbox({ 'a.cpp': text }).placement('run --jit a.cpp')).toMatchObject({
    ...SUCCESS,
    stdout: 'gone caught gone ',
  });
});

test('it needs no other tool', () => {
  expect(sandbox({ 'a.pir': HELLO }).placement('run --jit a.pir', { env: { PATH: '' } })).toMatchObject({
    ...SUCCESS,
    stdout: 'héllo\n',
  });
});

test.each([
  ['a.pir a.s', /^a.s: --jit takes/],
  ['a.pir a.pir', /^a.pir:1:\d+: `main` is defined in another file too/],
  ['a.pir --target aarch64', /--jit runs code for x86_64 alone/],
  ['a.pir -l none', /^placement: cannot load the library `libnone.so`/],
  ['lost.c', /^lost.c: `lost` is defined nowhere/],
  ['local.c', /^local.c:.*`mine` is thread-local/],
  ['none.pir', /no file defines `main`/],
])('`run --jit %s` is refused', (words, message) => {
  const files = { 'lost.c': 'int lost(void); int main(void) { return lost(); }', 'local.c': '_Thread_local int mine;' };
  const { status, stderr } = sandbox({
    'a.pir': HELLO,
    'a.s': 'nop\n',
    'none.pir': 'data @x = i8 1',
    ...files,
  }).placement(`run --jit ${words}`);
  expect([status > 0, stderr]).toEqual([true, expect.stringMatching(message)]);
});
