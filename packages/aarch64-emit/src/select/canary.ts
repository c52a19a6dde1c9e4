/** The stack protector. Each access is one instruction of the Problem, after which no register holds the guard. */
import type { ValueId } from '@placement/contracts';
import type { LocalId } from '@placement/ir';
import { type Argument, Base, memory, memoryInFrame, operand } from '@placement/machine-ir';
import type { Selection } from '@placement/select';
import { X, X16, ZR } from '../opcodes/operands.js';
import * as rows from '../opcodes/table.js';
import { defineConstant } from './values.js';

const GUARD = operand(0);

export function selectCanarySet(selection: Selection, canary: LocalId): void {
  beginWithGuard(selection, selection.temporary('i64'));
  selection.code.line(rows.STR(X, 8), placeOf(selection, canary), GUARD).line(rows.MOV(X), GUARD, ZR);
}

export function selectCanaryCheck(selection: Selection, difference: ValueId, canary: LocalId): void {
  beginWithGuard(selection, difference);
  selection.code.line(rows.LDR(X, 8), X16, placeOf(selection, canary));
  selection.code.line(rows.EOR(X), GUARD, GUARD, X16).line(rows.MOV(X), X16, ZR);
}

function placeOf(selection: Selection, canary: LocalId): Argument {
  return memoryInFrame(selection.frameObjectOf(canary));
}

/** Starts an instruction that loads the guard into its one operand. */
function beginWithGuard(selection: Selection, value: ValueId): void {
  const { ssa, code, assembly } = selection;
  const { kind = 'global', register = '', offset = 0, symbol = '__stack_chk_guard' } = assembly.module.stackGuard ?? {};
  if (kind === 'global') defineConstant(selection, value, ssa.symbol(symbol, 0));
  else if (kind === 'sysreg' && /^\w+$/.test(register)) code.emit(rows.MRS(register), value);
  else throw selection.refusal(`AArch64 can't keep the stack guard at \`${kind} ${register}\``);
  // As in clang, a variable takes no offset.
  const distance = kind === 'global' ? 0 : offset;
  code.line(rows.LDR(X, 8), GUARD, memory(Base.Value, GUARD.id, distance));
}
