import * as z from 'zod';
import { boundsFault, type Fault, firstAbove, groupBy, INT32_END, integerColumn, lengthFault } from './columns.js';
import { checkContract, refinement, requireFit, startsFault, toIntegers } from './columns.js';
import { type InstructionId, NONE, type SegmentId, type SlotId, type ValueId } from './ids.js';
import type { Machine } from './machine.js';
import { ValueTrait } from './problem-columns.js';
import type { Problem } from './problem.js';
import { newIntegers } from './slabs.js';

/** A `RegisterId`, `STACK` or `REMAT`. */
export type Place = number;
/** The value's one slot. */
export const STACK: Place = -1;
/** Nowhere: the value's def is repeated where it is needed. */
export const REMAT: Place = -2;

/** Whether a Place or a Location is a register. */
export function isRegister(place: number): boolean {
  return place >= 0;
}

/** Where a value goes when it gets no register. */
export function placeOutsideRegisters(problem: Problem, value: ValueId): Place {
  return problem.valueIs(value, ValueTrait.Rematerialisable) ? REMAT : STACK;
}

const columns = z.strictObject({
  valueSegmentStart: integerColumn,
  /** The instruction before which a segment starts. It lasts until the next one does. A value's first is 0. */
  segmentFrom: integerColumn,
  segmentPlace: integerColumn,
  /** The value holds its slot wherever it is live. `NONE` leaves the choice to the `slots` phase. */
  valueSlot: integerColumn,
});
export type PlacementColumns = z.output<typeof columns>;
export const placementSchema = columns.superRefine(
  refinement(
    (data) =>
      lengthFault('valueSegmentStart', data.valueSegmentStart, data.valueSlot.length + 1) ??
      lengthFault('segmentPlace', data.segmentPlace, data.segmentFrom.length) ??
      startsFault('valueSegmentStart', data.valueSegmentStart, data.segmentFrom.length) ??
      boundsFault('segmentPlace', data.segmentPlace, REMAT, INT32_END) ??
      boundsFault('valueSlot', data.valueSlot, NONE, INT32_END) ??
      orderFault(data),
  ),
);

function orderFault({ valueSegmentStart, segmentFrom }: PlacementColumns): Fault {
  for (let value = 0; value + 1 < valueSegmentStart.length; value++) {
    const first = valueSegmentStart[value];
    const end = valueSegmentStart[value + 1];
    if (first === end || segmentFrom[first] !== 0) return `value ${value} needs a segment that starts at instruction 0`;
    for (let segment = first + 1; segment < end; segment++) {
      if (segmentFrom[segment] <= segmentFrom[segment - 1]) return `the segments of value ${value} must be sorted`;
    }
  }
  return undefined;
}

/** All that an allocator returns: where each value is, wherever it is live. One home is one segment. */
export class Placement {
  constructor(readonly columns: PlacementColumns) {}

  firstSegment(value: ValueId): SegmentId {
    return this.columns.valueSegmentStart[value];
  }

  endSegment(value: ValueId): SegmentId {
    return this.columns.valueSegmentStart[value + 1];
  }

  from(segment: SegmentId): InstructionId {
    return this.columns.segmentFrom[segment];
  }

  placeOf(segment: SegmentId): Place {
    return this.columns.segmentPlace[segment];
  }

  isSplit(value: ValueId): boolean {
    return this.endSegment(value) - this.firstSegment(value) > 1;
  }

  /** The place of a value that isn't split. */
  homeOf(value: ValueId): Place {
    return this.placeOf(this.firstSegment(value));
  }

  segmentAt(value: ValueId, instruction: InstructionId): SegmentId {
    return firstAbove(this.columns.segmentFrom, this.firstSegment(value) + 1, this.endSegment(value), instruction) - 1;
  }

  placeAt(value: ValueId, instruction: InstructionId): Place {
    return this.placeOf(this.segmentAt(value, instruction));
  }

  slotOf(value: ValueId): SlotId {
    return this.columns.valueSlot[value];
  }
}

/** Each value starts outside the registers: rematerialised if it can be, and else on the stack. */
export class PlacementBuilder {
  private readonly homes: Place[] = [];
  private readonly slots: SlotId[] = [];
  private readonly cuts: { value: ValueId; from: InstructionId; place: Place }[] = [];

  constructor(problem: Problem) {
    for (let value = 0; value < problem.valueCount; value++) {
      this.homes.push(placeOutsideRegisters(problem, value));
      this.slots.push(NONE);
    }
  }

  homeOf(value: ValueId): Place {
    return this.homes[value];
  }

  /** The value's place from the start, and for good unless a segment follows. */
  setHome(value: ValueId, place: Place): void {
    this.homes[value] = place;
  }

  /** Moves the value to a place before this instruction. Add one value's segments in rising order. */
  addSegment(value: ValueId, from: InstructionId, place: Place): void {
    if (from === 0) this.setHome(value, place);
    else this.cuts.push({ value, from, place });
  }

  setSlot(value: ValueId, slot: SlotId): void {
    this.slots[value] = slot;
  }

  build(): Placement {
    const { homes, cuts } = this;
    const homePlaces = toIntegers(homes);
    const cutValues = toIntegers(cuts.map((cut) => cut.value));
    const cutStarts = toIntegers(cuts.map((cut) => cut.from));
    const cutPlaces = toIntegers(cuts.map((cut) => cut.place));
    requireFit('Placement', boundsFault('the value of segment', cutValues, 0, homes.length));
    const { start, items } = groupBy(cutValues, homes.length);
    const segmentFrom = newIntegers(homes.length + cuts.length);
    const segmentPlace = newIntegers(segmentFrom.length);
    const valueSegmentStart = newIntegers(homes.length + 1);
    for (let value = 0, segment = 0; value < homes.length; value++) {
      segmentPlace[segment++] = homePlaces[value];
      for (let index = start[value]; index < start[value + 1]; index++) {
        segmentFrom[segment] = cutStarts[items[index]];
        segmentPlace[segment++] = cutPlaces[items[index]];
      }
      valueSegmentStart[value + 1] = segment;
    }
    return new Placement({ valueSegmentStart, segmentFrom, segmentPlace, valueSlot: toIntegers(this.slots) });
  }
}

/** Checks that it is well formed. Whether it is right is the verifier's question. */
export function validatePlacement(machine: Machine, problem: Problem, placement: Placement): void {
  const data = checkContract('Placement', placementSchema, placement.columns);
  requireFit(
    'Placement',
    lengthFault('valueSlot', data.valueSlot, problem.valueCount) ??
      boundsFault('segmentFrom', data.segmentFrom, 0, problem.instructionCount) ??
      boundsFault('segmentPlace', data.segmentPlace, REMAT, machine.registers.length),
  );
}
