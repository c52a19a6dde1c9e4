import {
  type Allocation,
  AllocationError,
  Fields,
  type Machine,
  printProblem,
  type Problem,
} from '@placement/contracts';
import { judgeAllocation } from './execute/judge.js';
import { ALL_FEATURES, type Feature } from './generate/features.js';
import { randomMachine } from './generate/random-machine.js';
import { PROBLEM_OPTION_KINDS, randomProblem, type RandomProblemOptions } from './generate/random-problem.js';
import { reduceProblem } from './reduce-problem.js';
import { requireCount } from './require-count.js';

const PATHS = 4;

/** Which random cases to try, and how many. */
export interface SearchOptions extends RandomProblemOptions {
  /** That of the first case; each further case takes the next. The default is 1. */
  readonly seed?: number;
  /** The default is 1,000. */
  readonly count?: number;
  /** What the cases may have. The default is all. */
  readonly features?: readonly Feature[];
}

const OPTIONS = new Fields<SearchOptions>({ seed: 'number', count: 'number', ...PROBLEM_OPTION_KINDS });

/** A random case that failed, made as small as it can be. */
export interface Counterexample {
  /** A search from this seed fails at its first case. */
  readonly seed: number;
  /** What goes wrong on the reduced Problem. */
  readonly fault: string;
  /** The Machine and the reduced Problem, as a `.problem` file. */
  readonly text: string;
}

/** Tries random cases until `allocate` throws, or its Allocation runs otherwise than its Problem. Reduces that case. */
export function findCounterexample(
  allocate: (machine: Machine, problem: Problem, seed: number) => Allocation,
  options: SearchOptions = {},
): Counterexample | undefined {
  OPTIONS.check('options of findCounterexample', options);
  const { seed: firstSeed = 1, count = 1000, blocks, blockLength, features = ALL_FEATURES } = options;
  if (!Number.isInteger(firstSeed)) throw new RangeError(`seed must be an integer, not ${firstSeed}`);
  requireCount('count', count);
  for (let seed = firstSeed; seed < firstSeed + count; seed++) {
    const machine = randomMachine(seed, { features });
    const problem = randomProblem(machine, seed, { blocks, blockLength, features });
    let fault: string | undefined;
    const fails = (candidate: Problem): boolean => {
      const found = faultOf(machine, candidate, () => allocate(machine, candidate, seed));
      fault = found ?? fault;
      return found !== undefined;
    };
    const smallest = fails(problem) ? reduceProblem(machine, problem, fails) : problem;
    if (fault !== undefined) return { seed, fault, text: printProblem(machine, smallest) };
  }
  return undefined;
}

function faultOf(machine: Machine, problem: Problem, allocate: () => Allocation): string | undefined {
  try {
    return judgeAllocation(machine, problem, allocate(), { paths: PATHS });
  } catch (error) {
    if (error instanceof AllocationError) return error.message;
    return (error instanceof Error && error.stack) || String(error);
  }
}
