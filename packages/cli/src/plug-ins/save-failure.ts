import { createHash } from 'node:crypto';
import type { SelectedProblem } from '@placement/compiler';
import { printProblem } from '@placement/contracts';
import type { PhaseNames } from '../build/phases.js';
import { Failure } from '../failure.js';
import { writeOutput } from '../system/output.js';

/** Writes a function that has failed to the current folder, and gives the lines that say how to repeat the failure. */
export function saveFailure({ machine, problem }: SelectedProblem, names: PhaseNames): string {
  return saveProblemText(problem.name, printProblem(machine, problem), names);
}

export function saveProblemText(functionName: string, text: string, names: PhaseNames): string {
  // The hash keeps it from replacing any other file.
  const hash = createHash('sha256').update(text).digest('hex').slice(0, 8);
  const file = `${functionName.replace(/\W/g, '_').slice(0, 40)}-${hash}.problem`;
  try {
    writeOutput(file, text);
  } catch (error) {
    if (error instanceof Failure) return `The function is not saved: ${error.message}`;
    throw error;
  }
  return `The function is saved as ${file}. To repeat the failure:\n  ${commandLine(['allocate', file], names)}`;
}

/** A command that a shell reads back word for word. */
export function commandLine(words: readonly string[], names: PhaseNames): string {
  const options = (['allocator', 'weights', 'split'] as const).flatMap((phase) =>
    names[phase] === undefined ? [] : [`--${phase}`, names[phase]],
  );
  const quote = (word: string) => (/^[\w@%+=:,./-]+$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`);
  return ['placement', ...words, ...options].map(quote).join(' ');
}
