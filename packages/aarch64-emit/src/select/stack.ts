/** Memory in the frame. The stack pointer is only ever aligned to 16, so a stricter object is padded and rounded up. */
import { NONE, type ValueId } from '@placement/contracts';
import { type StepId } from '@placement/ir';
import { alignUp, type Argument, Base, displaced, immediate, memory, memoryInFrame } from '@placement/machine-ir';
import { type Selection } from '@placement/select';
import { getMachine, STACK_ALIGN } from '../machine.js';
import { SP, X, X16 } from '../opcodes/operands.js';
import * as rows from '../opcodes/table.js';
import { addConstant } from './arithmetic.js';
import { valueFor } from './values.js';

export function selectReserve(selection: Selection, step: StepId): void {
  const { ssa, frame } = selection;
  const align = ssa.alignOf(step);
  const object =
    align > STACK_ALIGN
      ? frame.addLocal(ssa.sizeOf(step) + align - STACK_ALIGN, STACK_ALIGN)
      : selection.frameObjectOf(ssa.result(step));
  defineAligned(selection, selection.valueOf(ssa.result(step)), memoryInFrame(object), align);
}

export function selectAlloca(selection: Selection, step: StepId): void {
  const { ssa, code, frame } = selection;
  const align = ssa.alignOf(step);
  frame.needsFramePointer = true;
  const padded = selection.temporary('i64');
  addConstant(selection, X, padded, valueFor(selection, ssa.inputOf(step)), Math.max(align, STACK_ALIGN) - 1);
  const bytes = selection.compute(rows.AND(X), padded, immediate(-STACK_ALIGN));
  if (ssa.header.probeStack) code.emit(rows.SUB(X), X16, SP, bytes).line(rows.PROBE_DOWN, SP, X16);
  else code.emit(rows.SUB(X), SP, SP, bytes);
  const start = memory(Base.Outgoing, NONE, alignUp(frame.outgoingSize, STACK_ALIGN));
  defineAligned(selection, selection.valueOf(ssa.result(step)), start, align);
}

/** The prologue saves what the function clobbers, and x29 with the frame record. */
export function selectSaveRegisters({ frame, code }: Selection): void {
  frame.noteCall();
  code.begin('save_registers');
  getMachine().registers.forEach(({ savedSize }, id) => savedSize > 0 && code.clobber(id));
}

function defineAligned(selection: Selection, result: ValueId, start: Argument, align: number): void {
  if (align <= STACK_ALIGN) return void selection.code.emit(rows.ADDRESS, result, start);
  const beyond = selection.compute(rows.ADDRESS, displaced(start, align - STACK_ALIGN));
  selection.code.emit(rows.AND(X), result, beyond, immediate(-align));
}
