/** Builds a program under each contestant, and counts the instructions that it executes. */
import { spawnSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { compile, type CompileOptions } from '@placement/compiler';
import { ModuleError } from '@placement/ir';
import { type Contestant, guard, shrinkMachine } from '@placement/lab';
import { Failure, wrongUsage } from '../failure.js';
import { writeOutput } from '../system/files.js';
import { Scratch } from '../system/scratch.js';
import { cannotStart, hostTarget, runTool, systemDriver, type Tool } from '../system/tools.js';
import type { Suite } from './read-suite.js';

const VALGRIND: Tool = { command: 'valgrind', remedy: '--execute counts with it: install it (`apt install valgrind`)' };

export type Execution = { readonly executed: number } | { readonly failure: string };

export interface Executions {
  readonly file: string;
  /** By contestant. */
  readonly results: readonly Execution[];
}

type Program = NonNullable<Suite['program']>;

interface Run {
  readonly executed: number;
  readonly status: number | null;
  readonly output: Buffer;
}

export function runnableProgram({ file, program, subjects }: Suite): Program {
  if (program === undefined)
    throw wrongUsage(`--execute needs programs, but ${file} holds Problems, which have no code`);
  if (program.target !== hostTarget())
    throw wrongUsage(`--execute counts on ${hostTarget()} alone, but ${file} is for ${program.target}`);
  if (subjects.some(({ problem }) => problem.name === 'main')) return program;
  throw new Failure(`${file}: --execute runs each file as a whole program, but this one has no \`main\``);
}

/** A program that behaves otherwise than under the baseline gets no count. */
export function countExecuted(
  suite: Suite,
  contestants: readonly Contestant[],
  registers: number | undefined,
  onContestant: (name: string) => void,
): Executions {
  const program = runnableProgram(suite);
  const narrow: CompileOptions['narrow'] =
    registers === undefined ? undefined : (machine, problem) => shrinkMachine(machine, problem, registers);
  const runs = contestants.map((contestant) => {
    onContestant(contestant.name);
    return buildAndRun(program, { ...guard(contestant), target: program.target, narrow });
  });
  const [baseline] = runs;
  const results = runs.map((run): Execution => {
    if (typeof run === 'string') return { failure: run };
    const agrees =
      typeof baseline === 'string' || (run.status === baseline.status && run.output.equals(baseline.output));
    return agrees
      ? { executed: run.executed }
      : { failure: "the program's output or status differs from the baseline's" };
  });
  return { file: suite.file, results };
}

/** The run, or else why there is none. */
function buildAndRun({ module, target }: Program, options: CompileOptions): Run | string {
  const scratch = new Scratch();
  try {
    const [assembly, executable, counts, log] = ['program.s', 'program', 'counts', 'log'].map((name) =>
      scratch.pathFor(name),
    );
    writeOutput(assembly, compile(module, options).assembly);
    runTool(systemDriver(target), [assembly, '-lm', '-o', executable]);
    const literal = (path: string) => path.replaceAll('%', '%%');
    const flags = [
      '--tool=cachegrind',
      '--cache-sim=no',
      `--cachegrind-out-file=${literal(counts)}`,
      `--log-file=${literal(log)}`,
    ];
    const { error, status, signal, stdout } = spawnSync(VALGRIND.command, [...flags, executable], {
      stdio: ['ignore', 'pipe', 'inherit'],
      maxBuffer: Infinity,
    });
    if (error !== undefined) throw cannotStart(VALGRIND, error);
    if (signal !== null) return `the program was ended by ${signal || 'a signal'}`;
    const executed = /I\s+refs:\s+([\d,]+)/.exec(readFileSync(log, 'utf8'))?.[1].replaceAll(',', '');
    return executed === undefined ? 'valgrind gave no count' : { executed: Number(executed), status, output: stdout };
  } catch (error) {
    if (error instanceof ModuleError) return error.reason;
    throw error;
  } finally {
    scratch.remove();
  }
}
