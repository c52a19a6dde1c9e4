import * as compiler from '@placement/compiler';
import type { AllocatorName, ProfileName, SplitName } from '@placement/compiler';
import { Failure } from '../system/commands.js';

export const ALLOCATORS = Object.keys(compiler.ALLOCATORS) as AllocatorName[];
export const SPLIT_METHODS = Object.keys(compiler.SPLIT_METHODS) as SplitName[];
export const PROFILES = Object.keys(compiler.PROFILES) as ProfileName[];

export interface Configuration {
  readonly profile: ProfileName;
  /** `debug` and `checked` have none. */
  readonly allocator?: AllocatorName;
  readonly split?: SplitName;
}

const RELEASE: Configuration = { profile: 'release', allocator: 'linear-scan' };
const OPTIMISED: Configuration = { profile: 'O2', allocator: 'colouring' };
const GREEDY: Configuration = { profile: 'O3', allocator: 'greedy' };
const ON_SSA: Configuration = { profile: 'O2', allocator: 'ssa-colouring' };
const UNALLOCATED: readonly Configuration[] = [{ profile: 'debug' }, { profile: 'checked' }];
const CONTRARY: Configuration = { profile: 'release', allocator: 'contrarian' };

export interface Choice {
  readonly profile?: ProfileName;
  /** From the command line: the only allocator to run. */
  readonly allocator?: AllocatorName;
  /** From the command line: the only split method to run, by default with `colouring`. */
  readonly split?: SplitName;
  /** From PLACEMENT_ALLOCATOR: stands in for each allocator under `release`. */
  readonly releaseAllocator?: AllocatorName;
  /** Whether to run only what `npm test` can afford. */
  readonly sample?: boolean;
}

export function allocatorFromEnvironment(): AllocatorName | undefined {
  const setting = process.env.PLACEMENT_ALLOCATOR;
  if (!setting) return undefined;
  const allocator = ALLOCATORS.find((name) => name === setting);
  if (allocator === undefined) throw new Failure(`PLACEMENT_ALLOCATOR is "${setting}"; use ${ALLOCATORS.join(', ')}`);
  return allocator;
}

/** In the sample, a case that has a `turn` takes just one of the later configurations. */
export function configurationsFor(choice: Choice, contrarian: boolean, turn: number | undefined): Configuration[] {
  const { profile, allocator, releaseAllocator, sample } = choice;
  if (choice.split !== undefined) {
    return [
      { profile: profile ?? OPTIMISED.profile, allocator: allocator ?? OPTIMISED.allocator, split: choice.split },
    ];
  }
  if (allocator !== undefined) {
    const usual = [OPTIMISED, GREEDY, ON_SSA].find((each) => each.allocator === allocator) ?? RELEASE;
    return [{ profile: profile ?? usual.profile, allocator }];
  }
  const first =
    releaseAllocator === undefined
      ? [RELEASE, OPTIMISED, ...(contrarian ? [CONTRARY] : [])]
      : [{ ...RELEASE, allocator: releaseAllocator }, OPTIMISED];
  const later = [GREEDY, ON_SSA, ...UNALLOCATED];
  if (profile !== undefined) return [...first, ...later].filter((each) => each.profile === profile);
  return [...first, ...(sample && turn !== undefined ? [later[turn % later.length]] : later)];
}

/** Unless the command line narrows the run, each case of a suite takes one of the methods in turn. */
export function splitConfigurationsFor({ profile, allocator, split }: Choice, turn: number): Configuration[] {
  if ((profile ?? allocator ?? split) !== undefined) return [];
  return [{ ...OPTIMISED, split: SPLIT_METHODS[turn % SPLIT_METHODS.length] }];
}

function describeConfiguration({ profile, allocator, split }: Configuration): string {
  if (allocator === undefined) return profile;
  return `${profile} through ${allocator}${split === undefined ? '' : ` and ${split}`}`;
}

/** The options that choose it, for the corpus runner and for `placement` alike. */
export function flagsOf(configuration: Configuration): string[] {
  return Object.entries(configuration).flatMap(([option, value]) => [`--${option}`, value]);
}

export function describeChoice(choice: Choice, planned: readonly Configuration[]): string {
  const each = new Set(planned.map(describeConfiguration));
  const replaced = choice.releaseAllocator !== undefined && choice.allocator === undefined;
  return `${replaced ? `PLACEMENT_ALLOCATOR=${choice.releaseAllocator}: ` : ''}${[...each].join(', ')}`;
}
