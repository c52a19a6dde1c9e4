import { AllocationError, instructionAt, type Liveness, type Machine, NONE } from '@placement/contracts';
import { type AllocatorInput, type Placement, PlacementBuilder, type Problem } from '@placement/contracts';
import { STACK, type ValueId } from '@placement/contracts';
import { startingHomes } from '@placement/hints';

/**
 * If the allocator has left on the stack a value that can't be spilled, all such values are placed anew. Their classes
 * overlap no others, so the rest of its answer stands.
 */
export function withUnspillablePlaced(input: AllocatorInput, placement: Placement): Placement {
  const { machine, problem, liveness } = input;
  const isSpillable = (value: ValueId) => machine.classes[problem.classOf(value)].spillable;
  const isAmiss = (value: ValueId) =>
    !isSpillable(value) && liveness.firstRange(value) < liveness.endRange(value) && isEverOnStack(placement, value);
  if (!problem.columns.valueClass.some((_, value) => isAmiss(value))) return placement;
  const homes = startingHomes(input).build();
  const mended = new PlacementBuilder(problem);
  for (let value = 0; value < problem.valueCount; value++) {
    const source = isSpillable(value) ? placement : homes;
    for (let segment = source.firstSegment(value); segment < source.endSegment(value); segment++) {
      mended.addSegment(value, source.from(segment), source.placeOf(segment));
    }
    mended.setSlot(value, source.slotOf(value));
  }
  return mended.build();
}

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
