import { type Block, successorsOf } from '@placement/ir';
import { constantIntegerOf } from './value.js';

/** The blocks that control can reach, where a branch on a constant goes one way. */
export function reachableBlocks(blocks: readonly Block[]): Set<Block> {
  const reached = new Set([blocks[0]]);
  for (const { terminator } of reached) {
    const condition = terminator.kind === 'branch' ? constantIntegerOf(terminator.condition) : undefined;
    if (terminator.kind === 'branch' && condition !== undefined) {
      reached.add(blocks[condition === 0n ? terminator.whenFalse : terminator.whenTrue]);
    } else for (const target of successorsOf(terminator)) reached.add(blocks[target]);
  }
  return reached;
}
