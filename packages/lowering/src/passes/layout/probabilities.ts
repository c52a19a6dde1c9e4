/** Static branch prediction, after Ball and Larus (1993). The first rule that applies decides. */
import { newBytes, newReals, NONE } from '@placement/contracts';
import { type BlockId, Op, type SsaFunction, type SsaOperand, type StepId } from '@placement/ir';
import { exactLogarithm } from '../clean/fold.js';
import type { ControlFlow } from '../flow/control-flow.js';
import type { Loops } from '../flow/loops.js';

/** An edge this unlikely leads to cold code. `__builtin_expect` gives 1 in 2001. */
export const COLD_PROBABILITY = 1 / 1000;
const NEVER = 1 / 65536;
const ALWAYS = 1 - NEVER;
const STAYS_IN_LOOP = 15 / 16;
const LEAVES_LOOP = 1 / 16;
const LIKELY = 5 / 8;
const UNLIKELY = 3 / 8;
const EVEN = 1 / 2;
/** How far back from a terminator its condition is looked for. */
const NEARBY = 8;

/** The probability of each edge. Making it also gives each branch its own. */
export class Prediction {
  /** By block: the probability of its first edge. */
  private readonly first: Float64Array;
  /** By block: 1 if each path from it ends in `unreachable`, as after a call of `abort`. */
  private readonly doomed: Uint8Array;

  constructor(
    private readonly ssa: SsaFunction,
    private readonly flow: ControlFlow,
    private readonly loops: Loops,
  ) {
    this.first = newReals(flow.blockCount);
    this.doomed = newBytes(flow.blockCount);
    for (let rank = flow.order.length - 1; rank >= 0; rank--) this.visit(flow.order[rank]);
  }

  probabilityOf(block: BlockId, way: number): number {
    return way === 1 && this.flow.successorCount(block) === 2 ? 1 - this.first[block] : this.first[block];
  }

  private visit(block: BlockId): void {
    const { ssa, flow, doomed } = this;
    const terminator = ssa.terminatorOf(block);
    const ways = flow.successorCount(block);
    let isDoomed = ssa.opOf(terminator) === Op.Return ? 0 : 1;
    for (let way = 0; way < ways; way++) isDoomed &= doomed[flow.successor(block, way)];
    doomed[block] = isDoomed;
    if (ssa.opOf(terminator) === Op.Invoke) {
      // A throw is no more likely for being caught.
      doomed[block] = doomed[flow.successor(block, 0)];
      this.first[block] = ALWAYS;
    } else if (ssa.opOf(terminator) === Op.Branch) {
      this.first[block] = Math.min(Math.max(this.predictBranch(block, terminator), NEVER), ALWAYS);
      ssa.setProbability(terminator, this.first[block]);
    } else if (ways > 0) this.first[block] = 1 / ways;
  }

  private predictBranch(block: BlockId, branch: StepId): number {
    const { ssa, flow, loops, doomed } = this;
    const whenTrue = flow.successor(block, 0);
    const whenFalse = flow.successor(block, 1);
    const doom = doomed[whenTrue] - doomed[whenFalse];
    if (doom !== 0) return doom > 0 ? NEVER : ALWAYS;
    const given = ssa.probabilityOf(branch);
    if (given !== undefined) return given;
    const stays = loops.contains(loops.loopOf[block], whenTrue);
    if (stays !== loops.contains(loops.loopOf[block], whenFalse)) return stays ? STAYS_IN_LOOP : LEAVES_LOOP;
    let test = this.nearbyDefinition(block, ssa.conditionOf(branch));
    // The second half of a split condition finds its compare in the block before.
    const before = flow.onlyPredecessor(block);
    if (test === NONE && before !== NONE) test = this.nearbyDefinition(before, ssa.conditionOf(branch));
    return test !== NONE && ssa.opOf(test) === Op.Compare ? this.predictCompare(block, test) : EVEN;
  }

  private predictCompare(block: BlockId, compare: StepId): number {
    const { ssa } = this;
    const predicate = ssa.predicateOf(compare);
    const right = ssa.numberOf(ssa.rightOf(compare));
    const againstZero = right === 0 || right === -1;
    if (predicate === 'eq' || predicate === 'ne') {
      const left = ssa.leftOf(compare);
      if (ssa.typeOf(left) !== 'ptr' && (!againstZero || this.isFlag(block, left))) return EVEN;
      return predicate === 'ne' ? LIKELY : UNLIKELY;
    }
    // Negative numbers tend to be errors.
    if (predicate === 'sgt' || predicate === 'sge') return againstZero ? LIKELY : EVEN;
    if (predicate === 'slt' || predicate === 'sle') return againstZero ? UNLIKELY : EVEN;
    if (predicate === 'funo') return NEVER;
    if (predicate === 'ford') return ALWAYS;
    if (predicate === 'foeq' || predicate === 'fueq') return UNLIKELY;
    return predicate === 'fone' || predicate === 'fune' ? LIKELY : EVEN;
  }

  private isFlag(block: BlockId, operand: SsaOperand): boolean {
    const { ssa } = this;
    const mask = this.nearbyDefinition(block, operand);
    return mask !== NONE && ssa.opOf(mask) === Op.And && exactLogarithm(ssa.integerOf(ssa.rightOf(mask)) ?? 0n) >= 0;
  }

  private nearbyDefinition(block: BlockId, operand: SsaOperand): StepId {
    const { ssa } = this;
    let step = ssa.previous(ssa.terminatorOf(block));
    for (let distance = 0; distance < NEARBY && step !== NONE; step = ssa.previous(step)) {
      if (ssa.result(step) === operand) return step;
      if (!ssa.isLifetimeMarker(step)) distance++;
    }
    return NONE;
  }
}
