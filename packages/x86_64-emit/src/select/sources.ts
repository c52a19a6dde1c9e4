import { NONE } from '@placement/contracts';
import { isLocal, type SsaOperand } from '@placement/ir';
import { immediate } from '@placement/machine-ir';
import type { Input, Selection } from '@placement/select';
import { memoryAt } from './addresses.js';
import { isWideInteger, pooled, registerOf, smallIntegerOf } from './constants.js';
import { registerWidthOf, widthOf } from './forms.js';

/** Where the operand would be loaded from, if the instruction in hand may read that in its stead. Else `NONE`. */
export function foldablePointerOf(selection: Selection, operand: SsaOperand): SsaOperand {
  const load = selection.foldableLoad(operand);
  return load === NONE ? NONE : selection.ssa.addressOf(load);
}

/** Whether an instruction of this width can read the operand straight from where it would be loaded. */
export function isFoldable(selection: Selection, operand: SsaOperand, width: number): boolean {
  const load = selection.foldableLoad(operand);
  return load !== NONE && !selection.isNeeded(selection.ssa.result(load)) && widthOf(selection, operand) >= width;
}

/** The operand as the `r/m` of an instruction that reads this many bytes: a value, or memory. */
export function placeOf(selection: Selection, operand: SsaOperand, width: number): Input {
  if (isFoldable(selection, operand, width)) return memoryAt(selection, foldablePointerOf(selection, operand));
  const constant = isLocal(operand) ? undefined : selection.ssa.constantOf(operand);
  if (constant?.kind === 'float') return pooled(selection, constant.bits, registerWidthOf(selection, operand));
  if (constant?.kind === 'integer' && isWideInteger(selection, operand)) return pooled(selection, constant.value, 8);
  return registerOf(selection, operand);
}

/** The operand as an immediate or an `r/m`. */
export function sourceOf(selection: Selection, operand: SsaOperand, width: number): Input {
  const value = smallIntegerOf(selection, operand);
  return value === undefined ? placeOf(selection, operand, width) : immediate(value);
}

/** The operand as an immediate or a register, beside an argument that is memory already. */
export function directSourceOf(selection: Selection, operand: SsaOperand): Input {
  const value = smallIntegerOf(selection, operand);
  return value === undefined ? registerOf(selection, operand) : immediate(value);
}

/** Whether a commutative instruction does better with its left input as the source. */
export function prefersSwap(selection: Selection, left: SsaOperand, right: SsaOperand, width: number): boolean {
  if (!isLocal(right)) return false;
  return !isLocal(left) || (isFoldable(selection, left, width) && !isFoldable(selection, right, width));
}
