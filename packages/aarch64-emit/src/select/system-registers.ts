/** What lies behind a system register: thread-local data, and the rounding mode. */
import { Constraint, NONE, type ValueId } from '@placement/contracts';
import { isLocal, type LocalId, type SsaOperand } from '@placement/ir';
import { Base, immediate, memory, operand, register, symbol } from '@placement/machine-ir';
import type { Selection } from '@placement/select';
import { LINK } from '../machine.js';
import { Relocation, W, X, X16 } from '../opcodes/operands.js';
import * as rows from '../opcodes/table.js';
import { addConstant } from './arithmetic.js';
import { addLoad, valueFor } from './values.js';

export function selectThreadLocalAddress(selection: Selection, local: LocalId, given: SsaOperand): void {
  const { assembly, code } = selection;
  const variable = isLocal(given) ? undefined : selection.ssa.constantOf(given);
  if (variable?.kind !== 'symbol') throw selection.refusal('`thread_local_address` needs a symbol');
  const distance = selection.temporary('i64');
  const label = assembly.labelOf(variable.symbol);
  if (assembly.isInitialExec(variable.symbol)) {
    // The linker rewrites both lines in an executable, and then they must name one register.
    addLoad(code.begin('gottprel').def(distance), X16, X, label, Relocation.ThreadOffset);
    code.line(rows.MOV(X), operand(0), X16);
  } else askResolver(selection, distance, label);
  const thread = selection.compute(rows.READ_THREAD_POINTER);
  const result = selection.valueOf(local);
  if (variable.offset === 0) code.emit(rows.ADD(X), result, thread, distance);
  else addConstant(selection, X, result, selection.compute(rows.ADD(X), thread, distance), variable.offset);
}

/**
 * Through a TLS descriptor, which works in a shared object and which the linker shortens in an executable. Its
 * resolver keeps all registers but x0 and the link register, so the allocator sees no call.
 */
function askResolver({ code, frame }: Selection, distance: ValueId, label: string): void {
  const [x0, x1] = [register(0), register(1)];
  frame.noteCall();
  code.begin('tlsdesc').def(distance, Constraint.Fixed, x0.id).clobber(x1.id);
  code.line(rows.ADRP, x0, symbol(label, 0, Relocation.Descriptor));
  code.line(rows.LDR(X, 8), x1, memory(Base.Register, x0.id, 0, NONE, Relocation.DescriptorLow, label));
  code.line(rows.ADD_SYMBOL, x0, x0, symbol(label, 0, Relocation.DescriptorLow));
  code.line(rows.RESOLVE, symbol(label), x1, x0, register(LINK));
}

/** The rounding mode is two bits of FPCR. C's number for a mode is one more than theirs, modulo four. */
const MODE_BIT = 22;

export function selectGetRounding(selection: Selection, result: LocalId): void {
  const raised = selection.compute(rows.ADD(W), selection.compute(rows.READ_FPCR), immediate(1 << MODE_BIT));
  selection.code.emit(rows.UBFX(W), selection.valueOf(result), raised, immediate(MODE_BIT), immediate(2));
}

export function selectSetRounding(selection: Selection, input: SsaOperand): void {
  const mode = selection.compute(rows.SUB(X), valueFor(selection, input), immediate(1));
  const code = selection.code.begin('set_rounding').use(mode);
  code.line(rows.READ_FPCR, X16);
  code.line(rows.BFI, X16, operand(0), immediate(MODE_BIT), immediate(2));
  code.line(rows.WRITE_FPCR, X16);
}
