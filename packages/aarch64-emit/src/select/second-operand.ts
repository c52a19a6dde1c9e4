/** The last input of an arithmetic or logical instruction may be shifted or extended on its way in. */
import { NONE, type ValueId } from '@placement/contracts';
import { bitsOf, Op, type SsaOperand } from '@placement/ir';
import { immediate, type View } from '@placement/machine-ir';
import type { Input, Selection } from '@placement/select';
import { Modifier } from '../opcodes/operands.js';
import type { Modifiable } from '../opcodes/table.js';
import { valueFor } from './values.js';

export interface Shift {
  readonly op: Op;
  readonly source: SsaOperand;
  readonly count: number;
}

export interface Extension {
  readonly source: SsaOperand;
  readonly signed: boolean;
  readonly bits: number;
}

export interface Modified {
  readonly value: ValueId;
  readonly modifier: Modifier;
  readonly count: number;
}

export const LONGEST_EXTENDED_SHIFT = 4;

/** `others` are the arguments before the last. */
export function emitModified({ code }: Selection, rows: Modifiable, view: View, others: Input[], last: Modified): void {
  others.push(last.value);
  if (last.modifier !== Modifier.None) others.push(immediate(last.count));
  code.emit(rows(view, last.modifier), ...others);
}

/** A shift by a constant that only the instruction in hand reads. */
export function soleShift(selection: Selection, operand: SsaOperand): Shift | undefined {
  const { ssa } = selection;
  const step = selection.soleDefinitionOf(operand);
  if (step === NONE) return undefined;
  const op = ssa.opOf(step);
  const count = op === Op.Shl || op === Op.Lshr || op === Op.Ashr ? ssa.numberOf(ssa.rightOf(step)) : undefined;
  if (count === undefined || count < 0 || count >= bitsOf(ssa.typeOf(operand))) return undefined;
  return { op, source: ssa.leftOf(step), count: count | 0 };
}

/** The operand as a narrower integer of 8, 16 or 32 bits, extended. */
export function extensionOf({ ssa, uses }: Selection, operand: SsaOperand): Extension | undefined {
  const step = uses.definitionOf(operand);
  if (step === NONE) return undefined;
  const op = ssa.opOf(step);
  if (op === Op.And && ssa.numberOf(ssa.rightOf(step)) === 0xffffffff) {
    return { source: ssa.leftOf(step), signed: false, bits: 32 };
  }
  if (op !== Op.Sext && op !== Op.Zext) return undefined;
  const bits = bitsOf(ssa.typeOf(ssa.inputOf(step)));
  return bits === 1 ? undefined : { source: ssa.inputOf(step), signed: op === Op.Sext, bits };
}

export function soleExtension(selection: Selection, operand: SsaOperand): Extension | undefined {
  return selection.soleDefinitionOf(operand) === NONE ? undefined : extensionOf(selection, operand);
}

export function extendedBy(selection: Selection, { source, signed, bits }: Extension, count: number): Modified {
  const modifier = (signed ? Modifier.Sxtb : Modifier.Uxtb) + (bits >> 4);
  return { value: valueFor(selection, source), modifier, count };
}

/** A shift to the right would bring a narrow value's unspecified bits down. */
export function foldableShift(selection: Selection, operand: SsaOperand): Shift | undefined {
  const shift = soleShift(selection, operand);
  return shift === undefined || shift.op === Op.Shl || bitsOf(selection.ssa.typeOf(operand)) >= 32 ? shift : undefined;
}

export function shiftedOperand(selection: Selection, operand: SsaOperand): Modified {
  const shift = foldableShift(selection, operand);
  if (shift === undefined) return { value: valueFor(selection, operand), modifier: Modifier.None, count: 0 };
  const modifier = shift.op === Op.Shl ? Modifier.Lsl : shift.op === Op.Lshr ? Modifier.Lsr : Modifier.Asr;
  return { value: valueFor(selection, shift.source), modifier, count: shift.count };
}

/** For `add`, `sub` and `cmp`, whose first input must then not be the zero register. */
export function extendedOperand(selection: Selection, operand: SsaOperand): Modified {
  const shift = soleShift(selection, operand);
  const isScaled = shift?.op === Op.Shl && shift.count <= LONGEST_EXTENDED_SHIFT;
  const extension = soleExtension(selection, isScaled ? shift.source : operand);
  if (extension === undefined) return shiftedOperand(selection, operand);
  return extendedBy(selection, extension, isScaled ? shift.count : 0);
}
