import {
  type Allocator,
  ContractError,
  type FieldKinds,
  Fields,
  type Hinter,
  type SplitMethod,
  validateAllocator,
  type Weigher,
} from '@placement/contracts';

/** A part of `allocate`, as `observe` is told of it. Not each runs for every function. */
export type Phase =
  | 'validate-problem'
  | 'liveness'
  | 'leave-ssa'
  | 'weights'
  | 'masks'
  | 'hints'
  | 'split'
  | 'allocator'
  | 'scratch-pass'
  | 'slots'
  | 'verify-placement'
  | 'rewrite'
  | 'verify-allocation';

/** The allocator, and the phases around it that you replace. */
export interface AllocateOptions {
  /** Such as `linearScan`, `colouring` or `greedy`, or one of your own. */
  readonly allocator: Allocator;
  /** By default `loopWeights`. */
  readonly weights?: Weigher;
  /** By default `computeHints`. */
  readonly hints?: Hinter;
  /** Cuts live ranges into pieces, each of which the allocator then gives a home. */
  readonly split?: SplitMethod;
  /** Called when the allocator or the split method gives up its usual way for a cheaper one, perhaps many times. */
  readonly noteFallback?: (reason: string) => void;
  /** Called as each phase ends. */
  readonly observe?: (phase: Phase) => void;
}

export const OPTION_KINDS: FieldKinds<AllocateOptions> = {
  allocator: 'object',
  weights: 'function',
  hints: 'function',
  split: 'object',
  noteFallback: 'function',
  observe: 'function',
};

const OPTIONS = new Fields(OPTION_KINDS, ['allocator']);
export const OPTIONS_IN_SLOTS = new Fields<Pick<AllocateOptions, 'observe'>>({ observe: 'function' });

export function checkOptions(options: AllocateOptions): void {
  OPTIONS.check('options of allocate', options);
  checkPhases(options);
}

/** An allocator and a split method are the caller's own objects, and may have any further keys. */
export function checkPhases({ allocator, split }: AllocateOptions): void {
  validateAllocator(allocator);
  if (split !== undefined && typeof split.cut !== 'function') throw new ContractError('`split` needs a function `cut`');
}
