import { newIntegers } from '@placement/contracts';
import { FlowGraph } from '@placement/flow';
import { successorsOf, type BlockId, type Operand, type Phi } from '@placement/ir';
import type { Draft } from '../draft.js';

/**
 * The reachable blocks of a draft and their edges, true until a pass next changes a terminator.
 *
 * Building it also tidies up after such a pass: each phi comes to have exactly one input for each predecessor, in the
 * order of `predecessors`. Unreachable blocks stay in the draft, and passes skip them by walking `order`.
 */
export class ControlFlow {
  readonly graph: FlowGraph;
  /** Reverse postorder, so a def comes before each use but a phi's. */
  readonly order: BlockId[];
  /** One entry for each edge. */
  readonly successors: (readonly BlockId[])[];
  /** Each stands once. */
  readonly predecessors: BlockId[][];
  /** Each block's index in `order`. */
  readonly rank: Int32Array;

  constructor(draft: Draft) {
    const { blocks } = draft;
    this.successors = new Array<readonly BlockId[]>(blocks.length);
    for (let block = 0; block < blocks.length; block++) this.successors[block] = successorsOf(blocks[block].terminator);
    this.graph = searchBlocks(this.successors);
    this.rank = this.graph.rank;
    const { reversePostorder } = this.graph;
    this.order = new Array<BlockId>(reversePostorder.length);
    for (let rank = 0; rank < reversePostorder.length; rank++) this.order[rank] = reversePostorder[rank];
    this.predecessors = new Array<BlockId[]>(blocks.length);
    this.findPredecessors();
    this.alignPhis(draft);
  }

  private findPredecessors(): void {
    const { predecessors, successors, graph } = this;
    predecessors[0] = [];
    for (let block = 0; block < successors.length; block++) {
      if (!graph.isReachable(block)) continue;
      const targets = successors[block];
      for (let index = 0; index < targets.length; index++) {
        const sources: BlockId[] | undefined = predecessors[targets[index]];
        if (sources === undefined) predecessors[targets[index]] = [block];
        else if (sources[sources.length - 1] !== block) sources.push(block);
      }
    }
  }

  private alignPhis(draft: Draft): void {
    const inputIndex = filled(draft.blocks.length, 0);
    for (let index = 0; index < this.order.length; index++) {
      const block = this.order[index];
      const { phis } = draft.blocks[block];
      for (let phi = 0; phi < phis.length; phi++) {
        if (!sameBlocks(phis[phi].blocks, this.predecessors[block])) {
          alignPhi(phis[phi], this.predecessors[block], draft.origins, inputIndex);
        }
      }
    }
    if (draft.origins.size > 0) draft.origins.clear();
  }
}

/** It takes each block's last successor first, which leaves the first one earliest in reverse postorder. */
export function searchBlocks(successors: readonly (readonly BlockId[])[]): FlowGraph {
  const starts = newIntegers(successors.length + 1);
  for (let block = 0; block < successors.length; block++) starts[block + 1] = starts[block] + successors[block].length;
  const ends = newIntegers(starts[successors.length]);
  for (let block = 0, edge = 0; block < successors.length; block++) {
    for (let index = successors[block].length - 1; index >= 0; index--) ends[edge++] = successors[block][index];
  }
  return new FlowGraph({ starts, ends });
}

function alignPhi(phi: Phi, sources: BlockId[], origins: ReadonlyMap<BlockId, BlockId>, inputIndex: number[]): void {
  for (let index = 0; index < phi.blocks.length; index++) inputIndex[phi.blocks[index]] = index;
  const values = new Array<Operand>(sources.length);
  for (let index = 0; index < sources.length; index++) {
    const source = sources[index];
    const listed = phi.blocks[inputIndex[source]] === source;
    values[index] = phi.values[inputIndex[listed ? source : (origins.get(source) ?? source)]];
  }
  phi.values = values;
  phi.blocks = sources.slice();
}

function sameBlocks(left: readonly BlockId[], right: readonly BlockId[]): boolean {
  if (left.length !== right.length) return false;
  for (let index = 0; index < left.length; index++) if (left[index] !== right[index]) return false;
  return true;
}

/** Most functions are small, and for them a plain array is much cheaper to make than a typed one. */
export function filled(length: number, value: number): number[] {
  const numbers = new Array<number>(length);
  for (let index = 0; index < length; index++) numbers[index] = value;
  return numbers;
}

/** Each index holds itself. */
export function identity(length: number): number[] {
  const numbers = new Array<number>(length);
  for (let index = 0; index < length; index++) numbers[index] = index;
  return numbers;
}
