import { Constraint, type ValueId } from '@placement/contracts';
import { isLocal } from '@placement/ir';
import { memoryAtValue, operand, register, symbol } from '@placement/machine-ir';
import type { Selection } from '@placement/select';
import { RAX, RDI } from '../machine.js';
import { ADD_THREAD_POINTER, LEA, MOV, TLS_CALL, TLS_CALL_INDIRECT, TLS_LEA } from '../opcodes.js';
import { Relocation } from '../syntax.js';
import { memoryAtSymbol } from './constants.js';
import type { Intrinsic } from './forms.js';

export function selectThreadLocalAddress(
  selection: Selection,
  { results: [result], inputs: [input] }: Intrinsic,
): void {
  const { ssa, assembly, code } = selection;
  const address = isLocal(input) ? undefined : ssa.constantOf(input);
  if (address?.kind !== 'symbol') throw selection.refusal('`thread_local_address` needs a symbol');
  const start = address.offset === 0 ? selection.valueOf(result) : selection.temporary('ptr');
  (assembly.isInitialExec(address.symbol) ? addToThreadPointer : askLoader)(
    selection,
    start,
    assembly.labelOf(address.symbol),
  );
  if (address.offset !== 0) code.emit(LEA(8), selection.valueOf(result), memoryAtValue(start, address.offset));
}

function addToThreadPointer({ code }: Selection, start: ValueId, label: string): void {
  code.emit(MOV(8), start, memoryAtSymbol(label, 0, Relocation.ThreadOffset));
  code.line(ADD_THREAD_POINTER, operand(0), operand(0));
}

/** The general dynamic model suits any object. Where it can, the linker turns these exact bytes into a cheaper one. */
function askLoader({ code, frame, assembly }: Selection, start: ValueId, label: string): void {
  frame.noteCall();
  code.begin('thread_local_address', TLS_CALL.traits).def(start, Constraint.Fixed, RAX);
  code.line(TLS_LEA, register(RDI), memoryAtSymbol(label, 0, Relocation.GeneralDynamic));
  if (assembly.module.noPlt) code.line(TLS_CALL_INDIRECT, memoryAtSymbol('__tls_get_addr', 0, Relocation.Got));
  else code.line(TLS_CALL, symbol('__tls_get_addr', 0, Relocation.Plt));
}
