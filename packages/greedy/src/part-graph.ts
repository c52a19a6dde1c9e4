import { NONE, type OperandId, type Point, Registers, type RegisterSet, type ValueId } from '@placement/contracts';
import { firstAbove, type RegisterSetColumn, newIntegers, newReals } from '@placement/contracts';
import type { ArcId, Bundle, PartId } from './piece.js';

/** The capacity of an arc between two pieces. */
export const SEVERED = -1;
const GROWTH = 3;

/** The same place, crossed the other way. */
export function reverseOf(arc: ArcId): ArcId {
  return arc ^ 1;
}

/**
 * The bundles of one function that are cut as finely as any split needs, a column for each property.
 *
 * A part is a stretch that is never cut: one instruction that mentions the bundle, or a gap between those within a
 * block. An arc is one direction of a place where control passes between two parts.
 */
export class PartGraph {
  partCount = 0;
  from: Int32Array;
  to: Int32Array;
  allowed: RegisterSetColumn;
  /** What it saves by being in a register. */
  gain: Float64Array;
  /** The values at its first and last points. They differ where an instruction ends one and starts another. */
  firstValue: Int32Array;
  lastValue: Int32Array;
  /** The id of the piece that has it. */
  owner: Int32Array;
  firstArc: Int32Array;
  private firstMention: Int32Array;
  private readonly mentions: OperandId[] = [];

  private arcCount = 0;
  target: Int32Array;
  /** Another arc of the same part, or `NONE`. */
  nextArc: Int32Array;
  /** The store or the reload that it takes to have the arc's part in a register, and its target not. */
  cost: Float64Array;
  /** Its cost, less what flows along it during a cut. Or `SEVERED`. */
  capacity: Float64Array;

  constructor(room: number) {
    this.from = newIntegers(room);
    this.to = newIntegers(room);
    this.allowed = Registers.column(room);
    this.gain = newReals(room);
    this.firstValue = newIntegers(room);
    this.lastValue = newIntegers(room);
    this.owner = newIntegers(room);
    this.firstArc = newIntegers(room);
    this.firstMention = newIntegers(room);
    this.target = newIntegers(room * 2);
    this.nextArc = newIntegers(room * 2);
    this.cost = newReals(room * 2);
    this.capacity = newReals(room * 2);
  }

  addPart(value: ValueId, from: Point, to: Point, allowed: RegisterSet): PartId {
    if (this.partCount === this.from.length) this.growParts();
    const part = this.partCount++;
    this.from[part] = from;
    this.to[part] = to;
    this.allowed[part] = allowed;
    this.firstValue[part] = this.lastValue[part] = value;
    this.firstArc[part] = NONE;
    this.firstMention[part] = this.mentions.length;
    return part;
  }

  /** Of the latest part. */
  addMention(operand: OperandId, gain: number): void {
    this.mentions.push(operand);
    this.gain[this.partCount - 1] += gain;
  }

  operandsOf(parts: readonly PartId[]): OperandId[] {
    const { firstMention, mentions } = this;
    const operands: OperandId[] = [];
    for (let index = 0; index < parts.length; index++) {
      const part = parts[index];
      const end = part + 1 < this.partCount ? firstMention[part + 1] : mentions.length;
      for (let mention = firstMention[part]; mention < end; mention++) operands.push(mentions[mention]);
    }
    return operands;
  }

  link(earlier: PartId, later: PartId, storeCost: number, reloadCost: number): void {
    if (this.arcCount === this.target.length) this.growArcs();
    const { target, nextArc, firstArc, cost, capacity } = this;
    const store = this.arcCount++;
    const reload = this.arcCount++;
    target[store] = later;
    target[reload] = earlier;
    cost[store] = capacity[store] = storeCost;
    cost[reload] = capacity[reload] = reloadCost;
    nextArc[store] = firstArc[earlier];
    nextArc[reload] = firstArc[later];
    firstArc[earlier] = store;
    firstArc[later] = reload;
  }

  /** The bundle's last part that starts no later than the point. */
  partAt({ firstPart, endPart }: Bundle, point: Point): PartId {
    return firstAbove(this.from, firstPart + 1, endPart, point) - 1;
  }

  /** What a move costs there, which is what the reload does. */
  moveCost(arc: ArcId): number {
    return this.cost[arc | 1];
  }

  private growParts(): void {
    const allowed = Registers.column(this.partCount * GROWTH);
    for (let part = 0; part < this.partCount; part++) allowed[part] = this.allowed[part];
    this.allowed = allowed;
    this.from = moreIntegers(this.from);
    this.to = moreIntegers(this.to);
    this.gain = moreReals(this.gain);
    this.firstValue = moreIntegers(this.firstValue);
    this.lastValue = moreIntegers(this.lastValue);
    this.owner = moreIntegers(this.owner);
    this.firstArc = moreIntegers(this.firstArc);
    this.firstMention = moreIntegers(this.firstMention);
  }

  private growArcs(): void {
    this.target = moreIntegers(this.target);
    this.nextArc = moreIntegers(this.nextArc);
    this.cost = moreReals(this.cost);
    this.capacity = moreReals(this.capacity);
  }
}

function moreIntegers(column: Int32Array): Int32Array {
  const longer = newIntegers(column.length * GROWTH);
  longer.set(column);
  return longer;
}

function moreReals(column: Float64Array): Float64Array {
  const longer = newReals(column.length * GROWTH);
  longer.set(column);
  return longer;
}
