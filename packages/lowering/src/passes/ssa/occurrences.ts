import { NONE } from '@placement/contracts';
import { type BlockId, isLocal, type LocalId, Op, type SsaFunction, type SsaOperand } from '@placement/ir';
import type { ControlFlow } from '../flow/control-flow.js';
import { Lists } from '../lists.js';
import { PhiInputs } from './phi-inputs.js';

/** By local that is wanted: the blocks that assign it, and those that read it before any assignment of their own. */
export function findOccurrences(
  ssa: SsaFunction,
  flow: ControlFlow,
  isWanted: (local: LocalId) => boolean,
): { defs: Lists; uses: Lists } {
  const [defs, uses] = [new Lists(ssa.localCount), new Lists(ssa.localCount)];
  let block: BlockId = 0;
  const noteUse = (operand: SsaOperand): SsaOperand => {
    if (isLocal(operand) && isWanted(operand) && !defs.startsWith(operand, block)) uses.addOnce(operand, block);
    return operand;
  };
  const phiInputs = new PhiInputs(ssa, flow);
  for (const parameter of ssa.parameters) defs.add(parameter, block);
  for (let rank = 0; rank < flow.order.length; rank++) {
    block = flow.order[rank];
    for (let step = ssa.firstStep(block); step !== NONE; step = ssa.next(step)) {
      const reads = ssa.opOf(step) === Op.Phi ? 0 : ssa.operandCount(step);
      for (let index = 0; index < reads; index++) noteUse(ssa.operand(step, index));
      for (let index = 0; index < ssa.resultCount(step); index++) {
        if (isWanted(ssa.resultAt(step, index))) defs.addOnce(ssa.resultAt(step, index), block);
      }
    }
    phiInputs.replaceFrom(block, noteUse);
  }
  return { defs, uses };
}
