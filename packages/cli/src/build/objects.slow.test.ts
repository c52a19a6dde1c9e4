import { chmodSync, readFileSync } from 'node:fs';
import { HELLO, sandbox, SUCCESS } from '../sandbox.test-support.js';

const WITH_ASSEMBLY = {
  'inline.pir': 'function @main() -> i32 {\n  assembly "nop" ()\n  call @puts("héllo")\n  return 0\n}\n',
  'inline.c': 'int puts(const char *);\nint main(void) { __asm__ volatile("nop"); puts("héllo"); }',
};
const NO_TOOLS = { env: { PATH: '/nowhere' } };

test('an object needs no other tool, and is the same by each way to ask for it', () => {
  const { placement, run, path } = sandbox({ 'hello.pir': HELLO });
  expect(placement('compile hello.pir -o named.o', NO_TOOLS)).toMatchObject(SUCCESS);
  expect(placement('compile hello.pir --emit object --jobs 2 -o emitted', NO_TOOLS)).toMatchObject(SUCCESS);
  expect(placement('cc -c -Wa,--noexecstack hello.pir', NO_TOOLS)).toMatchObject(SUCCESS);
  for (const name of ['emitted', 'hello.o']) expect(readFileSync(path(name))).toEqual(readFileSync(path('named.o')));
  expect(run('sh', ['-c', 'cc named.o && ./a.out'])).toMatchObject({ ...SUCCESS, stdout: 'héllo\n' });
});

test('a barrier of empty assembly needs none either', () => {
  const lines = ['"", "~{memory}"()', '"", "{ax},~{bx}"(i32 1)'].map((rest) => `  call void asm sideeffect ${rest}\n`);
  const text = `target triple = "x86_64-linux-gnu"\ndefine void @f() {\n${lines.join('')}  ret void\n}\n`;
  expect(sandbox({ 'a.ll': text }).placement('cc -c a.ll', NO_TOOLS)).toMatchObject(SUCCESS);
});

test('--emit overrules the name of the output', () => {
  const { placement, read } = sandbox({ 'hello.pir': HELLO });
  expect(placement('compile hello.pir --emit assembly -o text.o')).toMatchObject(SUCCESS);
  expect(read('text.o')).toMatch(/^main:$/m);
});

test.each(Object.keys(WITH_ASSEMBLY))('%s goes through the assembler, and leaves nothing behind', (file) => {
  const { placement, run, list } = sandbox(WITH_ASSEMBLY);
  expect(placement(`compile ${file} -o out.o`)).toMatchObject(SUCCESS);
  expect(list()).toEqual(['inline.c', 'inline.pir', 'out.o']);
  expect(run('sh', ['-c', 'cc out.o && ./a.out'])).toMatchObject({ ...SUCCESS, stdout: 'héllo\n' });
});

test('an option for the assembler reaches it', () => {
  const { placement, run, path } = sandbox({
    'hello.pir': HELLO,
    'mine/as': '#!/bin/sh\necho mine >&2\nexec as "$@"\n',
  });
  chmodSync(path('mine/as'), 0o755);
  expect(placement('cc -c -Wa,--defsym,added=7 hello.pir')).toMatchObject(SUCCESS);
  expect(run('nm', ['hello.o']).stdout).toMatch(/7 a added/);
  expect(placement('cc -c -B mine/ hello.pir')).toMatchObject({ status: 0, stderr: 'mine\n' });
});
