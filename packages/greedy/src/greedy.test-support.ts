import { type Allocator, type AllocatorInput, EditKind, type Machine, type Problem } from '@placement/contracts';
import { computeHints } from '@placement/hints';
import { admissionMasks } from '@placement/interference';
import { computeLiveness } from '@placement/liveness';
import { loopWeights } from '@placement/loop-weights';
import { rewrite } from '@placement/rewrite';
import { assignSlots } from '@placement/slots';
import { verifyAllocation, verifyPlacement } from '@placement/verifier';

export function inputOf(machine: Machine, problem: Problem, weights = loopWeights({ problem })): AllocatorInput {
  const liveness = computeLiveness(problem);
  const input = { machine, problem, liveness, weights, masks: admissionMasks(machine, problem, liveness) };
  return { ...input, hints: computeHints(input) };
}

/** Verifies the result, and counts its edits. A weighted count takes each as often as it runs. */
export function editsOf(allocator: Allocator, input: AllocatorInput) {
  const { machine, problem, liveness, weights } = input;
  const placement = assignSlots(problem, liveness, allocator.place(input));
  verifyPlacement(machine, problem, placement);
  const allocation = rewrite({ ...input, placement });
  verifyAllocation(machine, problem, allocation);
  const plain = [0, 0, 0, 0];
  const weighted = [0, 0, 0, 0];
  const add = (gap: number, frequency: number): void => {
    for (let edit = allocation.firstEdit(gap); edit < allocation.endEdit(gap); edit++) {
      plain[allocation.kindOf(edit)]++;
      weighted[allocation.kindOf(edit)] += frequency;
    }
  };
  for (let at = 0; at < problem.instructionCount; at++) {
    for (const gap of [allocation.gapBefore(at), allocation.gapAfter(at)])
      add(gap, weights.frequencyOf(problem.flow.blockOf(at)));
  }
  for (let edge = 0; edge < problem.edgeCount; edge++)
    add(allocation.gapOn(edge), weights.edgeFrequency(problem, edge));
  return {
    moves: plain[EditKind.Move],
    remats: plain[EditKind.Remat],
    weightedSpills: weighted[EditKind.Spill],
    weightedReloads: weighted[EditKind.Reload],
    cost: weighted[EditKind.Move] + weighted[EditKind.Spill] + weighted[EditKind.Reload],
    slots: allocation.slotCount,
    clobbered: [...allocation.clobbered],
  };
}
