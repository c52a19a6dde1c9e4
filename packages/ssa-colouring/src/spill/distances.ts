import { type EdgeId, instructionAt, type Point, type ValueId } from '@placement/contracts';
import { NextUses } from '@placement/liveness';
import type { Context } from '../context.js';

/** An edge that is never taken is still not endless. */
const MOST_HALVINGS = 32;

/**
 * Next-use distances, and the eviction rule. The paper makes the edges that leave a loop long, since they are seldom
 * taken. Here each edge that is seldom taken is long too.
 */
export class Distances {
  /** A function that never runs short of registers needs none. */
  private nextUses: NextUses | undefined = undefined;

  constructor(private readonly context: Context) {}

  get isExact(): boolean {
    return this.nextUses?.isExact ?? true;
  }

  of(value: ValueId, point: Point): number {
    const { input, mostSteps } = this.context;
    this.nextUses ??= new NextUses(input.problem, input.liveness, {
      lengthOf: (edge) => this.lengthOf(edge),
      mostSteps,
    });
    return this.nextUses.distance(value, point);
  }

  /** The value for which this is greatest leaves first: Belady's distance, for each unit of what leaving costs. */
  urgeToEvict(value: ValueId, point: Point, isStored: boolean): number {
    const { input, prices, settings } = this.context;
    const rate = prices.blockRate(input.problem.flow.blockOf(instructionAt(point)));
    const storeShare = isStored || rate === 0 ? 0 : Math.min(1, prices.storeRateAtDefs(value) / rate);
    const price = prices.fetchOf(value) * (1 + settings.storeBias * storeShare) * prices.emphasisOf(value);
    return (this.of(value, point) + 1) / price;
  }

  private lengthOf(edge: EdgeId): number {
    const { input, settings } = this.context;
    const { problem, weights } = input;
    const odds = weights.frequencyOf(problem.flow.sourceOf(edge)) / weights.edgeFrequency(problem, edge);
    return odds > 1 ? settings.coldLength * Math.min(Math.log2(odds), MOST_HALVINGS) : 0;
  }
}
