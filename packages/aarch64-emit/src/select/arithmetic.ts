/** Arithmetic. Each selector defines `result`, whose type has the view, as the step in hand says. */
import { NONE, type ValueId } from '@placement/contracts';
import { Op, type SsaOperand } from '@placement/ir';
import { immediate, type View } from '@placement/machine-ir';
import type { Selection } from '@placement/select';
import { exponentOf, isArithmeticImmediate } from '../immediates.js';
import { Modifier, W, X } from '../opcodes/operands.js';
import * as rows from '../opcodes/table.js';
import { emitModified, extendedOperand, extensionOf, foldableShift, shiftedOperand } from './second-operand.js';
import { soleExtension } from './second-operand.js';
import { integerValue, isZero, valueFor } from './values.js';

export function addConstant(selection: Selection, view: View, sum: ValueId, term: ValueId, by: bigint | number): void {
  const row = by < 0 ? rows.SUB(view) : rows.ADD(view);
  const magnitude = Math.abs(Number(by));
  const low = magnitude % 0x1000;
  if (isArithmeticImmediate(magnitude)) selection.code.emit(row, sum, term, immediate(magnitude));
  else if (magnitude >= 0x1000000) selection.code.emit(rows.ADD(view), sum, term, integerValue(selection, by, view));
  else selection.code.emit(row, sum, selection.compute(row, term, immediate(magnitude - low)), immediate(low));
}

export function selectSum(selection: Selection, op: Op, view: View, result: ValueId): void {
  const { ssa, code, step } = selection;
  const adds = op === Op.Add;
  const left = ssa.leftOf(step);
  const right = ssa.rightOf(step);
  const by = ssa.integerOf(right);
  if (by !== undefined) return addConstant(selection, view, result, valueFor(selection, left), adds ? by : -by);
  if (!adds && isZero(ssa, left)) {
    return emitModified(selection, rows.NEG, view, [result], shiftedOperand(selection, right));
  }
  const isSwapped = adds && gainAsTerm(selection, left) > gainAsTerm(selection, right);
  const total = isSwapped ? right : left;
  const term = isSwapped ? left : right;
  const product = selection.soleDefinitionAs(Op.Mul, term);
  if (product === NONE) {
    const others = [result, valueFor(selection, total)];
    return emitModified(selection, adds ? rows.ADD : rows.SUB, view, others, extendedOperand(selection, term));
  }
  const { kind, one, other } = factorsOf(selection, view, ssa.leftOf(product), ssa.rightOf(product));
  code.emit((adds ? rows.MADD : rows.MSUB)(view, kind), result, one, other, valueFor(selection, total));
}

/** Only one term of a sum can be folded into it: a product, or else a shift or an extension. */
function gainAsTerm(selection: Selection, operand: SsaOperand): number {
  if (selection.soleDefinitionAs(Op.Mul, operand) !== NONE) return 2;
  return (foldableShift(selection, operand) ?? soleExtension(selection, operand)) === undefined ? 0 : 1;
}

export function selectProduct(selection: Selection, view: View, result: ValueId): void {
  const { ssa, code, step } = selection;
  const left = ssa.leftOf(step);
  const constant = ssa.integerOf(ssa.rightOf(step)) ?? 0n;
  if (exponentOf(constant) >= 0) {
    code.emit(rows.LSL(view), result, valueFor(selection, left), immediate(exponentOf(constant)));
  } else if (exponentOf(constant - 1n) >= 0) {
    const source = valueFor(selection, left);
    code.emit(rows.ADD(view, Modifier.Lsl), result, source, source, immediate(exponentOf(constant - 1n)));
  } else {
    const { kind, one, other } = factorsOf(selection, view, left, ssa.rightOf(step));
    code.emit(rows.MUL(view, kind), result, one, other);
  }
}

/** Where both factors are extended alike from 32 bits, the values are those halves. */
export function factorsOf(selection: Selection, view: View, left: SsaOperand, right: SsaOperand) {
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
  else code.emit(rows.MSUB(view, rows.Factors.Whole), result, selection.compute(row, left, right), right, left);
}
