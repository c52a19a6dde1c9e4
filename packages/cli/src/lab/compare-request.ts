import { resolve } from 'node:path';
import type { PhaseNames } from '../build/phases.js';
import type { LlvmOptions, SourceOptions } from '../commands/options.js';
import { wrongUsage } from '../failure.js';
import { plugInFiles } from '../plug-ins/plug-in-files.js';
import { checkDistinct } from '../system/files.js';
import type { Selection } from './select-functions.js';

export interface CompareRequest extends Omit<PhaseNames, 'allocator'>, SourceOptions, LlvmOptions, Selection {
  readonly allocators: readonly string[];
  readonly registers?: number;
  readonly repeat: number;
  readonly seed: number;
  readonly execute?: boolean;
  readonly json?: string;
  readonly csv?: string;
  readonly via?: 'llvm';
}

/** Gives the files to write, none of which may replace the other or an input. */
export function checkOutputs(
  { json, csv }: CompareRequest,
  files: readonly string[],
  entrants: readonly { readonly names: PhaseNames }[],
): string[] {
  if (json !== undefined && csv !== undefined && resolve(json) === resolve(csv))
    throw wrongUsage('--json and --csv need a file each');
  const outputs = [json, csv].filter((name) => name !== undefined);
  for (const output of outputs)
    checkDistinct(output, [...files, ...entrants.flatMap(({ names }) => plugInFiles(names))]);
  return outputs;
}
