/**
 * Finds the region of one piece that saves most by being in a register, exactly, as a minimum cut.
 *
 * Take a value that is made once, read in a loop of 100 rounds, and lives over a call that 2 rounds make. The call
 * destroys the register. A store or a reload costs 2 each time, and no store costs more than one after the def.
 *
 *     part     bids         arc          the edit that keeps its start in the register, and its end out
 *     def      2            def > use    2, a store before the loop
 *     use      200          use > def    2, a reload before the loop
 *     call     refuses      use > call   2, a store on the way to the call
 *                           use > call   4, a reload on the way back
 *
 * Think of each offer as water, each arc as a pipe as wide as its edit is dear, and each part that charges or refuses
 * as a drain.
 *
 * 1. Bid. `def` holds 2 and `use` 200.
 * 2. Carry. A search from `def` pours its 2 into `use`, and goes on with 202. The two pipes to `call` take 6, and are
 *    full. The search goes back, and takes the 2 that it brought, which leaves 194 at `use`.
 * 3. Enclose. `def` still has water, but its next search finds no drain. All that this one reaches is in the region:
 *    `def` and `use`.
 *
 * The water that drained, 6, pays for the edits on the region's border. What is left, 196, is its saving. No region saves
 * more, since each must leave out the refusals, and so must give up at least what could flow to them.
 */
import { NONE, type RegisterId } from '@placement/contracts';
import { FIRST_ROOM } from './columns.js';
import type { Offers } from './offers.js';
import { type PartGraph, reverseOf } from './part-graph.js';
import type { ArcId, PartId, Piece } from './piece.js';

/** The parts that are worth having in a register, and what they save when the edits are paid for. */
export interface Region {
  readonly parts: readonly PartId[];
  readonly saving: number;
  /** The register that is free for them, or `NONE` if they are to compete for one. */
  readonly register: RegisterId;
}

/** Frequencies are rounded, so an amount this small, beside the piece's benefit, counts as none. */
const ROUNDING = 1e-6;

export class MinimumCut {
  /** How many parts the function's cuts have visited. */
  work = 0;

  private register: RegisterId = NONE;
  private rent = 0;
  private negligible = 0;
  /** What has drained in this cut. No region saves more than all the offers less this. */
  private drained = 0;
  /** By part. Above 0, what it still offers; below 0, what it still charges. */
  private excess: Float64Array = new Float64Array(FIRST_ROOM);
  /** The arcs whose capacity is to be put back after the cut. */
  private readonly usedArcs: ArcId[] = [];
  private usedCount = 0;

  /**
   * By part. Cuts and their searches draw stamps from one rising series, so a mark says one of four things:
   * below `cutStamp`, the part has not bid yet; `-cutStamp`, it is in the region; `searchStamp`, the present search has
   * entered it; and otherwise, it has bid and may be entered.
   */
  private marks: Int32Array = new Int32Array(FIRST_ROOM);
  private cutStamp = 0;
  private searchStamp = 0;
  private partCount = 0;

  /** By part: the arc by which the search came, and what it brought. */
  private via: Int32Array = new Int32Array(FIRST_ROOM);
  private brought: Float64Array = new Float64Array(FIRST_ROOM);
  /** How many parts the search has entered. Until something drains, `graph.scratch` lists them. */
  private enteredCount = 0;
  private hasDrained = false;

  constructor(
    private readonly graph: PartGraph,
    private readonly offers: Offers,
  ) {}

  clear(): void {
    this.work = this.partCount = this.searchStamp = 0;
  }

  /** Where the register is free, and worth having, if that saves more than `toBeat`. */
  regionIn(piece: Piece, register: RegisterId, toBeat: number, mostWork: number): Region | undefined {
    const offered = this.bid(piece, register, 0);
    return this.solve(offered - toBeat - this.negligible, mostWork);
  }

  /** Where the uses are dense enough to pay this rent for each point, whatever is in the way. */
  regionPaying(piece: Piece, rent: number, mostWork: number): Region | undefined {
    this.bid(piece, NONE, rent);
    return this.solve(Infinity, mostWork);
  }

  /** Step 1, for the piece that `offers` is considering. Gives the sum of the offers. */
  private bid({ benefit }: Piece, register: RegisterId, rent: number): number {
    this.admitNewParts();
    const { excess, marks } = this;
    const { bidders, bidderCount } = this.offers;
    this.cutStamp = ++this.searchStamp;
    this.register = register;
    this.rent = rent;
    this.negligible = Math.abs(benefit) * ROUNDING;
    this.drained = 0;
    this.work += bidderCount;
    this.offers.writeBids(register, rent, excess);
    let offered = 0;
    for (let bidder = 0; bidder < bidderCount; bidder++) {
      marks[bidders[bidder]] = this.cutStamp;
      if (excess[bidders[bidder]] > 0) offered += excess[bidders[bidder]];
    }
    return offered;
  }

  /** Repeats steps 2 and 3 until each offer is spent or enclosed. Gives up once the border costs `tooCostly`. */
  private solve(tooCostly: number, mostWork: number): Region | undefined {
    const { excess, marks } = this;
    const { bidders, bidderCount } = this.offers;
    const parts: PartId[] = [];
    let isAbandoned = tooCostly <= 0;
    for (let bidder = 0; bidder < bidderCount && !isAbandoned; bidder++) {
      const source = bidders[bidder];
      while (excess[source] > this.negligible && marks[source] !== -this.cutStamp && !isAbandoned) {
        this.carryFrom(source);
        this.work += this.enteredCount;
        if (!this.hasDrained) this.enclose(parts);
        isAbandoned = this.drained >= tooCostly || this.work > mostWork;
      }
    }
    this.restoreArcs();
    if (isAbandoned || parts.length === 0) return undefined;
    return { parts, saving: this.savingOf(parts), register: this.register };
  }

  /** Step 2. Carries the source's offer depth first towards the drains, and brings back what is left over. */
  private carryFrom(source: PartId): void {
    const { excess, marks, via, negligible } = this;
    const { firstArc, nextArc, target, capacity, scratch } = this.graph;
    const entered = ++this.searchStamp;
    const enclosed = -this.cutStamp;
    marks[source] = entered;
    scratch[0] = source;
    this.enteredCount = 1;
    this.hasDrained = false;
    for (let part = source, arc = firstArc[source]; arc !== NONE;) {
      const next = target[arc];
      const isOpen = marks[next] !== entered && marks[next] !== enclosed && capacity[arc] > negligible;
      if (isOpen && this.pour(part, arc, next)) {
        part = next;
        arc = firstArc[next];
        continue;
      }
      while (!(excess[part] > negligible) || nextArc[arc] === firstArc[part]) {
        // The arcs before this one led nowhere, so the next search starts here.
        if (!(excess[part] > negligible)) firstArc[part] = arc;
        if (part === source) return;
        arc = via[part];
        part = this.retreat(part, arc);
      }
      arc = nextArc[arc];
    }
  }

  /** Passes on as much as the arc takes. Enters the next part, and says so, unless that uses it all up. */
  private pour(part: PartId, arc: ArcId, next: PartId): boolean {
    const { excess, marks, negligible } = this;
    const { capacity, scratch } = this.graph;
    if (marks[next] < this.cutStamp) {
      marks[next] = this.cutStamp;
      this.offers.writeBid(next, this.register, this.rent, excess);
    }
    const amount = excess[part] < capacity[arc] ? excess[part] : capacity[arc];
    const charge = -excess[next];
    if (charge > 0) this.drained += amount < charge ? amount : charge;
    if (charge > negligible) this.hasDrained = true;
    excess[part] -= amount;
    excess[next] += amount;
    this.brought[next] = amount;
    if (!(excess[next] > negligible)) {
      this.commit(arc, next);
      return false;
    }
    marks[next] = this.searchStamp;
    this.via[next] = arc;
    if (!this.hasDrained) scratch[this.enteredCount] = next;
    this.enteredCount++;
    return true;
  }

  /** Leaves a part by the arc that led to it, with what it could not pass on. Gives the part that the search is now at. */
  private retreat(part: PartId, arc: ArcId): PartId {
    const { excess, brought } = this;
    const previous = this.graph.target[reverseOf(arc)];
    // A part that has passed on all that it was brought may take more by another way.
    const mayTakeMore = excess[part] <= this.negligible && this.hasDrained && this.enteredCount < this.partCount;
    if (mayTakeMore) this.marks[part] = this.cutStamp;
    const returned = excess[part] < brought[part] ? excess[part] : brought[part];
    excess[part] -= returned;
    excess[previous] += returned;
    brought[part] -= returned;
    if (brought[part] > 0) this.commit(arc, part);
    return previous;
  }

  /** What was brought to the part stays: it narrows the arc, and a later search may send it back. */
  private commit(arc: ArcId, part: PartId): void {
    const { capacity } = this.graph;
    capacity[arc] -= this.brought[part];
    capacity[reverseOf(arc)] += this.brought[part];
    this.usedArcs[this.usedCount++] = arc;
  }

  /** Step 3. The last search found no drain, so all that it entered is in the region. */
  private enclose(region: PartId[]): void {
    const { scratch } = this.graph;
    for (let index = 0; index < this.enteredCount; index++) {
      this.marks[scratch[index]] = -this.cutStamp;
      region.push(scratch[index]);
    }
  }

  /** The rent only chose the region, and is never paid. */
  private savingOf(region: readonly PartId[]): number {
    const { from, to } = this.graph;
    let saving = 0;
    for (let index = 0; index < region.length; index++) {
      const part = region[index];
      saving += this.excess[part] + this.rent * (to[part] - from[part]);
    }
    return saving;
  }

  private restoreArcs(): void {
    const { capacity, cost } = this.graph;
    while (this.usedCount > 0) {
      const arc = this.usedArcs[--this.usedCount];
      capacity[arc] = cost[arc];
      capacity[reverseOf(arc)] = cost[reverseOf(arc)];
    }
  }

  private admitNewParts(): void {
    const { room, partCount } = this.graph;
    if (this.marks.length < room) {
      this.excess = new Float64Array(room);
      this.marks = new Int32Array(room);
      this.via = new Int32Array(room);
      this.brought = new Float64Array(room);
    }
    while (this.partCount < partCount) this.marks[this.partCount++] = 0;
  }
}
