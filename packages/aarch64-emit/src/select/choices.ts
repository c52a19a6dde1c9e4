/** The instructions that act on a condition: conditional selects, branches and switches. */
import { NONE } from '@placement/contracts';
import { bitsOf, isFloat, Op, type SsaOperand, type StepId } from '@placement/ir';
import { DESTINATION, immediate, memoryAtValue } from '@placement/machine-ir';
import type { Selection } from '@placement/select';
import { exponentOf } from '../immediates.js';
import { indexMode, Modifier, viewOf, W, X, ZR } from '../opcodes/operands.js';
import * as rows from '../opcodes/table.js';
import { chainIn, foldableCompare, negatedBy, testCondition } from './conditions.js';
import { isZeroExtended } from './extension.js';
import { defineLabel, isZero, valueFor, valueOrZero } from './values.js';

export function selectSelect(selection: Selection, step: StepId): void {
  const { ssa, code } = selection;
  const type = ssa.typeOf(ssa.result(step));
  const result = selection.valueOf(ssa.result(step));
  const whenTrue = ssa.whenTrueOf(step);
  const whenFalse = ssa.whenFalseOf(step);
  if (isPositivePart(selection, step)) {
    const [view, value] = [viewOf(type), valueFor(selection, whenTrue)];
    return void code.emit(rows.BIC(view, Modifier.Asr), result, value, value, immediate(view.size * 8 - 1));
  }
  const isSwapped = variantOf(selection, whenFalse) === undefined && variantOf(selection, whenTrue) !== undefined;
  const other = isSwapped ? whenTrue : whenFalse;
  const [row, source] = variantOf(selection, other) ?? [isFloat(type) ? rows.FCSEL : rows.CSEL, other];
  const inputFor = isFloat(type) ? valueFor : valueOrZero;
  const first = inputFor(selection, isSwapped ? whenFalse : whenTrue);
  const second = source === NONE ? ZR : inputFor(selection, source);
  const holds = testCondition(selection, ssa.conditionOf(step));
  code.emit(row(viewOf(type), isSwapped ? rows.opposite(holds) : holds), result, first, second);
}

/** `x > 0 ? x : 0`, in a whole register. */
function isPositivePart(selection: Selection, select: StepId): boolean {
  const { ssa } = selection;
  const compare = isZero(ssa, ssa.whenFalseOf(select))
    ? selection.soleDefinitionAs(Op.Compare, ssa.conditionOf(select))
    : NONE;
  if (compare === NONE || ssa.predicateOf(compare) !== 'sgt' || !isZero(ssa, ssa.rightOf(compare))) return false;
  return ssa.leftOf(compare) === ssa.whenTrueOf(select) && bitsOf(ssa.typeOf(ssa.leftOf(compare))) >= 32;
}

type Variant = readonly [row: rows.Conditional, source: SsaOperand];

/** The select that makes this integer of its second input, which is zero where the source is `NONE`. */
function variantOf(selection: Selection, operand: SsaOperand): Variant | undefined {
  const { ssa } = selection;
  if (ssa.unsignedOf(operand) === 1n) return [rows.CSINC, NONE];
  if (ssa.numberOf(operand) === -1) return [rows.CSINV, NONE];
  const step = selection.soleDefinitionOf(operand);
  if (step === NONE) return undefined;
  const op = ssa.opOf(step);
  if (op === Op.Add && ssa.numberOf(ssa.rightOf(step)) === 1) return [rows.CSINC, ssa.leftOf(step)];
  if (op === Op.Xor && ssa.numberOf(ssa.rightOf(step)) === -1) return [rows.CSINV, ssa.leftOf(step)];
  return op === Op.Sub && isZero(ssa, ssa.leftOf(step)) ? [rows.CSNEG, ssa.rightOf(step)] : undefined;
}

export function selectBranch(selection: Selection, condition: SsaOperand): void {
  const compare = foldableCompare(selection, condition);
  if (compare !== NONE) {
    if (branchWithoutFlags(selection, compare)) return;
  } else if (!chainIn(selection, selection.soleDefinitionOf(condition)) && negatedBy(selection, condition) === NONE) {
    return branchOnBit(selection, condition, 0, true);
  }
  selection.code.emit(rows.B_IF(testCondition(selection, condition)), DESTINATION);
}

function branchWithoutFlags(selection: Selection, compare: StepId): boolean {
  const { ssa, code } = selection;
  const predicate = ssa.predicateOf(compare);
  const left = ssa.leftOf(compare);
  const constant = ssa.numberOf(ssa.rightOf(compare));
  const bits = bitsOf(ssa.typeOf(left));
  if ((predicate === 'slt' && constant === 0) || (predicate === 'sgt' && constant === -1)) {
    branchOnBit(selection, left, bits - 1, predicate === 'slt');
    return true;
  }
  if (constant !== 0 || (predicate !== 'eq' && predicate !== 'ne')) return false;
  const step = selection.soleDefinitionAs(Op.And, left);
  if (step !== NONE) {
    const bit = exponentOf(ssa.unsignedOf(ssa.rightOf(step)) ?? 0n);
    if (bit >= 0) branchOnBit(selection, ssa.leftOf(step), bit, predicate === 'ne');
    return bit >= 0;
  }
  if (bits < 32 && !isZeroExtended(selection, left)) return false;
  code.emit(rows.B_IF_ZERO(viewOf(ssa.typeOf(left)), predicate === 'eq'), valueFor(selection, left), DESTINATION);
  return true;
}

function branchOnBit(selection: Selection, operand: SsaOperand, bit: number, isSet: boolean): void {
  const row = rows.B_IF_BIT(bit < 32 ? W : X, isSet);
  selection.code.emit(row, valueFor(selection, operand), immediate(bit), DESTINATION);
}

/** Each entry is its target's distance from the table, so the table needs no relocation when it is loaded. */
export function selectJumpTable(selection: Selection, index: SsaOperand): void {
  const label = selection.addJumpTable();
  const table = selection.sharedConstant(label, 'ptr', (value) => defineLabel(selection.code, value, label));
  const entry = memoryAtValue(table, 0, valueFor(selection, index), indexMode(Modifier.Lsl, 2));
  selection.code.emit(rows.BR, selection.compute(rows.ADD(X), table, selection.compute(rows.LDRS(X, 4), entry)));
}
