/** The registers that a program keeps for itself, as with `-ffixed-x18`, and reads and writes by name. */
import type { RegisterId } from '@placement/contracts';
import type { StepId } from '@placement/ir';
import { register } from '@placement/machine-ir';
import type { Selection } from '@placement/select';
import { reservedBy } from '../machine.js';
import { X } from '../opcodes/operands.js';
import * as rows from '../opcodes/table.js';
import { FRAME_POINTER, LINK, nameOf, registerNamed, SCRATCH, STACK_POINTER, V0 } from '../registers.js';
import { valueFor } from './values.js';

export function checkReservations(selection: Selection, names: readonly string[]): void {
  for (const name of names) {
    const id = registerNamed(name);
    if (id === undefined) throw selection.refusal(`AArch64 has no register \`${name}\` to reserve`);
    if (id === SCRATCH) throw selection.refusal(`\`${name}\` can't be reserved: far offsets and the linker need it`);
  }
}

export function requireUnreserved(selection: Selection, needed: readonly RegisterId[], user: string): void {
  const taken = reservedBy(selection.ssa.header).find((id) => needed.includes(id));
  if (taken !== undefined) throw selection.refusal(`${user} needs \`${nameOf(taken)}\`, which is reserved`);
}

export function selectReadRegister(selection: Selection, step: StepId): void {
  const id = accessedBy(selection, step, 'read');
  if (id === FRAME_POINTER) selection.frame.noteCall();
  selection.code.emit(rows.MOV(X), selection.valueOf(selection.ssa.result(step)), register(id));
}

export function selectWriteRegister(selection: Selection, step: StepId): void {
  const { ssa, code, frame } = selection;
  const id = accessedBy(selection, step, 'written');
  if (id === STACK_POINTER) frame.needsFramePointer = frame.movesStackPointer = true;
  code.emit(rows.MOV(X), register(id), valueFor(selection, ssa.operand(step, 0)));
}

function accessedBy(selection: Selection, step: StepId, how: 'read' | 'written'): RegisterId {
  const name = selection.ssa.registerOf(step);
  const id = registerNamed(name);
  if (id === STACK_POINTER || (id === FRAME_POINTER && how === 'read')) return id;
  if (id === undefined || id >= V0) throw selection.refusal(`AArch64 has no general register \`${name}\``);
  if (id === FRAME_POINTER || id === LINK) throw selection.refusal(`\`${name}\` can't be ${how}: the frame needs it`);
  if (reservedBy(selection.ssa.header).includes(id)) return id;
  throw selection.refusal(`\`${name}\` can't be ${how} by name unless it is reserved, as by -ffixed-${nameOf(id)}`);
}
