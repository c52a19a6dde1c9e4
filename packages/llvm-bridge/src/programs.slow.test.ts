/** Each program of `programs/` must print what it does when llc compiles it with no stop. */
import { contrarian } from '@placement/contrarian';
import { greedy } from '@placement/greedy';
import { ssaColouring } from '@placement/ssa-colouring';
import { mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { allocateAll, irOf, llc, moduleOf, run } from './llc.test-support.js';

const folder = mkdtempSync(join(tmpdir(), 'llvm-bridge-'));
afterAll(() => rmSync(folder, { recursive: true }));

function outputOf(target, stage, input) {
  const [object, program] = [join(folder, 'program.o'), join(folder, 'program')];
  llc(target, stage, input, '-filetype=obj', '-o', object);
  run(`${target}-linux-gnu-gcc`, ['-static', object, '-o', program]);
  return run(`qemu-${target}`, ['-cpu', target === 'riscv64' ? 'rv64' : 'max', program]);
}

test.each([
  ['portable.c', 'x86_64', '-g -fstack-protector-strong'],
  ['portable.c', 'aarch64', '-fPIC'],
  ['portable.c', 'riscv64', '-fPIC'],
  ['x86_64.c', 'x86_64', '-fPIE'],
  ['x86_64.c', 'x86_64', '-O0 -g'],
  ['aarch64.c', 'aarch64', '-g'],
])('%s runs on %s with %s', (name, target, flags) => {
  const programs = join(__dirname, 'programs');
  const ir = irOf(target, readFileSync(join(programs, name), 'utf8'), '-I', programs, ...flags.split(' '));
  const expected = outputOf(target, 'whole', ir);
  expect(expected).toMatch(/\) [\da-f]+\n$/);
  const module = moduleOf(target, ir);
  for (const allocator of [greedy, ssaColouring, contrarian]) {
    expect(outputOf(target, 'finish', allocateAll(module, allocator))).toBe(expected);
  }
});
