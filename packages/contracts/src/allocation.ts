import * as z from 'zod/mini';
import { boundsFault, type Fault, INT32_END, lengthFault, lengthOf, requireFit, startsFault } from './columns.js';
import type { EdgeId, EditId, FrameObjectId, InstructionId, OperandId, SlotId, ValueId } from './ids.js';
import { NONE } from './ids.js';
import type { Machine } from './machine.js';
import { isRegister } from './placement.js';
import type { Problem } from './problem.js';
import { ColumnsCheck, integerColumn, optionalColumn, type ShapeOf } from './schema-check.js';

/** Where an operand is, or an edit's end: a `RegisterId`, `NOWHERE`, or what `slotLocation` gives. */
export type Location = number;
/**
 * The Location of a dropped rematerialisable def, a `state` use of such a value, and each operand of unreachable code.
 */
export const NOWHERE: Location = -1;

/** Gives a slot as a `Location`. `slotAt` is the reverse. */
export function slotLocation(slot: SlotId): Location {
  return -2 - slot;
}

/** Whether a `Location` is on the stack, and so neither a register nor `NOWHERE`. */
export function isSlot(location: Location): boolean {
  return location < NOWHERE;
}

/** The slot that a `Location` names. `isSlot` must hold of it. */
export function slotAt(location: Location): SlotId {
  return -2 - location;
}

/**
 * What an inserted instruction does. No edit goes from a slot to a slot, or between registers that overlap, and a remat
 * goes to a register.
 */
export enum EditKind {
  Move,
  Spill,
  Reload,
  Remat,
}

/** A place in the code where edits stand. */
export type Gap = number & { readonly idOf?: 'gap' };

/** Counts through the instructions and the edits beside them, in order. Edits on edges have none. */
export type Step = number & { readonly idOf?: 'step' };

/** An Allocation as it is stored, and as its constructor takes it. */
export type AllocationColumns = {
  operandLocation: Int32Array;
  /** 1 where the inputs that commute have exchanged values: each position's location holds the other's value. */
  instructionSwapped: Int32Array;
  /** The gaps are before and after each instruction in turn, and then each edge. */
  gapEditStart: Int32Array;
  /** An edit moves as many bytes as this value has, or repeats its def. */
  editValue: Int32Array;
  editFrom: Int32Array;
  editTo: Int32Array;
  slotSize: Int32Array;
  /** The frame object that a slot is, or `NONE` for one in the spill area. */
  slotFrameObject: Int32Array;
  /** For each safepoint, the slots that hold references. */
  instructionMapStart: Int32Array;
  mapSlot: Int32Array;
  /**
   * Sorted: each allocatable register that overlaps one that an edit, a clobber, or the def of an instruction with code
   * writes. A call's clobbers count only for the registers of which calls keep something.
   */
  clobbered: Int32Array;
  /** For each safepoint that maps registers, those that hold references. Both may be absent where there are none. */
  instructionRegisterMapStart?: Int32Array;
  mapRegister?: Int32Array;
};

const columns = z.strictObject({
  operandLocation: integerColumn,
  instructionSwapped: integerColumn,
  gapEditStart: integerColumn,
  editValue: integerColumn,
  editFrom: integerColumn,
  editTo: integerColumn,
  slotSize: integerColumn,
  slotFrameObject: integerColumn,
  instructionMapStart: integerColumn,
  mapSlot: integerColumn,
  clobbered: integerColumn,
  instructionRegisterMapStart: optionalColumn,
  mapRegister: optionalColumn,
} satisfies ShapeOf<AllocationColumns>);

export const allocationCheck = new ColumnsCheck(columns, (data) => {
  const lastSlot = slotLocation(data.slotSize.length - 1);
  return (
    lengthFault('editFrom', data.editFrom, data.editValue.length) ??
    lengthFault('editTo', data.editTo, data.editValue.length) ??
    lengthFault('slotFrameObject', data.slotFrameObject, data.slotSize.length) ??
    lengthFault('instructionMapStart', data.instructionMapStart, data.instructionSwapped.length + 1) ??
    startsFault('gapEditStart', data.gapEditStart, data.editValue.length) ??
    startsFault('instructionMapStart', data.instructionMapStart, data.mapSlot.length) ??
    boundsFault('instructionSwapped', data.instructionSwapped, 0, 2) ??
    boundsFault('operandLocation', data.operandLocation, lastSlot, INT32_END) ??
    boundsFault('editFrom', data.editFrom, lastSlot, INT32_END) ??
    boundsFault('editTo', data.editTo, lastSlot, INT32_END) ??
    boundsFault('mapSlot', data.mapSlot, 0, data.slotSize.length) ??
    contentFault(data) ??
    registerMapFault(data)
  );
});

function contentFault({ editFrom, editTo, slotSize }: AllocationColumns): Fault {
  for (let edit = 0; edit < editTo.length; edit++) {
    const isPossible = isRegister(editTo[edit]) || (isSlot(editTo[edit]) && isRegister(editFrom[edit]));
    if (!isPossible) return `edit ${edit} is no move, spill, reload or remat`;
  }
  const odd = slotSize.findIndex((size) => size < 1 || size > 64 || (size & (size - 1)) !== 0);
  return odd === NONE ? undefined : `slotSize[${odd}] must be a power of two to 64`;
}

function registerMapFault(data: AllocationColumns): Fault {
  const { instructionRegisterMapStart: starts, mapRegister } = data;
  if (starts === undefined && mapRegister === undefined) return undefined;
  if (starts === undefined || mapRegister === undefined) return 'a register map needs both of its columns';
  return (
    lengthFault('instructionRegisterMapStart', starts, data.instructionMapStart.length) ??
    startsFault('instructionRegisterMapStart', starts, mapRegister.length)
  );
}

const NO_REGISTERS = new Int32Array(0);

/** Slots that are no frame object, each aligned to its size. */
export interface SpillArea {
  readonly size: number;
  readonly align: number;
  /** By slot: bytes from the area's start. */
  readonly offsets: readonly number[];
}

/**
 * A location for each operand, and the edits between instructions, in the order in which they run.
 *
 * A copy's edits stand before it, and both operands of a pair report where the destination is. Likewise an edge's edits
 * put each argument where the parameter is. Nothing stands after a terminator: that work is on each of its edges.
 */
export class Allocation {
  private readonly operandLocation: Int32Array;
  private readonly instructionSwapped: Int32Array;
  private readonly gapEditStart: Int32Array;
  private readonly editValue: Int32Array;
  private readonly editFrom: Int32Array;
  private readonly editTo: Int32Array;
  private readonly slotSize: Int32Array;
  private readonly slotFrameObject: Int32Array;
  readonly slotCount: number;
  readonly editCount: number;

  constructor(readonly columns: AllocationColumns) {
    this.operandLocation = columns.operandLocation;
    this.instructionSwapped = columns.instructionSwapped;
    this.gapEditStart = columns.gapEditStart;
    this.editValue = columns.editValue;
    this.editFrom = columns.editFrom;
    this.editTo = columns.editTo;
    this.slotSize = columns.slotSize;
    this.slotFrameObject = columns.slotFrameObject;
    this.slotCount = lengthOf('Allocation', 'slotSize', columns.slotSize);
    this.editCount = lengthOf('Allocation', 'editValue', columns.editValue);
  }

  /** Where the operand is while its instruction runs. */
  locationOf(operand: OperandId): Location {
    return this.operandLocation[operand];
  }

  /** Whether the instruction's two commuting inputs have exchanged their values. */
  isSwapped(instruction: InstructionId): boolean {
    return this.instructionSwapped[instruction] === 1;
  }

  gapBefore(instruction: InstructionId): Gap {
    return instruction * 2;
  }

  gapAfter(instruction: InstructionId): Gap {
    return instruction * 2 + 1;
  }

  /** `problem.flow.siteOf(edge)` says where its edits go. */
  gapOn(edge: EdgeId): Gap {
    return this.instructionSwapped.length * 2 + edge;
  }

  /** The gap's edits run from this one up to `endEdit`, in the order in which they execute. */
  firstEdit(gap: Gap): EditId {
    return this.gapEditStart[gap];
  }

  endEdit(gap: Gap): EditId {
    return this.gapEditStart[gap + 1];
  }

  hasEdits(gap: Gap): boolean {
    return this.firstEdit(gap) < this.endEdit(gap);
  }

  /** The step of the first edit before the instruction, or else its own. */
  firstStepOf(instruction: InstructionId): Step {
    return instruction + this.firstEdit(this.gapBefore(instruction));
  }

  stepOf(instruction: InstructionId): Step {
    return instruction + this.endEdit(this.gapBefore(instruction));
  }

  /** A value of the class and size that the edit moves. For a remat, the one whose def is repeated. */
  valueOf(edit: EditId): ValueId {
    return this.editValue[edit];
  }

  /** Where the edit reads. */
  from(edit: EditId): Location {
    return this.editFrom[edit];
  }

  /** Where the edit writes. */
  to(edit: EditId): Location {
    return this.editTo[edit];
  }

  kindOf(edit: EditId): EditKind {
    const from = this.from(edit);
    if (isRegister(from)) return isRegister(this.to(edit)) ? EditKind.Move : EditKind.Spill;
    return from === NOWHERE ? EditKind.Remat : EditKind.Reload;
  }

  sizeOfSlot(slot: SlotId): number {
    return this.slotSize[slot];
  }

  /** The frame object that the slot is, or `NONE` for one in the spill area. */
  frameObjectOf(slot: SlotId): FrameObjectId {
    return this.slotFrameObject[slot];
  }

  /** The slots that hold references at a safepoint. */
  stackMapOf(instruction: InstructionId): Int32Array {
    const { instructionMapStart, mapSlot } = this.columns;
    return mapSlot.subarray(instructionMapStart[instruction], instructionMapStart[instruction + 1]);
  }

  /** The registers that hold references at a safepoint that maps registers. */
  registerMapOf(instruction: InstructionId): Int32Array {
    const { instructionRegisterMapStart: starts, mapRegister } = this.columns;
    if (starts === undefined || mapRegister === undefined) return NO_REGISTERS;
    return mapRegister.subarray(starts[instruction], starts[instruction + 1]);
  }

  /** The registers that the code writes. A prologue must save the callee-saved ones among them. */
  get clobbered(): Int32Array {
    return this.columns.clobbered;
  }

  /** Gives each slot an offset: widest first, so that there is no padding. */
  layOutSpillArea(): SpillArea {
    const offsets = new Array<number>(this.slotCount).fill(NONE);
    let size = 0;
    let align = 1;
    for (let width = 64; width >= 1; width /= 2) {
      for (let slot = 0; slot < this.slotCount; slot++) {
        if (this.sizeOfSlot(slot) !== width || this.frameObjectOf(slot) !== NONE) continue;
        offsets[slot] = size;
        size += width;
        align = Math.max(align, width);
      }
    }
    return { size, align, offsets };
  }
}

/** Throws a `ContractError` unless the Allocation is well formed. Whether it is right is the verifier's question. */
export function validateAllocation(machine: Machine, problem: Problem, allocation: Allocation): void {
  const data = allocationCheck.require('Allocation', allocation.columns);
  const registers = machine.registers.length;
  requireFit(
    'Allocation',
    lengthFault('operandLocation', data.operandLocation, problem.operandCount) ??
      lengthFault('instructionSwapped', data.instructionSwapped, problem.instructionCount) ??
      lengthFault('gapEditStart', data.gapEditStart, allocation.gapOn(problem.edgeCount) + 1) ??
      boundsFault('editValue', data.editValue, 0, problem.valueCount) ??
      boundsFault('operandLocation', data.operandLocation, -INT32_END, registers) ??
      boundsFault('editFrom', data.editFrom, -INT32_END, registers) ??
      boundsFault('editTo', data.editTo, -INT32_END, registers) ??
      boundsFault('clobbered', data.clobbered, 0, registers) ??
      boundsFault('mapRegister', data.mapRegister ?? NO_REGISTERS, 0, registers) ??
      boundsFault('slotFrameObject', data.slotFrameObject, NONE, problem.columns.frameObjectSize.length),
  );
}
