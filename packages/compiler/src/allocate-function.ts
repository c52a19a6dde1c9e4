import { allocate, type Allocated, allocateInSlots, allocationSteps, type AllocateOptions } from '@placement/allocate';
import { countEdits, type EditCounts, variableLocations } from '@placement/allocate';
import type { Allocation, Machine, Problem, VariableLocations } from '@placement/contracts';
import { loopWeights } from '@placement/loop-weights';
import { describeHomes, type FunctionHomes } from './homes.js';
import type { Steps } from './lockstep.js';
import { isBuiltIn, type Strategy } from './options.js';

/** One function as the allocator gets it, with the Machine that it is to be allocated on. */
export interface SelectedProblem {
  readonly machine: Machine;
  readonly problem: Problem;
}

/** What allocation has added to one function. */
export interface FunctionStatistics extends EditCounts {
  readonly name: string;
  /** As selected, before any edit. */
  readonly instructions: number;
  /** Why the allocator or the split method took a cheaper way than usual. Absent if neither did. */
  readonly fallbacks?: readonly string[];
}

/** What printing needs. */
export interface Outcome {
  readonly allocation: Allocation;
  readonly locations: VariableLocations | undefined;
  readonly statistics: FunctionStatistics;
  readonly homes: FunctionHomes | undefined;
}

/** Given the names of the function's locals, it also describes their homes. */
export function* allocateFunction(
  { machine, problem }: SelectedProblem,
  { allocator, ...strategy }: Strategy,
  observe: AllocateOptions['observe'],
  localNames: readonly string[] | undefined,
): Steps<Outcome> {
  const fallbacks = new Set<string>();
  const noteFallback = (reason: string) => void fallbacks.add(String(reason));
  let allocated: Allocated;
  if (allocator === undefined) allocated = allocateInSlots(machine, problem, { observe });
  else {
    const options = { ...strategy, allocator, observe, noteFallback };
    // A caller's own phases may keep state between them, so they see each function from start to end.
    allocated = isBuiltIn(options)
      ? yield* allocationSteps(machine, problem, options)
      : allocate(machine, problem, options);
  }
  const hasBindings = problem.columns.bindingKind.length > 0;
  const locations = hasBindings ? variableLocations(machine, problem, allocated) : undefined;
  // Weights that the caller has replaced must not colour the statistics.
  const counts = countEdits(strategy.weights ? { ...allocated, weights: loopWeights(allocated) } : allocated);
  const statistics = {
    name: problem.name,
    instructions: problem.instructionCount,
    ...counts,
    ...(fallbacks.size > 0 && { fallbacks: [...fallbacks] }),
  };
  const homes = localNames && describeHomes(localNames, machine, problem, allocated);
  return { allocation: allocated.allocation, locations, statistics, homes };
}
