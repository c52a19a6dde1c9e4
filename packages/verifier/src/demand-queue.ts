import { doubled, type InstructionId, type Location, newIntegers, NONE, type ValueId } from '@placement/contracts';
import { Chain } from './records.js';

/** In place of a value: what a stack map promises. */
export const ANY_REFERENCE: ValueId = NONE;

/** That a location holds a value at a time. */
export type Demand = number & { readonly idOf?: 'demand' };

enum DemandCell {
  Next,
  Value,
  Stretch,
  Time,
  Location,
  Origin,
  Reader,
  Count,
}

/** The demands that are still to be traced, chained by value. */
export class DemandQueue {
  /** For `ANY_REFERENCE`, and then for each value. */
  private readonly chains: Int32Array;
  private cells: Int32Array;
  private used: number = DemandCell.Count;

  constructor(valueCount: number, likelyCount: number) {
    this.chains = newIntegers(valueCount + 1);
    this.cells = newIntegers((likelyCount + 1) * DemandCell.Count);
  }

  /** The time is within the reader, or among the edits beside it, and the stretch is its block. */
  addRead(reader: InstructionId, value: ValueId, stretch: number, time: number, location: Location): void {
    const demand = this.used;
    this.add(demand, value, stretch, time, location);
    this.cells[demand + DemandCell.Reader] = reader;
  }

  /** Adds one that stems from a read. */
  add(origin: Demand, value: ValueId, stretch: number, time: number, location: Location): void {
    const { chains, used: demand } = this;
    if (demand === this.cells.length) this.cells = doubled(this.cells);
    const { cells } = this;
    this.used = demand + DemandCell.Count;
    cells[demand + DemandCell.Next] = chains[value + 1];
    cells[demand + DemandCell.Value] = value;
    cells[demand + DemandCell.Stretch] = stretch;
    cells[demand + DemandCell.Time] = time;
    cells[demand + DemandCell.Location] = location;
    cells[demand + DemandCell.Origin] = origin;
    chains[value + 1] = demand;
  }

  has(value: ValueId): boolean {
    return this.chains[value + 1] !== Chain.End;
  }

  /** Removes the value's demands, and gives the first of their chain. */
  take(value: ValueId): Demand {
    const first = this.chains[value + 1];
    this.chains[value + 1] = Chain.End;
    return first;
  }

  next(demand: Demand): Demand {
    return this.cells[demand + DemandCell.Next];
  }

  valueOf(demand: Demand): ValueId {
    return this.cells[demand + DemandCell.Value];
  }

  stretchOf(demand: Demand): number {
    return this.cells[demand + DemandCell.Stretch];
  }

  timeOf(demand: Demand): number {
    return this.cells[demand + DemandCell.Time];
  }

  locationOf(demand: Demand): Location {
    return this.cells[demand + DemandCell.Location];
  }

  /** The read that it stems from, or is. */
  originOf(demand: Demand): Demand {
    return this.cells[demand + DemandCell.Origin];
  }

  readerOf(origin: Demand): InstructionId {
    return this.cells[origin + DemandCell.Reader];
  }
}
