import type { RegisterClass } from '@placement/contracts';
import { NONE, type RegisterId, Registers, type RegisterSet, type RegisterSetColumn } from '@placement/contracts';
import type { Geometry, Timeline } from '@placement/interference';
import { FIRST_ROOM, firstSets, moreSets } from './columns.js';
import { type PartGraph, reverseOf } from './part-graph.js';
import type { Affinity, PartId, Piece } from './piece.js';

/**
 * What the parts of one piece would pay for a register. A part offers what its operands and its moves would save there,
 * and refuses a register that is taken. Parts with nothing to offer are looked at only when a cut meets them.
 */
export class Offers {
  /** The first `bidderCount` are the parts that could have a reason of their own to be in a register. */
  bidders: Int32Array = new Int32Array(FIRST_ROOM);
  bidderCount = 0;
  /** The registers that are free at some bidder. */
  useful = Registers.none;
  /** Those that might do better than the register last asked for: they save a move, or are free where it was refused. */
  rivals = Registers.none;

  /** In a cut for no one register, a part refuses if it admits none but these. */
  shunned = Registers.none;

  private timeline: Timeline | undefined = undefined;
  private affinities: Affinity | undefined = undefined;
  /** The registers that would save a move. */
  private wanted = Registers.none;
  /** By part. Its entries in `free` and `offer` hold only while this is the present piece's stamp. */
  private surveyed: Int32Array = new Int32Array(FIRST_ROOM);
  private stamp = 0;
  private partCount = 0;
  private free: RegisterSetColumn;
  /** What it saves in any register, before the moves that a particular one saves. */
  private offer: Float64Array = new Float64Array(FIRST_ROOM);

  constructor(
    private readonly graph: PartGraph,
    private readonly hasWideSets: boolean,
  ) {
    this.free = firstSets(hasWideSets);
  }

  clear(): void {
    this.stamp = this.partCount = 0;
    this.timeline = this.affinities = undefined;
  }

  /** Turns to a piece, and finds its bidders. Without a timeline, no register counts as taken. */
  consider({ affinities, firstMember, endMember }: Piece, timeline: Timeline | undefined): void {
    const { gain, cost, members } = this.graph;
    this.admitNewParts();
    this.stamp++;
    this.timeline = timeline;
    this.affinities = affinities;
    this.bidderCount = 0;
    this.useful = this.wanted = this.shunned = Registers.none;
    for (let member = firstMember; member < endMember; member++) {
      if (gain[members[member]] > 0) this.addBidder(members[member]);
    }
    for (let affinity = affinities; affinity !== undefined; affinity = affinity.next) {
      const { part, border, wanted } = affinity;
      this.addBidder(part);
      if (wanted !== NONE) this.wanted = Registers.with(this.wanted, wanted);
      if (border === NONE) continue;
      // Beside a piece on the stack a register costs an edit. Beside one in a register it turns an edit into a move.
      this.offer[part] += wanted === NONE ? -cost[border] : cost[reverseOf(border)] - affinity.weight;
    }
  }

  /** Sets, for each register of the class, all that is offered for it, which no region in it can exceed. */
  sumPromises({ id, firstRegister, endRegister }: RegisterClass, geometry: Geometry, promises: Float64Array): void {
    const { bidders, bidderCount, free, offer } = this;
    for (let register = firstRegister; register < endRegister; register++) promises[register] = 0;
    // Neighbours mostly have the same registers free, so they are summed before they are shared out.
    for (let bidder = 0; bidder < bidderCount;) {
      const shared = free[bidders[bidder]];
      let sum = 0;
      for (; bidder < bidderCount && free[bidders[bidder]] === shared; bidder++) {
        if (offer[bidders[bidder]] > 0) sum += offer[bidders[bidder]];
      }
      for (let index = geometry.list(id, shared) - 1; index >= 0; index--) promises[geometry.listed[index]] += sum;
    }
    for (let affinity = this.affinities; affinity !== undefined; affinity = affinity.next) {
      const { wanted, part } = affinity;
      if (wanted === NONE || !Registers.has(free[part], wanted)) continue;
      promises[wanted] += affinity.weight;
    }
  }

  /** What the whole piece would save in the register, if nothing were in its way. */
  worthOf(register: RegisterId): number {
    let worth = 0;
    for (let bidder = 0; bidder < this.bidderCount; bidder++) worth += this.offer[this.bidders[bidder]];
    for (let affinity = this.affinities; affinity !== undefined; affinity = affinity.next) {
      if (affinity.wanted === register) worth += affinity.weight;
    }
    return worth;
  }

  /** Starts a cut: writes what each bidder offers. With `NONE` for the register, each point costs the rent instead. */
  writeBids(register: RegisterId, rent: number, bids: Float64Array): void {
    this.rivals = this.wanted;
    for (let bidder = 0; bidder < this.bidderCount; bidder++) this.writeBid(this.bidders[bidder], register, rent, bids);
    for (let affinity = this.affinities; affinity !== undefined; affinity = affinity.next) {
      if (affinity.wanted === NONE) continue;
      const isSaved = register === NONE ? affinity.border === NONE : affinity.wanted === register;
      if (isSaved) bids[affinity.part] += affinity.weight;
    }
  }

  /** A bid below 0 is a charge, and `-Infinity` a refusal. */
  writeBid(part: PartId, register: RegisterId, rent: number, bids: Float64Array): void {
    if (register === NONE) {
      const { allowed, from, to, gain } = this.graph;
      const offer = this.surveyed[part] === this.stamp ? this.offer[part] : gain[part];
      const refuses = Registers.isEmpty(Registers.subtract(allowed[part], this.shunned));
      bids[part] = refuses ? -Infinity : offer - rent * (to[part] - from[part]);
      return;
    }
    if (this.surveyed[part] !== this.stamp) {
      // A wide set is dear to make, and is needed only where the register is refused.
      if (this.hasWideSets && this.isFree(register, part)) return void (bids[part] = this.graph.gain[part]);
      this.survey(part);
    }
    const free: RegisterSet = this.free[part];
    if (Registers.has(free, register)) bids[part] = this.offer[part];
    else {
      bids[part] = -Infinity;
      this.rivals = Registers.union(this.rivals, free);
    }
  }

  private addBidder(part: PartId): void {
    if (this.surveyed[part] === this.stamp) return;
    this.survey(part);
    this.bidders[this.bidderCount++] = part;
    this.useful = Registers.union(this.useful, this.free[part]);
  }

  private isFree(register: RegisterId, part: PartId): boolean {
    const { graph, timeline } = this;
    return (
      Registers.has(graph.allowed[part], register) && timeline?.isFreeOver(register, graph, part, part + 1) !== false
    );
  }

  private survey(part: PartId): void {
    const { allowed, from, to, gain } = this.graph;
    this.surveyed[part] = this.stamp;
    this.free[part] = this.timeline?.freeAmong(allowed[part], from[part], to[part]) ?? allowed[part];
    this.offer[part] = gain[part];
  }

  private admitNewParts(): void {
    const { room, partCount } = this.graph;
    if (this.surveyed.length < room) {
      this.bidders = new Int32Array(room);
      this.surveyed = new Int32Array(room);
      this.free = moreSets(this.free, room);
      this.offer = new Float64Array(room);
    }
    while (this.partCount < partCount) this.surveyed[this.partCount++] = 0;
  }
}
