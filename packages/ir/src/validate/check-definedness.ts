import { newIntegers, NONE } from '@placement/contracts';
import type { Dominators, Graph } from '@placement/flow';
import type { BlockId, LocalId } from '../operands.js';
import type { FunctionChecker, OpenUse } from './function-checker.js';

/** Checks that each path to a use passes a def, now that all defs are known. */
export function checkDefinedness(checker: FunctionChecker): void {
  const { definingBlock, dominators, ssa } = checker;
  const ofMutables = new Map<LocalId, OpenUse[]>();
  for (const use of checker.openUses) {
    const { local, block } = use;
    const defining = definingBlock[local];
    if (defining === NONE) checker.fail(`${checker.spell(local)} is never given a value`, use.step);
    if (defining === block ? !dominators.isReachable(block) : dominators.dominates(defining, block)) continue;
    if (!ssa.isMutable(local)) undefinedUse(checker, use);
    if (ofMutables.get(local)?.push(use) === undefined) ofMutables.set(local, [use]);
  }
  if (ofMutables.size === 0) return;

  const search = new AssignmentSearch(checker.splitFlow.predecessors, dominators);
  for (const [local, uses] of ofMutables) {
    search.start(local, checker.assigningBlocks[local]);
    for (const use of uses) if (!search.isAssigned(use.block, use.atEnd)) undefinedUse(checker, use);
  }
}

function undefinedUse(checker: FunctionChecker, use: OpenUse): never {
  return checker.fail(`${checker.spell(use.local)} has no value yet on some path to here`, use.step);
}

/**
 * Walks backwards from a mutable local's uses until each path meets an assignment. The uses of one local share their
 * marks, and a block below the first assignment ends the walk, so a local that is set at the top costs one step.
 */
class AssignmentSearch {
  /** The local that is known, or being shown, to have a value at each block's end. */
  private readonly settled: Int32Array;
  private local: LocalId = NONE;
  private firstAssignment: BlockId = 0;

  constructor(
    private readonly predecessors: Graph,
    private readonly dominance: Dominators,
  ) {
    this.settled = newIntegers(predecessors.starts.length - 1).fill(NONE);
  }

  start(local: LocalId, assigningBlocks: readonly BlockId[]): void {
    this.local = local;
    this.firstAssignment = assigningBlocks[0];
    for (const block of assigningBlocks) this.settled[block] = local;
  }

  isAssigned(start: BlockId, atEnd: boolean): boolean {
    const { settled, local, firstAssignment } = this;
    const { starts, ends } = this.predecessors;
    const pending = atEnd && settled[start] === local ? [] : [start];
    for (let block = pending.pop(); block !== undefined; block = pending.pop()) {
      if (block === 0) return false;
      if (block !== firstAssignment && this.dominance.dominates(firstAssignment, block)) continue;
      for (let edge = starts[block]; edge < starts[block + 1]; edge++) {
        if (settled[ends[edge]] === local) continue;
        settled[ends[edge]] = local;
        pending.push(ends[edge]);
      }
    }
    return true;
  }
}
