import { newBytes, newReals } from '@placement/contracts';
import { type BlockId, Op, type SsaFunction } from '@placement/ir';
import type { ControlFlow } from '../flow/control-flow.js';
import type { Loops } from '../flow/loops.js';
import { ownsItsTargets } from '../flow/own-edges.js';
import { COLD_PROBABILITY, type Prediction } from './probabilities.js';

/** What a taken branch costs beyond the instruction itself, in instructions. */
const TAKEN_COST = 0.25;
/** Between equals, it keeps both arms of an `if` side by side, where their jumps are short. */
const NEIGHBOUR_BONUS = 1.01;

/** A block's first or second edge: twice its id, plus 0 or 1. */
export type Edge = number;

/** Says what each edge saves if its target comes straight after its source. */
export class FallThroughs {
  /** By block: 1 if some way to it has no very unlikely edge. */
  readonly warm: Uint8Array;
  /** By edge. Zero where there is no such edge, or it can't fall through. */
  readonly savings: Float64Array;

  constructor(
    ssa: SsaFunction,
    private readonly flow: ControlFlow,
    loops: Loops,
    private readonly prediction: Prediction,
    frequencies: Float64Array,
  ) {
    const { order } = flow;
    this.warm = newBytes(flow.blockCount);
    this.savings = newReals(2 * flow.blockCount);
    this.warm[0] = 1;
    for (let rank = 0; rank < order.length; rank++) if (this.warm[order[rank]] === 1) this.warmTargetsOf(order[rank]);
    if (loops.headers.length > 0) this.warmHeaders(loops);
    for (let rank = 0; rank < order.length; rank++) {
      const op = ssa.opOf(ssa.terminatorOf(order[rank]));
      if (op === Op.Jump || op === Op.Branch)
        this.weighEdgesOf(order[rank], flow.successorCount(order[rank]), frequencies);
      else if (ownsItsTargets(op)) this.weighEdgesOf(order[rank], 1, frequencies);
    }
  }

  /** The same, by the two ends. */
  saving(from: BlockId, to: BlockId): number {
    const ways = Math.min(this.flow.successorCount(from), 2);
    for (let way = 0; way < ways; way++) if (this.flow.successor(from, way) === to) return this.savings[2 * from + way];
    return 0;
  }

  private warmTargetsOf(block: BlockId): void {
    const ways = this.flow.successorCount(block);
    for (let way = 0; way < ways; way++) {
      if (ways > 2 || this.prediction.probabilityOf(block, way) > COLD_PROBABILITY) {
        this.warm[this.flow.successor(block, way)] = 1;
      }
    }
  }

  /** A loop is placed by its header, and one that has several entries may have a cold header and warm blocks. */
  private warmHeaders({ headers, loopOf, outer }: Loops): void {
    const { warm } = this;
    for (let block = 0; block < warm.length; block++) warm[loopOf[block]] |= warm[block];
    for (let index = 0; index < headers.length; index++) warm[outer[headers[index]]] |= warm[headers[index]];
  }

  /** Its first `ways` edges are those that may fall through. */
  private weighEdgesOf(block: BlockId, ways: number, frequencies: Float64Array): void {
    const { flow, warm } = this;
    for (let way = 0; way < ways; way++) {
      const target = flow.successor(block, way);
      // A conditional back edge is best taken: the loop then falls out at its end.
      if (warm[block] !== warm[target] || (ways === 2 && flow.rank[target] <= flow.rank[block])) continue;
      // A branch with neither target next needs a jump too, which its rarer side runs.
      const probability = this.prediction.probabilityOf(block, way);
      const jumps = ways === 1 ? 1 : this.passesBy(block, way) ? 0 : Math.min(probability, 1 - probability);
      const nearness = flow.rank[target] === flow.rank[block] + 1 ? NEIGHBOUR_BONUS : 1;
      this.savings[2 * block + way] = frequencies[block] * (jumps + TAKEN_COST * probability) * nearness;
    }
  }

  /** Whether it leads to a join, while the branch's other side can always come next, as in an `if` with no `else`. */
  private passesBy(block: BlockId, way: number): boolean {
    const { flow, warm } = this;
    const other = flow.successor(block, 1 - way);
    const canFollow = flow.onlyPredecessor(other) === block && warm[other] === warm[block];
    return canFollow && flow.predecessorCount(flow.successor(block, way)) > 1;
  }
}
