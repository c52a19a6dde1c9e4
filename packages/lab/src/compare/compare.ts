import { allocate } from '@placement/allocate';
import { AllocationError, Fields, type Machine, type Problem, validateProblem } from '@placement/contracts';
import { homeCost } from '@placement/optimal';
import { guard, type Strategy, STRATEGY_KINDS } from '../guard.js';
import { checkCounts, countExecuted, type Executed, type RunCounts } from './executed.js';
import { type Score, score } from './score.js';
import { shrinkMachine } from './shrink-machine.js';
import { Witness } from './witness.js';

/** One function to allocate. */
export interface Subject {
  /** The functions of one file are summed together. */
  readonly file: string;
  readonly machine: Machine;
  readonly problem: Problem;
  /** From a run of the program. With them, each result says what its Allocation would have executed. */
  readonly counts?: RunCounts;
}

/** A strategy, with the name that the tables give it. */
export interface Contestant extends Strategy {
  readonly name: string;
}

/** How `compare` measures. */
export interface CompareOptions {
  /** Shrinks each class to this many registers; see `shrinkMachine`. */
  readonly registers?: number;
  /** How often to allocate each function. The least time counts. The default is 1. */
  readonly repeat?: number;
  /** Also scores each Placement in the optimum's model. */
  readonly homeCosts?: boolean;
  /** Gives the time in milliseconds. By default `Date.now`. */
  readonly clock?: () => number;
  /** Called before each function. */
  readonly onSubject?: (subject: Subject, index: number) => void;
}

/** What one contestant made of one function. */
export interface Measured extends Score {
  /** In the allocator, and in the contestant's own weigher and split method. */
  readonly milliseconds: number;
  /** The time of each repeat, of which `milliseconds` is the least. */
  readonly timings: readonly number[];
  /** For a subject with counts. */
  readonly executed?: Executed;
  /** What the allocator has said through `noteFallback`. */
  readonly fallbacks: readonly string[];
  /** With `homeCosts`, for a Placement that splits no value. */
  readonly homeCost?: number;
}

/** Why a contestant gave no verified Allocation of a function. */
export interface Refused {
  readonly failure: string;
}

/** One function's row of a `Comparison`. */
export interface FunctionResults {
  readonly file: string;
  readonly name: string;
  readonly instructions: number;
  /** By contestant. */
  readonly results: readonly (Measured | Refused)[];
}

/** What each contestant made of each function. `summarise` turns it into ratios. */
export interface Comparison {
  /** The first is the baseline. */
  readonly contestants: readonly string[];
  /** By subject. */
  readonly functions: readonly FunctionResults[];
}

const SUBJECT = new Fields<Subject>({ file: 'string', machine: 'object', problem: 'object', counts: 'object' }, [
  'file',
  'machine',
  'problem',
]);
const CONTESTANT = new Fields<Contestant>({ name: 'string', ...STRATEGY_KINDS }, ['name', 'allocator']);
const OPTIONS = new Fields<CompareOptions>({
  registers: 'number',
  repeat: 'number',
  homeCosts: 'boolean',
  clock: 'function',
  onSubject: 'function',
});

export function checkContestants(contestants: readonly Contestant[]): void {
  contestants.forEach((contestant, index) => CONTESTANT.check(`contestant ${index}`, contestant));
}

/**
 * Allocates, verifies and scores each function under each contestant. A failure is recorded, and the run goes on.
 * The contestants take turns on each function, so that a slow spell of the computer falls on all alike.
 */
export function compare(
  subjects: readonly Subject[],
  contestants: readonly Contestant[],
  options: CompareOptions = {},
): Comparison {
  subjects.forEach((subject, index) => SUBJECT.check(`subject ${index}`, subject));
  checkContestants(contestants);
  OPTIONS.check('options of compare', options);
  const { registers, repeat = 1, homeCosts = false, clock = Date.now, onSubject } = options;
  if (!(Number.isInteger(repeat) && repeat > 0))
    throw new RangeError(`repeat must be a positive integer, not ${repeat}`);
  const witness = new Witness(clock);
  const strategies = contestants.map((contestant) => guard(witness.watch(contestant)));
  const functions = subjects.map((subject, index) => {
    onSubject?.(subject, index);
    const { file, problem, counts } = subject;
    validateProblem(subject.machine, problem);
    if (counts !== undefined) checkCounts(problem, counts);
    const machine = registers === undefined ? subject.machine : shrinkMachine(subject.machine, problem, registers);
    const round = () =>
      strategies.map((strategy) => measure({ file, machine, problem, counts }, strategy, witness, homeCosts));
    let results = round();
    for (let turn = 1; turn < repeat; turn++) results = round().map((again, which) => steadier(results[which], again));
    return { file, name: problem.name, instructions: problem.instructionCount, results };
  });
  return { contestants: contestants.map(({ name }) => name), functions };
}

function measure(
  { machine, problem, counts }: Subject,
  strategy: Strategy,
  witness: Witness,
  homeCosts: boolean,
): Measured | Refused {
  witness.reset();
  try {
    const allocated = allocate(machine, problem, strategy);
    const modelled = homeCosts && { homeCost: homeCost({ machine, ...allocated }, allocated.placement) };
    return {
      ...score(machine, allocated),
      ...modelled,
      ...(counts && { executed: countExecuted(machine, problem, allocated.allocation, counts) }),
      milliseconds: witness.milliseconds,
      timings: [witness.milliseconds],
      fallbacks: [...witness.fallbacks],
    };
  } catch (error) {
    if (error instanceof AllocationError) return { failure: error.message };
    throw error;
  }
}

/** The first run's figures with each run's time. A failure of any run stands. */
function steadier(first: Measured | Refused, again: Measured | Refused): Measured | Refused {
  if ('failure' in first) return first;
  if ('failure' in again) return again;
  const milliseconds = Math.min(first.milliseconds, again.milliseconds);
  return { ...first, milliseconds, timings: [...first.timings, ...again.timings] };
}
