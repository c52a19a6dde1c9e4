import { allocate } from '@placement/allocate';
import type { Allocator } from '@placement/contracts';
import { execFileSync } from 'node:child_process';
import { llcArguments, type LlcStage, type LlvmTarget, type MachineModule, readMachineIr, tripleOf } from './index.js';

export function run(command: string, words: readonly string[], input = ''): string {
  return execFileSync(command, words, { input, encoding: 'utf8', stdio: 'pipe', maxBuffer: Infinity, timeout: 60_000 });
}

export function llc(target: LlvmTarget, stage: LlcStage, input: string, ...words: string[]): string {
  return run('llc-22', [...llcArguments(target, stage), '-verify-machineinstrs', ...words], input);
}

export function irOf(target: LlvmTarget, source: string, ...flags: string[]): string {
  const words = [`--target=${tripleOf(target)}`, '-O2', '-w', '-ffp-contract=off', '-S', '-emit-llvm', '-o', '-'];
  return run('clang-22', [...words, ...flags, '-x', 'c', '-'], source);
}

export function moduleOf(target: LlvmTarget, ir: string): MachineModule {
  return readMachineIr(llc(target, 'select', ir), target);
}

/** Fails if a function is refused. */
export function allocateAll(module: MachineModule, allocator: Allocator): string {
  return module.write(
    module.functions.map((entry) => {
      if (entry.kind === 'refused') throw new Error(`${entry.name}: ${entry.cause}`);
      return allocate(entry.machine, entry.problem, { allocator });
    }),
  );
}
