/** The last input of an arithmetic or logical instruction may be shifted or extended on its way in. */
import { type BinaryOperator, bitsOf, type Operand } from '@placement/ir';
import { integerOf } from '@placement/lowering';
import type { Argument, Register, View } from '../code.js';
import { register } from './values.js';
import type { Writer } from './writer.js';

export interface Shift {
  readonly operator: 'shl' | 'lshr' | 'ashr';
  readonly source: Operand;
  readonly count: number;
}

export interface Extension {
  readonly source: Operand;
  readonly signed: boolean;
  readonly bits: number;
}

export const SHIFT_MNEMONICS = { shl: 'lsl', lshr: 'lsr', ashr: 'asr' } as const;
export const LONGEST_EXTENDED_SHIFT = 4;

function isShift(operator: BinaryOperator): operator is Shift['operator'] {
  return operator === 'shl' || operator === 'lshr' || operator === 'ashr';
}

/** A shift by a constant that only the instruction in hand reads. */
export function soleShift(writer: Writer, operand: Operand): Shift | undefined {
  const shift = writer.soleDefinitionOf(operand);
  if (shift?.kind !== 'binary' || !isShift(shift.operator)) return undefined;
  const count = integerOf(shift.right);
  if (count === undefined || count < 0 || count >= bitsOf(writer.typeOf(operand))) return undefined;
  return { operator: shift.operator, source: shift.left, count: Number(count) };
}

/** The operand as a narrower integer of 8, 16 or 32 bits, extended. */
export function extensionOf(writer: Writer, operand: Operand): Extension | undefined {
  const step = writer.definitionOf(operand);
  if (step?.kind === 'binary' && step.operator === 'and' && integerOf(step.right) === 0xffffffffn) {
    return { source: step.left, signed: false, bits: 32 };
  }
  if (step?.kind !== 'convert' || (step.conversion !== 'sext' && step.conversion !== 'zext')) return undefined;
  const bits = bitsOf(writer.typeOf(step.value));
  return bits === 1 ? undefined : { source: step.value, signed: step.conversion === 'sext', bits };
}

export function extensionName({ signed, bits }: Extension): string {
  return `${signed ? 's' : 'u'}xt${bits === 32 ? 'w' : bits === 16 ? 'h' : 'b'}`;
}

function soleExtension(writer: Writer, operand: Operand): Extension | undefined {
  return writer.soleDefinitionOf(operand) === undefined ? undefined : extensionOf(writer, operand);
}

/** A shift to the right would bring a narrow value's unspecified bits down. */
function foldableShift(writer: Writer, operand: Operand): Shift | undefined {
  const shift = soleShift(writer, operand);
  return shift?.operator === 'shl' || bitsOf(writer.typeOf(operand)) >= 32 ? shift : undefined;
}

export function isFoldable(writer: Writer, operand: Operand, mayExtend: boolean): boolean {
  return foldableShift(writer, operand) !== undefined || (mayExtend && soleExtension(writer, operand) !== undefined);
}

export function shiftedOperand(writer: Writer, operand: Operand, view: View): [Register, ...Argument[]] {
  const shift = foldableShift(writer, operand);
  if (shift === undefined) return [register(writer, operand, view)];
  return [register(writer, shift.source, view), `${SHIFT_MNEMONICS[shift.operator]} #${shift.count}`];
}

/** For `add`, `sub` and `cmp`, whose first input must then not be the zero register. */
export function extendedOperand(writer: Writer, operand: Operand, view: View): [Register, ...Argument[]] {
  const shift = soleShift(writer, operand);
  const isScaled = shift?.operator === 'shl' && shift.count <= LONGEST_EXTENDED_SHIFT;
  const extension = soleExtension(writer, isScaled ? shift.source : operand);
  if (extension === undefined) return shiftedOperand(writer, operand, view);
  return [register(writer, extension.source, 'w'), `${extensionName(extension)} #${isScaled ? shift.count : 0}`];
}
