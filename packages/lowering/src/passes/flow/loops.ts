import type { BlockId } from '@placement/ir';
import { filled, type ControlFlow } from './control-flow.js';

/** The entry heads no loop, so it stands for the whole function, the root of the forest. */
export const WHOLE_FUNCTION: BlockId = 0;

/**
 * The nesting of loops, each named by its header (Tarjan 1974). A loop with several entries is headed by the one that
 * the depth-first search met first.
 */
export class Loops {
  /** Inner loops come before those around them. */
  readonly headers: BlockId[] = [];
  /** For each block, the innermost loop that holds it. For a header, that is its own. */
  readonly loopOf: BlockId[];
  /** For each header, the loop around its own. */
  readonly outer: BlockId[];
  // Numbers the forest so that the loops within a loop are a range.
  private readonly first: number[];
  private readonly size: number[];

  constructor(flow: ControlFlow) {
    const count = flow.rank.length;
    this.loopOf = filled(count, WHOLE_FUNCTION);
    this.outer = filled(count, WHOLE_FUNCTION);
    this.first = filled(count, 0);
    this.size = filled(count, 1);
    const collapsedInto = filled(count, WHOLE_FUNCTION);
    const pending: BlockId[] = [];
    for (let index = flow.preorder.length - 1; index > 0; index--) {
      const header = flow.preorder[index];
      addSourcesBelow(flow, header, header, pending);
      if (pending.length > 0) this.collect(flow, header, pending, collapsedInto);
    }
    this.number();
  }

  isHeader(block: BlockId): boolean {
    return block !== WHOLE_FUNCTION && this.loopOf[block] === block;
  }

  contains(loop: BlockId, block: BlockId): boolean {
    const distance = this.first[this.loopOf[block]] - this.first[loop];
    return distance >= 0 && distance < this.size[loop];
  }

  /** Walks back from the latches, stepping over each inner loop as one block. */
  private collect(flow: ControlFlow, header: BlockId, pending: BlockId[], collapsedInto: BlockId[]): void {
    this.headers.push(header);
    this.loopOf[header] = header;
    for (let next = pending.pop(); next !== undefined; next = pending.pop()) {
      const block = representativeOf(next, collapsedInto);
      if (block === header) continue;
      collapsedInto[block] = header;
      if (this.isHeader(block)) this.outer[block] = header;
      else this.loopOf[block] = header;
      addSourcesBelow(flow, block, header, pending);
    }
  }

  private number(): void {
    const { headers, outer, first, size } = this;
    for (let index = 0; index < headers.length; index++) {
      const header = headers[index];
      first[header] = size[outer[header]];
      size[outer[header]] += size[header];
    }
    for (let index = headers.length - 1; index >= 0; index--) first[headers[index]] += first[outer[headers[index]]];
  }
}

/** Adds the block's predecessors that the search reached by way of the header. */
function addSourcesBelow(flow: ControlFlow, block: BlockId, header: BlockId, pending: BlockId[]): void {
  const sources = flow.predecessors[block];
  for (let index = 0; index < sources.length; index++) {
    if (flow.descendsFrom(sources[index], header)) pending.push(sources[index]);
  }
}

function representativeOf(block: BlockId, collapsedInto: BlockId[]): BlockId {
  let root = block;
  while (collapsedInto[root] !== WHOLE_FUNCTION) root = collapsedInto[root];
  for (let step = block; step !== root;) {
    const next = collapsedInto[step];
    collapsedInto[step] = root;
    step = next;
  }
  return root;
}
