import { AllocationError, instructionAt, type Liveness, type Machine, NONE } from '@placement/contracts';
import { type Placement, type Problem, STACK, type ValueId } from '@placement/contracts';

/** Throws where a value of a class that can't be spilled has turned out to need a slot. */
export function refuseForbiddenSlots(
  machine: Machine,
  problem: Problem,
  liveness: Liveness,
  placement: Placement,
): void {
  for (let value = 0; value < problem.valueCount; value++) {
    const { spillable, name } = machine.classes[problem.classOf(value)];
    if (spillable || placement.slotOf(value) === NONE) continue;
    const plight = isEverOnStack(placement, value)
      ? 'finds no register'
      : 'is a reference that lives through a safepoint which maps only slots';
    const reason = `${problem.describeValue(value)} ${plight}, and class ${name} cannot be spilled`;
    throw new AllocationError('unspillable', problem, instructionAt(liveness.from(liveness.firstRange(value))), reason);
  }
}

function isEverOnStack(placement: Placement, value: ValueId): boolean {
  return placement.columns.segmentPlace
    .subarray(placement.firstSegment(value), placement.endSegment(value))
    .includes(STACK);
}
