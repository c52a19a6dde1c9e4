import { newIntegers, NONE } from '@placement/contracts';
import { isLocal, isVector, Op, type SsaFunction, type StepId } from '@placement/ir';

/** With the intrinsics of a target, and in the order of the blocks. */
export function stepsWithVectors(ssa: SsaFunction, order: Int32Array): StepId[] {
  const steps: StepId[] = [];
  for (let rank = 0; rank < order.length; rank++) {
    for (let step = ssa.firstStep(order[rank]); step !== NONE; step = ssa.next(step)) {
      if (ssa.opOf(step) === Op.TargetIntrinsic || hasVector(ssa, step)) steps.push(step);
    }
  }
  return steps;
}

function hasVector(ssa: SsaFunction, step: StepId): boolean {
  for (let index = ssa.operandCount(step) - 1; index >= 0; index--) {
    if (isVector(ssa.typeOf(ssa.operand(step, index)))) return true;
  }
  for (let index = ssa.resultCount(step) - 1; index >= 0; index--) {
    if (isVector(ssa.typeOf(ssa.resultAt(step, index)))) return true;
  }
  return false;
}

/** Unoptimised code keeps its dead steps, but these are none of the source's, and may stand in a tail call's way. */
export function dropUnused(ssa: SsaFunction, firstMade: StepId): void {
  const uses = newIntegers(ssa.localCount);
  const count = (step: StepId, change: number): void => {
    for (const operand of ssa.argumentsOf(step)) if (isLocal(operand)) uses[operand] += change;
  };
  for (const step of ssa.allSteps()) count(step, 1);
  for (let step = ssa.stepCount - 1; step >= firstMade; step--) {
    if (ssa.opOf(step) !== Op.Vector || uses[ssa.result(step)] > 0) continue;
    count(step, -1);
    ssa.remove(step);
  }
}
