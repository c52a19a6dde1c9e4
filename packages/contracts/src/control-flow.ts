import { countKeys, fillGroups, fillOwners } from './columns.js';
import { type BlockId, type EdgeId, type InstructionId, NONE, type OperandId } from './ids.js';
import type { ProblemColumns } from './problem-columns.js';
import { ownIntegers } from './own-memory.js';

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
  // The columns behind the accessors, for the hottest loops.
  readonly blockRank: Int32Array;
  readonly edgeSource: Int32Array;
  readonly instructionBlock: Int32Array;
  readonly operandInstruction: Int32Array;
  /** For each block, a run of the edges that lead to it. */
  readonly incomingStart: Int32Array;
  readonly incomingEdges: Int32Array;

  constructor(private readonly columns: ProblemColumns) {
    const blockCount = columns.blockEdgeStart.length - 1;
    const edgeCount = columns.edgeTarget.length;
    const [order, blockRank, edgeSource, instructionBlock, operandInstruction, start, items] = ownIntegers(
      blockCount,
      blockCount,
      edgeCount,
      columns.instructionOpcode.length,
      columns.operandValue.length,
      blockCount + 1,
      edgeCount,
    );
    this.reversePostorder = orderBlocks(columns, order, blockRank);
    fillOwners(columns.blockEdgeStart, edgeSource);
    fillOwners(columns.blockInstructionStart, instructionBlock);
    fillOwners(columns.instructionOperandStart, operandInstruction);
    const targets =
      this.reversePostorder.length === blockCount
        ? columns.edgeTarget
        : columns.edgeTarget.map((target, edge) => (blockRank[edgeSource[edge]] === NONE ? NONE : target));
    countKeys(targets, start);
    fillGroups(targets, start, items);
    this.blockRank = blockRank;
    this.edgeSource = edgeSource;
    this.instructionBlock = instructionBlock;
    this.operandInstruction = operandInstruction;
    this.incomingStart = start;
    this.incomingEdges = items;
  }

  isReachable(block: BlockId): boolean {
    return this.blockRank[block] !== NONE;
  }

  /** The block's index in `reversePostorder`. */
  rankOf(block: BlockId): number {
    return this.blockRank[block];
  }

  blockOf(instruction: InstructionId): BlockId {
    return this.instructionBlock[instruction];
  }

  instructionOf(operand: OperandId): InstructionId {
    return this.operandInstruction[operand];
  }

  sourceOf(edge: EdgeId): BlockId {
    return this.edgeSource[edge];
  }

  incomingCount(block: BlockId): number {
    return this.incomingStart[block + 1] - this.incomingStart[block];
  }

  /** The edges that lead to the block are numbered from 0 up to `incomingCount`. */
  incomingEdge(block: BlockId, index: number): EdgeId {
    return this.incomingEdges[this.incomingStart[block] + index];
  }

  /** Whether no edits may stand on it: they would need a block of their own, and it can't be split. */
  isSealed(edge: EdgeId): boolean {
    if (this.columns.edgeUnsplittable?.[edge] !== 1) return false;
    return this.isReachable(this.edgeSource[edge]) && this.siteOf(edge) === EdgeSite.OwnBlock;
  }

  siteOf(edge: EdgeId): EdgeSite {
    const { columns } = this;
    const source = this.edgeSource[edge];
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

/** Fills both columns, and gives the part of the order that is used. */
function orderBlocks({ blockEdgeStart, edgeTarget }: ProblemColumns, order: Int32Array, ranks: Int32Array): Int32Array {
  // The search's path grows from the order's start, as the finished blocks do from its end.
  const nextEdge = ranks.fill(NONE);
  nextEdge[0] = 0;
  let filled = order.length;
  for (let depth = 0; depth >= 0;) {
    const block = order[depth];
    const edge = nextEdge[block];
    if (edge === blockEdgeStart[block + 1]) {
      order[--filled] = block;
      depth--;
      continue;
    }
    nextEdge[block] = edge + 1;
    const target = edgeTarget[edge];
    if (nextEdge[target] !== NONE) continue;
    nextEdge[target] = blockEdgeStart[target];
    order[++depth] = target;
  }
  for (let index = filled; index < order.length; index++) ranks[order[index]] = index - filled;
  return filled === 0 ? order : order.subarray(filled);
}
