import { Constraint } from '@placement/contracts';
import type { StepId } from '@placement/ir';
import { alignUp, Base, immediate, memory, memoryAtRegister, memoryInFrame } from '@placement/machine-ir';
import { operand, register } from '@placement/machine-ir';
import type { Selection } from '@placement/select';
import { CALLEE_SAVED } from '../conventions.js';
import { reservedBy } from '../machine.js';
import { AND, LEA, MOV, NEG, PROBE_DOWN } from '../opcodes/table.js';
import { RBP, RSP } from '../registers.js';
import { registerOf } from './constants.js';
import { type Intrinsic } from './forms.js';

/** The frame is never realigned: an over-aligned object takes more room, and its address is rounded up. */
export function selectReserve(selection: Selection, reserve: StepId): void {
  const { ssa, code, frame } = selection;
  const result = ssa.result(reserve);
  const slack = ssa.alignOf(reserve) - frame.baseAlign;
  if (slack <= 0) {
    code.emit(LEA(8), selection.valueOf(result), memoryInFrame(selection.frameObjectOf(result)));
    return;
  }
  const last = selection.compute(LEA(8), memoryInFrame(selection.paddedObjectOf(reserve), slack));
  code.emit(AND.inRegister(8), selection.valueOf(result), last, immediate(-ssa.alignOf(reserve)));
}

/** The outgoing arguments move down, and stay at the bottom of the stack. Their size must be known by now. */
export function selectAlloca(selection: Selection, alloca: StepId): void {
  const { ssa, code, frame } = selection;
  frame.needsFramePointer = true;
  const outgoing = alignUp(frame.outgoingSize, frame.outgoingAlign);
  const size = registerOf(selection, ssa.inputOf(alloca));
  const address = operand(0);
  const bottom = memory(Base.Value, address.id, -outgoing);
  code
    .begin('alloca')
    .def(selection.valueOf(ssa.result(alloca)), Constraint.Tied, 1)
    .use(size);
  code.line(NEG(8), address, operand(1)).line(LEA(8), address, memory(Base.Register, RSP, outgoing, address.id, 1));
  code.line(AND.inRegister(8), address, address, immediate(-Math.max(ssa.alignOf(alloca), frame.outgoingAlign)));
  code.line(LEA(8), address, bottom).line(PROBE_DOWN, register(RSP), address, memoryAtRegister(RSP));
  code.line(LEA(8), address, memoryAtRegister(RSP, outgoing));
}

/** `stack_save` and `frame_address`. */
export function selectStackRegister(selection: Selection, { name, results: [result] }: Intrinsic): void {
  selection.frame.needsFramePointer = true;
  selection.code.emit(MOV(8), selection.valueOf(result), register(name === 'stack_save' ? RSP : RBP));
}

export function selectStackRestore(selection: Selection, { inputs: [saved] }: Intrinsic): void {
  selection.frame.needsFramePointer = true;
  selection.code.emit(MOV(8), register(RSP), registerOf(selection, saved));
}

/** The prologue saves what the function clobbers, and `rbp` with the frame pointer. */
export function selectSaveRegisters({ ssa, code, frame }: Selection, { name }: Intrinsic): void {
  frame.needsFramePointer = true;
  code.begin(name);
  const reserved = reservedBy(ssa.header);
  for (const saved of CALLEE_SAVED) if (saved !== RBP && !reserved.includes(saved)) code.clobber(saved);
}

export function selectReturnAddress(selection: Selection, { results: [result] }: Intrinsic): void {
  selection.code.emit(MOV(8), selection.valueOf(result), memoryInFrame(selection.frame.addIncoming(-8, 8)));
}
