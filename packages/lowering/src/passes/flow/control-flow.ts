import { newIntegers, NONE } from '@placement/contracts';
import { FlowGraph, type Graph } from '@placement/flow';
import { type BlockId, Op, type SsaFunction, type SsaOperand, type StepId } from '@placement/ir';

/**
 * The reachable blocks of a function and their edges, true until a pass next changes a terminator.
 *
 * Building it also tidies up after such a pass: each phi comes to have exactly one input for each predecessor, in their
 * order. Unreachable blocks stay in the function, and passes skip them by walking `order`.
 */
export class ControlFlow {
  readonly graph: FlowGraph;
  readonly blockCount: number;
  /** Reverse postorder, so a def comes before each use but a phi's. */
  readonly order: Int32Array;
  /** Each block's index in `order`. */
  readonly rank: Int32Array;
  private readonly successors: Graph;
  private readonly predecessors: Graph;

  /** It empties `origins`, which `Draft` explains. */
  constructor(ssa: SsaFunction, origins: Map<BlockId, BlockId>) {
    this.blockCount = ssa.blockCount;
    this.successors = ssa.edges();
    this.graph = new FlowGraph(this.successors);
    this.order = this.graph.reversePostorder;
    this.rank = this.graph.rank;
    this.predecessors = this.graph.predecessors;
    dropIdleEdges(this.predecessors, this.rank);
    if (ssa.countMade(Op.Phi) > 0) this.alignPhis(ssa, origins);
    if (origins.size > 0) origins.clear();
  }

  /** One for each target of its terminator. */
  successorCount(block: BlockId): number {
    return this.successors.starts[block + 1] - this.successors.starts[block];
  }

  successor(block: BlockId, way: number): BlockId {
    return this.successors.ends[this.successors.starts[block + 1] - 1 - way];
  }

  /** Each is reachable, and stands once. */
  predecessorCount(block: BlockId): number {
    return this.predecessors.starts[block + 1] - this.predecessors.starts[block];
  }

  predecessor(block: BlockId, way: number): BlockId {
    return this.predecessors.ends[this.predecessors.starts[block] + way];
  }

  /** `NONE` unless it has exactly one. */
  onlyPredecessor(block: BlockId): BlockId {
    return this.predecessorCount(block) === 1 ? this.predecessor(block, 0) : NONE;
  }

  private alignPhis(ssa: SsaFunction, origins: ReadonlyMap<BlockId, BlockId>): void {
    // By source: its input, and the phi that it is of.
    const inputs = newIntegers(this.blockCount);
    const owners = newIntegers(this.blockCount).fill(NONE);
    for (let rank = 1; rank < this.order.length; rank++) {
      const block = this.order[rank];
      for (let phi = ssa.firstStep(block); ssa.opOf(phi) === Op.Phi; phi = ssa.next(phi)) {
        if (!this.isAligned(ssa, phi, block)) this.align(ssa, phi, origins, inputs, owners);
      }
    }
  }

  private isAligned(ssa: SsaFunction, phi: StepId, block: BlockId): boolean {
    const ways = this.predecessorCount(block);
    if (ssa.targetCount(phi) !== ways) return false;
    for (let way = 0; way < ways; way++) if (ssa.target(phi, way) !== this.predecessor(block, way)) return false;
    return true;
  }

  private align(
    ssa: SsaFunction,
    phi: StepId,
    origins: ReadonlyMap<BlockId, BlockId>,
    inputs: Int32Array,
    owners: Int32Array,
  ): void {
    for (let way = 0; way < ssa.targetCount(phi); way++) {
      const source = ssa.target(phi, way);
      inputs[source] = ssa.operand(phi, way);
      owners[source] = phi;
    }
    const block = ssa.blockOf(phi);
    const ways = this.predecessorCount(block);
    ssa.resize(phi, ways, ways);
    for (let way = 0; way < ways; way++) {
      const source = this.predecessor(block, way);
      const input: SsaOperand = inputs[owners[source] === phi ? source : (origins.get(source) ?? source)];
      ssa.setOperand(phi, way, input);
      ssa.setTarget(phi, way, source);
    }
  }
}

/** An edge that is repeated, or comes from an unreachable block, means nothing to phis, dominators or loops. */
function dropIdleEdges({ starts, ends }: Graph, rank: Int32Array): void {
  for (let block = 0, edge = 0, kept = 0; block < rank.length; block++) {
    for (let last = NONE; edge < starts[block + 1]; edge++) {
      if (ends[edge] !== last && rank[ends[edge]] !== NONE) last = ends[kept++] = ends[edge];
    }
    starts[block + 1] = kept;
  }
}

/** Each index holds itself. */
export function identity(length: number): Int32Array {
  const numbers = newIntegers(length);
  for (let index = 0; index < length; index++) numbers[index] = index;
  return numbers;
}
