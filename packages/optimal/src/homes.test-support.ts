import { AllocationError, PlacementBuilder, REMAT, STACK } from '@placement/contracts';
import { computeHints } from '@placement/hints';
import { admissionMasks } from '@placement/interference';
import { computeLiveness } from '@placement/liveness';
import { loopWeights } from '@placement/loop-weights';
import { assignSlots } from '@placement/slots';
import { verifyPlacement } from '@placement/verifier';
import { spillableTwin } from './spillable-twin.js';

export function inputOf(machine, problem) {
  const liveness = computeLiveness(problem);
  const masks = admissionMasks(machine, problem, liveness);
  const input = { machine, problem, liveness, masks, weights: loopWeights({ problem }) };
  return { ...input, hints: computeHints(input) };
}

export function verify({ machine, problem, liveness }, placement) {
  verifyPlacement(machine, problem, assignSlots(problem, liveness, placement));
}

function isAccepted({ machine, problem }, homes) {
  const builder = new PlacementBuilder(problem);
  for (let value = 0; value < problem.valueCount; value++) {
    builder.setHome(value, homes[value] ?? STACK);
    builder.setSlot(value, value);
  }
  try {
    verifyPlacement(machine, problem, builder.build());
    return true;
  } catch (error) {
    if (error instanceof AllocationError) return false;
    throw error;
  }
}

/** Each choice of homes that the verifier accepts. A rejected start stays rejected, whatever follows it. */
export function acceptedHomes(input) {
  const { machine, problem, liveness } = input;
  let starts = [[]];
  for (let value = 0; value < problem.valueCount; value++) {
    const places = liveness.isEverLive(value)
      ? [STACK, REMAT, ...machine.classes[problem.classOf(value)].order]
      : [STACK];
    starts = starts
      .flatMap((start) => places.map((place) => [...start, place]))
      .filter((homes) => isAccepted({ machine: spillableTwin(machine), problem }, homes));
  }
  return machine.hasUnspillable ? starts.filter((homes) => isAccepted(input, homes)) : starts;
}
