/** The options that several commands share. */
import { ALLOCATORS, SPLIT_METHODS, TARGETS } from '@placement/compiler';
import type { TargetName } from '@placement/ir';
import { type Command, InvalidArgumentError } from 'commander';
import { chooseTarget, namesOf } from '../build/choices.js';
import type { Settings } from '../build/translator.js';

type SourceSettings = Pick<Settings, 'target' | 'clangFlags' | 'ignoreAttributes'>;

export interface SourceOptions {
  readonly target?: TargetName;
  readonly I?: string[];
  readonly D?: string[];
  readonly ignoreAttribute?: string[];
}

export function addSourceOptions(command: Command): Command {
  return command
    .option('--target <name>', `${namesOf(TARGETS)} (default: the file's, else the host)`, chooseTarget)
    .option('-I <folder>', 'look for C headers in a folder', collect)
    .option('-D <name[=value]>', 'define a C macro', collect)
    .option('--ignore-attribute <name>', 'take an unknown LLVM attribute as changing no behaviour', collect);
}

export function sourceSettingsOf({ target, I, D, ignoreAttribute }: SourceOptions): SourceSettings {
  return { target, clangFlags: [...spread('-I', I), ...spread('-D', D)], ignoreAttributes: ignoreAttribute };
}

export function addPhaseOptions(command: Command, usualAllocator: string): Command {
  const choices = `${Object.keys(ALLOCATORS).join(', ')}, optimal[:SECONDS], a plug-in's file or package, or exec:COMMAND`;
  return addWeightsAndSplit(command.option('--allocator <name>', `${choices} (default: ${usualAllocator})`));
}

export function addWeightsAndSplit(command: Command): Command {
  return command
    .option('--weights <file>', "replace the spill weights with a plug-in's")
    .option('--split <method>', `split live ranges by ${Object.keys(SPLIT_METHODS).join(', ')}, or a plug-in`);
}

export function collect(value: string, earlier: string[] = []): string[] {
  return [...earlier, value];
}

export function spread(flag: string, values: readonly string[] = []): string[] {
  return values.flatMap((value) => [flag, value]);
}

export function integerFrom(least: number): (text: string) => number {
  return (text) => {
    if (/^\d{1,9}$/.test(text) && Number(text) >= least) return Number(text);
    throw new InvalidArgumentError(`Give a whole number from ${least} to 999999999.`);
  };
}
