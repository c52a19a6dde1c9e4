/**
 * The race's own measure, which the driver can take as well: a move, a spill, a reload and an operand in memory each
 * cost 1 each time that they run, and a callee-saved register costs 2.
 */
import { type Allocated, countEdits } from '@placement/allocate';
import { isSlot, type Machine } from '@placement/contracts';

const SAVE_COST = 2;

export function editCost(weightedCounts: readonly number[], saves: number): number {
  return weightedCounts.reduce((sum, count) => sum + count, SAVE_COST * saves);
}

export function costOfAllocated(machine: Machine, allocated: Allocated): number {
  const { problem, allocation, weights } = allocated;
  const { weightedMoves, weightedSpills, weightedReloads } = countEdits(allocated);
  let inMemory = 0;
  for (let block = 0; block < problem.blockCount; block++) {
    const end = problem.endOperand(problem.terminatorOf(block));
    for (let operand = problem.firstOperand(problem.firstInstruction(block)); operand < end; operand++) {
      if (isSlot(allocation.locationOf(operand))) inMemory += weights.frequencyOf(block);
    }
  }
  const saves = allocation.clobbered.filter((register) => machine.registers[register].savedSize > 0).length;
  return editCost([weightedMoves, weightedSpills, weightedReloads, inMemory], saves);
}
