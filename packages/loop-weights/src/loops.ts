import { type BlockId, newIntegers, NONE, type Problem } from '@placement/contracts';

/** Both columns are by block. A loop is known by its header. */
export interface Loops {
  /** How many loops the block is in. */
  readonly depths: Int32Array;
  /** The innermost loop that the block is in, other than one that it heads itself, or `NONE`. */
  readonly enclosingHeader: Int32Array;
}

/**
 * Finds the loops, and how they nest.
 *
 * A header is the target of an edge that goes back in reverse postorder. Its loop is what reaches such an edge without
 * passing a block that comes before the header, which serves irreducible loops too. Inner loops are found first and
 * collapsed into their headers, so each edge is followed about once.
 */
export function findLoops(problem: Problem): Loops {
  const { flow } = problem;
  const order = flow.reversePostorder;
  const enclosingHeader = newIntegers(problem.blockCount).fill(NONE);
  const collapsedInto = newIntegers(problem.blockCount).fill(NONE);
  const depths = newIntegers(problem.blockCount);
  const pending: BlockId[] = [];

  function outermost(block: BlockId): BlockId {
    let root = block;
    while (collapsedInto[root] !== NONE) root = collapsedInto[root];
    while (block !== root) {
      const next = collapsedInto[block];
      collapsedInto[block] = root;
      block = next;
    }
    return root;
  }

  function queuePredecessors(block: BlockId, leastRank: number): void {
    for (let index = 0; index < flow.incomingCount(block); index++) {
      const source = flow.sourceOf(flow.incomingEdge(block, index));
      if (flow.rankOf(source) >= leastRank) pending.push(source);
    }
  }

  for (let rank = order.length - 1; rank >= 0; rank--) {
    const header = order[rank];
    queuePredecessors(header, rank);
    if (pending.length > 0) depths[header] = 1;
    for (let next = pending.pop(); next !== undefined; next = pending.pop()) {
      const member = outermost(next);
      if (member === header) continue;
      enclosingHeader[member] = collapsedInto[member] = header;
      queuePredecessors(member, rank);
    }
  }
  for (const block of order) if (enclosingHeader[block] !== NONE) depths[block] += depths[enclosingHeader[block]];
  return { depths, enclosingHeader };
}
