import { type BlockId, type ControlFlow, newBytes, newIntegers, type Problem } from '@placement/contracts';
import { type SetId, SetPool } from '@placement/contracts';
import { Exposure } from './exposure.js';

/**
 * The values that are live into and out of each block, by backward dataflow. The members are `Exposure`'s, and the sets
 * share their parts, so a block costs what it reads and writes, however many values live through it.
 */
export class LiveSets {
  readonly exposure: Exposure;
  readonly pool: SetPool;
  /** By block. An unreachable one has empty sets. */
  readonly liveIn: Int32Array;
  readonly liveOut: Int32Array;
  private readonly flow: ControlFlow;
  private readonly isStale: Uint8Array;
  private readonly revisits: BlockId[] = [];

  constructor(problem: Problem) {
    this.flow = problem.flow;
    this.exposure = new Exposure(problem);
    this.pool = new SetPool(this.exposure.memberCount);
    this.liveIn = newIntegers(problem.blockCount);
    this.liveOut = newIntegers(problem.blockCount);
    this.isStale = newBytes(problem.blockCount).fill(1);
    const order = this.flow.reversePostorder;
    for (let rank = order.length - 1; rank >= 0; rank--) this.update(order[rank]);
    // The outermost loop's back edge is on top, so what it brings reaches all the inner loops in one wave.
    for (let block = this.revisits.pop(); block !== undefined; block = this.revisits.pop()) this.update(block);
  }

  private update(block: BlockId): void {
    const { pool, liveOut, isStale } = this;
    const { edgeSource, incomingStart, incomingEdges } = this.flow;
    const live = this.passBackThrough(block, liveOut[block]);
    isStale[block] = 0;
    if (live === this.liveIn[block]) return;
    this.liveIn[block] = live;
    for (let index = incomingStart[block], end = incomingStart[block + 1]; index < end; index++) {
      const source = edgeSource[incomingEdges[index]];
      const grown = pool.union(liveOut[source], live);
      if (grown === liveOut[source]) continue;
      liveOut[source] = grown;
      if (isStale[source] === 0) this.revisits.push(source);
      isStale[source] = 1;
    }
  }

  private passBackThrough(block: BlockId, liveOut: SetId): SetId {
    const { pool } = this;
    const { writeStart, writes, readStart, reads } = this.exposure;
    let live = liveOut;
    for (let index = writeStart[block], end = writeStart[block + 1]; index < end; index++) {
      live = pool.without(live, writes[index]);
    }
    for (let index = readStart[block], end = readStart[block + 1]; index < end; index++) {
      live = pool.with(live, reads[index]);
    }
    return live;
  }
}
