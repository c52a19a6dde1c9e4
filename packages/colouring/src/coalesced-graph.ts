import { NONE, Registers, type RegisterSetColumn, type ValueId, newIntegers } from '@placement/contracts';
import type { WeigherInput } from '@placement/contracts';
import { type InterferenceGraph, Squeeze } from '@placement/interference';

/** One value, or several that coalescing has merged. It is named by one of them. */
export type Node = ValueId;

/** An interference graph whose nodes can merge. Edges are never rewritten: each end is looked up when it is read. */
export class CoalescedGraph {
  /** The colours that every member may take. */
  readonly masks: RegisterSetColumn;
  /** How many colours the mask leaves: this node's own K. */
  readonly colourCounts: Int32Array;
  readonly squeeze: Squeeze;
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
    { machine, problem }: WeigherInput,
    private readonly graph: InterferenceGraph,
    pools: RegisterSetColumn,
    spillCosts: Float64Array,
  ) {
    const count = pools.length;
    this.masks = Registers.column(count, machine);
    this.colourCounts = newIntegers(count);
    this.squeeze = new Squeeze(machine, problem, graph);
    this.edgeCounts = newIntegers(count);
    this.nodes = newIntegers(count);
    for (let value = 0; value < count; value++) {
      this.masks[value] = pools[value];
      const isAsBefore = value > 0 && pools[value] === pools[value - 1];
      this.colourCounts[value] = isAsBefore ? this.colourCounts[value - 1] : Registers.count(pools[value]);
      this.edgeCounts[value] = graph.start[value + 1] - graph.start[value];
      this.nodes[value] = value;
    }
    this.spillCosts = spillCosts.slice();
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
    return this.squeeze.totals[node] < this.colourCounts[node];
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

  /** The two must be of one class, and not interfere. It takes the absorbed one's neighbours, with the kept one's listed. */
  merge(kept: Node, absorbed: Node, ofAbsorbed: Int32Array, count: number): void {
    const { nodes, nextMember, squeeze } = this;
    for (let member = absorbed; nodes[member] !== kept; member = nextMember[member]) nodes[member] = kept;
    const afterKept = nextMember[kept];
    nextMember[kept] = nextMember[absorbed];
    nextMember[absorbed] = afterKept;
    for (let index = 0; index < count; index++) {
      if (this.isListed(ofAbsorbed[index])) squeeze.count(ofAbsorbed[index], absorbed, -1);
      else squeeze.count(kept, ofAbsorbed[index], 1);
    }
    this.masks[kept] = Registers.intersect(this.masks[kept], this.masks[absorbed]);
    this.colourCounts[kept] = Registers.count(this.masks[kept]);
    this.spillCosts[kept] += this.spillCosts[absorbed];
    this.edgeCounts[kept] += this.edgeCounts[absorbed] + 1;
  }
}
