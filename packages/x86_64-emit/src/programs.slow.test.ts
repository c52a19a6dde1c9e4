/** Runs the C programs of `programs/`. Each checks itself, or prints what clang's build of it must print too. */
import { contrarian } from '@placement/contrarian';
import { linearScan } from '@placement/linear-scan';
import { importLlvm } from '@placement/llvm-import';
import { execFileSync } from 'node:child_process';
import { fileURLToPath } from 'node:url';
import { compileModule, outputOf } from './assemble.test-support.js';

function clang(name: string, flags: string[], version = 22): string {
  const file = fileURLToPath(new URL(`../programs/${name}.c`, import.meta.url));
  const options = { encoding: 'utf8', maxBuffer: 2 ** 24 } as const;
  return execFileSync(`clang-${version}`, ['-O2', '-w', '-S', '-o-', '-fno-addrsig', ...flags, file], options);
}

test.each([
  { name: 'assembly-operands', flags: [] },
  { name: 'assembly-frames', flags: [] },
  { name: 'assembly-idioms', flags: [] },
  { name: 'intel-syntax', flags: ['-masm=intel'] },
  { name: 'float-selects', flags: [] },
  { name: 'conventions', flags: [], hasPeer: true },
  { name: 'vector-conventions', flags: [], hasPeer: true },
  { name: 'realigned', flags: ['-mstackrealign', '-fstack-protector-all'], hasPeer: true },
  { name: 'branch-targets', flags: ['-fcf-protection'] },
])('$name passes its checks', ({ name, flags, hasPeer }) => {
  const module = importLlvm({ file: `${name}.ll`, text: clang(name, ['-emit-llvm', ...flags]) });
  const peer = hasPeer ? { 'peer.s': clang(name, ['-DPEER']) } : {};
  for (const assembly of [compileModule(module, linearScan), compileModule(module, contrarian, { optimise: false })]) {
    expect(outputOf({ 'main.s': assembly, ...peer })).toBe('done\n');
  }
});

test.each([
  { name: 'sse2-intrinsics', version: 16, allocator: linearScan },
  { name: 'sse2-intrinsics', version: 19, allocator: contrarian },
  { name: 'sse2-intrinsics', version: 22, allocator: linearScan },
  { name: 'vector-loops', version: 19, allocator: linearScan },
  { name: 'vector-loops', version: 22, allocator: contrarian },
])(
  '$name from clang $version prints what clang’s own build does',
  ({ name, version, allocator }) => {
    const module = importLlvm({ file: `${name}.ll`, text: clang(name, ['-emit-llvm'], version) });
    const expected = outputOf({ 'main.s': clang(name, [], version) }).split('\n');
    expect(expected.length).toBeGreaterThan(60);
    expect(outputOf({ 'main.s': compileModule(module, allocator) }).split('\n')).toEqual(expected);
  },
  60_000,
);
