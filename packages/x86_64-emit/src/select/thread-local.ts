import { Constraint, type ValueId } from '@placement/contracts';
import { isLocal } from '@placement/ir';
import { memoryAtValue, type Opcode, operand, register, symbol } from '@placement/machine-ir';
import type { Selection } from '@placement/select';
import { ADD_DISTANCE, ADD_THREAD_POINTER, CALL, CALL_INDIRECT, LEA, MOV, SEGMENT_LOAD } from '../opcodes/table.js';
import { TLS_CALL, TLS_CALL_INDIRECT, TLS_LEA } from '../opcodes/table.js';
import { RAX, RDI } from '../registers.js';
import { Relocation } from '../syntax.js';
import { memoryAtSymbol, NOUGHT } from './constants.js';
import type { Intrinsic } from './forms.js';

/** Each writes just the bytes that the linker looks for, and where it can turns into those of a cheaper model. */
const MODELS = {
  general(selection, start, label) {
    selection.code.begin('thread_local_address', CALL.traits).def(start, Constraint.Fixed, RAX);
    selection.code.line(TLS_LEA, register(RDI), memoryAtSymbol(label, 0, Relocation.GeneralDynamic));
    askLoader(selection, TLS_CALL, TLS_CALL_INDIRECT);
  },
  localDynamic(selection, start, label) {
    const block = selection.temporary('ptr');
    selection.code.begin('thread_local_block', CALL.traits).def(block, Constraint.Fixed, RAX);
    selection.code.line(LEA(8), register(RDI), memoryAtSymbol(label, 0, Relocation.LocalDynamic));
    askLoader(selection, CALL, CALL_INDIRECT);
    selection.code.emit(ADD_DISTANCE, start, block, symbol(label, 0, Relocation.BlockDistance));
  },
  initialExec({ code }, start, label) {
    code.emit(MOV(8), start, memoryAtSymbol(label, 0, Relocation.ThreadOffset));
    code.line(ADD_THREAD_POINTER, operand(0), operand(0));
  },
  localExec(selection, start, label) {
    const pointer = selection.compute(SEGMENT_LOAD('fs'), NOUGHT);
    selection.code.emit(ADD_DISTANCE, start, pointer, symbol(label, 0, Relocation.ThreadDistance));
  },
} satisfies Record<string, (selection: Selection, start: ValueId, label: string) => void>;

function askLoader({ code, frame, assembly }: Selection, direct: Opcode, indirect: Opcode): void {
  frame.noteCall();
  if (assembly.module.noPlt) code.line(indirect, memoryAtSymbol('__tls_get_addr', 0, Relocation.Got));
  else code.line(direct, symbol('__tls_get_addr', 0, Relocation.Plt));
}

export function selectThreadLocalAddress(
  selection: Selection,
  { results: [result], inputs: [input] }: Intrinsic,
): void {
  const { ssa, assembly, code } = selection;
  const address = isLocal(input) ? undefined : ssa.constantOf(input);
  if (address?.kind !== 'symbol') throw selection.refusal('`thread_local_address` needs a symbol');
  const start = address.offset === 0 ? selection.valueOf(result) : selection.temporary('ptr');
  MODELS[assembly.threadModelOf(address.symbol)](selection, start, assembly.labelOf(address.symbol));
  if (address.offset !== 0) code.emit(LEA(8), selection.valueOf(result), memoryAtValue(start, address.offset));
}
