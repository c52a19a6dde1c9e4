import { AllocationError, ContractError, parseProblem, type Problem, type ProblemFile } from '@placement/contracts';
import type { Source } from '@placement/ir';
import { Failure } from '../failure.js';

const PROGRAM = /\.(?:pir|ll|c|cpp)$/i;

export function parseProblemFile({ file, text }: Source): ProblemFile {
  try {
    const parsed = parseProblem(text, { file });
    if (parsed.problems.length > 0) return parsed;
    throw new Failure(`${file}:1:1: this file has a machine, but no function`);
  } catch (error) {
    if (!(error instanceof ContractError)) throw error;
    if (!PROGRAM.test(file)) throw new Failure(error.message);
    throw new Failure(`${file}:1:1: this is a program; \`placement compile --emit problem\` saves its Problems`);
  }
}

/** All of the file's functions, or those of one name. */
export function functionsNamed<Named extends { readonly name: string }>(
  file: string,
  { problems }: { readonly problems: readonly Named[] },
  name: string | undefined,
): readonly Named[] {
  const chosen = problems.filter((problem) => name === undefined || problem.name === name);
  if (chosen.length > 0) return chosen;
  const some = problems.slice(0, 5).map((problem) => `\`${problem.name}\``);
  const others = problems.length > some.length ? ` and ${problems.length - some.length} more` : '';
  throw new Failure(`${file}: there is no function \`${name}\`; it has ${some.join(', ')}${others}`);
}

/** Runs `action`, and reports an `AllocationError` at its instruction's place in the file. */
export function inFunction<Result>(
  parsed: ProblemFile,
  problem: Problem,
  action: () => Result,
  describe = (error: AllocationError): string => error.message,
): Result {
  try {
    return action();
  } catch (error) {
    if (error instanceof ContractError) throw new Failure(`${parsed.positionOf(problem)}: ${error.message}`);
    if (!(error instanceof AllocationError)) throw error;
    throw new Failure(`${parsed.positionOf(problem, error.instruction)}: ${describe(error)}`);
  }
}
