import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { EXECUTABLE, HELLO, sandbox, SUCCESS } from '../sandbox.test-support.js';

const MAIN = '#include <stdio.h>\nint answer(void);\nint main(void) { printf("%d\\n", answer()); }\n';

test('a Makefile builds objects, an archive, a shared library and a program', () => {
  const box = sandbox({
    'main.c': MAIN,
    'answer.c': `#include <base.h>
      extern int extra, more;
      int part(void);
      int answer(void) { return BASE + part() + extra + more; }`,
    'include/base.h': '#define BASE 30\n',
    'part.c': 'int shared = PART;\nint part(void) { return shared; }',
    'extra.pir': 'data @extra = i32 3',
    'more.S': '#define TWO 2\n.data\n.globl more\nmore: .long TWO\n.section .note.GNU-stack,"",@progbits\n',
    Makefile: [
      'CFLAGS = -std=c11 -O2 -g -Wall -isystem include -pthread',
      'program: main.o libanswer.a libpart.so',
      '\t$(CC) -o $@ main.o -L. -lanswer extra.pir more.S -lpart -Wl,-rpath,. -pthread',
      'libanswer.a: answer.o\n\tar rc $@ $^',
      'libpart.so: part.c\n\t$(CC) -shared -D PART=7 -o $@ $<\n',
    ].join('\n'),
  });
  expect(box.run('make', [`CC='${process.execPath}' '${EXECUTABLE}' cc`])).toMatchObject(SUCCESS);
  expect(box.run('./program').stdout).toBe('42\n');
  expect(box.read('answer.o')).not.toMatch(/clang version|GCC: /);
});

test.each([
  ['-c -MMD src/a.c', 'a.d', 'a.o: src/a.c src/a.h\n'],
  [
    '-c -MMD -MP src/a.c -o src/b.obj',
    'src/b.d',
    expect.stringMatching(/^src\/b\.obj: src\/a\.c src\/a\.h\n+src\/a\.h:\n$/),
  ],
  ['-c -MMD -MT goal -MF deps src/a.c', 'deps', 'goal: src/a.c src/a.h\n'],
  ['-c -Wp,-MMD,deps src/a.c -o $.o', 'deps', '$$.o: src/a.c src/a.h\n'],
  ['-MM src/a.c -o deps', 'deps', 'a.o: src/a.c src/a.h\n'],
])('`%s` writes its rule to %s', (line, file, rule) => {
  const box = sandbox({ 'src/a.c': '#include "a.h"\n', 'src/a.h': 'int x;' });
  expect(box.placement(`cc ${line}`)).toMatchObject(SUCCESS);
  expect(box.read(file)).toEqual(rule);
});

test('standard input, response files, -E and -S work as configure scripts use them', () => {
  const box = sandbox({ flags: `-DTEXT='"a b"' -include my\\ header.h`, 'my header.h': 'int puts(const char *);' });
  expect(box.placement('cc -E -P @flags -', { input: 'TEXT' }).stdout).toContain('"a b"');
  expect(box.placement('cc -S @flags -xc - -o a.s', { input: 'int main(void) { puts(TEXT); }' })).toMatchObject(
    SUCCESS,
  );
  expect(box.placement('cc a.s')).toMatchObject(SUCCESS);
  expect(box.run('./a.out').stdout).toBe('a b\n');
});

test('clang vectorises unless it is asked not to, and does not contract', () => {
  const box = sandbox({
    'a.c': 'void f(int *restrict a, int n) { for (int i = 0; i < n; i++) a[i] *= 3; }\n',
  });
  const commandOf = (flags: string) => box.placement(`cc -c -v a.c ${flags}`).stderr;
  expect(commandOf('-O3')).toMatch(/-ffp-contract=off/);
  expect(commandOf('-O0 -O3')).toMatch(/-vectorize-loops -vectorize-slp/);
  expect(commandOf('-O3 -fno-vectorize -fno-slp-vectorize')).not.toMatch(/-vectorize-(loops|slp)/);
});

test('a loop compiles for a processor with SVE and dot products', () => {
  const box = sandbox({
    'a.c': `void scale(int *restrict a, int *b, int n) { for (int i = 0; i < n; i++) if (b[i]) a[i] *= 3; }
      int dot(unsigned char *a, unsigned char *b, int n) { int sum = 0; while (n--) sum += *a++ * *b++; return sum; }`,
  });
  expect(box.placement('cc -S -O2 --target=aarch64-linux-gnu -mcpu=neoverse-v2 a.c')).toMatchObject(SUCCESS);
  expect(box.read('a.s')).toMatch(/\.4s/);
});

test.each([
  ['main.c -o out', 1, /undefined reference to .answer/],
  ['-E -include gone.h main.c -o out', 1, /gone\.h/],
  ['-c bad.s -o out', 1, /bad\.s:1: /],
  ['-c main.c -fno-such-flag -o out', 2, /-fno-such-flag/],
  ['main.o --no-such-flag -o out', 2, /--no-such-flag/],
  ['-c main.c bad.s -o out', 2, /-o names the output of one file/],
  ['-c main.c -o main.c', 2, /is also an input/],
  ['-c main.c --stats ./main.o', 2, /-o and --stats need a file each/],
  ['main.c -o out --stats ./out', 2, /-o and --stats need a file each/],
  ['-c main.c main.o', 2, /main\.o is also an input/],
  ['-c main.c -std=c1 -o out', 1, /-std=c1/],
  ['main.c out -o a', 1, /\nout: this is no object or library/],
  ['-c out -o a', 1, /^out: this is no object or library/],
  ['-c gone.c -o out', 1, /gone\.c: cannot read/],
  ['-O2', 2, /no input files/],
])('`%s` fails, and leaves the output as it was', (line, status, message) => {
  const box = sandbox({ 'main.c': MAIN, 'main.o': '', 'bad.s': 'nonsense\n', out: 'precious' });
  expect(box.placement(`cc ${line}`)).toMatchObject({ status, stderr: expect.stringMatching(message) });
  expect([box.read('out'), box.read('main.c')]).toEqual(['precious', MAIN]);
  expect(box.list()).toEqual(['bad.s', 'main.c', 'main.o', 'out']);
});

test('the banner names the dialect, and its first number is the version of clang', () => {
  const box = sandbox();
  const { stdout } = box.placement('cc --version');
  expect(stdout).toMatch(/^placement cc, whose front end is .*clang version/);
  expect(/\d+\.\d+\.\d+/.exec(stdout)?.[0]).toBe(box.placement('cc -dumpversion').stdout.trim());
  expect(box.placement('cc -v')).toMatchObject({ status: 0, stdout: '', stderr: stdout });
  const alone = box.placement('cc --version', { env: { PLACEMENT_CLANG: 'absent' } });
  expect(alone).toMatchObject({ ...SUCCESS, stdout: expect.not.stringContaining('clang') });
});

test('questions about the tools are answered by the tool that knows', () => {
  const box = sandbox();
  expect(box.placement('cc --target=aarch64 -dumpmachine').stdout).toMatch(/^aarch64-linux/);
  expect(box.placement('cc --print-file-name include').stdout).toMatch(/clang\/.*include/);
});

const LATIN1 = (text) => Buffer.from(text, 'latin1');

test('bytes that are not UTF-8 pass through -E, .S files, response files and the command line', () => {
  const box = sandbox({
    'a.c': LATIN1('char *words[] = {"s\xe9", LISTED, GIVEN};\n'),
    'b.S': LATIN1('.data\n.asciz "a\xe9\xa0z"\n'),
    flags: LATIN1('\xef\xbb\xbf-DLISTED=\\"l\xe9\xa0\\"\r\n-DUNUSED=\xc3\xa9\r\n'),
  });
  const line = `placement cc -w -E @flags "$(printf -- '-DGIVEN="g\\351"')" a.c -o a.i && placement cc -c b.S`;
  expect(box.shell(line)).toMatchObject(SUCCESS);
  expect(readFileSync(box.path('a.i'), 'latin1')).toContain('{"s\xe9", "l\xe9\xa0", "g\xe9"}');
  expect(readFileSync(box.path('b.o'), 'latin1')).toContain('a\xe9\xa0z\0');
});

test('an output whose name is not UTF-8 is refused, and not written under another', () => {
  const box = sandbox({ 'a.pir': HELLO });
  const result = box.shell(`placement cc -S a.pir -o "$(printf 'caf\\351.s')"`);
  expect(result).toMatchObject({ status: 1, stderr: expect.stringContaining('not UTF-8 is not supported') });
  expect(box.list()).toEqual(['a.pir']);
});

test('a response file may hold more than a command line can, for clang and for the linker', () => {
  const padding = './'.repeat(1500);
  const lines = Array.from({ length: 800 }, (_, index) => `-DM${index}=${padding} ${padding}empty.a\n`);
  const box = sandbox({ 'a.c': 'int main(void) { return sizeof S; }', 'empty.a': '!<arch>\n', words: lines.join('') });
  expect(box.placement(['cc', '@words', 'a.c', '-DS="\\"\\\\ \'"', '-o', 'a'])).toMatchObject(SUCCESS);
  expect(box.run('./a').status).toBe(5);
  expect(box.list()).toEqual(['a', 'a.c', 'empty.a', 'words']);
});

test.each([
  ['x86_64', 'pause', ''],
  ['aarch64', 'ldadd w0, w0, [x1]', '-march=armv8.1-a'],
])('-I, -g, -march and -Wa reach the assembler for %s', (target, instruction, march) => {
  const source = `.include "part.inc"\n.long LEVEL\n${instruction}\n`;
  const box = sandbox({ 'lower.s': source, 'upper.S': source, 'parts/part.inc': '.text\n' });
  const line = `cc --target=${target} -c -g -Iparts -Wa,--defsym,LEVEL=1 lower.s upper.S ${march}`;
  expect(box.placement(line.trim())).toMatchObject(SUCCESS);
  expect(box.run('readelf', ['-wl', 'lower.o', 'upper.o']).stdout).toMatch(/lower\.s[^]*upper\.S/);
});

const THROWER = `#include <iostream>
int main() { try { throw std::string("caught"); } catch (const std::string &text) { std::cout << text; } }`;

test.each([
  ['placement-cc', ['a.cpp']],
  ['placement-c++', ['-w', '-c', 'a.c'], ['a.o', '-static-libstdc++']],
])('%s builds a C++ program', (name, ...steps) => {
  const box = sandbox({ 'a.cpp': THROWER, 'a.c': THROWER });
  for (const words of steps) expect(box.run(join(EXECUTABLE, '..', name), words)).toMatchObject(SUCCESS);
  expect(box.run('./a.out').stdout).toBe('caught');
});

test('an option for the machine code is refused for IR, which it would leave as it is', () => {
  const result = sandbox({ 'a.pir': HELLO }).placement('cc -fsplit-stack -c a.pir');
  expect(result).toMatchObject({
    status: 1,
    stderr: expect.stringMatching(/^a.pir: -fsplit-stack is not supported/),
  });
});

test.each(['cc -S -o -', 'compile -o -', 'run', 'view -o -', 'compare --allocators greedy'])(
  '`%s` takes --ignore-attribute',
  (command) => {
    const box = sandbox({ 'a.ll': 'define i32 @main() "novel" {\n  ret i32 0\n}\n' });
    expect(box.placement(`${command} a.ll`).stderr).toContain('--ignore-attribute novel');
    expect(box.placement(`${command} a.ll --ignore-attribute novel`)).toMatchObject(SUCCESS);
  },
);

test('-Os reaches clang', () => {
  const { stdout } = sandbox().placement('cc -Os -E -dM -', { input: '' });
  expect(stdout).toContain('__OPTIMIZE_SIZE__');
});

test('standard input is waited for, though it is non-blocking', () => {
  const box = sandbox({ 'a.pir': HELLO });
  // The text is held back until the command has emptied the pipe.
  const script = `import os, select, subprocess, sys, time
reader, writer = os.pipe()
os.write(writer, b'\\n')
os.set_blocking(reader, False)
child = subprocess.Popen(sys.argv[1:], stdin=reader)
while select.select([reader], [], [], 0)[0] and child.poll() is None: time.sleep(0.01)
time.sleep(0.05)
os.write(writer, open('a.pir', 'rb').read())
os.close(writer)
sys.exit(child.wait())`;
  const words = ['-c', script, process.execPath, EXECUTABLE, ...'cc -x pir -S - -o a.s'.split(' ')];
  expect(box.run('python3', words)).toMatchObject(SUCCESS);
  expect(box.read('a.s')).toContain('main:');
});
