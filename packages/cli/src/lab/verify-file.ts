import { ContractError, fromJson, type Problem, validatePlacement } from '@placement/contracts';
import type { Source } from '@placement/ir';
import { checkPlacement, score } from '@placement/lab';
import * as z from 'zod';
import { readSource } from '../build/input.js';
import { Failure, wrongUsage } from '../failure.js';
import { print } from '../system/print.js';
import { parseJson } from './parse-json.js';
import { functionsNamed, inFunction, parseProblemFile } from './problem-file.js';
import { describeScore } from './wording.js';

/** What `allocate --json` prints, as far as it matters here. */
const answersSchema = z.object({ functions: z.array(z.object({ name: z.string(), placement: z.unknown() })) });

export function verifyFile(problemFile: string, placementFile: string, functionName: string | undefined): void {
  const parsed = parseProblemFile(readSource(problemFile));
  const problems = functionsNamed(problemFile, parsed, functionName);
  const source = readSource(placementFile);
  const answers = answersFor(problems, source);
  problems.forEach((problem, index) => {
    const machine = parsed.machineOf(problem);
    const placement = reading(source, problem, () => fromJson('Placement', answers[index]));
    reading(source, problem, () => validatePlacement(machine, problem, placement));
    const allocated = inFunction(parsed, problem, () => checkPlacement(machine, problem, placement));
    print(`function \`${problem.name}\` is placed correctly: ${describeScore(score(machine, allocated))}\n`);
  });
}

/** The JSON of each function's Placement. */
function answersFor(problems: readonly Problem[], source: Source): unknown[] {
  const json = parseJson(source);
  const listed = answersSchema.safeParse(json).data?.functions;
  if (listed === undefined) {
    if (problems.length === 1) return [json];
    throw wrongUsage(`${source.file} holds one Placement; say with --function which function it is for`);
  }
  return problems.map(({ name }) => {
    const index = listed.findIndex((answer) => answer.name === name);
    if (index < 0) throw new Failure(`${source.file}:1:1: there is no Placement for the function \`${name}\``);
    return listed.splice(index, 1)[0].placement;
  });
}

function reading<Result>({ file }: Source, problem: Problem, action: () => Result): Result {
  try {
    return action();
  } catch (error) {
    if (!(error instanceof ContractError)) throw error;
    throw new Failure(`${file}:1:1: function \`${problem.name}\`: ${error.message}`);
  }
}
