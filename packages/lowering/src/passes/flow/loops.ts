import { LoopForest } from '@placement/flow';
import type { BlockId } from '@placement/ir';
import { type ControlFlow, filled } from './control-flow.js';

/** The entry heads no loop, so it stands for the whole function, the root of the forest. */
export const WHOLE_FUNCTION: BlockId = 0;

/** A draft's loops, with the whole function as one more around them all. */
export class Loops {
  /** Inner loops come before those around them. */
  readonly headers: readonly BlockId[];
  /** For each block, the innermost loop that holds it. For a header, that is its own. */
  readonly loopOf: BlockId[];
  /** For each header, the loop around its own. */
  readonly outer: BlockId[];
  private readonly forest: LoopForest;

  constructor({ graph }: ControlFlow) {
    const forest = (this.forest = new LoopForest(graph, graph.nodeCount));
    this.headers = forest.headers;
    this.loopOf = filled(graph.nodeCount, WHOLE_FUNCTION);
    this.outer = filled(graph.nodeCount, WHOLE_FUNCTION);
    for (let block = 0; block < graph.nodeCount; block++) {
      if (forest.depths[block] > 0) this.loopOf[block] = forest.loopOf(block);
    }
    for (const header of forest.headers) {
      if (forest.depths[header] > 1) this.outer[header] = forest.enclosingHeader[header];
    }
  }

  isHeader(block: BlockId): boolean {
    return block !== WHOLE_FUNCTION && this.loopOf[block] === block;
  }

  contains(loop: BlockId, block: BlockId): boolean {
    return loop === WHOLE_FUNCTION || this.forest.contains(loop, block);
  }
}
