/** The verifier's own dominators and frontiers (Cooper, Harvey and Kennedy 2001). */
import { type BlockId, newIntegers, NONE, type Problem } from '@placement/contracts';

/** Loops that nest very deeply have quadratic frontiers. */
const MOST_FRONTIER_BLOCKS_EACH = 16;

export class Dominance {
  /** A block dominates those whose numbers are from its own up to its `end`. */
  readonly numbers: Int32Array;
  readonly ends: Int32Array;
  /** By block. There are none if they would be too large. */
  readonly frontiers: readonly (readonly BlockId[] | undefined)[] | undefined;
  private readonly parents: Int32Array;

  constructor(private readonly problem: Problem) {
    this.parents = newIntegers(problem.blockCount).fill(NONE);
    this.numbers = newIntegers(problem.blockCount);
    this.ends = newIntegers(problem.blockCount);
    this.parents[0] = 0;
    while (this.improveParents());
    this.numberTree();
    this.frontiers = this.findFrontiers();
  }

  private improveParents(): boolean {
    const { flow } = this.problem;
    const { parents } = this;
    // Marks what is known to lie below the block's candidate, so that a thousand predecessors share one climb.
    const climbedFor = newIntegers(parents.length);
    let hasChanged = false;
    for (const block of flow.reversePostorder.subarray(1)) {
      let candidate = NONE;
      for (let index = 0; index < flow.incomingCount(block); index++) {
        let climber = flow.sourceOf(flow.incomingEdge(block, index));
        if (parents[climber] === NONE) continue;
        if (candidate === NONE) candidate = climber;
        while (climber !== candidate && climbedFor[climber] !== block) {
          const isClimberLower = flow.rankOf(climber) > flow.rankOf(candidate);
          climbedFor[isClimberLower ? climber : candidate] = block;
          if (isClimberLower) climber = parents[climber];
          else candidate = parents[candidate];
        }
      }
      hasChanged ||= parents[block] !== candidate;
      parents[block] = candidate;
    }
    return hasChanged;
  }

  private numberTree(): void {
    const { parents, numbers, ends } = this;
    const order = this.problem.flow.reversePostorder;
    const sizes = newIntegers(parents.length).fill(1);
    for (let rank = order.length - 1; rank > 0; rank--) sizes[parents[order[rank]]] += sizes[order[rank]];
    // Each `end` grows as the block's children take their runs of numbers.
    ends[0] = 1;
    for (const block of order.subarray(1)) {
      numbers[block] = ends[parents[block]];
      ends[parents[block]] += sizes[block];
      ends[block] = numbers[block] + 1;
    }
  }

  private findFrontiers(): (BlockId[] | undefined)[] | undefined {
    const { flow } = this.problem;
    const { parents } = this;
    const frontiers = new Array<BlockId[] | undefined>(parents.length).fill(undefined);
    let room = parents.length * MOST_FRONTIER_BLOCKS_EACH;
    for (const block of flow.reversePostorder.subarray(1)) {
      for (let index = 0; index < flow.incomingCount(block); index++) {
        let climber = flow.sourceOf(flow.incomingEdge(block, index));
        for (; climber !== parents[block] && frontiers[climber]?.at(-1) !== block; climber = parents[climber]) {
          if (room-- === 0) return undefined;
          (frontiers[climber] ??= []).push(block);
        }
      }
    }
    return frontiers;
  }
}
