import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { setTimeout } from 'node:timers/promises';
import { EXECUTABLE, HELLO, sandbox, SUCCESS } from '../sandbox.test-support.js';

test.each(['x86_64', 'aarch64'])('a .pir file runs on %s without clang, and leaves nothing behind', (target) => {
  const box = sandbox({ 'a b;$x.pir': HELLO });
  const result = box.placement(['run', 'a b;$x.pir', '--target', target], { env: { PLACEMENT_CLANG: 'absent' } });
  expect(result).toMatchObject({ ...SUCCESS, stdout: 'héllo\n' });
  expect(box.list()).toEqual(['a b;$x.pir']);
});

test('C, .pir, objects and libraries link together, and arguments, input and status pass through', () => {
  const box = sandbox({
    'main.c': `#include <stdio.h>
      int one(void), two(void), four(void);
      int main(int count, char **words) {
        for (int i = 1; i < count; i++) printf("[%s]", words[i]);
        putchar(getchar());
        return one() + two() + four() + EXTRA;
      }`,
    'one.pir': 'function @one() -> i32 { return 1 }',
    'two.c': 'int two(void) { return 2; }',
    'four.c': 'int four(void) { return 4; }',
  });
  box.run('cc', ['-c', 'two.c', 'four.c']);
  box.run('ar', ['rc', 'libfour.a', 'four.o']);
  const words = [
    'run',
    '-DEXTRA=8',
    '-L.',
    '-lfour',
    'main.c',
    'one.pir',
    'two.o',
    '--',
    '--help',
    'a b',
    '$HOME',
    '--',
  ];
  expect(box.placement(words, { input: '!' })).toMatchObject({ status: 15, stdout: '[--help][a b][$HOME][--]!' });
});

test.each([
  ['SIGKILL', 9],
  ['SIGUSR1', 10],
  ['SIGPIPE', 13],
])('%s ends us as it ended the program', (signal, number) => {
  const box = sandbox({ 'a.pir': `function @main() -> i32 {\ncall @raise(${number})\nreturn 0\n}` });
  expect(box.placement('run a.pir')).toMatchObject({ signal, stderr: '' });
  expect(box.list()).toEqual(['a.pir']);
});

test.each([
  ['call @raise(35)\nreturn 0', 128 + 35],
  ['call @raise(64)\nreturn 0', 128 + 64],
  ['return 0', 0],
])('a program that does %j gives the status %d', (body, status) => {
  const box = sandbox({ 'a.pir': `function @main() -> i32 {\n${body}\n}` });
  expect(box.placement('run a.pir')).toMatchObject({ status, stderr: '' });
});

test('an extension in upper case is understood, and an unknown one is explained', () => {
  const box = sandbox({ 'A.PIR': HELLO, 'a.txt': HELLO });
  expect(box.placement('run A.PIR')).toMatchObject({ ...SUCCESS, stdout: 'héllo\n' });
  expect(box.placement('run a.txt')).toMatchObject({ status: 1, stderr: expect.stringMatching(/^a\.txt: .* \.pir/) });
});

test('a signal sent to us reaches the program', async () => {
  const box = sandbox({
    'a.pir': `function @caught() {
        call @_exit(42)
        unreachable
      }
      function @main() -> i32 {
        call @signal(15, @caught)
        call @write(1, "ready", 5)
        call @sleep(60)
        return 0
      }`,
  });
  const child = spawn(process.execPath, [EXECUTABLE, 'run', 'a.pir'], box.options);
  child.stdout.once('data', () => child.kill('SIGTERM'));
  expect(await once(child, 'exit')).toEqual([42, null]);
});

test('a function that nothing defines is named, with status 1', () => {
  const box = sandbox({ 'a.pir': HELLO.replace('puts', 'putz') });
  expect(box.placement('run a.pir')).toMatchObject({ status: 1, stderr: expect.stringContaining('putz') });
  expect(box.list()).toEqual(['a.pir']);
});

test.each(['x86_64', 'aarch64'])('libatomic is linked for %s when the program needs it', (target) => {
  const box = sandbox({ 'a.c': '_Atomic __int128 wide = 40; int main(void) { wide += 2; return wide; }' });
  expect(box.placement(`run a.c --target ${target}`)).toMatchObject({ status: 42 });
});

test.each(['run', 'cc'])('Ctrl-C ends `%s` at once, and leaves no temporary folder', async (command) => {
  // This clang is reached after the first object is made, and never ends.
  const box = sandbox({ 'a.pir': HELLO, 'b.c': 'int b;', clang: '#!/bin/sh\necho ready >&2\nexec sleep 600\n' });
  box.run('chmod', ['+x', 'clang']);
  const env = { ...box.options.env, PLACEMENT_CLANG: box.path('clang') };
  const child = spawn(process.execPath, [EXECUTABLE, command, 'a.pir', 'b.c'], { ...box.options, env, detached: true });
  await once(child.stderr, 'data');
  expect(box.list()).toHaveLength(4);
  process.kill(-child.pid, 'SIGINT');
  expect(await once(child, 'exit')).toEqual([null, 'SIGINT']);
  while (box.list().length > 3) await setTimeout(10);
  expect(box.list()).toEqual(['a.pir', 'b.c', 'clang']);
});
