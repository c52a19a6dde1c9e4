/** All that `compile` can be asked for by name. */
import { aarch64 } from '@placement/aarch64-emit';
import { colouring } from '@placement/colouring';
import type { Allocator, SplitMethod } from '@placement/contracts';
import { contrarian } from '@placement/contrarian';
import { greedy } from '@placement/greedy';
import { linearScan } from '@placement/linear-scan';
import { briggs, chow, containment, passive } from '@placement/splitting';
import { ssaColouring } from '@placement/ssa-colouring';
import type { Target } from '@placement/target';
import { x86_64 } from '@placement/x86_64-emit';

/** A key of `ALLOCATORS`. */
export type AllocatorName = 'linear-scan' | 'colouring' | 'greedy' | 'ssa-colouring' | 'contrarian';
/** A key of `SPLIT_METHODS`. */
export type SplitName = 'briggs' | 'chow' | 'containment' | 'passive';
/** A key of `PROFILES`. */
export type ProfileName = 'debug' | 'checked' | 'release' | 'O2' | 'O3';

/** A trade between compile time, the code's speed, and how well it can be debugged. */
export interface Profile {
  /** Without one, each value keeps a slot of its own, nothing is optimised, and debug information is written. */
  readonly allocator?: AllocatorName;
  /** Whether the program stops, saying where, on a faulty division and on reaching `unreachable`. */
  readonly checks?: boolean;
  /** Whether it takes the time to merge equal tails and to align loops. */
  readonly compacts?: boolean;
}

/** The built-in allocators, by the names that `compile` and `--allocator` take. */
export const ALLOCATORS: Readonly<Record<AllocatorName, Allocator>> = {
  'linear-scan': linearScan,
  colouring,
  greedy,
  'ssa-colouring': ssaColouring,
  contrarian,
};

/** The built-in ways to cut live ranges, by the names that `compile` and `--split` take. */
export const SPLIT_METHODS: Readonly<Record<SplitName, SplitMethod>> = { briggs, chow, containment, passive };

/** What each profile stands for. The default is `release`. */
export const PROFILES: Readonly<Record<ProfileName, Profile>> = {
  debug: {},
  checked: { checks: true },
  release: { allocator: 'linear-scan' },
  O2: { allocator: 'colouring', compacts: true },
  O3: { allocator: 'greedy', compacts: true },
};

/** The built-in targets, `x86_64` and `aarch64`, by name. */
export const TARGETS: Readonly<Record<string, Target>> = { x86_64, aarch64 };

/** Throws a `RangeError` that lists the choices. */
export function choose<Choice>(noun: string, table: Readonly<Record<string, Choice>>, name: string): Choice {
  if (Object.hasOwn(table, name)) return table[name];
  throw new RangeError(`the ${noun} \`${name}\` is not available; choose from ${Object.keys(table).join(', ')}`);
}
