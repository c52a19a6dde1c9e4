import { type BlockId, type Problem, type SetId, SetPool, type ValueId } from '@placement/contracts';
import { LiveSets } from './live-sets.js';

/** The values that are live between blocks, for an allocator that walks the blocks. The lists have no set order. */
export class BlockLiveness {
  private readonly sets: LiveSets;

  constructor(problem: Problem) {
    this.sets = new LiveSets(problem);
  }

  /** Without the block's parameters. */
  liveInto(block: BlockId): ValueId[] {
    return this.valuesOf(this.sets.liveIn[block]);
  }

  /** What is live into its successors, and so not what its edges only pass as arguments. */
  liveOutOf(block: BlockId): ValueId[] {
    return this.valuesOf(this.sets.liveOut[block]);
  }

  private valuesOf(set: SetId): ValueId[] {
    const { pool, exposure } = this.sets;
    return Array.from(
      pool.differing.subarray(0, pool.compare(set, SetPool.EMPTY)),
      (member) => exposure.values[member],
    );
  }
}
