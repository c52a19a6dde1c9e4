/** Runs the self-checking C programs of `programs/`. */
import { contrarian } from '@placement/contrarian';
import { linearScan } from '@placement/linear-scan';
import { importLlvm } from '@placement/llvm-import';
import { execFileSync } from 'node:child_process';
import { fileURLToPath } from 'node:url';
import { compileModule, outputOf } from './assemble.test-support.js';

function clang(name: string, flags: string[]): string {
  const file = fileURLToPath(new URL(`../programs/${name}.c`, import.meta.url));
  return execFileSync('clang-22', ['-O2', '-fno-vectorize', '-fno-slp-vectorize', '-w', '-S', '-o-', ...flags, file], {
    encoding: 'utf8',
  });
}

test.each([
  { name: 'assembly-operands', flags: [] },
  { name: 'assembly-frames', flags: [] },
  { name: 'assembly-idioms', flags: [] },
  { name: 'intel-syntax', flags: ['-masm=intel'] },
  { name: 'float-selects', flags: [] },
  { name: 'conventions', flags: [], hasPeer: true },
  { name: 'realigned', flags: ['-mstackrealign', '-fstack-protector-all'], hasPeer: true },
  { name: 'branch-targets', flags: ['-fcf-protection'] },
])('$name passes its checks', ({ name, flags, hasPeer }) => {
  const module = importLlvm({ file: `${name}.ll`, text: clang(name, ['-emit-llvm', ...flags]) });
  const peer = hasPeer ? { 'peer.s': clang(name, ['-DPEER', '-fno-addrsig']) } : {};
  for (const assembly of [compileModule(module, linearScan), compileModule(module, contrarian, { optimise: false })]) {
    expect(outputOf({ 'main.s': assembly, ...peer })).toBe('done\n');
  }
});
