/** Verified allocation beside regalloc2's Ion, with its checker and without, on the same functions. */
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { allocate } from '@placement/allocate';
import { ALLOCATORS, selectProblems } from '@placement/compiler';
import { type Machine, Problem } from '@placement/contracts';
import { costOfAllocated } from '../race/edit-cost.js';
import { exportFunctions } from '../race/export-functions.js';
import { level } from '../race/level.js';
import { type IonRun, runDriver } from '../race/run-driver.js';
import { readModule } from '../system/back-end.js';
import { inScratchDirectory } from '../system/cache.js';
import { announce, type Benchmark, HEURISTICS } from './compilers.js';
import { decimal, geometricMean, markdownTable, whole } from './table.js';
import { cpuMilliseconds } from './usage.js';

/** Each side runs so many rounds in a turn, and has one turn for each repeat. */
const ROUNDS_A_TURN = 5;
const HEADINGS = ['allocator', 'thousand instructions a second', 'time / checked Ion', 'time / Ion', 'edits / Ion'];

export function raceTables(benchmarks: readonly Benchmark[], repeats: number, driver: string): string[] {
  return benchmarks.map(({ program, target, input }) => {
    announce(`the race on ${program}`);
    const selected = selectProblems(readModule(input), { target });
    const problems = selected.map(({ problem }) => level(problem));
    return `${program}: ${raceTable(selected[0].machine, problems, repeats, driver)}`;
  });
}

export function raceTable(machine: Machine, problems: readonly Problem[], repeats: number, driver: string): string {
  const functions = problems.map((problem) => {
    const { weights } = allocate(machine, problem, { allocator: ALLOCATORS['linear-scan'] });
    return { problem, weights };
  });
  const turns = inScratchDirectory((directory) => {
    const exported = join(directory, 'functions');
    writeFileSync(exported, exportFunctions(machine, functions));
    return Array.from({ length: repeats }, () =>
      takeTurns(machine, problems, runDriver(driver, exported, ROUNDS_A_TURN)),
    );
  });

  const best = (time: (turn: Turn) => number): number => Math.min(...turns.map(time));
  const unchecked = best(({ ion }) => ion.uncheckedMilliseconds);
  const checked = best(({ ion }) => ion.checkedMilliseconds);
  const ionCosts = [...turns[0].ion.costs];
  const instructions = ionCosts.reduce((sum, [index]) => sum + problems[index].instructionCount, 0);
  const row = (name: string, milliseconds: number, cost: number): string[] => [
    name,
    whole(instructions / milliseconds),
    ...[milliseconds / checked, milliseconds / unchecked, cost].map(decimal),
  ];
  const ours = HEURISTICS.map((name, which) => {
    // Function by function, so that no one deep loop decides. Adding 1 keeps those with no edits in.
    const ratios = ionCosts.map(([index, ionCost]) => {
      const allocated = allocate(machine, problems[index], { allocator: ALLOCATORS[name] });
      return (costOfAllocated(machine, allocated) + 1) / (ionCost + 1);
    });
    return row(
      `${name}, verified`,
      best((turn) => turn.ours[which]),
      geometricMean(ratios),
    );
  });
  const rows = [row('Ion, unchecked', unchecked, 1), row('Ion with its checker', checked, 1), ...ours];
  const covered = `${whole(ionCosts.length)} of ${whole(problems.length)} functions, ${whole(instructions)} instructions`;
  return `${covered}; warm CPU time, best of ${repeats * ROUNDS_A_TURN}\n\n${markdownTable(HEADINGS, rows)}`;
}

interface Turn {
  readonly ion: IonRun;
  /** The least milliseconds of each of our allocators. */
  readonly ours: readonly number[];
}

/** Ours follow Ion at once, so that a slow spell of the machine falls on all, and take just the functions that it did. */
function takeTurns(machine: Machine, problems: readonly Problem[], ion: IonRun): Turn {
  const raced = [...ion.costs.keys()].map((index) => problems[index].columns);
  const ours = HEURISTICS.map((name) => {
    const options = { allocator: ALLOCATORS[name] };
    // A new Problem each time, so that no analysis that it has cached carries over.
    const round = (): void => raced.forEach((columns) => allocate(machine, new Problem(columns), options));
    return Math.min(...Array.from({ length: ROUNDS_A_TURN }, () => cpuMilliseconds(round)));
  });
  return { ion, ours };
}
