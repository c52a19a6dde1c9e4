/** Links a file's assembly as a whole program, and runs that with no input. */
import { spawnSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import { type LlvmTarget, tripleOf } from '@placement/llvm-bridge';
import { inputNamed, isCPlusPlus } from '../../build/input.js';
import { writeOutput } from '../../system/output.js';
import type { Scratch } from '../../system/scratch.js';
import { cannotStart, type Driver, runTool, systemDriver, type Tool } from '../../system/tools.js';
import { DIALECTS } from './dialects.js';

export interface Toolchain {
  readonly target: LlvmTarget;
  readonly driver: Driver;
  /** llvm-mc, for llc's assembly. */
  readonly assembler?: Tool;
}

/** What must be the same under each allocator. */
export interface Behaviour {
  readonly status: number;
  readonly outputSha256: string;
}

export const DIFFERS = "the program's output or status differs from the baseline's";

/** The program has crashed, or can't be counted. */
export class RunFailure extends Error {}

export function driverFor(file: string): Driver {
  return isCPlusPlus(inputNamed(file)) ? 'c++' : 'cc';
}

export function behavesAlike(one: Behaviour | undefined, other: Behaviour | undefined): boolean {
  return one?.status === other?.status && one?.outputSha256 === other?.outputSha256;
}

/** `runtime` is C to link with it. */
export function link(
  assembly: Buffer,
  { target, driver, assembler }: Toolchain,
  scratch: Scratch,
  runtime?: string,
): string {
  const [code, executable] = [assembler ? 'program.o' : 'program.s', 'program'].map((name) => scratch.pathFor(name));
  if (assembler === undefined) writeOutput(code, assembly);
  else {
    const words = [`-triple=${tripleOf(target)}`, ...DIALECTS[target].assemblerFlags, '-filetype=obj', '-o', code];
    runTool(assembler, words, { input: assembly, stdio: ['pipe', 'inherit', 'inherit'] });
  }
  const inputs = [code];
  if (runtime !== undefined) {
    const file = scratch.pathFor('runtime.c');
    writeOutput(file, runtime);
    inputs.push('-x', 'c', file);
  }
  runTool(systemDriver(target, driver), [...inputs, '-lm', '-Wl,--as-needed', '-latomic', '-o', executable]);
  return executable;
}

/** The program gets the `descriptors` after its standard streams. */
export function run(
  tool: Tool,
  words: readonly string[],
  ...descriptors: number[]
): Behaviour & { readonly milliseconds: number } {
  const start = performance.now();
  const { error, status, signal, stdout } = spawnSync(tool.command, words, {
    stdio: ['ignore', 'pipe', 'inherit', ...descriptors],
    maxBuffer: Infinity,
  });
  const milliseconds = performance.now() - start;
  if (error !== undefined) throw cannotStart(tool, error);
  if (status === null) throw new RunFailure(`the program was ended by ${signal || 'a signal'}`);
  return { status, outputSha256: createHash('sha256').update(stdout).digest('hex'), milliseconds };
}
