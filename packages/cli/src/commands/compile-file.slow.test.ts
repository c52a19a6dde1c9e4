import { chmodSync, closeSync, lstatSync, openSync, statSync, symlinkSync } from 'node:fs';
import { HELLO, sandbox, SUCCESS } from '../sandbox.test-support.js';

const ASSEMBLY = expect.stringMatching(/^main:$/m);

test.each<[string, string | Uint8Array, RegExp]>([
  ['syntax.pir', 'function @f() {\n  %x = frob 1\n}', /^syntax\.pir:2:8: `frob` is not an instruction\n$/],
  ['types.pir', 'function @f(%x: i8) -> i32 {\n  return %x\n}', /^types\.pir:2:3: in @f, %x has type i8/],
  ['cut.ll', 'define i32 @f() {\n  %x = add i32 1,', /^cut\.ll:2:\d+: /],
  [
    'asm.ll',
    'define void @f() {\n  call void asm "nop", "^zz"(i32 1)\n  ret void\n}',
    /^asm\.ll:2:3: .*constraint `zz`/,
  ],
  ['syntax.c', 'int f(void) {\n  return x;\n}', /^syntax\.c:2:10: error: /],
  ['asm.c', 'int f(void) {\n\n  __asm__("nop" :: "y"(1LL));\n  return 0;\n}', /^asm\.c:3:3: .*constraint `y`/],
  ['half.c', '\n_Float16 f(_Float16 x) { return x * x; }', /^half\.c:2:\d+: .*_Float16/],
  ['code.ll', Uint8Array.of(0x42, 0x43, 0xc0, 0xde, 0x35), /^code\.ll:1:1: this is LLVM bitcode; .*llvm-dis/],
  [
    'other.pir',
    'target riscv64',
    /^other\.pir:1:1: this module is for riscv64, but the command compiles for x86_64 or/,
  ],
  [
    'late.ll',
    `${'define void @N() {\n  ret void\n}\n'.repeat(2000).replace(/N/g, (_, at) => `f${at}`)}define void @g() {\n  frob\n}`,
    /^late\.ll:6002:3: /,
  ],
  ['empty.pir', '', /^empty\.pir:1:1: this file is empty/],
  ['latin.pir', Buffer.from('data @d = "é"', 'latin1'), /^latin\.pir:1:1: this is not UTF-8/],
  ['notes.txt', 'text', /^notes\.txt: the name must end in \.pir, \.ll, \.c or \.cpp/],
])('%s gives its place, status 1 and no stack trace, and leaves the output as it was', (file, contents, message) => {
  const box = sandbox({ [file]: contents, 'out.s': 'precious' });
  const { status, stdout, stderr } = box.placement(`compile ${file} -o out.s`);
  expect({ status, stdout, stderr }).toEqual({ status: 1, stdout: '', stderr: expect.stringMatching(message) });
  expect(stderr).not.toMatch(/^\s+at /m);
  expect(box.read('out.s')).toBe('precious');
  expect(box.list()).toEqual([file, 'out.s'].sort());
});

test.each([
  ['compile gone.pir -o a.s', 1, 'gone.pir: cannot read this file (no such file or directory)'],
  ['compile sub -o a.s', 1, 'sub: this is a folder'],
  ['compile a.pir -o sub', 1, 'sub: this is a folder'],
  ['compile a.pir -o gone/a.s', 1, 'gone/a.s: cannot write this file (no such file or directory)'],
  ['compile a.pir -o /dev/full', 1, '/dev/full: cannot write this file (no space left on device)'],
  ['compile a.pir -o a.s --stats gone/a.json', 1, 'gone/a.json: cannot write'],
  ['compile sub/tied.pir -o a.s --target x86_64', 1, 'tied.pir:1:1: this module follows the ABI of aarch64'],
  ['compile a.pir -o ./a.pir', 2, 'is also an input'],
  ['compile a.pir -o a.s --stats ./a.s', 2, '-o and --stats need a file each'],
  ['compile a.pir -o - --stats /dev/stdout', 2, '-o and --stats need a file each'],
  ['compile a.pir', 2, 'name the output with -o'],
  ['compile a.pir -o a.s --profile fast', 2, 'there is no profile `fast`; choose debug, checked, release, O2 or O3'],
  ['compile a.pir -o a.s --profile debug --allocator greedy', 2, 'the profile debug runs no allocator'],
  ['compile a.pir -o a.s --emit ssa --homes', 2, '--emit ssa stops before allocation'],
  ['compile a.pir -o a.s --bogus', 2, "unknown option '--bogus'"],
  ['compil', 2, 'Did you mean compile?'],
])('`%s` is refused, and writes nothing', (line, status, message) => {
  const box = sandbox({ 'a.pir': HELLO, 'sub/tied.pir': 'target aarch64' });
  expect(box.placement(line)).toMatchObject({ status, stderr: expect.stringContaining(message) });
  expect(box.list()).toEqual(['a.pir', 'sub']);
  expect(box.read('a.pir')).toBe(HELLO);
});

test.each([
  ['folder/a.s', 2, '-o and --stats need a file each'],
  ['file', 2, '-o and --stats need a file each'],
  ['circle', 1, 'circle: cannot write this file'],
])('an output is followed through its links before anything is written: %s', (output, status, message) => {
  const box = sandbox({ 'sub/a.pir': HELLO });
  for (const [link, goal] of Object.entries({ folder: 'sub', file: 'sub/a.s', circle: 'circle' }))
    symlinkSync(goal, box.path(link));
  const result = box.placement(`compile sub/a.pir -o ${output} --stats sub/a.s`);
  expect(result).toMatchObject({ status, stderr: expect.stringContaining(message) });
});

test('a file saved with a byte-order mark and CRLF gives the same assembly', () => {
  const box = sandbox({ 'a.pir': HELLO, 'saved/a.pir': `\ufeff${HELLO.replaceAll('\n', '\r\n')}` });
  const clean = box.placement('compile a.pir -o -');
  expect(clean).toMatchObject({ ...SUCCESS, stdout: ASSEMBLY });
  expect(box.placement('compile a.pir -o -', { cwd: box.path('saved') })).toEqual(clean);
});

test('a link stays a link, whether or not its file exists, and a file keeps its mode', () => {
  const box = sandbox({ 'a.pir': HELLO, 'sub/old.s': 'old' });
  chmodSync(box.path('sub/old.s'), 0o662);
  for (const name of ['old.s', 'new.s']) {
    symlinkSync(`sub/${name}`, box.path(name));
    expect(box.placement(`compile a.pir -o ${name}`)).toMatchObject(SUCCESS);
    expect(lstatSync(box.path(name)).isSymbolicLink()).toBe(true);
    expect(box.read(`sub/${name}`)).toEqual(ASSEMBLY);
  }
  expect(statSync(box.path('sub/old.s')).mode & 0o777).toBe(0o662);
});

test('a device is written in place, and /dev/stdout adds to the file behind it', () => {
  const box = sandbox({ 'a.pir': HELLO, log: 'earlier\n' });
  expect(box.placement('compile a.pir -o /dev/null')).toMatchObject(SUCCESS);
  expect(statSync('/dev/null').isCharacterDevice()).toBe(true);
  const log = openSync(box.path('log'), 'a');
  expect(box.placement('compile a.pir -o /dev/stdout', { stdio: ['ignore', log, 'pipe'] })).toMatchObject(SUCCESS);
  closeSync(log);
  expect(box.read('log')).toMatch(/^earlier\n.*^main:$/ms);
});

test('--homes and --stats describe the allocation', () => {
  const box = sandbox({ 'a.pir': 'function @keep(%kept: i64) -> i64 {\n  call @work()\n  return %kept\n}' });
  const result = box.placement('compile a.pir --target x86_64-unknown-linux-gnu --homes --stats stats.json');
  expect(result).toMatchObject({
    ...SUCCESS,
    stdout: expect.stringMatching(/^@keep\n {2}%kept {2}(rbx|rbp|r1[2-5])\n$/),
  });
  expect(JSON.parse(box.read('stats.json'))).toMatchObject({
    version: 1,
    phases: { parse: expect.any(Number), allocator: expect.any(Number) },
    functions: [{ name: 'keep', spills: 0, reloads: 0, moves: 2 }],
  });
});

test('--help and --version succeed', () => {
  const box = sandbox();
  expect(box.placement('--help')).toMatchObject({ ...SUCCESS, stdout: expect.stringMatching(/compile.*run.*cc/s) });
  expect(box.placement('--version')).toMatchObject({ ...SUCCESS, stdout: expect.stringMatching(/^\d+\.\d+\.\d+/) });
});

test('clang is found by its suffix or by PLACEMENT_CLANG, and its absence is explained', () => {
  const fake = '#!/bin/sh\necho "$0" >&2\nexit 1\n';
  const names = ['bin/clang-9', 'bin/clang-17', 'bin/clang-21', 'bin/clang-99', 'mine'];
  const box = sandbox({ 'a.c': 'int x;', ...Object.fromEntries(names.map((name) => [name, fake])) });
  for (const name of names) chmodSync(box.path(name), 0o755);
  const complaint = (PATH: string, PLACEMENT_CLANG = '') =>
    box.placement('compile a.c -o a.s', { env: { PATH: box.path(PATH), PLACEMENT_CLANG } }).stderr;
  expect(complaint('bin')).toMatch(/clang-21\n$/);
  expect(complaint('bin', './mine')).toBe('./mine\n');
  expect(complaint('none')).toMatch(/apt install clang.*PLACEMENT_CLANG/);
});

test.each([
  ['ssa', /function @twice\(%x: i32\) -> i32 \{\n.*\n {2}%y: i32 = add %x, %x$/m],
  ['machine', /^function twice\n[^]*%y = add %y, %x, %x {2}<- %x, %x$/m],
])('--emit %s prints the functions at that stage', (stage, text) => {
  const box = sandbox({ 'a.ll': 'define i32 @twice(i32 %x) {\n  %y = add i32 %x, %x\n  ret i32 %y\n}' });
  const { status, stdout } = box.placement(`compile a.ll --target aarch64 --emit ${stage} -o -`);
  expect([status, stdout]).toEqual([0, expect.stringMatching(text)]);
});
