import { AllocationError } from '@placement/contracts';
import { shrinkMachine, type Subject, view } from '@placement/lab';
import { type PhaseNames, USUAL_ALLOCATOR } from '../build/phases.js';
import type { SourceOptions } from '../commands/options.js';
import { Failure, wrongUsage } from '../failure.js';
import { withFallbackNotes } from '../plug-ins/fallback-notes.js';
import { loadStrategy } from '../plug-ins/load-strategy.js';
import { plugInFiles } from '../plug-ins/plug-in-files.js';
import { checkDistinct, isStandardOutput, writeOutput } from '../system/files.js';
import { contestantOf, type Entrant, loadContestants } from './contestants.js';
import { functionsNamed } from './problem-file.js';
import { readSuite, type Suite } from './read-suite.js';
import { counted } from './wording.js';

const SEED = 1;

export interface ViewRequest extends PhaseNames, SourceOptions {
  readonly output: string;
  readonly function?: string;
  readonly allocators?: readonly string[];
  readonly registers?: number;
}

/** A rejection is drawn, and then reported as in the other commands. */
export async function viewFile(file: string, request: ViewRequest): Promise<void> {
  const { output, registers } = request;
  const entrants = await loadEntrants(request);
  checkDistinct(output, [file, ...entrants.flatMap(({ names }) => plugInFiles(names))]);
  const { machine, problem } = subjectNamed(readSuite(file, request), request.function);
  try {
    const shrunk = registers === undefined ? machine : shrinkMachine(machine, problem, registers);
    const { html, failures } = view(shrunk, problem, entrants.map(contestantOf).map(withFallbackNotes));
    writeOutput(output, html);
    if (failures.length === 0) return;
    const lines = failures.map(
      ({ contestant, error }) => `${file}: with the allocator \`${contestant}\`, ${error.message}`,
    );
    throw new Failure([...lines, `${isStandardOutput(output) ? 'The page' : output} shows it.`].join('\n'));
  } catch (error) {
    throw error instanceof AllocationError ? new Failure(`${file}: ${error.message}`) : error;
  }
}

async function loadEntrants(request: ViewRequest): Promise<Entrant[]> {
  const { allocators, allocator = USUAL_ALLOCATOR, weights, split } = request;
  if (allocators !== undefined) return loadContestants(allocators, request, SEED);
  const names = { allocator, weights, split };
  const name = [allocator, weights && `weights=${weights}`, split && `split=${split}`].filter(Boolean).join('+');
  return [{ name, names, ...(await loadStrategy(names, SEED)) }];
}

function subjectNamed({ file, subjects }: Suite, name: string | undefined): Subject {
  if (subjects.length === 0) throw new Failure(`${file}: it defines no function`);
  const problems = subjects.map(({ problem }) => problem);
  if (name === undefined && problems.length > 1) {
    throw wrongUsage(
      `${file} has ${counted(problems.length, 'function')}; choose one, as in --function ${problems[0].name}`,
    );
  }
  return subjects[problems.indexOf(functionsNamed(file, { problems }, name)[0])];
}
