/** Each function defines the value `result`, whose type has the view. */
import { NONE, type ValueId } from '@placement/contracts';
import { Op, type SsaOperand } from '@placement/ir';
import { immediate, type View } from '@placement/machine-ir';
import type { Selection } from '@placement/select';
import { exponentOf, isArithmeticImmediate } from '../immediates.js';
import { Modifier, W, X } from '../opcodes/operands.js';
import * as rows from '../opcodes/table.js';
import { emitModified, extendedOperand, extensionOf, isFoldable, shiftedOperand } from './second-operand.js';
import { compute, integerValue, isZero, valueFor } from './values.js';

export function addConstant(selection: Selection, view: View, sum: ValueId, term: ValueId, by: bigint | number): void {
  const row = by < 0 ? rows.SUB(view) : rows.ADD(view);
  const magnitude = Math.abs(Number(by));
  const low = magnitude % 0x1000;
  if (isArithmeticImmediate(magnitude)) selection.code.emit(row, sum, term, immediate(magnitude));
  else if (magnitude >= 0x1000000) selection.code.emit(rows.ADD(view), sum, term, integerValue(selection, by, view));
  else selection.code.emit(row, sum, compute(selection, row, term, immediate(magnitude - low)), immediate(low));
}

export function selectAdd(
  selection: Selection,
  view: View,
  result: ValueId,
  left: SsaOperand,
  right: SsaOperand,
): void {
  const constant = selection.ssa.integerOf(right);
  if (constant !== undefined) return addConstant(selection, view, result, valueFor(selection, left), constant);
  if (accumulate(selection, true, view, result, left, right)) return;
  if (accumulate(selection, true, view, result, right, left)) return;
  const isSwapped = !isFoldable(selection, right, true) && isFoldable(selection, left, true);
  const first = valueFor(selection, isSwapped ? right : left);
  emitModified(selection, rows.ADD, view, [result, first], extendedOperand(selection, isSwapped ? left : right));
}

export function selectSub(
  selection: Selection,
  view: View,
  result: ValueId,
  left: SsaOperand,
  right: SsaOperand,
): void {
  const { ssa } = selection;
  const constant = ssa.integerOf(right);
  if (constant !== undefined) return addConstant(selection, view, result, valueFor(selection, left), -constant);
  if (isZero(ssa, left)) return emitModified(selection, rows.NEG, view, [result], shiftedOperand(selection, right));
  if (accumulate(selection, false, view, result, left, right)) return;
  emitModified(selection, rows.SUB, view, [result, valueFor(selection, left)], extendedOperand(selection, right));
}

/** Selects `madd` or `msub`, or their long forms, if the term is a product that nothing else reads. */
function accumulate(
  selection: Selection,
  adds: boolean,
  view: View,
  result: ValueId,
  total: SsaOperand,
  term: SsaOperand,
): boolean {
  const { ssa, code } = selection;
  const product = selection.soleDefinitionAs(Op.Mul, term);
  if (product === NONE) return false;
  const { kind, one, other } = factorsOf(selection, view, ssa.leftOf(product), ssa.rightOf(product));
  code.emit((adds ? rows.MADD : rows.MSUB)(view, kind), result, one, other, valueFor(selection, total));
  return true;
}

export function selectMul(
  selection: Selection,
  view: View,
  result: ValueId,
  left: SsaOperand,
  right: SsaOperand,
): void {
  const { ssa, code } = selection;
  const constant = ssa.integerOf(right) ?? 0n;
  if (exponentOf(constant) >= 0) {
    code.emit(rows.LSL(view), result, valueFor(selection, left), immediate(exponentOf(constant)));
  } else if (exponentOf(constant - 1n) >= 0) {
    const source = valueFor(selection, left);
    code.emit(rows.ADD(view, Modifier.Lsl), result, source, source, immediate(exponentOf(constant - 1n)));
  } else {
    const { kind, one, other } = factorsOf(selection, view, left, right);
    code.emit(rows.MUL(view, kind), result, one, other);
  }
}

/** Where both factors are extended alike from 32 bits, the values are those halves. */
export function factorsOf(
  selection: Selection,
  view: View,
  left: SsaOperand,
  right: SsaOperand,
): { kind: rows.Factors; one: ValueId; other: ValueId } {
  const first = view === X ? extensionOf(selection, left) : undefined;
  if (first?.bits === 32) {
    const second = extensionOf(selection, right);
    const constant = selection.ssa.numberOf(right);
    const kind = first.signed ? rows.Factors.Signed : rows.Factors.Unsigned;
    if (second?.bits === 32 && second.signed === first.signed) {
      return { kind, one: valueFor(selection, first.source), other: valueFor(selection, second.source) };
    }
    if (constant !== undefined && constant === (first.signed ? constant | 0 : constant >>> 0)) {
      return { kind, one: valueFor(selection, first.source), other: integerValue(selection, constant, W) };
    }
  }
  return { kind: rows.Factors.Whole, one: valueFor(selection, left), other: valueFor(selection, right) };
}

const ON_TWO_REGISTERS: Partial<Record<Op, rows.ByView>> = {
  ...{ [Op.Sdiv]: rows.SDIV, [Op.Udiv]: rows.UDIV, [Op.Srem]: rows.SDIV, [Op.Urem]: rows.UDIV },
  ...{ [Op.Fadd]: rows.FADD, [Op.Fsub]: rows.FSUB, [Op.Fmul]: rows.FMUL, [Op.Fdiv]: rows.FDIV },
};

/** Divisions, remainders and the operations on floats, which fold nothing. */
export function selectPlainBinary(selection: Selection, op: Op, view: View, result: ValueId): void {
  const { ssa, code, step } = selection;
  const row = ON_TWO_REGISTERS[op]?.(view);
  if (row === undefined) throw selection.refusal('`frem` must be lowered to a call');
  const left = valueFor(selection, ssa.leftOf(step));
  const right = valueFor(selection, ssa.rightOf(step));
  if (op !== Op.Srem && op !== Op.Urem) code.emit(row, result, left, right);
  else code.emit(rows.MSUB(view, rows.Factors.Whole), result, compute(selection, row, left, right), right, left);
}
