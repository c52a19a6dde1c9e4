import { successorsOf, type BlockId, type Operand, type Phi } from '@placement/ir';
import type { Draft } from '../draft.js';

const UNSEEN = -1;

/**
 * The reachable blocks of a draft and their edges, true until a pass next changes a terminator.
 *
 * Building it also tidies up after such a pass: each phi comes to have exactly one input for each predecessor, in the
 * order of `predecessors`. Unreachable blocks stay in the draft, and passes skip them by walking `order`.
 */
export class ControlFlow {
  /** Reverse postorder, so a def comes before each use but a phi's. */
  readonly order: BlockId[] = [];
  /** The order in which the depth-first search first met the blocks. */
  readonly preorder: BlockId[] = [];
  /** One entry for each edge. */
  readonly successors: (readonly BlockId[])[];
  /** Each stands once. */
  readonly predecessors: BlockId[][];
  /** Each block's index in `order`. */
  readonly rank: number[];
  /** Each block's index in `preorder`. */
  readonly entered: number[];
  /** The block from which the search reached each. */
  readonly parent: BlockId[];

  constructor(draft: Draft) {
    const count = draft.blocks.length;
    this.successors = new Array<readonly BlockId[]>(count);
    this.predecessors = new Array<BlockId[]>(count);
    this.rank = filled(count, UNSEEN);
    this.entered = filled(count, UNSEEN);
    this.parent = filled(count, UNSEEN);
    this.findPredecessors(this.search(draft));
    this.alignPhis(draft);
  }

  /** Whether the search reached `block` by way of `ancestor`. Each block is its own ancestor. */
  descendsFrom(block: BlockId, ancestor: BlockId): boolean {
    return this.entered[ancestor] <= this.entered[block] && this.rank[ancestor] <= this.rank[block];
  }

  /** Gives each block's number of incoming edges. */
  private search(draft: Draft): number[] {
    const { successors, entered, parent, order } = this;
    const remaining = filled(draft.blocks.length, 0);
    const edgeCounts = remaining.slice();
    for (let block: BlockId = 0; block !== UNSEEN;) {
      if (entered[block] === UNSEEN) {
        entered[block] = this.preorder.push(block) - 1;
        successors[block] = successorsOf(draft.blocks[block].terminator);
        remaining[block] = successors[block].length;
      }
      if (remaining[block] === 0) {
        order.push(block);
        block = parent[block];
        continue;
      }
      // Last successor first, which leaves the first one earliest in the reversed order.
      const next = successors[block][--remaining[block]];
      edgeCounts[next]++;
      if (entered[next] === UNSEEN) {
        parent[next] = block;
        block = next;
      }
    }
    order.reverse();
    for (let index = 0; index < order.length; index++) this.rank[order[index]] = index;
    return edgeCounts;
  }

  private findPredecessors(edgeCounts: readonly number[]): void {
    const { predecessors, successors, rank, order } = this;
    const found = filled(rank.length, 0);
    for (let index = 0; index < order.length; index++) {
      predecessors[order[index]] = new Array<BlockId>(edgeCounts[order[index]]);
    }
    for (let block = 0; block < rank.length; block++) {
      if (rank[block] === UNSEEN) continue;
      const targets = successors[block];
      for (let index = 0; index < targets.length; index++) {
        const target = targets[index];
        const sources = predecessors[target];
        const isRepeat = found[target] > 0 && sources[found[target] - 1] === block;
        if (isRepeat) sources.pop();
        else sources[found[target]++] = block;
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
