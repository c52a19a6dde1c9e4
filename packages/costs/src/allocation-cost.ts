import { type Allocation, Constraint, EditKind, type Gap, type InstructionId } from '@placement/contracts';
import { InstructionTrait, isSlot, type Machine, type Problem, type Weights } from '@placement/contracts';
import { Price } from './price.js';

const EDIT_PRICES: Record<EditKind, number> = {
  [EditKind.Move]: Price.move,
  [EditKind.Spill]: Price.transfer,
  [EditKind.Reload]: Price.transfer,
  [EditKind.Remat]: Price.remat,
};

/** What an Allocation is expected to cost when it runs, and the parts of that which are no edits. */
export interface AllocationCost {
  /** The operands that are read or written in a slot. */
  readonly slotOperands: number;
  /** The callee-saved registers that the function must save. */
  readonly saves: number;
  /** The prices of the edits, the slot operands and the saves, each as often as it is expected to run. */
  readonly cost: number;
}

/** What an Allocation adds to its Problem. Of the Weights it reads the frequencies alone. */
export function allocationCost(
  machine: Machine,
  problem: Problem,
  allocation: Allocation,
  weights: Weights,
): AllocationCost {
  const saves = allocation.clobbered.filter((register) => machine.registers[register].isCalleeSaved).length;
  let cost = saves * Price.save * weights.frequencyOf(0);
  let slotOperands = 0;
  for (let block = 0; block < problem.blockCount; block++) {
    for (let at = problem.firstInstruction(block); at < problem.endInstruction(block); at++) {
      const accesses = slotAccesses(problem, allocation, at);
      const edits = editCost(allocation, allocation.gapBefore(at)) + editCost(allocation, allocation.gapAfter(at));
      slotOperands += accesses;
      cost += (edits + accesses * Price.stackAccess) * weights.frequencyOf(block);
    }
  }
  for (let edge = 0; edge < problem.edgeCount; edge++) {
    cost += editCost(allocation, allocation.gapOn(edge)) * weights.edgeFrequency(problem, edge);
  }
  return { slotOperands, saves, cost };
}

function editCost(allocation: Allocation, gap: Gap): number {
  let cost = 0;
  for (let edit = allocation.firstEdit(gap); edit < allocation.endEdit(gap); edit++) {
    cost += EDIT_PRICES[allocation.kindOf(edit)];
  }
  return cost;
}

/** A copy's work is in its edits, and neither an `undefined` nor a `state` operand touches its place. */
function slotAccesses(problem: Problem, allocation: Allocation, at: InstructionId): number {
  if (problem.instructionIs(at, InstructionTrait.Copy | InstructionTrait.Undefined)) return 0;
  let count = 0;
  for (let operand = problem.firstOperand(at); operand < problem.endOperand(at); operand++) {
    if (isSlot(allocation.locationOf(operand)) && problem.constraintOf(operand) !== Constraint.State) count++;
  }
  return count;
}
