import { NONE } from '@placement/contracts';

export type NodeId = number;
export type ArcId = number;

/** The node that stands for all the defs. */
export const DEFS: NodeId = 0;
const CLEAN = -1;

/**
 * The paths on which one value's slot is out of date, followed backwards from where it is wanted to the defs. An arc is a
 * place for a store, as wide as that is dear, so the cheapest stores that break each path are a minimum cut.
 * It is found by shortest augmenting paths (Edmonds and Karp 1972). Of equal cuts it takes the latest.
 */
export class StoreNetwork {
  /** How many more nodes the function's searches may visit. */
  workLeft: number;
  private nodeCount = 0;
  private readonly firstArc: ArcId[] = [];
  /** By node: the latest search that came to it, or `CLEAN` once no path from it is left. */
  private readonly marks: number[] = [];
  private readonly via: ArcId[] = [];
  private readonly queue: NodeId[] = [];
  private search = 0;
  /** An arc and its reverse are neighbours. */
  private arcCount = 0;
  private readonly nextArc: ArcId[] = [];
  private readonly target: NodeId[] = [];
  private readonly room: number[] = [];

  constructor(mostWork: number) {
    this.workLeft = mostWork;
  }

  /** Leaves only `DEFS`. */
  clear(): void {
    this.nodeCount = this.arcCount = 0;
    this.addNode();
  }

  addNode(): NodeId {
    this.workLeft--;
    this.firstArc[this.nodeCount] = this.via[this.nodeCount] = NONE;
    this.marks[this.nodeCount] = 0;
    return this.nodeCount++;
  }

  link(later: NodeId, earlier: NodeId, cost: number): ArcId {
    this.addArc(later, earlier, cost);
    this.addArc(earlier, later, 0);
    return this.arcCount - 2;
  }

  /** Breaks each path from the node, unless the work runs out. Gives what that adds to the cost of the cut. */
  separate(start: NodeId): number {
    const { via, target, room } = this;
    let cost = 0;
    while (this.marks[start] !== CLEAN && this.workLeft >= 0 && this.findPath(start)) {
      let narrowest = Infinity;
      for (let node = DEFS; node !== start; node = target[via[node] ^ 1])
        narrowest = Math.min(narrowest, room[via[node]]);
      for (let node = DEFS; node !== start; node = target[via[node] ^ 1]) {
        room[via[node]] -= narrowest;
        room[via[node] ^ 1] += narrowest;
      }
      cost += narrowest;
    }
    return cost;
  }

  /** Once all is separated: whether a store stands on the arc. */
  isCut(arc: ArcId): boolean {
    return this.marks[this.target[arc ^ 1]] === CLEAN && this.marks[this.target[arc]] !== CLEAN;
  }

  private findPath(start: NodeId): boolean {
    const { firstArc, nextArc, target, room, marks, via, queue } = this;
    const search = (marks[start] = ++this.search);
    let count = 1;
    queue[0] = start;
    for (let index = 0; index < count; index++) {
      for (let arc = firstArc[queue[index]]; arc !== NONE; arc = nextArc[arc]) {
        const next = target[arc];
        this.workLeft--;
        if (room[arc] <= 0 || marks[next] === search || marks[next] === CLEAN) continue;
        via[next] = arc;
        if (next === DEFS) return true;
        marks[next] = search;
        queue[count++] = next;
      }
    }
    for (let index = 0; index < count; index++) marks[queue[index]] = CLEAN;
    return false;
  }

  private addArc(from: NodeId, to: NodeId, room: number): void {
    const arc = this.arcCount++;
    this.target[arc] = to;
    this.room[arc] = room;
    this.nextArc[arc] = this.firstArc[from];
    this.firstArc[from] = arc;
  }
}
