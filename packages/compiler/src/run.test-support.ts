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

/** Each profile and each allocator. */
export const EACH_WAY: readonly Configuration[] = (['x86_64', 'aarch64'] as const).flatMap((target) => [
  ...(['debug', 'release', 'O2', 'O3'] as const).map((profile) => ({ target, profile })),
  { target, allocator: 'contrarian' },
]);

/** Compiles, links and runs a `.pir` program, and gives what it prints. */
export function outputOf(text: string, configuration: Configuration, objects: string[] = []): string {
  const { assembly } = compile(parseModule({ file: 'test.pir', text }), configuration);
  return outputOfAssembly(assembly, configuration.target, objects);
}

/** `objects` may hold any words for the linker. */
export function outputOfAssembly(input: string, target: TargetName, objects: string[] = []): string {
  const program = join(mkdtempSync(join(tmpdir(), 'compiler-')), 'program');
  const emulator = target === 'aarch64' ? ['qemu-aarch64', '-L', '/usr/aarch64-linux-gnu'] : [];
  const [command, ...rest] = [...emulator, program];
  try {
    execFileSync(
      `${target}-linux-gnu-gcc`,
      ['-Wa,--fatal-warnings', '-xassembler', '-', '-xnone', ...objects, '-o', program, '-lm', '-latomic'],
      {
        input,
      },
    );
    return execFileSync(command, rest, { encoding: 'utf8', timeout: 30_000 });
  } finally {
    rmSync(join(program, '..'), { recursive: true });
  }
}
