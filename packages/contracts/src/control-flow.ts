import { groupBy, type Groups, ownersOf } from './columns.js';
import { type BlockId, type EdgeId, type InstructionId, NONE } from './ids.js';
import type { ProblemColumns } from './problem-columns.js';
import { newIntegers } from './slabs.js';

/** Where the consumer puts an edge's edits. */
export enum EdgeSite {
  /** Before the source's terminator, which is a plain jump. */
  EndOfSource,
  /** Before the first instruction of the target, and its edits. Nothing else leads there. */
  StartOfTarget,
  /** In a new block. */
  OwnBlock,
}

/** What follows from a Problem's edges. Blocks that the entry can't reach, and their edges, are left out. */
export class ControlFlow {
  /** The reachable blocks, each before its successors but for back edges. */
  readonly reversePostorder: Int32Array;
  private readonly rank: Int32Array;
  private readonly sources: Int32Array;
  private readonly blocks: Int32Array;
  private readonly incoming: Groups;

  constructor(private readonly columns: ProblemColumns) {
    const blockCount = columns.blockEdgeStart.length - 1;
    this.reversePostorder = reversePostorder(columns, blockCount);
    this.rank = newIntegers(blockCount).fill(NONE);
    for (let rank = 0; rank < this.reversePostorder.length; rank++) this.rank[this.reversePostorder[rank]] = rank;
    this.sources = ownersOf(columns.blockEdgeStart);
    this.blocks = ownersOf(columns.blockInstructionStart);
    const targets =
      this.reversePostorder.length === blockCount
        ? columns.edgeTarget
        : columns.edgeTarget.map((target, edge) => (this.isReachable(this.sources[edge]) ? target : NONE));
    this.incoming = groupBy(targets, blockCount);
  }

  isReachable(block: BlockId): boolean {
    return this.rank[block] !== NONE;
  }

  /** The block's index in `reversePostorder`. */
  rankOf(block: BlockId): number {
    return this.rank[block];
  }

  blockOf(instruction: InstructionId): BlockId {
    return this.blocks[instruction];
  }

  sourceOf(edge: EdgeId): BlockId {
    return this.sources[edge];
  }

  incomingCount(block: BlockId): number {
    return this.incoming.start[block + 1] - this.incoming.start[block];
  }

  incomingEdge(block: BlockId, index: number): EdgeId {
    return this.incoming.items[this.incoming.start[block] + index];
  }

  siteOf(edge: EdgeId): EdgeSite {
    const { columns } = this;
    const source = this.sources[edge];
    const last = columns.blockInstructionStart[source + 1] - 1;
    const isPlainJump =
      columns.blockEdgeStart[source + 1] - columns.blockEdgeStart[source] === 1 &&
      columns.instructionTraits[last] === 0 &&
      columns.instructionOperandStart[last] === columns.instructionOperandStart[last + 1] &&
      columns.instructionClobberStart[last] === columns.instructionClobberStart[last + 1];
    if (isPlainJump) return EdgeSite.EndOfSource;
    const target = columns.edgeTarget[edge];
    return target !== 0 && this.incomingCount(target) === 1 ? EdgeSite.StartOfTarget : EdgeSite.OwnBlock;
  }
}

function reversePostorder({ blockEdgeStart, edgeTarget }: ProblemColumns, blockCount: number): Int32Array {
  const order = newIntegers(blockCount);
  const nextEdge = newIntegers(blockCount).fill(NONE);
  const path = [0];
  nextEdge[0] = 0;
  let filled = blockCount;
  while (path.length > 0) {
    const block = path[path.length - 1];
    if (nextEdge[block] === blockEdgeStart[block + 1]) {
      order[--filled] = block;
      path.pop();
      continue;
    }
    const target = edgeTarget[nextEdge[block]++];
    if (nextEdge[target] !== NONE) continue;
    nextEdge[target] = blockEdgeStart[target];
    path.push(target);
  }
  return filled === 0 ? order : order.slice(filled);
}
