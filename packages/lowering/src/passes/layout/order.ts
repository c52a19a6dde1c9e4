import { newIntegers, NONE } from '@placement/contracts';
import type { BlockId } from '@placement/ir';
import { identity, type ControlFlow } from '../flow/control-flow.js';
import { WHOLE_FUNCTION, type Loops } from '../flow/loops.js';
import type { Edge, FallThroughs } from './fall-throughs.js';

/** An edge may enter this many loops at once and still fall through. The limit keeps the work linear. */
const MOST_LOOPS_ENTERED = 3;

/** A loop, or the whole function. */
interface Region {
  /** The first blocks of its parts, each a block of its own or an inner loop. */
  readonly parts: BlockId[];
  readonly edges: Edge[];
}

export interface Layout {
  readonly order: Int32Array;
  readonly preheaders: Int32Array;
}

export function sourceOrder({ order, blockCount }: ControlFlow): Layout {
  return { order: order.toSorted(), preheaders: identity(blockCount) };
}

/**
 * Orders the blocks by linking the most valuable fall-through edges into chains (Pettis and Hansen 1990). Unlike the
 * paper it works a loop at a time, inner ones first, and then treats the loop as one piece, so loops stay contiguous.
 * A loop that ends in a jump to its test comes out rotated, since that jump is its most valuable edge.
 */
export function orderBlocks(flow: ControlFlow, loops: Loops, fallThroughs: FallThroughs): Layout {
  return new Chains(flow, loops, fallThroughs).layOut();
}

class Chains {
  private readonly next: Int32Array;
  /** For the first block of a chain its last, and `NONE` for another block. */
  private readonly lastOf: Int32Array;
  /** The reverse. */
  private readonly firstOf: Int32Array;
  /** The last block of each part that a region has. */
  private readonly endOfPart: Int32Array;
  private readonly regions: (Region | undefined)[];

  constructor(
    private readonly flow: ControlFlow,
    private readonly loops: Loops,
    private readonly fallThroughs: FallThroughs,
  ) {
    this.next = newIntegers(flow.blockCount).fill(NONE);
    this.lastOf = identity(flow.blockCount);
    this.firstOf = identity(flow.blockCount);
    this.endOfPart = identity(flow.blockCount);
    this.regions = new Array<Region | undefined>(flow.blockCount);
    for (let index = 0; index < flow.order.length; index++) this.addBlock(flow.order[index]);
  }

  layOut(): Layout {
    for (const header of this.loops.headers) this.layOutLoop(header);
    const { warm } = this.fallThroughs;
    this.concatenate(this.formChains(WHOLE_FUNCTION).sort((left, right) => warm[right] - warm[left]));
    return { order: followChain(this.next, this.flow.order.length), preheaders: this.loops.preheaders() };
  }

  private layOutLoop(header: BlockId): void {
    const chains = this.formChains(header);
    const top = chains.length === 1 ? chains[0] : this.concatenate(this.arrangeLoop(header, chains));
    this.endOfPart[top] = this.lastOf[top];
    this.region(this.homeOf(header, this.loops.outer[header])).parts.push(top);
  }

  private loopOf(block: BlockId): BlockId {
    return this.homeOf(block, this.loops.loopOf[block]);
  }

  /** A cold block, or a cold loop, leaves a warm loop to stand at the function's end. */
  private homeOf(block: BlockId, loop: BlockId): BlockId {
    return this.fallThroughs.warm[block] < this.fallThroughs.warm[loop] ? WHOLE_FUNCTION : loop;
  }

  private region(loop: BlockId): Region {
    return (this.regions[loop] ??= { parts: [], edges: [] });
  }

  private addBlock(block: BlockId): void {
    this.region(this.loopOf(block)).parts.push(block);
    for (let way = 0; way < 2; way++) {
      const edge = 2 * block + way;
      if (this.fallThroughs.savings[edge] !== 0) this.addEdge(edge, block, this.flow.successor(block, way));
    }
  }

  private addEdge(edge: Edge, from: BlockId, to: BlockId): void {
    for (let loop = this.loopOf(to), entered = 0; entered <= MOST_LOOPS_ENTERED; entered++) {
      if (this.loops.contains(loop, from)) {
        this.region(this.loopOf(from) === WHOLE_FUNCTION ? WHOLE_FUNCTION : loop).edges.push(edge);
        return;
      }
      loop = this.loops.outer[loop];
    }
  }

  /** Gives the first blocks of the region's chains, in reverse postorder. */
  private formChains(loop: BlockId): BlockId[] {
    const { parts, edges } = this.region(loop);
    const { rank } = this.flow;
    const { savings } = this.fallThroughs;
    edges.sort((left, right) => (savings[left] > savings[right] ? -1 : savings[left] < savings[right] ? 1 : 0));
    for (let index = 0; index < edges.length; index++) {
      const from = edges[index] >> 1;
      const to = this.flow.successor(from, edges[index] & 1);
      if (this.firstOf[from] !== NONE && this.lastOf[to] !== NONE && this.firstOf[from] !== to) this.link(from, to);
    }
    const chains: BlockId[] = [];
    for (let index = 0; index < parts.length; index++)
      if (this.lastOf[parts[index]] !== NONE) chains.push(parts[index]);
    return chains.sort((left, right) => rank[left] - rank[right]);
  }

  /** Puts last the chain that gains most by falling out of the loop. */
  private arrangeLoop(header: BlockId, chains: BlockId[]): BlockId[] {
    const gains = chains.map((chain) => this.exitSaving(header, this.lastOf[chain]));
    const best = gains.reduce((found, gain, index) => (gain >= gains[found] ? index : found), 0);
    const others = chains.toSpliced(best, 1);
    if (chains[best] !== header) return others.concat(chains[best]);
    // One chain both enters and leaves, so the others go inside it, if that loses less than the exit gains.
    const cut = this.cheapestCut(header, others, gains[best]);
    return cut === NONE ? chains : [header].concat(others, this.unlink(header, cut));
  }

  private exitSaving(header: BlockId, block: BlockId): number {
    let best = 0;
    for (let way = 0; way < this.flow.successorCount(block); way++) {
      const target = this.flow.successor(block, way);
      if (!this.loops.contains(header, target)) best = Math.max(best, this.fallThroughs.saving(block, target));
    }
    return best;
  }

  private cheapestCut(chain: BlockId, inserted: readonly BlockId[], limit: number): BlockId {
    const { fallThroughs, next, endOfPart } = this;
    const lastInserted = this.lastOf[inserted[inserted.length - 1]];
    let cut = NONE;
    let leastLoss = limit;
    for (let block = endOfPart[chain]; next[block] !== NONE; block = endOfPart[next[block]]) {
      const regained = fallThroughs.saving(block, inserted[0]) + fallThroughs.saving(lastInserted, next[block]);
      const loss = fallThroughs.saving(block, next[block]) - regained;
      if (loss >= leastLoss) continue;
      cut = block;
      leastLoss = loss;
    }
    return cut;
  }

  private concatenate(chains: readonly BlockId[]): BlockId {
    for (let index = 1; index < chains.length; index++) this.link(this.lastOf[chains[0]], chains[index]);
    return chains[0];
  }

  private link(from: BlockId, to: BlockId): void {
    const first = this.firstOf[from];
    const last = this.lastOf[to];
    this.next[from] = to;
    this.firstOf[from] = this.lastOf[to] = NONE;
    this.markEnds(first, last);
  }

  /** Ends the chain at `block`, and gives the first block of the rest. */
  private unlink(chain: BlockId, block: BlockId): BlockId {
    const rest = this.next[block];
    this.next[block] = NONE;
    this.markEnds(rest, this.lastOf[chain]);
    this.markEnds(chain, block);
    return rest;
  }

  private markEnds(first: BlockId, last: BlockId): void {
    this.lastOf[first] = last;
    this.firstOf[last] = first;
  }
}

function followChain(next: Int32Array, length: number): Int32Array {
  const order = newIntegers(length);
  for (let index = 1; index < length; index++) order[index] = next[order[index - 1]];
  return order;
}
