import type { Dominators, Graph } from '@placement/flow';
import type { BlockId, LocalId } from '../operands.js';
import { type ExposedUse, type FunctionChecker, NOWHERE } from './function-checker.js';

/** Checks that each path to a use passes a def. A phi's operand is used at the end of its predecessor. */
export function checkDefinedness(
  checker: FunctionChecker,
  usesOnEdges: readonly ExposedUse[],
  predecessors: Graph,
  dominance: Dominators,
): void {
  const { definingBlock, definition, exposedUses } = checker;
  const open = new Map<LocalId, { use: ExposedUse; atEnd: boolean }[]>();

  function checkUse(use: ExposedUse, atEnd: boolean): void {
    const defining = definingBlock[use.local];
    if (defining === NOWHERE) checker.fail(`${checker.spell(use.local)} is never given a value`, use.position);
    if (defining === use.block ? atEnd || !dominance.isReachable(use.block) : dominance.dominates(defining, use.block))
      return;
    if (!definition.locals[use.local].mutable) undefinedUse(checker, use);
    const uses = open.get(use.local) ?? [];
    uses.push({ use, atEnd });
    open.set(use.local, uses);
  }

  for (let index = 0; index < exposedUses.length; index++) checkUse(exposedUses[index], false);
  for (let index = 0; index < usesOnEdges.length; index++) checkUse(usesOnEdges[index], true);
  if (open.size === 0) return;

  const search = new AssignmentSearch(predecessors, dominance);
  for (const [local, uses] of open) {
    search.start(local, checker.assigningBlocks.get(local) ?? []);
    for (const { use, atEnd } of uses) if (!search.isAssigned(use.block, atEnd)) undefinedUse(checker, use);
  }
}

function undefinedUse(checker: FunctionChecker, use: ExposedUse): never {
  return checker.fail(`${checker.spell(use.local)} has no value yet on some path to here`, use.position);
}

/**
 * Walks backwards from a mutable local's uses until each path meets an assignment. The uses of one local share their
 * marks, and a block below the first assignment ends the walk, so a local that is set at the top costs one step.
 */
class AssignmentSearch {
  /** The local that is known, or being shown, to have a value at each block's end. */
  private readonly settled: Int32Array;
  private local: LocalId = NOWHERE;
  private firstAssignment: BlockId = 0;

  constructor(
    private readonly predecessors: Graph,
    private readonly dominance: Dominators,
  ) {
    this.settled = new Int32Array(predecessors.starts.length - 1).fill(NOWHERE);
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
