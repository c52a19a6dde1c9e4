import * as z from 'zod/mini';
import {
  boundsFault,
  type Fault,
  firstAbove,
  INT32_END,
  lengthFault,
  requireFit,
  startsFault,
  toIntegers,
} from './columns.js';
import { ContractError } from './errors.js';
import { type InstructionId, NONE, type SegmentId, type SlotId, type ValueId } from './ids.js';
import type { Machine } from './machine.js';
import { ownIntegers } from './own-memory.js';
import { ValueTrait } from './problem-columns.js';
import type { Problem } from './problem.js';
import { ColumnsCheck, integerColumn, type ShapeOf } from './schema-check.js';
import { newIntegers } from './slabs.js';

/** Where a Placement has a value: a `RegisterId`, `STACK` or `REMAT`. */
export type Place = number;
/** The Place of a value that is in its one slot. */
export const STACK: Place = -1;
/** Nowhere: the value's def is repeated where it is needed, or it is pinned to a reserved register. */
export const REMAT: Place = -2;

/** Whether a Place or a Location is a register. */
export function isRegister(place: number): boolean {
  return place >= 0;
}

/** Where a value goes when it gets no register. */
export function placeOutsideRegisters(problem: Problem, value: ValueId): Place {
  return problem.valueIs(value, ValueTrait.Rematerialisable | ValueTrait.Pinned) ? REMAT : STACK;
}

/** A Placement as it is stored. A value's segments run from its entry in `valueSegmentStart` up to the next. */
export type PlacementColumns = {
  valueSegmentStart: Int32Array;
  /** The instruction before which a segment starts. It lasts until the next one does. A value's first is 0. */
  segmentFrom: Int32Array;
  segmentPlace: Int32Array;
  /** The value holds its slot wherever it is live. `NONE` leaves the choice to the `slots` phase. */
  valueSlot: Int32Array;
};

const columns = z.strictObject({
  valueSegmentStart: integerColumn,
  segmentFrom: integerColumn,
  segmentPlace: integerColumn,
  valueSlot: integerColumn,
} satisfies ShapeOf<PlacementColumns>);

export const placementCheck = new ColumnsCheck(
  columns,
  (data) =>
    lengthFault('valueSegmentStart', data.valueSegmentStart, data.valueSlot.length + 1) ??
    lengthFault('segmentPlace', data.segmentPlace, data.segmentFrom.length) ??
    startsFault('valueSegmentStart', data.valueSegmentStart, data.segmentFrom.length) ??
    boundsFault('segmentPlace', data.segmentPlace, REMAT, INT32_END) ??
    boundsFault('valueSlot', data.valueSlot, NONE, INT32_END) ??
    orderFault(data),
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
  private readonly valueSegmentStart: Int32Array;
  private readonly segmentFrom: Int32Array;
  private readonly segmentPlace: Int32Array;
  private readonly valueSlot: Int32Array;
  constructor(readonly columns: PlacementColumns) {
    this.valueSegmentStart = columns.valueSegmentStart;
    this.segmentFrom = columns.segmentFrom;
    this.segmentPlace = columns.segmentPlace;
    this.valueSlot = columns.valueSlot;
  }

  /** The value's segments run from this one up to `endSegment`. Each lasts until the next starts. */
  firstSegment(value: ValueId): SegmentId {
    return this.valueSegmentStart[value];
  }

  endSegment(value: ValueId): SegmentId {
    return this.valueSegmentStart[value + 1];
  }

  /** The instruction before which the value moves to the segment's place. */
  from(segment: SegmentId): InstructionId {
    return this.segmentFrom[segment];
  }

  placeOf(segment: SegmentId): Place {
    return this.segmentPlace[segment];
  }

  isSplit(value: ValueId): boolean {
    return this.endSegment(value) - this.firstSegment(value) > 1;
  }

  /** The place of a value that isn't split. */
  homeOf(value: ValueId): Place {
    return this.placeOf(this.firstSegment(value));
  }

  segmentAt(value: ValueId, instruction: InstructionId): SegmentId {
    return firstAbove(this.segmentFrom, this.firstSegment(value) + 1, this.endSegment(value), instruction) - 1;
  }

  /** Where the value is at this instruction, whether or not it is split. */
  placeAt(value: ValueId, instruction: InstructionId): Place {
    return this.placeOf(this.segmentAt(value, instruction));
  }

  /** `NONE` for a value that has not been given one. */
  slotOf(value: ValueId): SlotId {
    return this.valueSlot[value];
  }

  /** One that a phase may change. */
  copy(): Placement {
    const { valueSegmentStart, segmentFrom, segmentPlace, valueSlot } = this.columns;
    const columns = newPlacementColumns(valueSlot.length, segmentFrom.length);
    columns.valueSegmentStart.set(valueSegmentStart);
    columns.segmentFrom.set(segmentFrom);
    columns.segmentPlace.set(segmentPlace);
    columns.valueSlot.set(valueSlot);
    return new Placement(columns);
  }
}

/**
 * Collects an allocator's decisions. Each value starts outside the registers: rematerialised if it can be, and else on
 * the stack.
 */
export class PlacementBuilder {
  private readonly homes: Int32Array;
  private readonly slots: Int32Array;
  // The segments that follow the first, in the order in which they were added.
  private readonly cutValues: ValueId[] = [];
  private readonly cutStarts: InstructionId[] = [];
  private readonly cutPlaces: Place[] = [];

  constructor(problem: Problem) {
    const homes = (this.homes = newIntegers(problem.valueCount));
    this.slots = newIntegers(problem.valueCount).fill(NONE);
    for (let value = 0; value < homes.length; value++) homes[value] = placeOutsideRegisters(problem, value);
  }

  homeOf(value: ValueId): Place {
    return this.homes[value];
  }

  /** The value's place from the start, and for good unless a segment follows. */
  setHome(value: ValueId, place: Place): void {
    store(this.homes, value, place);
  }

  /** Moves the value to a place before this instruction. Add one value's segments in rising order. */
  addSegment(value: ValueId, from: InstructionId, place: Place): void {
    if (from === 0) return this.setHome(value, place);
    this.cutValues.push(value);
    this.cutStarts.push(from);
    this.cutPlaces.push(place);
  }

  /** Chooses the value's slot. Without this, the `slots` phase does. */
  setSlot(value: ValueId, slot: SlotId): void {
    store(this.slots, value, slot);
  }

  build(): Placement {
    const { homes } = this;
    const cutValues = toIntegers(this.cutValues);
    const cutStarts = toIntegers(this.cutStarts);
    const cutPlaces = toIntegers(this.cutPlaces);
    requireFit('Placement', boundsFault('the value of segment', cutValues, 0, homes.length));
    const columns = newPlacementColumns(homes.length, homes.length + cutValues.length);
    const { valueSegmentStart, segmentFrom, segmentPlace } = columns;
    columns.valueSlot.set(this.slots);
    // Each value's entry counts its cuts, then stands at its last segment, and is counted down to its first.
    for (let cut = 0; cut < cutValues.length; cut++) valueSegmentStart[cutValues[cut]]++;
    for (let value = 0, segment = 0; value <= homes.length; value++) {
      if (value < homes.length) segmentPlace[segment] = homes[value];
      segment += valueSegmentStart[value];
      valueSegmentStart[value] = segment++;
    }
    for (let cut = cutValues.length - 1; cut >= 0; cut--) {
      const segment = valueSegmentStart[cutValues[cut]]--;
      segmentFrom[segment] = cutStarts[cut];
      segmentPlace[segment] = cutPlaces[cut];
    }
    return new Placement(columns);
  }
}

/** A typed array would wrap a number, or drop one past its end, in silence. */
function store(column: Int32Array, value: ValueId, entry: number): void {
  column[value] = entry;
  if (column[value] === entry && entry !== undefined) return;
  throw new ContractError(
    column[value] === undefined ? `invalid Placement: there is no value ${value}` : `${entry} is not a 32-bit integer`,
  );
}

function newPlacementColumns(valueCount: number, segmentCount: number): PlacementColumns {
  const owned = ownIntegers(valueCount + 1, segmentCount, segmentCount, valueCount);
  return { valueSegmentStart: owned[0], segmentFrom: owned[1], segmentPlace: owned[2], valueSlot: owned[3] };
}

/** Throws a `ContractError` unless the Placement is well formed. Whether it is right is the verifier's question. */
export function validatePlacement(machine: Machine, problem: Problem, placement: Placement): void {
  const data = placementCheck.require('Placement', placement.columns);
  requireFit(
    'Placement',
    lengthFault('valueSlot', data.valueSlot, problem.valueCount) ??
      boundsFault('segmentFrom', data.segmentFrom, 0, problem.instructionCount) ??
      boundsFault('segmentPlace', data.segmentPlace, REMAT, machine.registers.length),
  );
}
