/** The options that several commands share. */
import { ALLOCATORS, SPLIT_METHODS, TARGETS } from '@placement/compiler';
import type { TargetName } from '@placement/ir';
import { type Command, InvalidArgumentError, Option } from 'commander';
import { chooseTarget, chooseTargetViaLlvm, namesOf } from '../build/choices.js';
import type { Settings } from '../build/translator.js';
import { wrongUsage } from '../failure.js';
import { TARGETS_VIA_LLVM } from '../llvm/names.js';

type SourceSettings = Pick<Settings, 'target' | 'clangFlags' | 'ignoreAttributes'>;

export interface SourceOptions {
  readonly target?: TargetName;
  readonly I?: string[];
  readonly D?: string[];
  readonly ignoreAttribute?: string[];
}

export interface LlvmOptions {
  readonly keepGoing?: boolean;
  readonly cache?: string;
  readonly exceptions?: boolean;
}

export function addSourceOptions(command: Command): Command {
  return addImporterOptions(addClangOptions(command, namesOf(TARGETS), chooseTarget));
}

/** For a command that works with our back end, or with LLVM's. The target is checked once that is known. */
export function addEitherWayOptions(command: Command): Command {
  addClangOptions(command, `${namesOf(TARGETS)}; with --via llvm, ${namesOf(TARGETS_VIA_LLVM)}`, String);
  const via = "take LLVM's instructions; llvm-greedy, llvm-basic and llvm-pbqp are then allocators too";
  return addLlvmOptions(addImporterOptions(command).addOption(new Option('--via <way>', via).choices(['llvm'])));
}

export function addClangOptions(command: Command, targets: string, choose: (name: string) => TargetName): Command {
  return command
    .option('--target <name>', `${targets} (default: the file's, else the host)`, choose)
    .option('-I <folder>', 'look for C headers in a folder', collect)
    .option('-D <name[=value]>', 'define a C macro', collect);
}

export function addLlvmOptions(command: Command): Command {
  return command
    .option('--keep-going', "leave to LLVM's allocator each function that the bridge can't carry")
    .option('--no-exceptions', "compile C++ without exceptions, whose landing pads the bridge can't carry")
    .option('--cache <folder>', "keep llc's results and the counts of runs there, and use them again");
}

function addImporterOptions(command: Command): Command {
  return command.option(
    '--ignore-attribute <name>',
    'take an unknown LLVM attribute as changing no behaviour',
    collect,
  );
}

/** Checks the options of `addEitherWayOptions` against each other, and gives the request with its target's own name. */
export function checkedForWay<Request extends SourceOptions & LlvmOptions & { readonly via?: 'llvm' }>(
  request: Request,
): Request {
  const { via, target, keepGoing, cache, exceptions = true, ignoreAttribute } = request;
  const given = { '--keep-going': keepGoing, '--cache': cache !== undefined, '--no-exceptions': !exceptions };
  const [forLlvm] = Object.entries(given).find(([, isGiven]) => isGiven) ?? [];
  if (via === undefined && forLlvm !== undefined) throw wrongUsage(`${forLlvm} needs --via llvm`);
  if (via !== undefined && ignoreAttribute !== undefined)
    throw wrongUsage("--ignore-attribute is for Placement's own back end, and not for --via llvm");
  return { ...request, target: target === undefined ? undefined : (via ? chooseTargetViaLlvm : chooseTarget)(target) };
}

export function sourceSettingsOf(options: SourceOptions & LlvmOptions): SourceSettings {
  const { target, I, D, ignoreAttribute, exceptions = true } = options;
  const clangFlags = [...spread('-I', I), ...spread('-D', D), ...(exceptions ? [] : ['-fno-exceptions'])];
  return { target, clangFlags, ignoreAttributes: ignoreAttribute };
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

const LONGEST_RANGE = 1000;

/** Such as `6..8,12`. */
export function integerList(text: string): number[] {
  const numbers = text.split(',').flatMap((item) => {
    const [first, last = first, ...more] = item.trim().split('..').map(integerFrom(1));
    if (more.length > 0 || last < first || last - first >= LONGEST_RANGE)
      throw new InvalidArgumentError(`Give a range as 6..16, of at most ${LONGEST_RANGE} numbers.`);
    return Array.from({ length: last - first + 1 }, (_, index) => first + index);
  });
  return [...new Set(numbers)];
}
