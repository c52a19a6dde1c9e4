import { NONE, Registers, type RegisterSetColumn, type ValueId, newIntegers } from '@placement/contracts';
import type { InterferenceGraph } from '@placement/interference';

/** One value, or several that coalescing has merged. It is named by one of them. */
export type Node = ValueId;

/** An interference graph whose nodes can merge. Edges are never rewritten: each end is looked up when it is read. */
export class CoalescedGraph {
  /** The colours that every member may take. */
  readonly masks: RegisterSetColumn;
  /** How many colours the mask leaves: this node's own K. */
  readonly colourCounts: Int32Array;
  readonly degrees: Int32Array;
  readonly spillCosts: Float64Array;
  /** How many edges `listNeighbours` reads for a node. */
  readonly edgeCounts: Int32Array;
  /** Where `listNeighbours` writes. */
  readonly listed: Int32Array;
  private readonly nodes: Int32Array;
  /** A node's members form a ring. */
  private readonly nextMember: Int32Array;
  private readonly listedIn: Int32Array;
  private listing = 0;

  constructor(
    private readonly graph: InterferenceGraph,
    pools: RegisterSetColumn,
    spillCosts: Float64Array,
  ) {
    const count = pools.length;
    this.masks = Registers.column(count);
    this.colourCounts = newIntegers(count);
    this.degrees = newIntegers(count);
    this.nodes = newIntegers(count);
    for (let value = 0; value < count; value++) {
      this.masks[value] = pools[value];
      this.colourCounts[value] = Registers.count(pools[value]);
      this.degrees[value] = graph.start[value + 1] - graph.start[value];
      this.nodes[value] = value;
    }
    this.spillCosts = spillCosts.slice();
    this.edgeCounts = this.degrees.slice();
    this.nextMember = this.nodes.slice();
    this.listed = newIntegers(count);
    this.listedIn = newIntegers(count).fill(NONE);
  }

  nodeOf(value: ValueId): Node {
    return this.nodes[value];
  }

  /** False for a value that is merged into another, or that may take no register. */
  isNode(value: ValueId): boolean {
    return this.nodes[value] === value && this.colourCounts[value] > 0;
  }

  membersOf(node: Node): ValueId[] {
    const members = [node];
    for (let member = this.nextMember[node]; member !== node; member = this.nextMember[member]) members.push(member);
    return members;
  }

  /** Whether it gets a colour whatever its neighbours take. */
  isTriviallyColourable(node: Node): boolean {
    return this.degrees[node] < this.colourCounts[node];
  }

  /** Writes the node's neighbours to `listed`, each once, and returns how many there are. */
  listNeighbours(node: Node): number {
    const { nodes, listed, listedIn } = this;
    const { start, neighbours } = this.graph;
    const listing = ++this.listing;
    let count = 0;
    let member = node;
    do {
      for (let edge = start[member]; edge < start[member + 1]; edge++) {
        const neighbour = nodes[neighbours[edge]];
        if (listedIn[neighbour] === listing) continue;
        listedIn[neighbour] = listing;
        listed[count++] = neighbour;
      }
      member = this.nextMember[member];
    } while (member !== node);
    return count;
  }

  /** Whether the latest `listNeighbours` found this node. */
  isListed(node: Node): boolean {
    return this.listedIn[node] === this.listing;
  }

  /** The two must not interfere. `shared` holds the neighbours of both, each of which loses an edge. */
  merge(kept: Node, absorbed: Node, shared: Int32Array, sharedCount: number): void {
    const { nodes, nextMember, degrees } = this;
    for (let member = absorbed; nodes[member] !== kept; member = nextMember[member]) nodes[member] = kept;
    const afterKept = nextMember[kept];
    nextMember[kept] = nextMember[absorbed];
    nextMember[absorbed] = afterKept;
    for (let index = 0; index < sharedCount; index++) degrees[shared[index]]--;
    degrees[kept] += degrees[absorbed] - sharedCount;
    this.masks[kept] = Registers.intersect(this.masks[kept], this.masks[absorbed]);
    this.colourCounts[kept] = Registers.count(this.masks[kept]);
    this.spillCosts[kept] += this.spillCosts[absorbed];
    this.edgeCounts[kept] += this.edgeCounts[absorbed] + 1;
  }
}
