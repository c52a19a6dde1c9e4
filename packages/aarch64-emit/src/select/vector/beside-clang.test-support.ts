/** Runs small functions of LLVM IR as we compile them and as clang does, on the same random bytes. */
import { allocate } from '@placement/allocate';
import { importLlvm } from '@placement/llvm-import';
import { execFileSync } from 'node:child_process';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { aarch64 } from '../../target.js';

/** Its body may read 256 bytes at `%in`, and write as many at `%out`. */
export interface Case {
  readonly name: string;
  readonly body: string;
}

export function moduleOf(cases, prefix, declarations = '') {
  const defined = cases.map(
    ({ body }, index) => `define void @${prefix}${index}(ptr %in, ptr %out) {\n${body}\nret void\n}`,
  );
  const table = `@${prefix} = constant [${cases.length + 1} x ptr] [${cases.map((_, index) => `ptr @${prefix}${index}, `).join('')}ptr null]`;
  return ['target triple = "aarch64-unknown-linux-gnu"', table, ...defined, declarations].join('\n');
}

/** The assembly of the whole module, and that of each function. */
export function compiled(text, allocator) {
  const module = importLlvm({ file: 'cases.ll', text });
  const emitter = aarch64.prepareModule(module);
  const functions = module.symbols
    .filter((symbol) => symbol.kind === 'function')
    .map((symbol) => {
      const { machine, problem, print } = emitter.select(symbol);
      return print(allocate(machine, problem, { allocator }).allocation);
    });
  return { whole: emitter.preamble + functions.join('') + emitter.finish(), functions };
}

/** Gives the names of the cases that write other bytes than clang's do, and our assembly of each case. */
export function runBesideClang(cases: readonly Case[], allocator, declarations = '') {
  const cwd = mkdtempSync(join(tmpdir(), 'neon-'));
  const run = (command, ...words) => execFileSync(command, words, { cwd, encoding: 'utf8', timeout: 60_000 });
  try {
    const { whole, functions } = compiled(moduleOf(cases, 'ours', declarations), allocator);
    writeFileSync(join(cwd, 'ours.s'), whole);
    writeFileSync(join(cwd, 'theirs.ll'), moduleOf(cases, 'theirs', declarations));
    run('clang-22', '--target=aarch64-linux-gnu', '-O1', '-Xclang', '-disable-llvm-passes', '-w', '-c', 'theirs.ll');
    run(
      'aarch64-linux-gnu-gcc',
      '-O1',
      '-Wa,--fatal-warnings',
      'ours.s',
      'theirs.o',
      join(__dirname, '../../programs/beside.c'),
    );
    const lines = run('qemu-aarch64', '-L', '/usr/aarch64-linux-gnu', 'a.out').trimEnd().split('\n');
    expect(lines.pop()).toBe(`${cases.length} compared`);
    return { differing: lines.map((index) => cases[index].name), functions };
  } finally {
    rmSync(cwd, { recursive: true });
  }
}
