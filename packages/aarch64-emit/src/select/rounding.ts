import type { LocalId, SsaOperand } from '@placement/ir';
import { immediate, operand } from '@placement/machine-ir';
import type { Selection } from '@placement/select';
import { W, X, X16 } from '../opcodes/operands.js';
import * as rows from '../opcodes/table.js';
import { valueFor } from './values.js';

/** The rounding mode is two bits of FPCR. C's number for a mode is one more than theirs, modulo four. */
const MODE_BIT = 22;

export function selectGetRounding(selection: Selection, result: LocalId): void {
  const raised = selection.compute(rows.ADD(W), selection.compute(rows.MRS('fpcr')), immediate(1 << MODE_BIT));
  selection.code.emit(rows.UBFX(W), selection.valueOf(result), raised, immediate(MODE_BIT), immediate(2));
}

export function selectSetRounding(selection: Selection, input: SsaOperand): void {
  const mode = selection.compute(rows.SUB(X), valueFor(selection, input), immediate(1));
  const code = selection.code.begin('set_rounding').use(mode);
  code.line(rows.MRS('fpcr'), X16);
  code.line(rows.BFI, X16, operand(0), immediate(MODE_BIT), immediate(2));
  code.line(rows.WRITE_FPCR, X16);
}
