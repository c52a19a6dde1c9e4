import { newIntegers } from '@placement/contracts';
import { Dominators, LoopForest } from '@placement/flow';
import type { BlockId } from '@placement/ir';
import { type ControlFlow, identity } from './control-flow.js';

/** The entry heads no loop, so it stands for the whole function, the root of the forest. */
export const WHOLE_FUNCTION: BlockId = 0;

/** A draft's loops, with the whole function as one more around them all. */
export class Loops {
  /** Inner loops come before those around them. */
  readonly headers: readonly BlockId[];
  /** For each block, the innermost loop that holds it. For a header, that is its own. */
  readonly loopOf: Int32Array;
  /** For each header, the loop around its own. */
  readonly outer: Int32Array;
  private readonly forest: LoopForest;

  constructor(private readonly flow: ControlFlow) {
    const forest = (this.forest = new LoopForest(flow.graph, flow.blockCount));
    const headers = (this.headers = forest.headers);
    this.loopOf = newIntegers(flow.blockCount);
    this.outer = newIntegers(flow.blockCount);
    for (let block = 0; headers.length > 0 && block < flow.blockCount; block++) {
      if (forest.depths[block] > 0) this.loopOf[block] = forest.loopOf(block);
      if (forest.depths[block] > 1) this.outer[block] = forest.enclosingHeader[block];
    }
  }

  contains(loop: BlockId, block: BlockId): boolean {
    return loop === WHOLE_FUNCTION || loop === this.loopOf[block] || this.forest.contains(loop, block);
  }

  /** For each block in a loop, its nearest dominator outside the innermost one. For another, the block itself. */
  preheaders(): Int32Array {
    const { order, graph, blockCount } = this.flow;
    const preheaders = identity(blockCount);
    if (this.headers.length === 0) return preheaders;
    const { parent } = new Dominators(graph);
    for (let rank = 0; rank < order.length; rank++) {
      const loop = this.loopOf[order[rank]];
      if (loop === WHOLE_FUNCTION) continue;
      let dominator = parent[order[rank]];
      while (this.contains(loop, dominator)) dominator = preheaders[dominator];
      preheaders[order[rank]] = dominator;
    }
    return preheaders;
  }
}
