import type { Contestant, Subject, Transcript } from '@placement/lab';
import type { PhaseNames } from '../build/phases.js';
import type { LlvmOptions, SourceOptions } from '../commands/options.js';
import { Failure, wrongUsage } from '../failure.js';
import { functionsNamed } from './problem-file.js';
import { counted } from './wording.js';

export interface ViewRequest extends PhaseNames, SourceOptions, LlvmOptions {
  readonly output: string;
  readonly function?: string;
  readonly allocators?: readonly string[];
  readonly registers?: number;
  readonly via?: 'llvm';
}

/** One function, and what to draw it under. */
export interface Scene extends Pick<Subject, 'machine' | 'problem'> {
  readonly panes: readonly (Contestant | Transcript)[];
}

export function indexOfFunction(
  file: string,
  problems: readonly { readonly name: string }[],
  name: string | undefined,
): number {
  if (problems.length === 0) throw new Failure(`${file}: it defines no function`);
  if (name === undefined && problems.length > 1) {
    throw wrongUsage(
      `${file} has ${counted(problems.length, 'function')}; choose one, as in --function ${problems[0].name}`,
    );
  }
  return problems.indexOf(functionsNamed(file, { problems }, name)[0]);
}
