import { chmodSync } from 'node:fs';
import { sandbox, SUCCESS } from '../sandbox.test-support.js';

const SUM = `int printf(const char *, ...);
int numbers[100];
__attribute__((noinline)) int sum(int count) { int total = 0; for (int i = 0; i < count; i++) total += numbers[i]; return total; }
int main(int count, char **words) { for (int i = 0; i < 100; i++) numbers[i] = i * count; printf("%d\\n", sum(99 + count)); }
`;
const THROWS = `extern "C" int puts(const char *);
__attribute__((noinline)) void fail() { throw 1; }
int main() { try { fail(); } catch (int) { puts("caught"); } }
`;
const IR =
  'target triple = "aarch64-unknown-linux-gnu"\ndefine i64 @twice(i64 %x) {\n  %y = shl i64 %x, 1\n  ret i64 %y\n}\n';
const ON_THE_STACK = `import { PlacementBuilder } from '@placement/contracts';
export default { name: 'stack', place: ({ problem }) => new PlacementBuilder(problem).build() };`;

test.each(['x86_64', 'aarch64', 'riscv64'])('an object for %s links and runs', (target) => {
  const { placement, run, read } = sandbox({ 'sum.c': SUM });
  expect(placement(`llvm sum.c --target ${target} -o sum.o --stats stats.json --verify-machineinstrs`)).toMatchObject(
    SUCCESS,
  );
  expect(run(`${target}-linux-gnu-gcc`, ['sum.o', '-o', 'sum'])).toMatchObject(SUCCESS);
  const emulator = target === 'x86_64' ? ['env'] : [`qemu-${target}`, '-L', `/usr/${target}-linux-gnu`];
  expect(run(emulator[0], [...emulator.slice(1), './sum']).stdout).toBe('4950\n');
  expect(JSON.parse(read('stats.json'))).toMatchObject({
    functions: [{ name: 'sum' }, { name: 'main' }],
    leftToLlvm: [],
  });
});

test("the vectorisers are on, and a plug-in's decisions are the code's", () => {
  const { placement } = sandbox({ 'sum.c': SUM, 'stack.ts': ON_THE_STACK });
  const [usual, stacked] = ['', ' --allocator ./stack.ts'].map((more) => placement(`llvm sum.c -o -${more}`).stdout);
  expect(usual).toContain('paddd');
  expect(usual).not.toContain('Spill');
  expect(stacked).toContain('Spill');
});

test('IR names its own target, and reads the same with a byte-order mark and CRLF', () => {
  const { placement } = sandbox({ 'a.ll': IR, 'saved.ll': `\ufeff${IR.replaceAll('\n', '\r\n')}` });
  const { stdout } = placement('llvm a.ll -o -');
  expect(stdout).toContain('lsl\tx0, x0, #1');
  expect(placement('llvm saved.ll -o -').stdout).toBe(stdout);
});

test('saved Problems are ones that the lab reads', () => {
  const { placement } = sandbox({ 'a.ll': IR });
  expect(placement('llvm a.ll --emit problem -o a.problem')).toMatchObject(SUCCESS);
  expect(placement('allocate a.problem').stdout).toContain('UBFMXri');
});

test("a function that can't be carried is an error, or with --keep-going is counted and left to LLVM", () => {
  const { placement, run, read, list } = sandbox({ 'throws.cpp': THROWS });
  const cause = 'function `main`: it has landing pads';
  expect(placement('llvm throws.cpp -o out.s')).toMatchObject({ status: 1, stderr: expect.stringContaining(cause) });
  expect(list()).toEqual(['throws.cpp']);
  const { status, stderr } = placement('c++ --via llvm --keep-going throws.cpp --stats stats.json');
  expect([status, stderr]).toEqual([0, expect.stringContaining("2 of 2 functions left to LLVM's allocator")]);
  expect(JSON.parse(read('stats.json'))).toMatchObject({ functions: [], leftToLlvm: [{ name: 'main' }, {}] });
  expect(run('./a.out').stdout).toBe('caught\n');
});

test('where llc does not take its machine IR back, the error has its findings and the way out, and no more', () => {
  const spoiling =
    '#!/bin/sh\ncase "$*" in *-x=mir*) sed "/UBFMXri/s/x0, 63/x5, 63/";; *=ir*) cat;; esac | llc-22 "$@"\n';
  const { placement, path } = sandbox({ 'a.ll': IR, llc: spoiling });
  chmodSync(path('llc'), 0o755);
  const env = { PLACEMENT_LLC: path('llc'), LLVM_DISABLE_SYMBOLIZATION: '1' };
  const { status, stderr } = placement('llvm a.ll -o -', { env });
  expect([status, stderr]).toEqual([1, expect.stringMatching(/back:\n\*\*\* Bad machine code.*\n- function: +twice/)]);
  expect(stderr).toMatch(/machine code errors.\nWith --keep-going, LLVM allocates the whole file.\n$/);
  expect(placement('llvm a.ll -o - --keep-going', { env }).stderr).toContain('Using an undefined physical register');
});

test.each([
  ['', ['large']],
  [' -mlarge-data-threshold=100', ['middling', 'large']],
])('under -mcmodel=medium%s, only what is above the threshold is large data', (option, large) => {
  const { placement } = sandbox({ 'data.c': 'int small, middling[100], large[100000];\n' });
  const { stdout } = placement(`cc --via llvm --target=x86_64-linux-gnu -mcmodel=medium${option} -S data.c -o -`);
  expect(stdout.slice(stdout.indexOf('.lbss')).match(/^\w+(?=:)/gm)).toEqual(large);
});

test("--keep-going doesn't cover up a plug-in's fault", () => {
  const { placement } = sandbox({
    'a.ll': IR,
    'bad.js': "export default { name: 'bad', place() { throw new Error('no idea'); } };",
  });
  const { status, stderr } = placement('llvm a.ll -o a.s --keep-going --allocator ./bad.js');
  expect([status, stderr]).toEqual([1, expect.stringMatching(/no idea[^]*The function is saved as twice-/)]);
});

test.each([
  ['llvm bad.ll -o -', 1, "bad.ll:2:7: error: value doesn't match"],
  ['llvm a.ll --target riscv64 -o -', 1, 'a.ll:1:1: this module is for aarch64-unknown-linux-gnu, but the command'],
  ['llvm mac.ll -o -', 1, 'mac.ll:1:1: this module is for x86_64-apple-macosx'],
  ['llvm a.pir -o -', 1, "a.pir: LLVM can't read .pir"],
  ['llvm a.ll -o a.ll', 2, 'a.ll is also an input'],
  ['compile a.ll --target riscv64 -o -', 2, 'riscv64 is a target of `placement llvm` and --via llvm alone'],
])('%s is refused', (words, status, message) => {
  const bad = 'define i32 @f() {\n  ret i64 0\n}\n';
  const files = { 'a.ll': IR, 'bad.ll': bad, 'mac.ll': 'target triple = "x86_64-apple-macosx"\n', 'a.pir': '#\n' };
  expect(sandbox(files).placement(words)).toMatchObject({ status, stderr: expect.stringContaining(message) });
});

test('an llc that is missing or of another release gets the command that installs the right one', () => {
  const { placement, path } = sandbox({ 'a.ll': IR, old: '#!/bin/sh\necho "Debian LLVM version 19.1.7"\n' });
  chmodSync(path('old'), 0o755);
  const errorWith = (llc) => placement('llvm a.ll -o -', { env: { PLACEMENT_LLC: path(llc) } }).stderr;
  expect(errorWith('old')).toMatch(/is of LLVM 19, but the bridge needs llc 22.*apt install llvm-22/);
  expect(errorWith('absent')).toMatch(/it was not found.*apt install llvm-22/);
});

test('with --cache, llc does no work twice, and other input is not taken for the same', () => {
  const counting = '#!/bin/sh\n[ "$1" = --version ] || echo >> runs\nexec llc-22 "$@"\n';
  const { placement, path, read } = sandbox({ 'a.ll': IR, 'b.ll': IR.replace('%x, 1', '%x, 2'), llc: counting });
  chmodSync(path('llc'), 0o755);
  const compile = (file) => placement(`llvm ${file} -o - --cache kept`, { env: { PLACEMENT_LLC: path('llc') } }).stdout;
  expect(compile('a.ll')).toBe(compile('a.ll'));
  expect(read('runs')).toHaveLength(2);
  expect(compile('b.ll')).toContain('lsl\tx0, x0, #2');
});
