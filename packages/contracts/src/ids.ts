/**
 * One of a Problem's values: a virtual register. Ids are dense from 0. A plain number converts to any kind of id, but
 * one kind never converts to another.
 */
export type ValueId = number & { readonly idOf?: 'value' };
/** One of a Problem's blocks. 0 is the entry. */
export type BlockId = number & { readonly idOf?: 'block' };
/** One of a Problem's edges. Those that leave one block are consecutive. */
export type EdgeId = number & { readonly idOf?: 'edge' };
/** Counts through all of a Problem's instructions, block after block. */
export type InstructionId = number & { readonly idOf?: 'instruction' };
/** Counts through all of a Problem's operands, instruction after instruction. */
export type OperandId = number & { readonly idOf?: 'operand' };
/** A piece of the stack frame that the client lays out, such as an argument that arrives on the stack. */
export type FrameObjectId = number & { readonly idOf?: 'frame object' };
/** A place on the stack that holds values. Those that are never live together may share one. */
export type SlotId = number & { readonly idOf?: 'slot' };
/** Counts through all of an Allocation's moves, spills, reloads and remats. */
export type EditId = number & { readonly idOf?: 'edit' };
/** Counts through all the live ranges of a `Liveness`, value after value. */
export type RangeId = number & { readonly idOf?: 'range' };
/** Counts through all the segments of a `Placement`, value after value. */
export type SegmentId = number & { readonly idOf?: 'segment' };
/** Counts through all of a Machine's registers, class after class. One of over 32 starts at 256 or later. */
export type RegisterId = number & { readonly idOf?: 'register' };
/** A register that is made of no others. Two registers overlap where they share one. */
export type UnitId = RegisterId;
/** One of a Problem's runs of operands that must lie side by side in one wider register. */
export type GroupId = number & { readonly idOf?: 'group' };
/** An index into a Machine's `classes`. */
export type ClassId = number & { readonly idOf?: 'class' };
/** An index into a Machine's `subsets`. */
export type SubsetId = number & { readonly idOf?: 'subset' };

/** Stands where an id is absent. */
export const NONE = -1;

/** Instructions are laid end to end, and each has two points: it reads at the early one and writes at the late one. */
export type Point = number & { readonly idOf?: 'point' };

/** The point at which the instruction reads its uses. */
export function earlyPoint(instruction: InstructionId): Point {
  return instruction * 2;
}

/** The point at which the instruction writes its defs. It follows the early one. */
export function latePoint(instruction: InstructionId): Point {
  return instruction * 2 + 1;
}

/** The instruction that has this point, early or late. */
export function instructionAt(point: Point): InstructionId {
  return point >> 1;
}
