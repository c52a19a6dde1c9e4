import * as z from 'zod/mini';
import type { Hints } from './hints.js';
import type { InstructionId, ValueId } from './ids.js';
import type { Liveness } from './liveness.js';
import type { Machine } from './machine.js';
import type { Placement } from './placement.js';
import type { Problem } from './problem.js';
import type { RegisterSet } from './register-set.js';
import { parseContract } from './schema-check.js';
import type { Weights } from './weights.js';

/** The registers that a value may take, given the clobbers and the other values' fixed operands in its way. */
export interface Masks {
  /** For its whole life. */
  of(value: ValueId): RegisterSet;
  /** For the piece of its life from one instruction up to another. */
  over(value: ValueId, from: InstructionId, to: InstructionId): RegisterSet;
  /**
   * `of`, less the scratch-shared registers. A value that crosses an argument point or is bound at entry also loses the
   * argument-staging ones, except those that it arrives or leaves in.
   */
  poolOf(value: ValueId): RegisterSet;
  crossesCall(value: ValueId): boolean;
}

/** What is known of a function once liveness has run. */
export interface WeigherInput {
  readonly machine: Machine;
  readonly problem: Problem;
  readonly liveness: Liveness;
}

/** What is known of a function once its values have weights and admission masks. */
export interface HinterInput extends WeigherInput {
  readonly weights: Weights;
  readonly masks: Masks;
}

/** All that an allocator is told of one function. It must change none of it. */
export interface AllocatorInput extends HinterInput {
  readonly hints: Hints;
  /** Where present, what `loopWeights` gives, so that an allocator can tell at no cost that no weigher changed it. */
  readonly usualWeights?: Weights;
  /** Where present, it records that the allocator has given up its usual method on this function, and why. */
  readonly noteFallback?: (reason: string) => void;
}

/** The phase that says what each value costs outside a register. One of your own can replace `loopWeights`. */
export type Weigher = (input: WeigherInput) => Weights;
/** The phase that says which registers each value would like. One of your own can replace `computeHints`. */
export type Hinter = (input: HinterInput) => Hints;

/** Decides where each value lives. It inserts no moves: the rewriter derives those from its Placement. */
export interface Allocator {
  /** What messages and tables call it. */
  readonly name: string;
  /** It leaves the scratch-shared registers alone, for `scratch-pass` to give out. */
  readonly leavesScratch?: boolean;
  /** It is given the Problem before `leave-ssa`, and places each block parameter apart from its arguments. */
  readonly wantsSsa?: boolean;
  /** Is called once for each function. What it returns is validated, and then verified. */
  place(input: AllocatorInput): Placement;
}

export const allocatorShape = z.looseObject({
  name: z.string().check(z.minLength(1)),
  leavesScratch: z.optional(z.boolean()),
  wantsSsa: z.optional(z.boolean()),
  place: z.custom<Allocator['place']>((place) => typeof place === 'function', 'expected a function'),
});

/** One allocator serves each function of a module, and zod would take a twentieth of a small function's time. */
const validAllocators = new WeakSet<Allocator>();

/** Throws a `ContractError` unless the object has a name and a `place` function. */
export function validateAllocator(allocator: Allocator): void {
  if (validAllocators.has(allocator)) return;
  parseContract('Allocator', allocatorShape, allocator);
  validAllocators.add(allocator);
}
