import type { Allocator, Hinter, Machine, Problem, SplitMethod, Weigher } from '@placement/contracts';
import { ModuleError, type SsaModule, type TargetName } from '@placement/ir';
import { checkFields, type Fields, optional } from '@placement/ir/internal';
import type { Target } from '@placement/target';
import { type AllocatorName, ALLOCATORS, choose, type Profile, type ProfileName, PROFILES } from './choices.js';
import { SPLIT_METHODS, type SplitName, TARGETS } from './choices.js';

/** The target, the profile, and whatever is to differ from that profile. */
export interface CompileOptions {
  /** A key of `TARGETS`, or your own. By default the module's, or else x86_64. */
  readonly target?: TargetName | Target;
  /** By default `release`. */
  readonly profile?: ProfileName;
  /** By default the profile's. `debug` and `checked` take none, nor any of the next three. */
  readonly allocator?: AllocatorName | Allocator;
  /** Cuts live ranges before the allocator places them. By default nothing does. */
  readonly split?: SplitName | SplitMethod;
  /** Replaces the weights phase. */
  readonly weights?: Weigher;
  /** Replaces the hints phase. */
  readonly hints?: Hinter;
  /** Gives a Machine to allocate for in place of the target's: the same registers, with some of them reserved. */
  readonly narrow?: (machine: Machine, problem: Problem) => Machine;
  /** Writes DWARF, as `debug` and `checked` always do. A module with no debug information is described by its text. */
  readonly debugInfo?: boolean;
  /** Asks where each named value lives. */
  readonly homes?: boolean;
  /**
   * Writes a comment `count N` into the assembly where a counter would tell how often each part of a Problem runs. N is
   * the id of a block, or of an edge plus the count of blocks, or of a call that has returned plus the count of both.
   */
  readonly marksCounts?: boolean;
  /** Gives the time in milliseconds. By default `Date.now`. */
  readonly clock?: () => number;
  /** Called now and then with how many of the functions have been taken up. */
  readonly onProgress?: (done: number, total: number) => void;
}

const OPTIONS: Fields<CompileOptions> = {
  target: optional('string', 'object'),
  profile: optional('string'),
  allocator: optional('string', 'object'),
  split: optional('string', 'object'),
  weights: optional('function'),
  hints: optional('function'),
  narrow: optional('function'),
  debugInfo: optional('boolean'),
  homes: optional('boolean'),
  marksCounts: optional('boolean'),
  clock: optional('function'),
  onProgress: optional('function'),
};

const TARGET: Fields<Pick<Target, 'name' | 'phasesFor'>> = { name: ['string'], phasesFor: ['function'] };

/** The phases that the options choose. Without an allocator, each value keeps a slot. */
export interface Strategy {
  readonly allocator?: Allocator;
  readonly split?: SplitMethod;
  readonly weights?: Weigher;
  readonly hints?: Hinter;
}

export function isBuiltIn({ allocator, split, weights, hints }: Strategy): boolean {
  const isAmong = (table: object, phase?: object) => phase === undefined || Object.values(table).includes(phase);
  return isAmong(ALLOCATORS, allocator) && isAmong(SPLIT_METHODS, split) && (weights ?? hints) === undefined;
}

export function chooseProfile({ profile = 'release' }: CompileOptions): Profile {
  return choose('profile', PROFILES, profile);
}

/** Each entry point starts here, so it also checks the options as a whole. */
export function chooseStrategy(options: CompileOptions): Strategy {
  checkFields('the compile options', options, OPTIONS);
  const { profile, allocator, split, weights, hints } = options;
  const usual = chooseProfile(options).allocator;
  if (usual === undefined) {
    if ((allocator ?? split ?? weights ?? hints) === undefined) return {};
    throw new RangeError(`the profile \`${profile}\` runs no allocator, so there is none to choose or to tune`);
  }
  return {
    allocator: typeof allocator === 'object' ? allocator : choose('allocator', ALLOCATORS, allocator ?? usual),
    split: typeof split === 'string' ? choose('split method', SPLIT_METHODS, split) : split,
    weights,
    hints,
  };
}

export function chooseTarget({ source, target: tied }: SsaModule, { target }: CompileOptions): Target {
  if (typeof target === 'object') {
    checkFields('the target', { name: target.name, phasesFor: target.phasesFor }, TARGET);
    return target;
  }
  if (target !== undefined || tied === undefined || Object.hasOwn(TARGETS, tied))
    return choose('target', TARGETS, target ?? tied ?? 'x86_64');
  throw new ModuleError(source, 0, `this module is for ${tied}, which is not built in; give that Target as \`target\``);
}
