import { firstAbove, NONE, type Point, Registers, type RegisterSet, type ValueId } from '@placement/contracts';
import type { OperandId, RegisterSetColumn } from '@placement/contracts';
import { FIRST_ROOM, firstSets, moreIntegers, moreReals, moreSets } from './columns.js';
import type { ArcId, Bundle, PartId, Piece } from './piece.js';

/** The capacity of an arc between two pieces. */
export const SEVERED = -1;

/** The same place, crossed the other way. */
export function reverseOf(arc: ArcId): ArcId {
  return arc ^ 1;
}

/**
 * The bundles of one function that are cut as finely as any split needs, a column for each property.
 *
 * A part is a stretch that is never cut: one instruction that mentions the bundle, a gap between those within a block,
 * or a few of these in a row that admit the same registers. An arc is one direction of a place where control passes between two parts.
 */
export class PartGraph {
  partCount = 0;
  from: Int32Array = new Int32Array(FIRST_ROOM);
  to: Int32Array = new Int32Array(FIRST_ROOM);
  allowed: RegisterSetColumn;
  /** What it saves by being in a register. */
  gain: Float64Array = new Float64Array(FIRST_ROOM);
  /** The values at its first and last points. They differ where an instruction ends one and starts another. */
  firstValue: Int32Array = new Int32Array(FIRST_ROOM);
  lastValue: Int32Array = new Int32Array(FIRST_ROOM);
  /** The id of the piece that has it. */
  owner: Int32Array = new Int32Array(FIRST_ROOM);
  firstArc: Int32Array = new Int32Array(FIRST_ROOM);
  /** All the parts, arranged so that those of each piece are a run, in program order. */
  members: Int32Array = new Int32Array(FIRST_ROOM);
  /** Room for a list of parts, which any step may overwrite. */
  scratch: Int32Array = new Int32Array(FIRST_ROOM);
  private firstMention: Int32Array = new Int32Array(FIRST_ROOM);
  private mentions: OperandId[] = [];

  private arcCount = 0;
  target: Int32Array = new Int32Array(FIRST_ROOM);
  /** Links the arcs of one part in a ring, so that any may be its first. */
  nextArc: Int32Array = new Int32Array(FIRST_ROOM);
  /** The store or the reload that it takes to have the arc's part in a register, and its target not. */
  cost: Float64Array = new Float64Array(FIRST_ROOM);
  /** Its cost, less what flows along it during a cut. Or `SEVERED`. */
  capacity: Float64Array = new Float64Array(FIRST_ROOM);

  constructor(hasWideSets: boolean) {
    this.allowed = firstSets(hasWideSets);
  }

  get room(): number {
    return this.from.length;
  }

  clear(): void {
    if (this.partCount > 0) this.mentions = [];
    this.partCount = this.arcCount = 0;
  }

  addPart(owner: number, value: ValueId, from: Point, to: Point, allowed: RegisterSet): void {
    if (this.partCount === this.room) this.growParts(this.room * 2);
    const part = this.partCount++;
    this.from[part] = from;
    this.to[part] = to;
    this.allowed[part] = allowed;
    this.gain[part] = 0;
    this.firstValue[part] = this.lastValue[part] = value;
    this.owner[part] = owner;
    this.firstArc[part] = NONE;
    this.members[part] = part;
    this.firstMention[part] = this.mentions.length;
  }

  /** Makes the latest part go on to a later point. */
  lengthenPart(value: ValueId, to: Point, allowed: RegisterSet): void {
    const part = this.partCount - 1;
    this.to[part] = to;
    this.lastValue[part] = value;
    this.allowed[part] = Registers.intersect(this.allowed[part], allowed);
  }

  /** Of the latest part. */
  addMention(operand: OperandId, gain: number): void {
    this.mentions.push(operand);
    this.gain[this.partCount - 1] += gain;
  }

  operandsOf({ firstMember, endMember }: Piece): OperandId[] {
    const { firstMention, mentions, members } = this;
    const operands: OperandId[] = [];
    for (let member = firstMember; member < endMember; member++) {
      const part = members[member];
      const end = part + 1 < this.partCount ? firstMention[part + 1] : mentions.length;
      for (let mention = firstMention[part]; mention < end; mention++) operands.push(mentions[mention]);
    }
    return operands;
  }

  link(earlier: PartId, later: PartId, storeCost: number, reloadCost: number): void {
    if (this.arcCount === this.target.length) this.growArcs(this.arcCount * 2);
    const { target, cost, capacity } = this;
    const store = this.arcCount++;
    const reload = this.arcCount++;
    target[store] = later;
    target[reload] = earlier;
    cost[store] = capacity[store] = storeCost;
    cost[reload] = capacity[reload] = reloadCost;
    this.addToRing(earlier, store);
    this.addToRing(later, reload);
  }

  /** For a walk once round a part's arcs: the next, or `NONE`. */
  arcAfter(part: PartId, arc: ArcId): ArcId {
    return this.nextArc[arc] === this.firstArc[part] ? NONE : this.nextArc[arc];
  }

  /** The bundle's last part that starts no later than the point. */
  partAt({ firstPart, endPart }: Bundle, point: Point): PartId {
    return firstAbove(this.from, firstPart + 1, endPart, point) - 1;
  }

  /** What it costs to bring the bundle into a register at the arc's place. */
  reloadCost(arc: ArcId): number {
    return this.cost[arc | 1];
  }

  private addToRing(part: PartId, arc: ArcId): void {
    const { firstArc, nextArc } = this;
    const first = firstArc[part];
    if (first === NONE) firstArc[part] = nextArc[arc] = arc;
    else {
      nextArc[arc] = nextArc[first];
      nextArc[first] = arc;
    }
  }

  private growParts(room: number): void {
    this.from = moreIntegers(this.from, room);
    this.to = moreIntegers(this.to, room);
    this.allowed = moreSets(this.allowed, room);
    this.gain = moreReals(this.gain, room);
    this.firstValue = moreIntegers(this.firstValue, room);
    this.lastValue = moreIntegers(this.lastValue, room);
    this.owner = moreIntegers(this.owner, room);
    this.firstArc = moreIntegers(this.firstArc, room);
    this.members = moreIntegers(this.members, room);
    this.scratch = new Int32Array(room);
    this.firstMention = moreIntegers(this.firstMention, room);
  }

  private growArcs(room: number): void {
    this.target = moreIntegers(this.target, room);
    this.nextArc = moreIntegers(this.nextArc, room);
    this.cost = moreReals(this.cost, room);
    this.capacity = moreReals(this.capacity, room);
  }
}
