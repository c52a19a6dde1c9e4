import { newReals } from '@placement/contracts';
import type { BlockId } from '@placement/ir';
import type { Draft } from '../draft.js';
import { filled, type ControlFlow } from '../flow/control-flow.js';
import { COLD_PROBABILITY, edgeProbability } from './probabilities.js';

/** What a taken branch costs beyond the instruction itself, in instructions. */
const TAKEN_COST = 0.25;

/** A block's first or second edge: twice its id, plus 0 or 1. */
export type Edge = number;

/** Says what each edge saves if its target comes straight after its source. */
export class FallThroughs {
  /** By block: 1 if each way to it has a very unlikely edge. */
  readonly cold: number[];
  /** By edge. Zero where there is no such edge, or it can't fall through. */
  readonly savings: Float64Array;

  constructor(
    private readonly draft: Draft,
    private readonly flow: ControlFlow,
    private readonly frequencies: Float64Array,
  ) {
    const { order } = flow;
    this.cold = filled(draft.blocks.length, 1);
    this.savings = newReals(2 * draft.blocks.length);
    this.cold[0] = 0;
    for (let index = 0; index < order.length; index++) this.warmTargetsOf(order[index]);
    for (let index = 0; index < order.length; index++) this.weighEdgesOf(order[index]);
  }

  /** The same, by the two ends. */
  saving(from: BlockId, to: BlockId): number {
    const targets = this.flow.successors[from];
    if (targets.length === 0) return 0;
    if (targets[0] === to) return this.savings[2 * from];
    return targets.length === 2 && targets[1] === to ? this.savings[2 * from + 1] : 0;
  }

  private warmTargetsOf(block: BlockId): void {
    if (this.cold[block] === 1) return;
    const { terminator } = this.draft.blocks[block];
    const targets = this.flow.successors[block];
    for (let way = 0; way < targets.length; way++) {
      if (targets.length > 2 || edgeProbability(terminator, way, targets.length) > COLD_PROBABILITY) {
        this.cold[targets[way]] = 0;
      }
    }
  }

  private weighEdgesOf(block: BlockId): void {
    const { cold, savings, frequencies } = this;
    const { terminator } = this.draft.blocks[block];
    const { successors, rank } = this.flow;
    if (terminator.kind === 'jump' && cold[block] === cold[terminator.target]) {
      savings[2 * block] = frequencies[block] * (1 + TAKEN_COST);
    }
    if (terminator.kind !== 'branch') return;
    for (let way = 0; way < 2; way++) {
      const target = successors[block][way];
      // A conditional back edge is best taken: the loop then falls out at its end.
      if (cold[block] !== cold[target] || rank[target] <= rank[block]) continue;
      // A branch with neither target next needs a jump too, which its rarer side runs.
      const probability = edgeProbability(terminator, way, 2);
      const saved = Math.min(probability, 1 - probability) + TAKEN_COST * probability;
      savings[2 * block + way] = frequencies[block] * saved;
    }
  }
}
