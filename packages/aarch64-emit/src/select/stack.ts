/** Memory in the frame, and the frame record. An object that is aligned beyond the frame is padded and rounded up. */
import { NONE, type ValueId } from '@placement/contracts';
import type { StepId } from '@placement/ir';
import { alignUp, type Argument, Base, displaced, immediate, memory, memoryAtRegister } from '@placement/machine-ir';
import { memoryInFrame, operand } from '@placement/machine-ir';
import type { Selection } from '@placement/select';
import { machineFor, reservedBy } from '../machine.js';
import { SP, X, X16, X30 } from '../opcodes/operands.js';
import * as rows from '../opcodes/table.js';
import { FRAME_POINTER } from '../registers.js';
import { addConstant } from './arithmetic.js';
import { valueFor } from './values.js';

export function selectReserve(selection: Selection, step: StepId): void {
  const { ssa, frame } = selection;
  const local = ssa.result(step);
  const align = ssa.alignOf(step);
  const object = align > frame.baseAlign ? selection.paddedObjectOf(step) : selection.frameObjectOf(local);
  defineAligned(selection, selection.valueOf(local), memoryInFrame(object), align, frame.baseAlign);
}

export function selectAlloca(selection: Selection, step: StepId): void {
  const { ssa, code, frame } = selection;
  const align = ssa.alignOf(step);
  const { outgoingSize, outgoingAlign } = frame;
  frame.needsFramePointer = frame.movesStackPointer = true;
  const padded = selection.temporary('i64');
  addConstant(selection, X, padded, valueFor(selection, ssa.inputOf(step)), Math.max(align, outgoingAlign) - 1);
  const bytes = selection.compute(rows.AND(X), padded, immediate(-outgoingAlign));
  code.emit(rows.SUB(X), X16, SP, bytes).line(rows.PROBE_DOWN, SP, X16);
  const start = memory(Base.Outgoing, NONE, alignUp(outgoingSize, outgoingAlign));
  defineAligned(selection, selection.valueOf(ssa.result(step)), start, align, outgoingAlign);
}

function defineAligned(selection: Selection, result: ValueId, start: Argument, align: number, given: number): void {
  if (align <= given) return void selection.code.emit(rows.ADDRESS, result, start);
  const beyond = selection.compute(rows.ADDRESS, displaced(start, align - given));
  selection.code.emit(rows.AND(X), result, beyond, immediate(-align));
}

/** The prologue saves what the function clobbers, and x29 with the frame record. */
export function selectSaveRegisters({ frame, code, ssa }: Selection): void {
  frame.noteCall();
  code.begin('save_registers');
  const { registers } = machineFor(ssa.signature.convention, reservedBy(ssa.header));
  registers.forEach(({ savedSize }, id) => savedSize > 0 && code.clobber(id));
}

export function selectReturnAddress({ frame, code, ssa }: Selection, result: ValueId): void {
  frame.noteCall();
  const saved = memoryAtRegister(FRAME_POINTER, 8);
  if (ssa.header.signReturn === undefined) return void code.emit(rows.LDR(X, 8), result, saved);
  code.begin('return_address').def(result).line(rows.LDR(X, 8), X30, saved);
  code.line(rows.STRIP_SIGNATURE, X30).line(rows.MOV(X), operand(0), X30);
}
