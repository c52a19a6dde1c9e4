import { accessSync, constants, existsSync } from 'node:fs';
import { dirname } from 'node:path';
import type { PhaseNames } from '../build/phases.js';
import type { LlvmOptions, SourceOptions } from '../commands/options.js';
import { wrongUsage } from '../failure.js';
import { plugInFiles } from '../plug-ins/plug-in-files.js';
import { checkDistinct } from '../system/distinct-outputs.js';
import { explaining } from '../system/files.js';
import { isStandardOutput } from '../system/output.js';
import { splitWords } from '../system/response-files.js';
import { hostTarget } from '../system/tools.js';
import type { Selection } from './select-functions.js';

export interface CompareRequest extends Omit<PhaseNames, 'allocator'>, SourceOptions, LlvmOptions {
  readonly allocators: readonly string[];
  readonly registers?: readonly number[];
  readonly sweep?: readonly string[];
  readonly frequencies?: 'guessed' | 'measured';
  readonly maxValues?: number;
  readonly spilling?: boolean;
  readonly repeat: number;
  readonly seed: number;
  readonly count?: boolean;
  readonly execute?: boolean;
  readonly time?: number;
  readonly args?: string;
  readonly trainArgs?: string;
  readonly measure?: readonly string[];
  readonly json?: string;
  readonly csv?: string;
  readonly totals?: string;
  readonly plot?: string;
  readonly via?: 'llvm';
}

/** Each point of a sweep covers the same functions: those that are chosen with the fewest registers. */
export function selectionOf({ maxValues, spilling, registers }: CompareRequest): Selection {
  return { maxValues, spilling, registers: registers && Math.min(...registers) };
}

export function programWordsOf({ args = '' }: CompareRequest): string[] {
  return splitWords(args);
}

/** An emulator's time and instructions say nothing of the target's. */
export function checkHost(option: string, file: string, target: string): void {
  if (target !== hostTarget())
    throw wrongUsage(
      `${option} measures on ${hostTarget()} alone, but ${file} is for ${target}; --count takes any target`,
    );
}

/** Gives the files to write, none of which may replace another or an input. A long run must not end with no place for them. */
export function checkOutputs(
  request: CompareRequest,
  files: readonly string[],
  entrants: readonly { readonly names: PhaseNames }[],
): string[] {
  const outputs = { '--json': request.json, '--csv': request.csv, '--totals': request.totals, '--plot': request.plot };
  const plugIns = entrants.flatMap(({ names }) => plugInFiles(names));
  const programInputs = [request.args, request.trainArgs].flatMap((words) => splitWords(words ?? ''));
  checkDistinct(outputs, [...files, ...plugIns, ...programInputs]);
  const written = Object.values(outputs).filter((file) => file !== undefined);
  for (const file of written) {
    if (isStandardOutput(file) || existsSync(file)) continue;
    explaining(
      () => accessSync(dirname(file), constants.W_OK),
      (cause) => `${file}: cannot write this file (${cause})`,
    );
  }
  return written;
}
