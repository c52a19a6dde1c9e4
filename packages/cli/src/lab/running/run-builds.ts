/** Runs one program as each contestant has built it: under valgrind, against the clock, or both. */
import { readFileSync } from 'node:fs';
import { Scratch } from '../../system/scratch.js';
import { startOf, type Tool } from '../../system/tools.js';
import { type Behaviour, behavesAlike, DIFFERS, link, run, RunFailure, type Toolchain } from './executable.js';

const VALGRIND: Tool = { command: 'valgrind', remedy: '--execute counts with it: install it (`apt install valgrind`)' };

export interface Build {
  readonly name: string;
  /** It may throw a `RunFailure`. */
  readonly assemble: () => Buffer;
}

export interface Trial {
  readonly toolchain: Toolchain;
  readonly words: readonly string[];
  readonly countsInstructions: boolean;
  readonly timedRuns: number;
}

export type Execution =
  | { readonly executed?: number; /** Of each timed run, in milliseconds. */ readonly timings?: readonly number[] }
  | { readonly failure: string };

interface Runner {
  readonly name: string;
  executable: string;
  behaviour?: Behaviour;
  executed?: number;
  failure?: string;
  readonly timings: number[];
}

/** By build. They take turns, so that a slow spell of the computer falls on all alike. */
export function runBuilds(builds: readonly Build[], trial: Trial, show: (text: string) => void): Execution[] {
  const { toolchain, words, countsInstructions, timedRuns } = trial;
  const scratch = new Scratch();
  const runners = builds.map(({ name }): Runner => ({ name, executable: '', timings: [] }));
  const forEachSound = (doing: string, action: (runner: Runner, which: number) => void) =>
    runners.forEach((runner, which) => {
      if (runner.failure !== undefined) return;
      show(`${doing} under ${runner.name}`);
      try {
        action(runner, which);
      } catch (error) {
        if (!(error instanceof RunFailure)) throw error;
        runner.failure = error.message;
      }
    });
  const runChecked = (runner: Runner, tool: Tool, before: readonly string[]): number => {
    const outcome = run(tool, [...before, ...words]);
    runner.behaviour ??= outcome;
    if (!behavesAlike(outcome, runners[0].behaviour ?? outcome)) throw new RunFailure(DIFFERS);
    return outcome.milliseconds;
  };
  try {
    forEachSound(
      'building',
      (runner, which) => (runner.executable = link(builds[which].assemble(), toolchain, scratch)),
    );
    if (countsInstructions) {
      forEachSound('running', (runner) => {
        const log = scratch.pathFor('log');
        runChecked(runner, VALGRIND, [...valgrindFlags(scratch.pathFor('counts'), log), runner.executable]);
        runner.executed = instructionsIn(log);
      });
    }
    // Turn 0 only warms the caches.
    for (let turn = 0; timedRuns > 0 && turn <= timedRuns; turn++) {
      forEachSound(`timing run ${turn} of ${timedRuns}`, (runner) => {
        const milliseconds = runChecked(runner, startOf(runner.executable, toolchain.target).tool, []);
        if (turn > 0) runner.timings.push(milliseconds);
      });
    }
  } finally {
    scratch.remove();
  }
  return runners.map(({ failure, executed, timings }) =>
    failure === undefined ? { executed, timings: timedRuns > 0 ? timings : undefined } : { failure },
  );
}

function valgrindFlags(counts: string, log: string): string[] {
  const literal = (path: string) => path.replaceAll('%', '%%');
  return [
    '--tool=cachegrind',
    '--cache-sim=no',
    `--cachegrind-out-file=${literal(counts)}`,
    `--log-file=${literal(log)}`,
  ];
}

function instructionsIn(log: string): number {
  const count = /I\s+refs:\s+([\d,]+)/.exec(readFileSync(log, 'utf8'))?.[1];
  if (count === undefined) throw new RunFailure('valgrind gave no count');
  return Number(count.replaceAll(',', ''));
}
