import { type Machine, PlacementBuilder, type Problem, validateProblem, ValueTrait } from '@placement/contracts';
import { computeLiveness } from '@placement/liveness';
import { loopWeights } from '@placement/loop-weights';
import { type Allocated, realise, unmerged } from './allocate.js';
import { type AllocateOptions, OPTIONS_IN_SLOTS } from './options.js';
import { complete } from './steps.js';

/**
 * Runs no allocator: each value is bound to a slot of its own, which nothing else ever uses, and is read from there by
 * each instruction. Nothing is merged or rematerialised. The result is verified as any other is.
 * A function with a value that can't be spilled fails as `unspillable`.
 */
export function allocateInSlots(
  machine: Machine,
  given: Problem,
  options: Pick<AllocateOptions, 'observe'> = {},
): Allocated {
  OPTIONS_IN_SLOTS.check('options of allocateInSlots', options);
  const { observe } = options;
  validateProblem(machine, given);
  observe?.('validate-problem');
  const valueTraits = given.columns.valueTraits.map((traits) =>
    traits === ValueTrait.Pinned ? traits : (traits & ~ValueTrait.Rematerialisable) | ValueTrait.MemoryBound,
  );
  const problem = given.with({ valueTraits });
  const liveness = computeLiveness(problem);
  observe?.('liveness');
  const weights = loopWeights({ problem });
  observe?.('weights');
  const mergedInto = unmerged(given);
  const onStack = new PlacementBuilder(problem).build();
  return complete(realise(machine, given, { problem, mergedInto, liveness, weights, placement: onStack }), observe);
}
