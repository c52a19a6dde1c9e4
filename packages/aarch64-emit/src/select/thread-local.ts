import { Constraint, NONE, type ValueId } from '@placement/contracts';
import { isLocal, type LocalId, type SsaOperand } from '@placement/ir';
import { Base, memory, operand, register, symbol } from '@placement/machine-ir';
import type { Selection } from '@placement/select';
import { LINK } from '../machine.js';
import { Relocation, X, X16 } from '../opcodes/operands.js';
import * as rows from '../opcodes/table.js';
import { addConstant } from './arithmetic.js';
import { addLoad, compute } from './values.js';

export function selectThreadLocalAddress(selection: Selection, local: LocalId, given: SsaOperand): void {
  const { assembly, code } = selection;
  const variable = isLocal(given) ? undefined : selection.ssa.constantOf(given);
  if (variable?.kind !== 'symbol') throw selection.refusal('`thread_local_address` needs a symbol');
  const distance = selection.temporary('i64');
  (assembly.isInitialExec(variable.symbol) ? readDistance : askResolver)(
    selection,
    distance,
    assembly.labelOf(variable.symbol),
  );
  const thread = compute(selection, rows.READ_THREAD_POINTER);
  const result = selection.valueOf(local);
  if (variable.offset === 0) code.emit(rows.ADD(X), result, thread, distance);
  else addConstant(selection, X, result, compute(selection, rows.ADD(X), thread, distance), variable.offset);
}

/** The linker rewrites the first two lines in an executable, and then they must name one register. */
function readDistance({ code }: Selection, distance: ValueId, label: string): void {
  addLoad(code.begin('gottprel').def(distance), X16, X, label, Relocation.ThreadOffset).line(
    rows.MOV(X),
    operand(0),
    X16,
  );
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
