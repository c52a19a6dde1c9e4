import { type Allocation, isRegister, NOWHERE, slotAt } from '@placement/contracts';

export interface RegisterLocation {
  readonly kind: 'register';
  readonly name: string;
  /** Its index among all the Machine's registers, class after class. */
  readonly index: number;
}

export interface SlotLocation {
  readonly kind: 'slot';
  /** As `slot3`. */
  readonly name: string;
  readonly index: number;
  /** In bytes, from the start of the spill area. */
  readonly offset: number;
  readonly size: number;
}

/** For a `state` use of a rematerialised value, a def that was dropped, and the operands of unreachable code. */
export interface NoLocation {
  readonly kind: 'none';
  readonly name: 'none';
  readonly index: -1;
}

export type Location = RegisterLocation | SlotLocation | NoLocation;

export interface SpillSlots {
  readonly count: number;
  /** Of the whole area, in bytes. */
  readonly size: number;
  readonly align: number;
  readonly layout: readonly SlotLocation[];
}

const NO_LOCATION: NoLocation = Object.freeze({ kind: 'none', name: 'none', index: -1 });

/** One object for each place, so that locations compare with `===`. */
export class Locations {
  readonly slots: SpillSlots;

  constructor(
    readonly registers: readonly RegisterLocation[],
    allocation: Allocation,
  ) {
    const { size, align, offsets } = allocation.layOutSpillArea();
    const layout = offsets.map((offset, index): SlotLocation => ({
      kind: 'slot',
      name: `slot${index}`,
      index,
      offset,
      size: allocation.sizeOfSlot(index),
    }));
    this.slots = { count: layout.length, size, align, layout };
  }

  of(location: number): Location {
    if (isRegister(location)) return this.registers[location];
    return location === NOWHERE ? NO_LOCATION : this.slotOf(location);
  }

  slotOf(location: number): SlotLocation {
    return this.slots.layout[slotAt(location)];
  }
}
