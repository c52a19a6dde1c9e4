import { truncateSync } from 'node:fs';
import { EXECUTABLE, sandbox } from './sandbox.test-support.js';

const CAPPED = ['--data=1000000000', process.execPath, EXECUTABLE];
const COMPILE = ['compile', '-o', 'a.s'];
const ll = (body) => `define void @f(ptr %p) {\n${body}\nret void\n}`;

test('a file or a pipe of more than 256 MiB is refused within 1 GB', () => {
  const box = sandbox({ 'huge.ll': '' });
  const refusal = { status: 1, stderr: expect.stringContaining('a file has at most 256 MiB') };
  truncateSync(box.path('huge.ll'), 2 ** 31);
  expect(box.run('prlimit', [...CAPPED, ...COMPILE, 'huge.ll'])).toMatchObject(refusal);
  expect(box.run('sh', ['-c', 'yes | prlimit "$@" cc -S -x pir -', 'sh', ...CAPPED])).toMatchObject(refusal);
});

test('input at the limits of width and depth compiles', () => {
  const type = `${'[1 x '.repeat(256)}i8${']'.repeat(256)}`;
  const body = '%x = load i16384, ptr %p\n%y = add i16384 %x, 1\nstore i16384 %y, ptr %p';
  const box = sandbox({ 'a.ll': `@a = global ${type} zeroinitializer\n${ll(body)}` });
  expect(box.run('prlimit', [...CAPPED, ...COMPILE, 'a.ll'])).toMatchObject({ status: 0, stderr: '' });
});
