import { EditKind, type Gap } from '@placement/contracts';
import type { Allocated } from './allocate.js';

/**
 * How many instructions of each kind allocation has added. A weighted count takes each edit as often as its block or
 * edge runs.
 */
export interface EditCounts {
  readonly spills: number;
  readonly reloads: number;
  readonly moves: number;
  readonly remats: number;
  readonly weightedSpills: number;
  readonly weightedReloads: number;
  readonly weightedMoves: number;
  /** How many slots the function needs. */
  readonly slots: number;
}

/** Counts the spills, reloads, moves and remats that were inserted, plainly and by how often each runs. */
export function countEdits({ problem, allocation, weights }: Allocated): EditCounts {
  const plain = [0, 0, 0, 0];
  const weighted = new Float64Array(plain.length);
  const add = (first: Gap, last: Gap, frequency: number): void => {
    for (let edit = allocation.firstEdit(first); edit < allocation.endEdit(last); edit++) {
      plain[allocation.kindOf(edit)]++;
      weighted[allocation.kindOf(edit)] += frequency;
    }
  };
  for (let block = 0; block < problem.blockCount; block++) {
    const first = allocation.gapBefore(problem.firstInstruction(block));
    add(first, allocation.gapAfter(problem.terminatorOf(block)), weights.frequencyOf(block));
  }
  for (let edge = 0; edge < problem.edgeCount; edge++) {
    add(allocation.gapOn(edge), allocation.gapOn(edge), weights.edgeFrequency(problem, edge));
  }
  return {
    spills: plain[EditKind.Spill],
    reloads: plain[EditKind.Reload],
    moves: plain[EditKind.Move],
    remats: plain[EditKind.Remat],
    weightedSpills: weighted[EditKind.Spill],
    weightedReloads: weighted[EditKind.Reload],
    weightedMoves: weighted[EditKind.Move],
    slots: allocation.slotCount,
  };
}
