import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { chmodSync, lstatSync, statSync, symlinkSync } from 'node:fs';
import { setTimeout } from 'node:timers/promises';
import { EXECUTABLE, HELLO, sandbox, SUCCESS } from '../sandbox.test-support.js';

/** Its runtime libraries are among the packages that the tests need. */
const WITH_RUNTIMES = { env: { PLACEMENT_CLANG: 'clang-22' } };

test("a link takes the flags of a compile, and the linker sees the output's name", () => {
  const box = sandbox({ 'a.pir': HELLO });
  expect(box.placement('cc -c a.pir')).toMatchObject(SUCCESS);
  const line = 'cc -O0 --pedantic -no-canonical-prefixes -std=c11 a.o -Wl,-rpath . -Wl,--dependency-file=t.d -o t';
  expect(box.placement(line, { env: { PLACEMENT_CLANG: 'absent' } })).toMatchObject(SUCCESS);
  expect(box.read('t.d')).toMatch(/^t:/);
  expect(box.run('./t').stdout).toBe('héllo\n');
  expect(box.list()).toEqual(['a.o', 'a.pir', 't', 't.d']);
});

test('a program replaces the file behind a link, and only those who could read that may run it', () => {
  const box = sandbox({ 'a.pir': HELLO, old: 'text' });
  chmodSync(box.path('old'), 0o660);
  symlinkSync('old', box.path('link'));
  expect(box.placement('cc a.pir -o link')).toMatchObject(SUCCESS);
  expect([lstatSync(box.path('link')).isSymbolicLink(), statSync(box.path('old')).mode & 0o777]).toEqual([true, 0o770]);
  expect(box.list()).toEqual(['a.pir', 'link', 'old']);
});

test('a linker that is only asked for its version leaves a.out alone, and a program may go to a pipe', () => {
  const box = sandbox({ 'a.pir': HELLO, 'a.out': 'precious' });
  expect(box.placement('cc -Wl,--version').stdout).toContain('GNU');
  expect(box.placement('cc a.pir -o -').stdout).toMatch(/^\x7fELF/);
  expect([box.read('a.out'), box.list()]).toEqual(['precious', ['a.out', 'a.pir']]);
});

test('Ctrl-C during a link brings the old output back', async () => {
  const linker = '#!/bin/sh\nprintf half > out\necho ready >&2\nexec sleep 600\n';
  const box = sandbox({ 'a.o': '', out: 'precious', 'tools/cc': linker });
  chmodSync(box.path('tools/cc'), 0o755);
  const env = { ...box.options.env, PATH: `tools:${process.env.PATH}` };
  const words = [EXECUTABLE, 'cc', 'a.o', '-o', 'out'];
  const child = spawn(process.execPath, words, { ...box.options, env, detached: true });
  await once(child.stderr, 'data');
  expect(box.read('out')).toBe('half');
  process.kill(-child.pid, 'SIGINT');
  await once(child, 'exit');
  while (box.list().length > 3) await setTimeout(10);
  expect(box.read('out')).toBe('precious');
});

test.each([
  ['-fopenmp', '_Pragma("omp parallel num_threads(3) reduction(+:sum)") sum += 14;'],
  ['-fsanitize=unsigned-integer-overflow', 'volatile unsigned most = -1; sum = most + 43;'],
  ['-Ofast', 'volatile double tiny = 1e-310, one = 1, product = tiny * one; sum = product == 0 ? 42 : 0;'],
])('%s links its runtime', (flag, statements) => {
  const box = sandbox({ 'a.c': `int main(void) { int sum = 0; ${statements} return sum; }` });
  expect(box.placement(`cc ${flag} a.c`, WITH_RUNTIMES)).toMatchObject(SUCCESS);
  expect(box.run('./a.out').status).toBe(42);
});

test("gcov's files are named after the object", () => {
  const box = sandbox({ 'a.c': 'int main(void) { return 0; }', 'out/.keep': '' });
  expect(box.placement('cc --coverage -c a.c -o out/b.o', WITH_RUNTIMES)).toMatchObject(SUCCESS);
  expect(box.placement('cc --coverage out/b.o -o t', WITH_RUNTIMES)).toMatchObject(SUCCESS);
  expect(box.shell('./t && ls out').stdout).toBe('b.gcda\nb.gcno\nb.o\n');
  expect(box.list()).toEqual(['a.c', 'out', 't']);
});
