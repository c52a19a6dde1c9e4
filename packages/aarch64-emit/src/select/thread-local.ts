/** A thread-local address is the thread pointer plus a distance, and the models differ in who knows that. */
import { Constraint, NONE, type ValueId } from '@placement/contracts';
import { isLocal, type LocalId, type SsaOperand } from '@placement/ir';
import { Base, memory, operand, register, symbol } from '@placement/machine-ir';
import type { Selection } from '@placement/select';
import { Relocation, X, X16, X30 } from '../opcodes/operands.js';
import * as rows from '../opcodes/table.js';
import { addConstant } from './arithmetic.js';
import { requireUnreserved } from './named-registers.js';
import { addLoad } from './values.js';

export function selectThreadLocalAddress(selection: Selection, local: LocalId, given: SsaOperand): void {
  const { assembly, code } = selection;
  const variable = isLocal(given) ? undefined : selection.ssa.constantOf(given);
  if (variable?.kind !== 'symbol') throw selection.refusal('`thread_local_address` needs a symbol');
  const distance = selection.temporary('i64');
  const label = assembly.labelOf(variable.symbol);
  const model = assembly.threadModelOf(variable.symbol);
  if (model === 'localExec') {
    code.emit(rows.MOVZ_SYMBOL, distance, symbol(label, 0, Relocation.LocalHigh));
    code.line(rows.MOVK_SYMBOL, operand(0), symbol(label, 0, Relocation.LocalLow));
  } else if (model === 'initialExec') {
    // The linker rewrites both lines in an executable, and then they must name one register.
    addLoad(code.begin('gottprel').def(distance), X16, X, label, Relocation.ThreadOffset);
    code.line(rows.MOV(X), operand(0), X16);
  } else askResolver(selection, distance, label);
  const thread = selection.compute(rows.MRS('tpidr_el0'));
  const result = selection.valueOf(local);
  if (variable.offset === 0) code.emit(rows.ADD(X), result, thread, distance);
  else addConstant(selection, X, result, selection.compute(rows.ADD(X), thread, distance), variable.offset);
}

/**
 * Through a TLS descriptor, which serves both dynamic models and which the linker shortens in an executable. Its
 * resolver keeps all registers but x0 and the link register, so the allocator sees no call.
 */
function askResolver(selection: Selection, distance: ValueId, label: string): void {
  const { code, frame } = selection;
  const [x0, x1] = [register(0), register(1)];
  requireUnreserved(selection, [x0.id, x1.id], 'thread-local data');
  frame.noteCall();
  code.begin('tlsdesc').def(distance, Constraint.Fixed, x0.id).clobber(x1.id);
  code.line(rows.ADRP, x0, symbol(label, 0, Relocation.Descriptor));
  code.line(rows.LDR(X, 8), x1, memory(Base.Register, x0.id, 0, NONE, Relocation.DescriptorLow, label));
  code.line(rows.ADD_SYMBOL, x0, x0, symbol(label, 0, Relocation.DescriptorLow));
  code.line(rows.RESOLVE, symbol(label), x1, x0, X30);
}
