import { Constraint, earlyPoint, InstructionTrait, type Liveness, type Placement } from '@placement/contracts';
import { newBytes, type Problem, STACK, type ValueId, ValueTrait } from '@placement/contracts';
import { TraitIndex } from '@placement/liveness';

/** The values that are ever in memory: by their placement, by a `stack` operand, or for the collector's sake. */
export function valuesNeedingSlots(problem: Problem, liveness: Liveness, placement: Placement): ValueId[] {
  const isStackOperand = newBytes(problem.valueCount);
  for (let operand = 0; operand < problem.operandCount; operand++) {
    if (problem.constraintOf(operand) === Constraint.Stack) isStackOperand[problem.valueOf(operand)] = 1;
  }
  let safepoints: TraitIndex | undefined;
  const isCollected = (value: ValueId): boolean =>
    problem.valueIs(value, ValueTrait.Reference) &&
    (safepoints ??= safepointsThatWantSlots(problem)).isCrossedBy(liveness, value);

  const values: ValueId[] = [];
  for (let value = 0; value < problem.valueCount; value++) {
    if (!liveness.isEverLive(value)) continue;
    if (isStackOperand[value] === 1 || isLiveOnStack(liveness, placement, value) || isCollected(value))
      values.push(value);
  }
  return values;
}

function safepointsThatWantSlots(problem: Problem): TraitIndex {
  const instructionTraits = problem.columns.instructionTraits.map((traits) =>
    (traits & InstructionTrait.MapsRegisters) === 0 ? traits : InstructionTrait.None,
  );
  return new TraitIndex(problem.with({ instructionTraits }), InstructionTrait.Safepoint);
}

function isLiveOnStack(liveness: Liveness, placement: Placement, value: ValueId): boolean {
  const end = placement.endSegment(value);
  for (let segment = placement.firstSegment(value); segment < end; segment++) {
    if (placement.placeOf(segment) !== STACK) continue;
    const range = liveness.rangeReaching(value, earlyPoint(placement.from(segment)));
    if (range === liveness.endRange(value)) return false;
    if (segment + 1 === end || liveness.from(range) < earlyPoint(placement.from(segment + 1))) return true;
  }
  return false;
}
