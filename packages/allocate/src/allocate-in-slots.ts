import { type Machine, PlacementBuilder, type Problem, validateProblem, ValueTrait } from '@placement/contracts';
import type { Placement, WeigherInput, Weights } from '@placement/contracts';
import { computeHints, startingHomes } from '@placement/hints';
import { admissionMasks } from '@placement/interference';
import { computeLiveness } from '@placement/liveness';
import { loopWeights } from '@placement/loop-weights';
import { type Allocated, realise, unmerged } from './allocate.js';
import { type AllocateOptions, OPTIONS_IN_SLOTS } from './options.js';
import { complete } from './steps.js';

/**
 * Runs no allocator: each value is bound to a slot of its own, which nothing else ever uses, and is read from there by
 * each instruction. Nothing is merged or rematerialised. The result is verified as any other is.
 * Only the values that can't be spilled get registers, as they would under an allocator.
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
  const valueTraits = given.columns.valueTraits.map((traits, value) =>
    traits === ValueTrait.Pinned || !machine.classes[given.classOf(value)].spillable
      ? traits
      : (traits & ~ValueTrait.Rematerialisable) | ValueTrait.MemoryBound,
  );
  const problem = given.with({ valueTraits });
  const liveness = computeLiveness(problem);
  observe?.('liveness');
  const weights = loopWeights({ problem });
  observe?.('weights');
  const placement = placeOnStack({ machine, problem, liveness }, weights);
  return complete(
    realise(machine, given, { problem, mergedInto: unmerged(given), liveness, weights, placement }),
    observe,
  );
}

function placeOnStack({ machine, problem, liveness }: WeigherInput, weights: Weights): Placement {
  if (!machine.hasUnspillable) return new PlacementBuilder(problem).build();
  const masks = admissionMasks(machine, problem, liveness);
  const hints = computeHints({ machine, problem, liveness, weights, masks });
  return startingHomes({ machine, problem, liveness, weights, masks, hints }).build();
}
