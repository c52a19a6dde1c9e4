// Ids are dense from 0. A plain number converts to any of them, but one kind never converts to another.
export type ValueId = number & { readonly idOf?: 'value' };
export type BlockId = number & { readonly idOf?: 'block' };
export type EdgeId = number & { readonly idOf?: 'edge' };
export type InstructionId = number & { readonly idOf?: 'instruction' };
export type OperandId = number & { readonly idOf?: 'operand' };
export type FrameObjectId = number & { readonly idOf?: 'frame object' };
export type SlotId = number & { readonly idOf?: 'slot' };
export type EditId = number & { readonly idOf?: 'edit' };
export type RangeId = number & { readonly idOf?: 'range' };
export type SegmentId = number & { readonly idOf?: 'segment' };
/** Counts through all of a Machine's registers, class after class. One of over 32 starts at 256 or later. */
export type RegisterId = number & { readonly idOf?: 'register' };
/** A register that is made of no others. Two registers overlap where they share one. */
export type UnitId = RegisterId;
export type GroupId = number & { readonly idOf?: 'group' };
export type ClassId = number & { readonly idOf?: 'class' };
export type SubsetId = number & { readonly idOf?: 'subset' };

/** Stands where an id is absent. */
export const NONE = -1;

/** Instructions are laid end to end, and each has two points: it reads at the early one and writes at the late one. */
export type Point = number & { readonly idOf?: 'point' };

export function earlyPoint(instruction: InstructionId): Point {
  return instruction * 2;
}

export function latePoint(instruction: InstructionId): Point {
  return instruction * 2 + 1;
}

export function instructionAt(point: Point): InstructionId {
  return point >> 1;
}
