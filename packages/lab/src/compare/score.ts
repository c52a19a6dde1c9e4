import { type Allocated, countEdits, type EditCounts } from '@placement/allocate';
import type { Machine } from '@placement/contracts';
import { allocationCost, type AllocationCost } from '@placement/costs';
import { loopWeights } from '@placement/loop-weights';

/** The counts of an Allocation's edits, and their cost. */
export interface Score extends EditCounts, AllocationCost {}

/**
 * Prices the verified Allocation by the Problem's own block frequencies, or else ten to the power of the loop depth. It
 * never reads the weights that the allocator was given, which a plug-in may have made.
 */
export function score(machine: Machine, allocated: Allocated): Score {
  const { problem, allocation } = allocated;
  const weights = loopWeights({ problem });
  return { ...countEdits({ ...allocated, weights }), ...allocationCost(machine, problem, allocation, weights) };
}
