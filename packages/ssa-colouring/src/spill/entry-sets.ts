import { type BlockId, earlyPoint, newIntegers, newReals, NONE, type Point, type ValueId } from '@placement/contracts';
import { LoopForest } from '@placement/flow';
import type { Context } from '../context.js';
import { Arrival, type Plan } from '../plan.js';
import type { Distances } from './distances.js';
import { findLoopUses, type LoopUse } from './loop-uses.js';
import type { Residents } from './residents.js';

/**
 * Chooses the values that are in registers as a block starts: the paper's `initUsual` and `initLoopHeader`.
 *
 * Each candidate gets a merit, and the best are taken, of equal ones the nearest. The choice is hopeful: the paper
 * estimates a loop's pressure to see whether the values that only pass through can stay, and here `prune` sees that later.
 */
export class EntrySets {
  private readonly loops: LoopForest;
  private readonly loopUses: ReadonlyMap<BlockId, readonly LoopUse[]>;
  private readonly candidates: ValueId[] = [];
  private readonly loads: Int32Array;
  // By value, for the block in hand.
  private readonly offeredTo: Int32Array;
  private readonly parameterIndices: Int32Array;
  private readonly merits: Float64Array;
  /** By value: the latest block that it was seen to leave in a register. */
  private readonly leaves: Int32Array;

  constructor(
    private readonly context: Context,
    private readonly plan: Plan,
    private readonly residents: Residents,
    private readonly distances: Distances,
  ) {
    const { machine, problem } = context.input;
    this.loops = new LoopForest(problem.flow, problem.blockCount);
    this.loopUses = findLoopUses(context, this.loops);
    this.loads = newIntegers(machine.classes.length);
    this.offeredTo = newIntegers(problem.valueCount).fill(NONE);
    this.parameterIndices = newIntegers(problem.valueCount);
    this.merits = newReals(problem.valueCount);
    this.leaves = newIntegers(problem.valueCount).fill(NONE);
  }

  admitInto(block: BlockId): void {
    const { candidates, residents } = this;
    const { problem } = this.context.input;
    const start = earlyPoint(problem.firstInstruction(block));
    candidates.length = 0;
    for (let index = 0; index < problem.parameterCount(block); index++)
      this.offer(block, problem.parameterOf(block, index), index);
    if (this.loops.isHeader(block)) this.weighAtHeader(block);
    else this.weighAtUsual(block);
    if (!this.doAllFit()) this.rank(start);
    for (const value of candidates) {
      if (residents.fits(residents.loads, value))
        residents.admit(value, block, start, Arrival.Entry).parameter = this.parameterIndices[value];
    }
  }

  /** The values that mostly arrive in a register come first. */
  private weighAtUsual(block: BlockId): void {
    const { merits } = this;
    const rate = this.hearPredecessors(block);
    for (const value of this.candidates) merits[value] = merits[value] * 2 >= rate ? 1 : 0;
  }

  /** The values that the loop reads come first, wherever they are now, and the parameters with them. */
  private weighAtHeader(header: BlockId): void {
    const { merits } = this;
    const eachRound = this.context.prices.blockRate(header);
    this.hearPredecessors(header);
    for (const value of this.candidates) merits[value] = 0;
    for (const { value, rate } of this.loopUses.get(header) ?? []) {
      if (this.offer(header, value, NONE)) merits[value] = Math.min(rate, eachRound);
    }
  }

  /** Sums, for each value, the rates of the edges that bring it in a register. Gives the sum of all edges so far. */
  private hearPredecessors(block: BlockId): number {
    const { plan, merits, leaves } = this;
    const { input, prices } = this.context;
    const { problem } = input;
    const { flow } = problem;
    let total = 0;
    for (let index = 0; index < flow.incomingCount(block); index++) {
      const edge = flow.incomingEdge(block, index);
      const source = flow.sourceOf(edge);
      if (flow.rankOf(source) >= flow.rankOf(block)) continue;
      const rate = prices.edgeRate(edge);
      total += rate;
      for (const { value } of plan.exits[source]) {
        leaves[value] = source;
        if (this.offer(block, value, NONE) && this.parameterIndices[value] === NONE) merits[value] += rate;
      }
      for (let position = 0; position < problem.parameterCount(block); position++) {
        const argument = problem.argumentOf(edge, position);
        if (leaves[argument] === source || prices.storeRateAtDefs(argument) === 0)
          merits[problem.parameterOf(block, position)] += rate;
      }
    }
    return total;
  }

  /** Gives whether it is a candidate. */
  private offer(block: BlockId, value: ValueId, parameterIndex: number): boolean {
    const { problem, liveness } = this.context.input;
    if (this.offeredTo[value] === block) return true;
    if (!this.context.isCandidate(value) || !liveness.covers(value, earlyPoint(problem.firstInstruction(block))))
      return false;
    this.offeredTo[value] = block;
    this.parameterIndices[value] = parameterIndex;
    this.merits[value] = 0;
    this.candidates.push(value);
    return true;
  }

  private doAllFit(): boolean {
    const { loads, residents } = this;
    loads.fill(0);
    for (const value of this.candidates) {
      if (!residents.fits(loads, value)) return false;
      residents.count(loads, value, 1);
    }
    return true;
  }

  private rank(start: Point): void {
    const { candidates, merits, distances } = this;
    const { prices } = this.context;
    const ranked = candidates.map((value) => ({
      value,
      merit: merits[value] * prices.fetchOf(value) * prices.emphasisOf(value),
      distance: Math.min(distances.of(value, start), Number.MAX_VALUE),
    }));
    ranked.sort((one, other) => other.merit - one.merit || one.distance - other.distance);
    ranked.forEach(({ value }, index) => (candidates[index] = value));
  }
}
