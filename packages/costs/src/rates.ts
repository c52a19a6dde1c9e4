import { EdgeSite, newReals, type Problem, type Weights } from '@placement/contracts';
import { Price } from './price.js';

/** How much `Rates` adds to the frequencies for the size of the code. */
export interface RateSettings {
  /** What an instruction costs by its bytes alone, beside the entry's frequency. At 0, cold code fills with edits. */
  readonly sizeCost: number;
  /** How much dearer an edit is on an edge that needs a block of its own, since it brings a share of a jump. */
  readonly ownBlockFactor: number;
}

const SEALED_FACTOR = Price.storeAndReload / Price.transfer;

/** What a price counts for at each place, for whoever chooses between places: the frequency, and something for size. */
export class Rates {
  readonly blockRate: Float64Array;
  readonly edgeRate: Float64Array;

  constructor(problem: Problem, weights: Weights, { sizeCost, ownBlockFactor }: RateSettings) {
    const { blockEdgeStart, edgeTarget } = problem.columns;
    const { blockFrequency } = weights.columns;
    const { flow } = problem;
    const start = flow.incomingStart;
    const sizeRate = sizeCost * blockFrequency[0];
    const blockRate = (this.blockRate = newReals(problem.blockCount));
    const edgeRate = (this.edgeRate = newReals(problem.edgeCount));
    for (let block = 0, first = 0; block < problem.blockCount; first = blockEdgeStart[++block]) {
      const end = blockEdgeStart[block + 1];
      const frequency = blockFrequency[block];
      if (flow.isReachable(block)) blockRate[block] = frequency + sizeRate;
      // What flows to the successors that have no other way in can't also flow along the other edges.
      let unexplained = frequency;
      for (let edge = first; edge < end; edge++) {
        const target = edgeTarget[edge];
        const most = Math.min(frequency, blockFrequency[target]);
        edgeRate[edge] = most + sizeRate;
        if (start[target + 1] - start[target] === 1) unexplained -= most;
      }
      for (let edge = first; edge < end; edge++) {
        const target = edgeTarget[edge];
        const isOnlyWayIn = target !== 0 && start[target + 1] - start[target] === 1;
        if (isOnlyWayIn || flow.siteOf(edge) !== EdgeSite.OwnBlock) continue;
        const rate = unexplained > 0 ? Math.min(edgeRate[edge], unexplained + sizeRate) : edgeRate[edge];
        // What changes its place on a sealed edge goes through the stack, whichever edge is taken.
        edgeRate[edge] = flow.isSealed(edge) ? blockRate[block] * SEALED_FACTOR : rate * ownBlockFactor;
      }
    }
  }
}
