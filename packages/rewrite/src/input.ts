import type { Liveness, Machine, Placement, Problem, Weights } from '@placement/contracts';

/** A Placement, and what it was made from. */
export interface RewriteInput {
  readonly machine: Machine;
  readonly problem: Problem;
  readonly liveness: Liveness;
  readonly weights: Weights;
  /** It has its slots, and has passed the verifier. */
  readonly placement: Placement;
  /** The Problem before `leave-ssa`, which says what is a temporary: dropping a parameter can leave a value unread. */
  readonly given?: Problem | undefined;
}
