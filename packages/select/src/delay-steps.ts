import { NONE } from '@placement/contracts';
import { type BlockId, Op, type SsaFunction, type SsaOperand, type StepId } from '@placement/ir';
import type { Uses } from './uses.js';

/**
 * In `*p++ = x`, the next `p` is made while the old one is still needed, so the two can't share a register. This moves
 * each such step down its block, to just before its first use there or to the end.
 */
export function delaySteps(ssa: SsaFunction, uses: Uses): void {
  let steps: Set<StepId> | undefined;
  for (let block = 0; block < ssa.blockCount; block++) {
    for (let phi = ssa.firstStep(block); ssa.opOf(phi) === Op.Phi; phi = ssa.next(phi)) {
      for (let index = 0; index < ssa.operandCount(phi); index++) {
        const step = uses.definitionOf(ssa.operand(phi, index));
        if (step !== NONE && stepsBusyPhi(ssa, uses, step)) (steps ??= new Set()).add(step);
      }
    }
  }
  if (steps === undefined) return;
  const homes = new Set<BlockId>();
  for (const step of steps) homes.add(ssa.blockOf(step));
  for (const home of homes) delayIn(ssa, home, steps);
}

/** Whether it adds a constant to a phi that has other uses. */
function stepsBusyPhi(ssa: SsaFunction, uses: Uses, step: StepId): boolean {
  const op = ssa.opOf(step);
  if (op === Op.Address ? ssa.indexOf(step) !== NONE : op !== Op.Add || ssa.rightOf(step) >= 0) return false;
  const stepped = ssa.operand(step, 0);
  const phi = uses.definitionOf(stepped);
  return phi !== NONE && ssa.opOf(phi) === Op.Phi && uses.countOf(stepped) > 1;
}

function delayIn(ssa: SsaFunction, block: BlockId, steps: ReadonlySet<StepId>): void {
  const waiting = new Map<SsaOperand, StepId>();
  const terminator = ssa.terminatorOf(block);
  for (let step = ssa.afterPhis(block); step !== terminator; step = ssa.next(step)) {
    for (let index = 0; waiting.size > 0 && index < ssa.operandCount(step); index++) {
      const released = waiting.get(ssa.operand(step, index));
      if (released === undefined) continue;
      waiting.delete(ssa.operand(step, index));
      ssa.moveBefore(released, step);
    }
    if (steps.has(step)) waiting.set(ssa.result(step), step);
  }
  for (const step of waiting.values()) ssa.moveBefore(step, terminator);
}
