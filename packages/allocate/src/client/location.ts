import { type Allocation, isRegister, NONE, NOWHERE, type Part, slotAt } from '@placement/contracts';

/** A register, by its name and by its numbers. */
export interface RegisterLocation {
  readonly kind: 'register';
  readonly name: string;
  /** Its index in the Machine's `registers`. */
  readonly index: number;
  readonly class: string;
  /** Its index among the registers of its class. */
  readonly number: number;
  /** The registers that the Machine says lie in it, lowest first. */
  readonly madeOf: readonly RegisterLocation[];
}

/** A place on the stack. The client decides where in its frame each area lies. */
export interface SlotLocation {
  readonly kind: 'slot';
  /** As `slot3`, `argument16`, or `slot3+4` for a part. */
  readonly name: string;
  /** In the spill area's layout, or among the stack arguments. */
  readonly index: number;
  /** A value that arrives on the stack has its slot there. */
  readonly area: 'spill' | 'arguments';
  /** In bytes: from the start of the spill area, or as `stackArgument` gave it. */
  readonly offset: number;
  readonly size: number;
}

/**
 * The location of a `state` use of a rematerialised value, a def that was dropped, and the operands of unreachable
 * code.
 */
export interface NoLocation {
  readonly kind: 'none';
  readonly name: 'none';
  readonly index: -1;
}

/** Where an operand is when its instruction runs. */
export type Location = RegisterLocation | SlotLocation | NoLocation;

/** The stack area that the client must set aside for the function's spilled values. */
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
  /** By the Allocation's slot. */
  readonly allSlots: readonly SlotLocation[];
  private slotParts: Map<string, SlotLocation> | undefined = undefined;

  constructor(
    readonly registers: readonly RegisterLocation[],
    allocation: Allocation,
    argumentOffsets: readonly number[],
  ) {
    const { size, align, offsets } = allocation.layOutSpillArea();
    const layout: SlotLocation[] = [];
    this.allSlots = offsets.map((offset, slot): SlotLocation => {
      const size = allocation.sizeOfSlot(slot);
      const argument = allocation.frameObjectOf(slot);
      if (argument === NONE) {
        const index = layout.length;
        return (layout[index] = { kind: 'slot', name: `slot${index}`, index, area: 'spill', offset, size });
      }
      const arrival = argumentOffsets[argument];
      return { kind: 'slot', name: `argument${arrival}`, index: argument, area: 'arguments', offset: arrival, size };
    });
    this.slots = { count: layout.length, size, align, layout };
  }

  of(location: number): Location {
    if (isRegister(location)) return this.registers[location];
    return location === NOWHERE ? NO_LOCATION : this.slotOf(location);
  }

  slotOf(location: number): SlotLocation {
    return this.allSlots[slotAt(location)];
  }

  /** Where a part is, when its whole value is here. */
  ofPart(location: number, part: Part): Location {
    if (isRegister(location)) return this.registers[part.of(location)];
    if (location === NOWHERE) return NO_LOCATION;
    const whole = this.slotOf(location);
    const name = `${whole.name}+${part.offset}`;
    const key = `${name}:${part.size}`;
    const parts = (this.slotParts ??= new Map());
    const found = parts.get(key) ?? { ...whole, name, offset: whole.offset + part.offset, size: part.size };
    parts.set(key, found);
    return found;
  }
}
