import { type Allocation, type Liveness, type Machine, type Placement, type Problem } from '@placement/contracts';
import { validateAllocation, validateLiveness, validateProblem } from '@placement/contracts';
import type { Weights } from '@placement/contracts';
import { leaveSsa } from '@placement/leave-ssa';
import { computeLiveness } from '@placement/liveness';
import { rewrite } from '@placement/rewrite';
import { assignSlots } from '@placement/slots';
import { verifyAllocation, verifyPlacement } from '@placement/verifier';
import { type AllocateOptions, checkOptions } from './options.js';
import { analyse, place, placeInPieces } from './place.js';
import { refuseForbiddenSlots } from './unspillable.js';
import { complete, type Steps } from './steps.js';

/** A verified Allocation, and what the phases found on the way to it. */
export interface Allocated {
  /** It fits the Problem as it was given. */
  readonly allocation: Allocation;
  /** The Problem after `leave-ssa`, if that ran, which the liveness, the weights and the placement describe. */
  readonly problem: Problem;
  /** For each value as given, the one that stands for it in `problem`. */
  readonly mergedInto: Int32Array;
  readonly liveness: Liveness;
  readonly weights: Weights;
  /** What the allocator decided, with the slots filled in. */
  readonly placement: Placement;
}

/**
 * Runs the phases around an allocator, validates what each hands over, and verifies the result.
 * Throws an `AllocationError`, or a `ContractError` where a phase returns something malformed.
 */
export function allocate(machine: Machine, given: Problem, options: AllocateOptions): Allocated {
  return complete(allocationSteps(machine, given, options), options.observe);
}

/** `allocate`, with a pause after each phase, so that a caller can take several functions through it in turns. */
export function allocationSteps(machine: Machine, given: Problem, options: AllocateOptions): Steps<Allocated> {
  checkOptions(options);
  return phases(machine, given, options);
}

function* phases(machine: Machine, given: Problem, options: AllocateOptions): Steps<Allocated> {
  validateProblem(machine, given);
  yield 'validate-problem';

  const givenLiveness = computeLiveness(given);
  yield 'liveness';
  const { problem, liveness, mergedInto } = options.allocator.wantsSsa
    ? { problem: given, liveness: givenLiveness, mergedInto: unmerged(given) }
    : leaveSsa(given, givenLiveness);
  validateLiveness(problem, liveness);
  yield 'leave-ssa';

  const input = yield* analyse({ machine, problem, liveness }, options);
  const { weights } = input;
  const granted =
    options.split === undefined ? yield* place(input, options) : placeInPieces(input, options.split, options);
  return yield* realise(machine, given, { problem, mergedInto, liveness, weights, placement: granted });
}

/** Each value stands for itself. */
export function unmerged(problem: Problem): Int32Array {
  return problem.columns.valueClass.map((_, value) => value);
}

/** All that follows a Placement, whoever made it. */
export function* realise(
  machine: Machine,
  given: Problem,
  { problem, mergedInto, liveness, weights, placement: granted }: Omit<Allocated, 'allocation'>,
): Steps<Allocated> {
  const placement = assignSlots(problem, liveness, granted);
  if (machine.hasUnspillable) refuseForbiddenSlots(machine, problem, liveness, placement);
  yield 'slots';
  verifyPlacement(machine, problem, placement);
  yield 'verify-placement';

  const allocation = rewrite({ machine, problem, liveness, weights, placement, given });
  validateAllocation(machine, given, allocation);
  yield 'rewrite';
  verifyAllocation(machine, given, allocation);
  yield 'verify-allocation';
  return { allocation, problem, mergedInto, liveness, weights, placement };
}
