import type { ValueId } from '@placement/contracts';
import { isLocal, type Load, type Operand } from '@placement/ir';
import { type Argument, immediate, type Memory } from '../code.js';
import { memoryAt } from './addresses.js';
import { fitsImmediate, pooled, registerOf, smallIntegerOf } from './constants.js';
import { type Context, registerWidthOf, widthOf } from './forms.js';

/** Whether an instruction of this width can read the operand straight from where it would be loaded. */
export function isFoldable(context: Context, operand: Operand, width: number): boolean {
  return loadToFold(context, operand, width) !== undefined;
}

function loadToFold(context: Context, operand: Operand, width: number): Load | undefined {
  const load = context.foldableLoad(operand);
  if (load === undefined || context.isNeeded(load.result)) return undefined;
  return widthOf(context.typeOf(operand)) >= width ? load : undefined;
}

/** The operand as the `r/m` of an instruction that reads this many bytes. */
export function placeOf(context: Context, operand: Operand, width: number): ValueId | Memory {
  if (!isLocal(operand)) {
    if (operand.kind === 'float') return pooled(context, operand.bits, registerWidthOf(operand.type));
    if (operand.kind === 'integer' && !fitsImmediate(operand.value)) return pooled(context, operand.value, 8);
    return registerOf(context, operand);
  }
  const load = loadToFold(context, operand, width);
  return load === undefined ? registerOf(context, operand) : memoryAt(context, load.address);
}

/** The operand as an immediate or an `r/m`. */
export function sourceOf(context: Context, operand: Operand, width: number): Argument {
  const value = smallIntegerOf(operand);
  return value === undefined ? placeOf(context, operand, width) : immediate(value);
}

/** The operand as an immediate or a register, beside an argument that is memory already. */
export function directSourceOf(context: Context, operand: Operand): Argument {
  const value = smallIntegerOf(operand);
  return value === undefined ? registerOf(context, operand) : immediate(value);
}

/** Whether a commutative instruction does better with its left input as the source. */
export function prefersSwap(context: Context, left: Operand, right: Operand, width: number): boolean {
  if (!isLocal(right)) return false;
  return !isLocal(left) || (isFoldable(context, left, width) && !isFoldable(context, right, width));
}
