/** The programs of `programs/` check themselves, and print `done` alone if all is right. */
import { allocate } from '@placement/allocate';
import { colouring } from '@placement/colouring';
import { contrarian } from '@placement/contrarian';
import { importLlvm } from '@placement/llvm-import';
import { execFileSync } from 'node:child_process';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { aarch64 } from './target.js';

const folder = mkdtempSync(join(tmpdir(), 'aarch64-'));
afterAll(() => rmSync(folder, { recursive: true }));

const run = (command, ...words) => execFileSync(command, words, { cwd: folder, encoding: 'utf8', timeout: 60_000 });
const clang = (...words) => run('clang-19', '--target=aarch64-linux-gnu', '-w', ...words);
const gcc = (...words) => run('aarch64-linux-gnu-g++', '-Wa,--fatal-warnings', ...words);
const source = (name) => join(__dirname, 'programs', name);
// This processor enforces the marks and the signatures, with a quick cipher.
const execute = () => run('qemu-aarch64', '-cpu', 'max,pauth-impdef=on', '-L', '/usr/aarch64-linux-gnu', 'a.out');

/** Writes `ours.s`, and gives its text. */
function compile(name, flags, allocator) {
  const text = clang('-O2', ...flags.split(' '), '-S', '-emit-llvm', '-o', '-', source(name));
  const module = importLlvm({ file: name, text });
  const emitter = aarch64.prepareModule(module);
  let assembly = emitter.preamble;
  for (const symbol of module.symbols) {
    if (symbol.kind !== 'function') continue;
    const { machine, problem, print } = emitter.select(symbol);
    assembly += print(allocate(machine, problem, { allocator }).allocation);
  }
  writeFileSync(join(folder, 'ours.s'), (assembly += emitter.finish()));
  return assembly;
}

const ALLOCATORS = { colouring, contrarian };

test.each([
  ['assembly.c', '-fPIE', 'colouring'],
  ['assembly.c', '-mbranch-protection=standard', 'contrarian'],
  ['reserved.c', '-ffixed-x15 -ffixed-x18 -ffixed-x20', 'contrarian'],
  ['stack.c', '-fstack-protector-strong', 'colouring'],
  ['threads.c', '-fPIC', 'contrarian'],
])('%s runs with %s under %s', (name, flags, allocator) => {
  compile(name, flags, ALLOCATORS[allocator]);
  gcc('ours.s');
  expect(execute()).toBe('done\n');
});

test("other conventions agree with clang's", () => {
  compile('conventions.c', '-fPIC', colouring);
  clang('-O1', '-DPEER', '-c', source('conventions.c'), '-o', 'peer.o');
  gcc('ours.s', 'peer.o');
  expect(execute()).toBe('done\n');
});

test("`long double` travels as gcc's does", () => {
  compile('long-double.c', '-fPIC', contrarian);
  gcc('ours.s', '-DPEER', '-xc', source('long-double.c'));
  expect(execute()).toBe('done\n');
});

test.each(['colouring', 'contrarian'])("vectors travel as clang's and gcc's do, under %s", (allocator) => {
  compile('vectors.c', '-fPIC', ALLOCATORS[allocator]);
  if (allocator === 'colouring') clang('-O1', '-DPEER', '-c', source('vectors.c'), '-o', 'peer.o');
  else gcc('-O1', '-DPEER', '-c', '-xc', source('vectors.c'), '-o', 'peer.o');
  gcc('ours.s', 'peer.o');
  expect(execute()).toBe('done\n');
});

test.each([
  ['standard', 'paciasp', 'colouring'],
  ['bti+pac-ret+leaf+b-key', 'pacibsp', 'contrarian'],
])('-mbranch-protection=%s holds where it is enforced', (protection, signing, allocator) => {
  const assembly = compile('protected.cpp', `-fPIC -mbranch-protection=${protection}`, ALLOCATORS[allocator]);
  expect(assembly).toContain(signing);
  expect(assembly).toMatch(/table\d/);
  // One object with no note, as the start files are, would take the guard from all of the library.
  gcc('ours.s', '-shared', '-nostartfiles', '-o', 'libours.so');
  gcc('-DPEER', source('protected.cpp'), './libours.so');
  expect(execute()).toBe('done\n');
});
