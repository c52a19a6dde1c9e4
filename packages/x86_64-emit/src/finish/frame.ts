import type { RegisterId } from '@placement/contracts';
import { alignUp, type Argument, type Frame, immediate, Line, memoryAtRegister } from '@placement/machine-ir';
import { type Opcode, register, Stepping } from '@placement/machine-ir';
import { PROBE_INTERVAL } from '@placement/select';
import type { AllocatedFunction } from '@placement/target';
import { CALLEE_SAVED_IDS, R11, RBP, RSP } from '../machine.js';
import { ADD, AND, CFA, CFA_OFFSET, CFA_REGISTER, LEA, MOV, POP, PROBE_DOWN, PROBE_PAGES, PUSH } from '../opcodes.js';
import { REMEMBER_STATE, RESTORE_STATE, SAVED_AT, SUB } from '../opcodes.js';
import { INSTRUCTION_SET } from '../syntax.js';

const STACK_POINTER = register(RSP);
/** No argument travels in it. */
const SCRATCH = register(R11);
const TOP = memoryAtRegister(RSP);
const PUSHED = memoryAtRegister(RSP, -8, Stepping.Before);
const POPPED = memoryAtRegister(RSP, 8, Stepping.After);

/**
 * From the top: the incoming arguments, the return address, the saved registers, and then the `FrameLayout`. All but
 * the outgoing arguments are reached from `rbp` where there is a frame pointer, and else from `rsp`.
 */
export class FrameWriter {
  readonly lines: Line[] = [];
  readonly frame: Frame;
  private readonly hasPointer: boolean;
  /** In the order in which they are pushed. A frame pointer is the first. */
  private readonly saved: RegisterId[] = [];
  /** The bytes of those and of the return address. */
  private readonly pushed: number;
  /** How far the prologue lowers the stack pointer after its pushes. */
  private readonly adjustment: number;

  constructor(protected readonly allocated: AllocatedFunction) {
    const { header, selected, allocation, layout } = allocated;
    const { makesCalls, needsFramePointer } = selected.frame;
    const { clobbered } = allocation;
    this.hasPointer = needsFramePointer;
    if (needsFramePointer) this.saved.push(RBP);
    for (let index = 0; index < clobbered.length; index++) {
      if (CALLEE_SAVED_IDS.includes(clobbered[index])) this.saved.push(clobbered[index]);
    }
    const pushed = (this.pushed = 8 * (this.saved.length + 1));
    const size = makesCalls || layout.size > 0 ? alignUp(pushed + layout.size, 16) - pushed : 0;
    const redZone = header.noRedZone ? 0 : INSTRUCTION_SET.redZone;
    this.adjustment = makesCalls || needsFramePointer || size > redZone ? size : 0;
    const depth = needsFramePointer ? 16 : pushed + this.adjustment;
    this.frame = layout.placed(needsFramePointer ? RBP : RSP, depth, pushed + size);
  }

  protected add(opcode: Opcode, ...args: Argument[]): void {
    this.lines.push(new Line(opcode, args));
  }

  appendPrologue(): void {
    const { saved, hasPointer, adjustment } = this;
    const { selected } = this.allocated;
    for (let index = 0; index < saved.length; index++) {
      const depth = 16 + 8 * index;
      this.add(PUSH, PUSHED, register(saved[index]));
      if (!hasPointer || index === 0) this.add(CFA_OFFSET, immediate(depth));
      this.add(SAVED_AT, register(saved[index]), immediate(-depth));
      if (!hasPointer || index > 0) continue;
      this.add(MOV(8), register(RBP), STACK_POINTER);
      this.add(CFA_REGISTER, register(RBP));
    }
    const rest = adjustment % PROBE_INTERVAL;
    if (rest < adjustment) this.probePages(adjustment - rest);
    if (rest > 0) this.add(SUB.inRegister(8), STACK_POINTER, STACK_POINTER, immediate(rest));
    if (adjustment > 0 && !hasPointer) this.add(CFA_OFFSET, immediate(this.pushed + adjustment));
    if (selected.frame.outgoingAlign > 16)
      this.realign(selected.frame.outgoingAlign, rest + selected.frame.outgoingAlign > PROBE_INTERVAL);
  }

  /** While the stack pointer moves, the scratch register finds the frame for an unwinder. */
  private probePages(size: number): void {
    this.add(LEA(8), SCRATCH, memoryAtRegister(RSP, -size));
    if (!this.hasPointer) this.add(CFA, SCRATCH, immediate(this.pushed + size));
    this.add(PROBE_PAGES, STACK_POINTER, SCRATCH, TOP);
    if (!this.hasPointer) this.add(CFA_REGISTER, STACK_POINTER);
  }

  private realign(align: number, probes: boolean): void {
    const rounded = probes ? SCRATCH : STACK_POINTER;
    if (probes) this.add(MOV(8), SCRATCH, STACK_POINTER);
    this.add(AND.inRegister(8), rounded, rounded, immediate(-align));
    if (probes) this.add(PROBE_DOWN, STACK_POINTER, SCRATCH, TOP);
  }

  /** For the code that follows, the call-frame rules are as they were. */
  appendExit(exit: Line): void {
    const { saved, hasPointer, adjustment } = this;
    const hasFrame = saved.length > 0 || adjustment > 0;
    if (hasFrame) this.add(REMEMBER_STATE);
    if (hasPointer) {
      this.add(LEA(8), STACK_POINTER, memoryAtRegister(RBP, 16 - this.pushed));
    } else if (adjustment > 0) {
      this.add(ADD.inRegister(8), STACK_POINTER, STACK_POINTER, immediate(adjustment));
      this.add(CFA_OFFSET, immediate(this.pushed));
    }
    for (let index = saved.length - 1; index >= 0; index--) {
      this.add(POP, register(saved[index]), POPPED);
      if (!hasPointer) this.add(CFA_OFFSET, immediate(8 + 8 * index));
    }
    if (hasPointer) this.add(CFA, STACK_POINTER, immediate(8));
    this.lines.push(exit);
    if (hasFrame) this.add(RESTORE_STATE);
  }
}
