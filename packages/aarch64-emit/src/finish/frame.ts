/**
 * The frame, from high addresses to low:
 *
 *     incoming stack arguments
 *     callee-saved registers, in pairs
 *     x29 and x30, if it makes calls, moves the stack pointer or asks for them  <- x29
 *     local objects, spill slots
 *     memory from `alloca`
 *     outgoing stack arguments                                                <- sp
 */
import type { RegisterId } from '@placement/contracts';
import { alignUp, type Argument, type Frame, immediate, Line, memoryAtRegister } from '@placement/machine-ir';
import { register, Stepping } from '@placement/machine-ir';
import type { AllocatedFunction } from '@placement/target';
import { dwarfNumberOf, FRAME_POINTER, getMachine, LINK, SCRATCH, STACK_ALIGN, STACK_POINTER, V0 } from '../machine.js';
import { D, SP, X, X16 } from '../opcodes/operands.js';
import * as rows from '../opcodes/table.js';
import { appendSum } from './far-offsets.js';

/** AAPCS64 lets a function that probes leave this much of its frame untouched when it makes a call. */
const UNPROBED = 1024;

const named = (id: RegisterId): Argument => immediate(dwarfNumberOf(id));

export class StackFrame {
  readonly places: Frame;
  private readonly hasRecord: boolean;
  private readonly isDynamic: boolean;
  private readonly isProbed: boolean;
  /** From the lowest address, with 8 bytes for each. */
  private readonly saved: RegisterId[];
  /** Where among them each pair starts, or a register that has no neighbour of its class. Then their count. */
  private readonly groups = [0];
  private readonly savedSize: number;
  private readonly localSize: number;

  constructor({ header, selected: { frame }, allocation: { clobbered }, layout }: AllocatedFunction) {
    this.isDynamic = frame.needsFramePointer;
    this.localSize = alignUp(layout.size, STACK_ALIGN);
    this.isProbed = header.probeStack === true && this.localSize > UNPROBED;
    this.hasRecord = frame.makesCalls || this.isDynamic || this.isProbed || header.framePointer === 'always';
    const saved = (this.saved = this.hasRecord ? [FRAME_POINTER, LINK] : []);
    for (let index = 0; index < clobbered.length; index++) {
      if (getMachine().registers[clobbered[index]].savedSize > 0) saved.push(clobbered[index]);
    }
    for (let at = 0; at < saved.length; this.groups.push(at)) {
      at += at + 1 < saved.length && saved[at] < V0 === saved[at + 1] < V0 ? 2 : 1;
    }
    this.savedSize = alignUp(saved.length * 8, STACK_ALIGN);
    const size = this.savedSize + this.localSize;
    const [base, depth] = this.isDynamic ? [FRAME_POINTER, this.savedSize] : [STACK_POINTER, size];
    this.places = layout.placed(base, depth, size);
  }

  appendPrologue(lines: Line[]): void {
    const { saved, savedSize, localSize } = this;
    for (let group = 0; group + 1 < this.groups.length; group++) {
      lines.push(this.transfer(group, true));
      if (group === 0) lines.push(new Line(rows.CFI_DEF_CFA_OFFSET, [immediate(savedSize)]));
    }
    for (let at = 0; at < saved.length; at++) {
      lines.push(new Line(rows.CFI_OFFSET, [named(saved[at]), immediate(at * 8 - savedSize)]));
    }
    if (this.hasRecord) {
      appendSum(lines, FRAME_POINTER, STACK_POINTER, 0);
      lines.push(new Line(rows.CFI_DEF_CFA_REGISTER, [named(FRAME_POINTER)]));
    }
    if (localSize === 0) return;
    appendSum(lines, this.isProbed ? SCRATCH : STACK_POINTER, STACK_POINTER, -localSize);
    if (this.isProbed) lines.push(new Line(rows.PROBE_DOWN, [SP, X16]));
    if (!this.hasRecord) lines.push(new Line(rows.CFI_DEF_CFA_OFFSET, [immediate(savedSize + localSize)]));
  }

  /** Takes the frame down, and leaves by the given line. It touches no register that carries a value away. */
  appendExit(lines: Line[], exit: Line): void {
    const { saved, savedSize, localSize } = this;
    if (savedSize + localSize === 0) return void lines.push(exit);
    lines.push(new Line(rows.CFI_REMEMBER_STATE, []));
    if (this.hasRecord && (this.isDynamic || localSize > 0)) appendSum(lines, STACK_POINTER, FRAME_POINTER, 0);
    else appendSum(lines, STACK_POINTER, STACK_POINTER, localSize);
    lines.push(new Line(rows.CFI_DEF_CFA, [named(STACK_POINTER), immediate(savedSize)]));
    for (let group = this.groups.length - 2; group >= 0; group--) lines.push(this.transfer(group, false));
    if (savedSize > 0) lines.push(new Line(rows.CFI_DEF_CFA_OFFSET, [immediate(0)]));
    for (let at = 0; at < saved.length; at++) lines.push(new Line(rows.CFI_RESTORE, [named(saved[at])]));
    lines.push(exit, new Line(rows.CFI_RESTORE_STATE, []));
  }

  /** Saves or restores a group. The first also moves the stack pointer over them all. */
  private transfer(group: number, isSave: boolean): Line {
    const at = this.groups[group];
    const one = register(this.saved[at]);
    const view = one.id < V0 ? X : D;
    let memory: Argument;
    if (group > 0) memory = memoryAtRegister(STACK_POINTER, at * 8);
    else if (isSave) memory = memoryAtRegister(STACK_POINTER, -this.savedSize, Stepping.Before);
    else memory = memoryAtRegister(STACK_POINTER, this.savedSize, Stepping.After);
    if (this.groups[group + 1] === at + 1) {
      return isSave ? new Line(rows.STR(view, 8), [memory, one]) : new Line(rows.LDR(view, 8), [one, memory]);
    }
    const other = register(this.saved[at + 1]);
    return isSave ? new Line(rows.STP(view), [memory, one, other]) : new Line(rows.LDP(view), [one, other, memory]);
  }
}
