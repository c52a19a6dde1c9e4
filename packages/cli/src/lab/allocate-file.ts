import { allocate, type Allocated } from '@placement/allocate';
import { type AllocationError, type Machine, type Problem, toJson } from '@placement/contracts';
import { guard, listAllocation, placementAsGiven, score } from '@placement/lab';
import { readSource } from '../build/input.js';
import { namesPlugIn, type PhaseNames } from '../build/phases.js';
import { withFallbackNotes } from '../plug-ins/fallback-notes.js';
import { loadStrategy } from '../plug-ins/load-strategy.js';
import { saveFailure } from '../plug-ins/save-failure.js';
import { print } from '../system/print.js';
import { functionsNamed, inFunction, parseProblemFile } from './problem-file.js';
import { describeScore } from './wording.js';

const JSON_VERSION = 1;

export interface AllocateRequest extends PhaseNames {
  readonly function?: string;
  readonly json?: boolean;
}

export async function allocateFile(file: string, request: AllocateRequest): Promise<void> {
  const parsed = parseProblemFile(readSource(file));
  const problems = functionsNamed(file, parsed, request.function);
  const strategy = withFallbackNotes(guard(await loadStrategy(request)));
  const allocator = strategy.allocator.name;
  const results = problems.map((problem) => {
    const machine = parsed.machineOf(problem);
    const describe = ({ kind, message }: AllocationError): string => {
      if (kind !== 'rejected') return message;
      const isWorthSaving = namesPlugIn(request) && parsed.problems.length > 1;
      const saved = isWorthSaving ? `\n${saveFailure({ machine, problem }, request)}` : '';
      return `with the allocator \`${allocator}\`, ${message}${saved}`;
    };
    return {
      machine,
      problem,
      allocated: inFunction(parsed, problem, () => allocate(machine, problem, strategy), describe),
    };
  });
  if (request.json) print(`${JSON.stringify({ version: JSON_VERSION, allocator, functions: results.map(asJson) })}\n`);
  else print(results.map(forPeople).join('\n'));
}

interface Result {
  readonly machine: Machine;
  readonly problem: Problem;
  readonly allocated: Allocated;
}

function forPeople({ machine, problem, allocated }: Result): string {
  return `${listAllocation(machine, problem, allocated.allocation)}# ${describeScore(score(machine, allocated))}\n`;
}

function asJson({ machine, problem, allocated }: Result): object {
  return {
    name: problem.name,
    registers: machine.registers.map(({ name }) => name),
    values: Array.from({ length: problem.valueCount }, (_, value) => problem.describeValue(value)),
    score: score(machine, allocated),
    placement: toJson(placementAsGiven(problem, allocated)),
    allocation: toJson(allocated.allocation),
  };
}
