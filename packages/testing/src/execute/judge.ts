import { type Allocation, Fields, type Machine, type Problem, validateAllocation } from '@placement/contracts';
import { requireCount } from '../require-count.js';
import { executeAllocation } from './execute-allocation.js';
import { executeProblem } from './execute-problem.js';
import { Rules } from './rules.js';
import { ANYTHING, GARBAGE, type Trace } from './trace.js';

/** Which paths through the function `judgeAllocation` runs. */
export interface JudgeOptions {
  /** How many paths to run. The default is 12. */
  readonly paths?: number;
  /** That of the first path. The default is 0. */
  readonly seed?: number;
}

const OPTIONS = new Fields<JudgeOptions>({ paths: 'number', seed: 'number' });

/**
 * Checks each constraint, and then runs the Problem and the Allocation along the same seeded paths. Gives the first
 * fault, or nothing. It shares no code or method with the verifier, so each can test the other.
 */
export function judgeAllocation(
  machine: Machine,
  problem: Problem,
  allocation: Allocation,
  options: JudgeOptions = {},
): string | undefined {
  OPTIONS.check('options of judgeAllocation', options);
  const { paths = 12, seed = 0 } = options;
  requireCount('paths', paths, 0);
  if (!Number.isInteger(seed)) throw new RangeError(`seed must be an integer, not ${seed}`);
  validateAllocation(machine, problem, allocation);
  let fault = new Rules(machine, problem, allocation).firstFault();
  for (let path = seed; fault === undefined && path < seed + paths; path++) {
    const expected = executeProblem(problem, path, machine);
    const actual = executeAllocation(machine, problem, allocation, path);
    fault = expected.fault ?? difference(problem, expected, actual) ?? actual.fault;
    fault &&= `${fault} (on the path of seed ${path})`;
  }
  return fault;
}

function difference(problem: Problem, expected: Trace, actual: Trace): string | undefined {
  const read = actual.contents.findIndex(
    (content, index) => content !== expected.contents[index] && expected.contents[index] !== ANYTHING,
  );
  if (read < 0) return undefined;
  const operand = actual.operands[read];
  const instruction = problem.describeInstruction(problem.occurrences.instructionOf(operand));
  const found = actual.contents[read] === GARBAGE ? 'garbage' : 'other contents';
  return `${instruction}: reads ${found} in place of ${problem.describeValue(problem.valueOf(operand))}`;
}
