import { AllocationError } from '@placement/contracts';
import { shrinkMachine, view } from '@placement/lab';
import { type PhaseNames, USUAL_ALLOCATOR } from '../build/phases.js';
import { Failure } from '../failure.js';
import { ALLOCATOR_VIA_LLVM } from '../llvm/names.js';
import { withFallbackNotes } from '../plug-ins/fallback-notes.js';
import { plugInFiles } from '../plug-ins/plug-in-files.js';
import { checkDistinct } from '../system/distinct-outputs.js';
import { isStandardOutput, writeOutput } from '../system/output.js';
import { contestantOf, entriesOf, loadContestants } from './contestants.js';
import { readSuite } from './read-suite.js';
import { indexOfFunction, type Scene, type ViewRequest } from './view-request.js';

const SEED = 1;

/** A rejection is drawn, and then reported as in the other commands. */
export async function viewFile(file: string, request: ViewRequest): Promise<void> {
  const { output, registers } = request;
  const { machine, problem, panes } = await sceneOf(file, request);
  try {
    const shrunk = registers === undefined ? machine : shrinkMachine(machine, problem, registers);
    const { html, failures } = view(shrunk, problem, panes);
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

async function sceneOf(file: string, request: ViewRequest): Promise<Scene> {
  const checkOutput = (entrants: readonly { readonly names: PhaseNames }[]) =>
    checkDistinct({ '-o': request.output }, [file, ...entrants.flatMap(({ names }) => plugInFiles(names))]);
  if (request.via) {
    const { loadAnyEntrants } = await import('../llvm/compare/entrants.js');
    const entrants = await loadAnyEntrants(entriesIn(request), request, SEED);
    checkOutput(entrants);
    return (await import('../llvm/view/view-via-llvm.js')).sceneViaLlvm(file, request, entrants);
  }
  const entrants = await loadContestants(entriesIn(request), request, SEED);
  checkOutput(entrants);
  const { subjects } = readSuite(file, request, true);
  const problems = subjects.map(({ problem }) => problem);
  const subject = subjects[indexOfFunction(file, problems, request.function)];
  return { ...subject, panes: entrants.map(contestantOf).map(withFallbackNotes) };
}

function entriesIn({ allocators, via, allocator, weights, split }: ViewRequest): string[] {
  if (allocators !== undefined) return entriesOf(allocators);
  const name = allocator ?? (via ? ALLOCATOR_VIA_LLVM : USUAL_ALLOCATOR);
  return [[name, weights && `weights=${weights}`, split && `split=${split}`].filter(Boolean).join('+')];
}
