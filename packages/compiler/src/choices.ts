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

export type AllocatorName = 'linear-scan' | 'colouring' | 'greedy' | 'ssa-colouring' | 'contrarian';
export type SplitName = 'briggs' | 'chow' | 'containment' | 'passive';
export type ProfileName = 'debug' | 'checked' | 'release' | 'O2' | 'O3';

export interface Profile {
  /** Without one, each value keeps a slot of its own, nothing is optimised, and debug information is written. */
  readonly allocator?: AllocatorName;
  /** Whether the program stops, saying where, on a faulty division and on reaching `unreachable`. */
  readonly checks?: boolean;
  /** Whether it takes the time to merge equal tails and to align loops. */
  readonly compacts?: boolean;
}

export const ALLOCATORS: Readonly<Record<AllocatorName, Allocator>> = {
  'linear-scan': linearScan,
  colouring,
  greedy,
  'ssa-colouring': ssaColouring,
  contrarian,
};

export const SPLIT_METHODS: Readonly<Record<SplitName, SplitMethod>> = { briggs, chow, containment, passive };

export const PROFILES: Readonly<Record<ProfileName, Profile>> = {
  debug: {},
  checked: { checks: true },
  release: { allocator: 'linear-scan' },
  O2: { allocator: 'colouring', compacts: true },
  O3: { allocator: 'greedy', compacts: true },
};

export const TARGETS: Readonly<Record<string, Target>> = { x86_64, aarch64 };

/** Throws a `RangeError` that lists the choices. */
export function choose<Choice>(noun: string, table: Readonly<Record<string, Choice>>, name: string): Choice {
  if (Object.hasOwn(table, name)) return table[name];
  throw new RangeError(`the ${noun} \`${name}\` is not available; choose from ${Object.keys(table).join(', ')}`);
}
