import { NONE } from '@placement/contracts';
import { Op, type StepId } from '@placement/ir';
import { DESTINATION, memoryAtValue } from '@placement/machine-ir';
import type { Selection } from '@placement/select';
import { BRANCH, JUMP_INDIRECT, LEA, TRAP, UNTRACKED } from '../opcodes/table.js';
import { selectReturn } from './calls.js';
import { selectBranchCondition } from './comparisons.js';
import { memoryAtSymbol, registerOf } from './constants.js';
import { pendingOverflowOf } from './overflow.js';

export function selectTerminator(selection: Selection, terminator: StepId): void {
  const { ssa, code } = selection;
  const op = ssa.opOf(terminator);
  if (op === Op.Branch) {
    const operand = ssa.conditionOf(terminator);
    code.emit(BRANCH(pendingOverflowOf(selection, operand) ?? selectBranchCondition(selection, operand)), DESTINATION);
  } else if (op === Op.Return) selectReturn(selection, terminator);
  else if (op === Op.Switch) selectSwitch(selection, terminator);
  else if (op === Op.IndirectJump) code.emit(JUMP_INDIRECT, registerOf(selection, ssa.addressOf(terminator)));
  else if (ssa.previous(terminator) !== NONE && ssa.opOf(ssa.previous(terminator)) === Op.Call)
    code.begin('unreachable');
  else code.emit(TRAP);
}

function selectSwitch(selection: Selection, terminator: StepId): void {
  const { ssa, code } = selection;
  const name = selection.addJumpTable();
  const table = selection.sharedConstant(name, 'ptr', (value) => code.emit(LEA(8), value, memoryAtSymbol(name)));
  const jump = selection.marksTargets ? UNTRACKED(JUMP_INDIRECT) : JUMP_INDIRECT;
  code.emit(jump, memoryAtValue(table, 0, registerOf(selection, ssa.inputOf(terminator)), 8));
}
