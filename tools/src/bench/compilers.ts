import type { Command } from '../system/commands.js';
import type { RealProgram } from '../system/real-programs.js';
import { LLC, PLACEMENT, type Target } from '../system/toolchain.js';

export interface Benchmark {
  readonly program: RealProgram;
  readonly target: Target;
  /** The path of its LLVM IR. */
  readonly input: string;
}

/** Those that allocate registers. */
export const PROFILES = ['release', 'O2', 'O3'] as const;

/** Those that aim at good code, and can take any function. */
export const HEURISTICS = ['linear-scan', 'colouring', 'greedy', 'ssa-colouring'] as const;

export type Compiler = (typeof PROFILES)[number] | 'llc -O2' | 'llc -O0';

export function commandOf(compiler: Compiler, input: string, output: string): Command {
  if (compiler === 'llc -O2') return [...LLC, '-O2', input, '-o', output];
  if (compiler === 'llc -O0') return [...LLC, '-O0', input, '-o', output];
  return [...PLACEMENT, 'compile', '--profile', compiler, input, '-o', output];
}

export function announce(step: string): void {
  console.error(`measuring ${step}`);
}
