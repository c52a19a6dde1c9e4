/** Logical operations, shifts, and the bit-field instructions that do one of each. */
import { NONE, type ValueId } from '@placement/contracts';
import { bitsOf, Op, type SsaOperand } from '@placement/ir';
import { immediate, type View } from '@placement/machine-ir';
import type { Selection } from '@placement/select';
import { exponentOf, isLogicalImmediate } from '../immediates.js';
import * as rows from '../opcodes/table.js';
import { extended } from './extension.js';
import {
  emitModified,
  extensionOf,
  foldableShift,
  shiftedOperand,
  soleExtension,
  soleShift,
} from './second-operand.js';
import { valueFor } from './values.js';

export function selectLogical(selection: Selection, op: Op, view: View, result: ValueId): void {
  const { ssa, code, step } = selection;
  const left = ssa.leftOf(step);
  const right = ssa.rightOf(step);
  const plain = op === Op.And ? rows.AND : op === Op.Or ? rows.ORR : rows.EOR;
  const mask = ssa.unsignedOf(right);
  if (mask !== undefined) {
    if (op === Op.And && selectField(selection, view, result, left, mask)) return;
    if (isLogicalImmediate(mask, view.size * 8)) {
      return void code.emit(plain(view), result, valueFor(selection, left), immediate(mask));
    }
    if (op === Op.Xor && isAllOnes(selection, right)) {
      return emitModified(selection, rows.MVN, view, [result], shiftedOperand(selection, left));
    }
  }
  const isSwapped = gainAsSecond(selection, left) > gainAsSecond(selection, right);
  const second = isSwapped ? left : right;
  const complement = complementOf(selection, second);
  const others = [result, valueFor(selection, isSwapped ? right : left)];
  if (complement === NONE) return emitModified(selection, plain, view, others, shiftedOperand(selection, second));
  const inverting = op === Op.And ? rows.BIC : op === Op.Or ? rows.ORN : rows.EON;
  emitModified(selection, inverting, view, others, shiftedOperand(selection, complement));
}

function gainAsSecond(selection: Selection, operand: SsaOperand): number {
  return complementOf(selection, operand) === NONE ? Number(foldableShift(selection, operand) !== undefined) : 2;
}

/** A narrow one is not: to invert the whole register would break what `significantBits` promises. */
function isAllOnes({ ssa }: Selection, operand: SsaOperand): boolean {
  return ssa.numberOf(operand) === -1 && bitsOf(ssa.typeOf(operand)) >= 32;
}

function complementOf(selection: Selection, operand: SsaOperand): SsaOperand {
  const step = selection.soleDefinitionAs(Op.Xor, operand);
  return step !== NONE && isAllOnes(selection, selection.ssa.rightOf(step)) ? selection.ssa.leftOf(step) : NONE;
}

/** Selects `ubfx` or `ubfiz`, if the mask keeps just one field of a shifted value. */
function selectField(selection: Selection, view: View, result: ValueId, operand: SsaOperand, mask: bigint): boolean {
  const shift = soleShift(selection, operand);
  if (shift === undefined) return false;
  const { op, source, count } = shift;
  const length = exponentOf((op === Op.Shl ? mask >> BigInt(count) : mask) + 1n);
  if (length < 1 || count + length > bitsOf(selection.ssa.typeOf(operand))) return false;
  const row = op === Op.Shl ? rows.UBFIZ(view) : rows.UBFX(view);
  selection.code.emit(row, result, valueFor(selection, source), immediate(count), immediate(length));
  return true;
}

export function selectShift(selection: Selection, op: Op, view: View, result: ValueId): void {
  const { ssa, code, step } = selection;
  const left = ssa.leftOf(step);
  const bits = bitsOf(ssa.typeOf(left));
  const constant = ssa.integerOf(ssa.rightOf(step));
  const row = (op === Op.Shl ? rows.LSL : op === Op.Lshr ? rows.LSR : rows.ASR)(view);
  if (constant === undefined) {
    const source = op === Op.Shl ? valueFor(selection, left) : extended(selection, view, left, op === Op.Ashr);
    return void code.emit(row, result, source, shiftCount(selection, view, ssa.rightOf(step)));
  }
  const count = Number(constant & BigInt(bits - 1));
  const extension = op === Op.Shl ? soleExtension(selection, left) : undefined;
  const inner = op === Op.Shl ? undefined : soleShift(selection, left);
  const dropped = inner?.op === Op.Shl && inner.count <= count ? inner : undefined;
  const source = valueFor(selection, (extension ?? dropped)?.source ?? left);
  if (extension !== undefined) {
    const length = Math.min(extension.bits, view.size * 8 - count);
    code.emit((extension.signed ? rows.SBFIZ : rows.UBFIZ)(view), result, source, immediate(count), immediate(length));
  } else if (op === Op.Shl || (dropped === undefined && bits >= 32)) {
    code.emit(row, result, source, immediate(count));
  } else {
    const lowest = immediate(count - (dropped?.count ?? 0));
    code.emit((op === Op.Ashr ? rows.SBFX : rows.UBFX)(view), result, source, lowest, immediate(bits - count));
  }
}

/** The machine reads only a count's low bits, so it needs no extension, and no mask that keeps them. */
export function shiftCount(selection: Selection, view: View, count: SsaOperand): ValueId {
  const { ssa } = selection;
  const source = extensionOf(selection, count)?.source ?? count;
  const step = selection.soleDefinitionAs(Op.And, source);
  const low = BigInt(view.size * 8 - 1);
  const isMask = step !== NONE && ((ssa.unsignedOf(ssa.rightOf(step)) ?? 0n) & low) === low;
  return valueFor(selection, isMask ? ssa.leftOf(step) : source);
}
