import { parseModule, type TargetName } from '@placement/ir';
import { execFileSync } from 'node:child_process';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import type { AllocatorName, ProfileName } from './choices.js';
import { compile } from './compile.js';

export interface Configuration {
  readonly target: TargetName;
  readonly allocator?: AllocatorName;
  readonly profile?: ProfileName;
}

export const CONFIGURATIONS: readonly Configuration[] = (['x86_64', 'aarch64'] as const).flatMap((target) => [
  { target, allocator: 'linear-scan' },
  { target, allocator: 'contrarian' },
]);

/** Compiles, links and runs a `.pir` program, and gives what it prints. */
export function outputOf(text: string, configuration: Configuration, objects: string[] = []): string {
  const { target } = configuration;
  const input = compile(parseModule({ file: 'test.pir', text }), configuration).assembly;
  const program = join(mkdtempSync(join(tmpdir(), 'compiler-')), 'program');
  const emulator = target === 'aarch64' ? ['qemu-aarch64', '-L', '/usr/aarch64-linux-gnu'] : [];
  const [command, ...rest] = [...emulator, program];
  try {
    execFileSync(
      `${target}-linux-gnu-gcc`,
      ['-Wa,--fatal-warnings', ...objects, '-xassembler', '-', '-o', program, '-lm', '-latomic'],
      {
        input,
      },
    );
    return execFileSync(command, rest, { encoding: 'utf8', timeout: 30_000 });
  } finally {
    rmSync(join(program, '..'), { recursive: true });
  }
}
