import { NONE } from '@placement/contracts';
import { isFloat, isLocal, Op, type StepId } from '@placement/ir';
import type { Selection } from '@placement/select';
import { viewOf } from '../opcodes/operands.js';
import * as rows from '../opcodes/table.js';
import { emitCompare, foldableCompare } from './conditions.js';
import { extendInto, isZeroExtended } from './extension.js';
import { emitLoad } from './memory.js';
import { valueFor } from './values.js';

const ROWS: Partial<Record<Op, rows.ByViews>> = {
  ...{ [Op.Bitcast]: rows.FMOV, [Op.Fptrunc]: rows.FCVT, [Op.Fpext]: rows.FCVT },
  ...{ [Op.Fptosi]: rows.FCVTZS, [Op.Fptoui]: rows.FCVTZU, [Op.Sitofp]: rows.SCVTF, [Op.Uitofp]: rows.UCVTF },
};

/** For a copy too. */
export function selectConversion(selection: Selection, op: Op, step: StepId): void {
  const { ssa, code } = selection;
  const local = ssa.result(step);
  const input = ssa.inputOf(step);
  if (keepsRegister(selection, op, step)) {
    if (isLocal(input)) selection.alias(local, selection.valueOf(input));
    else code.copy(selection.valueOf(local), valueFor(selection, input));
    return;
  }
  const view = viewOf(ssa.typeOf(local));
  const result = selection.valueOf(local);
  const load = op === Op.Bitcast ? selection.foldableLoad(input) : NONE;
  const compare = op === Op.Sext ? foldableCompare(selection, input) : NONE;
  const row = ROWS[op];
  if (load !== NONE) emitLoad(selection, view, result, load, false);
  else if (compare !== NONE) code.emit(rows.CSETM(view, emitCompare(selection, compare)), result);
  else if (row === undefined) extendInto(selection, view, result, input, op === Op.Sext);
  else code.emit(row(view, viewOf(ssa.typeOf(input))), result, valueFor(selection, input));
}

/** Whether it costs nothing, since the result can be another name for the input's register. */
function keepsRegister(selection: Selection, op: Op, step: StepId): boolean {
  const { ssa } = selection;
  if (op === Op.Bitcast) return isFloat(ssa.typeOf(ssa.result(step))) === isFloat(ssa.typeOf(ssa.inputOf(step)));
  return op === Op.Copy || op === Op.Trunc || (op === Op.Zext && isZeroExtended(selection, ssa.inputOf(step)));
}
