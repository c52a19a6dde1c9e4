import { NONE, type RegisterId, Registers, type RegisterSetColumn } from '@placement/contracts';
import { newIntegers, newReals } from '@placement/contracts';
import type { RegisterTimeline } from '@placement/interference';
import { type PartGraph, reverseOf } from './part-graph.js';
import type { Affinity, ArcId, PartId, Piece } from './piece.js';

/** The parts that are worth having in a register, and what they save when the edits are paid for. */
export interface Region {
  readonly parts: readonly PartId[];
  readonly saving: number;
  /** The register that is free for them, or `NONE` if they are to compete for one. */
  readonly register: RegisterId;
}

/** Frequencies are rounded, so a saving this small, beside the piece's benefit, counts as none. */
const ROUNDING = 1e-6;

/**
 * Finds the most profitable region of one piece exactly, as a minimum cut. Each use offers what it saves in a register;
 * a part where the register is taken refuses at any price; and each arc across the region's border costs a store or a
 * reload. Offers flow to the parts that charge, and what can still be reached from an offer that is not used up is the
 * region. Only the parts that a search meets are looked at.
 */
export class MinimumCut {
  /** How many parts it has visited. */
  work = 0;
  /** The registers that are free at some part that offers. */
  useful = Registers.none;
  /** Those that might do better than the register of the last cut: they save a move, or are free where it refused. */
  rivals = Registers.none;

  // The piece.
  private timeline: RegisterTimeline | undefined = undefined;
  private affinities: readonly Affinity[] = [];
  private offering: PartId[] = [];
  /** The registers that would save a move. */
  private wanted = Registers.none;
  private least = 0;
  // The cut.
  private register: RegisterId = NONE;
  private rent = 0;
  /** What has reached the parts that charge. No region saves more than all the offers less this. */
  private flow = 0;
  private readonly usedArcs: ArcId[] = [];
  private usedCount = 0;
  private readonly reached: PartId[] = [];

  // A part's state holds only while its stamp is that of the present piece, cut or search.
  private pieceStamp = 0;
  private cutStamp = 0;
  /** Cuts and their searches are stamped in one series. */
  private latestStamp = 0;
  private readonly surveyed: Int32Array;
  private readonly free: RegisterSetColumn;
  /** What it saves in any register, before the moves that a particular one saves. */
  private readonly offer: Float64Array;
  /** The cut that priced it, or a later search that has met it. Or the cut's stamp negated, if it is in the region. */
  private readonly marks: Int32Array;
  /** Above 0, what the part still offers to pay for the register; below 0, what it still charges. */
  private readonly excess: Float64Array;
  /** The arc by which the search came, and what it brought. */
  private readonly via: Int32Array;
  private readonly brought: Float64Array;

  constructor(
    private readonly graph: PartGraph,
    /** How many parts it has room for. */
    readonly room: number,
  ) {
    this.surveyed = newIntegers(room);
    this.free = Registers.column(room);
    this.offer = newReals(room);
    this.marks = newIntegers(room);
    this.excess = newReals(room);
    this.via = newIntegers(room);
    this.brought = newReals(room);
  }

  /** Turns to a piece, and finds those of its parts that could have a reason of their own to be in a register. */
  consider({ affinities, benefit }: Piece, parts: readonly PartId[], timeline: RegisterTimeline): void {
    const { graph } = this;
    const { gain, cost } = graph;
    this.pieceStamp++;
    this.timeline = timeline;
    this.affinities = affinities;
    this.offering = [];
    this.useful = this.wanted = Registers.none;
    this.least = Math.abs(benefit) * ROUNDING;
    this.work = parts.length;
    for (let index = 0; index < parts.length; index++) if (gain[parts[index]] > 0) this.addOffering(parts[index]);
    for (let index = 0; index < affinities.length; index++) {
      const { part, border, wanted } = affinities[index];
      this.addOffering(part);
      if (wanted !== NONE) this.wanted = Registers.with(this.wanted, wanted);
      if (border === NONE) continue;
      this.offer[part] += wanted === NONE ? -cost[border] : cost[reverseOf(border)] - graph.moveCost(border);
    }
  }

  /** All that the parts offer for the register, which no region in it can exceed. */
  promiseOf(register: RegisterId): number {
    if (Registers.has(this.wanted, register)) return this.priceOffers(register, 0);
    const { offering, free, offer } = this;
    let sum = 0;
    for (let index = 0; index < offering.length; index++) {
      if (Registers.has(free[offering[index]], register)) sum += Math.max(offer[offering[index]], 0);
    }
    return sum;
  }

  /** Where the register is free, and worth having, if that saves more than `toBeat`. */
  regionIn(register: RegisterId, toBeat: number, mostWork: number): Region | undefined {
    return this.solve(this.priceOffers(register, 0) - toBeat - this.least, mostWork);
  }

  /** Where the uses are dense enough to pay this rent for each point, whatever is in the way. */
  regionPaying(rent: number, mostWork: number): Region | undefined {
    this.priceOffers(NONE, rent);
    return this.solve(Infinity, mostWork);
  }

  private addOffering(part: PartId): void {
    if (this.surveyed[part] === this.pieceStamp) return;
    this.survey(part);
    this.offering.push(part);
    this.useful = Registers.union(this.useful, this.free[part]);
  }

  private survey(part: PartId): void {
    const { allowed, from, to, gain } = this.graph;
    this.surveyed[part] = this.pieceStamp;
    this.free[part] = this.timeline?.freeAmong(allowed[part], from[part], to[part]) ?? allowed[part];
    this.offer[part] = gain[part];
  }

  /** Starts a cut, and gives the sum of the offers. */
  private priceOffers(register: RegisterId, rent: number): number {
    const { offering, affinities, excess } = this;
    this.cutStamp = ++this.latestStamp;
    this.register = register;
    this.rent = rent;
    this.rivals = this.wanted;
    this.work += offering.length + affinities.length;
    for (let index = 0; index < offering.length; index++) this.price(offering[index]);
    for (let index = 0; index < affinities.length; index++) {
      const { wanted, part, border, weight } = affinities[index];
      if (wanted === NONE) continue;
      if (register === NONE ? border === NONE : wanted === register) excess[part] += weight;
    }
    let sum = 0;
    for (let index = 0; index < offering.length; index++) sum += Math.max(excess[offering[index]], 0);
    return sum;
  }

  private price(part: PartId): void {
    this.marks[part] = this.cutStamp;
    if (this.surveyed[part] !== this.pieceStamp) this.survey(part);
    if (this.register === NONE) {
      const { allowed, from, to } = this.graph;
      const rent = this.rent * (to[part] - from[part]);
      this.excess[part] = Registers.isEmpty(allowed[part]) ? -Infinity : this.offer[part] - rent;
    } else if (Registers.has(this.free[part], this.register)) this.excess[part] = this.offer[part];
    else {
      this.excess[part] = -Infinity;
      this.rivals = Registers.union(this.rivals, this.free[part]);
    }
  }

  /** It gives up once the border is known to cost `tooCostly`. */
  private solve(tooCostly: number, mostWork: number): Region | undefined {
    const { offering, excess, marks, least, reached, cutStamp } = this;
    const { from, to } = this.graph;
    const parts: PartId[] = [];
    let saving = 0;
    let isAbandoned = false;
    this.flow = 0;
    for (let index = 0; index < offering.length && !isAbandoned; index++) {
      const source = offering[index];
      while (excess[source] > least && marks[source] !== -cutStamp && !isAbandoned) {
        const enclosed = this.pushFrom(source);
        for (let member = 0; member < enclosed; member++) {
          const part = reached[member];
          marks[part] = -cutStamp;
          saving += excess[part] + this.rent * (to[part] - from[part]);
          parts.push(part);
        }
        isAbandoned = this.flow >= tooCostly || this.work > mostWork;
      }
    }
    this.drain();
    return isAbandoned || parts.length === 0 ? undefined : { parts, saving, register: this.register };
  }

  /**
   * Carries the offer depth first to the parts that charge, and brings back what is left over. If it finds none, all
   * that it reached is inside the region: it gives how many of `reached` those are.
   */
  private pushFrom(source: PartId): number {
    const { excess, marks, via, brought, reached, least, cutStamp } = this;
    const { firstArc, nextArc, target, capacity } = this.graph;
    const search = ++this.latestStamp;
    let paid = 0;
    let count = 1;
    let part = source;
    let held = excess[source];
    reached[0] = source;
    marks[source] = search;
    for (let arc = firstArc[source]; ; arc = nextArc[arc]) {
      while (arc !== NONE && held > least) {
        const next = target[arc];
        const mark = marks[next];
        const room = mark === search || mark === -cutStamp ? 0 : capacity[arc];
        if (room > least) {
          if (mark < cutStamp) this.price(next);
          const amount = held < room ? held : room;
          const theirs = excess[next];
          held -= amount;
          if (theirs < 0) paid += amount < -theirs ? amount : -theirs;
          if (theirs + amount > least) {
            excess[part] = held;
            marks[next] = search;
            via[next] = arc;
            brought[next] = amount;
            if (paid <= least) reached[count] = next;
            count++;
            part = next;
            held = theirs + amount;
            arc = firstArc[next];
            continue;
          }
          excess[next] = theirs + amount;
          this.send(arc, amount);
        }
        arc = nextArc[arc];
      }
      if (part === source) break;
      const amount = brought[part];
      const returned = held < amount ? held : amount;
      // A part that has passed on all that it was brought may take more by another way.
      if (held <= least && paid > least && count < this.room) marks[part] = cutStamp;
      excess[part] = held - returned;
      arc = via[part];
      if (returned < amount) this.send(arc, amount - returned);
      part = target[reverseOf(arc)];
      held = excess[part] + returned;
    }
    excess[source] = held;
    this.work += count;
    this.flow += paid;
    return paid > least ? 0 : count;
  }

  private send(arc: ArcId, amount: number): void {
    const { capacity } = this.graph;
    capacity[arc] -= amount;
    capacity[reverseOf(arc)] += amount;
    this.usedArcs[this.usedCount++] = arc;
  }

  private drain(): void {
    const { usedArcs } = this;
    const { capacity, cost } = this.graph;
    for (let index = 0; index < this.usedCount; index++) {
      const arc = usedArcs[index];
      capacity[arc] = cost[arc];
      capacity[reverseOf(arc)] = cost[reverseOf(arc)];
    }
    this.usedCount = 0;
  }
}
