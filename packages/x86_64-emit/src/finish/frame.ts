import { NONE, type RegisterId } from '@placement/contracts';
import { alignUp, type Argument, CallFrameLines, type Frame, immediate, Line } from '@placement/machine-ir';
import { memoryAtRegister, type Opcode, register, Stepping } from '@placement/machine-ir';
import { PROBE_INTERVAL } from '@placement/select';
import type { AllocatedFunction } from '@placement/target';
import { entryScratchOf } from '../machine.js';
import { ADD, AND, DOUBLE_VECTOR_MOV, END_BRANCH, LEA, MOV, POP, PROBE_DOWN, PROBE_PAGES } from '../opcodes/table.js';
import { PUSH, SUB, VECTOR_MOV } from '../opcodes/table.js';
import { RBP, RSP, XMM0 } from '../registers.js';
import { bytes, RED_ZONE } from '../syntax.js';

const STACK_POINTER = register(RSP);
const TOP = memoryAtRegister(RSP);
const PUSHED = memoryAtRegister(RSP, -8, Stepping.Before);
const POPPED = memoryAtRegister(RSP, 8, Stepping.After);
export const CFI = new CallFrameLines(bytes(8).names, ',');

/** The bottom of its frame lies in the red zone, unless that would reach more than a page beyond the last probe. */
function adjustmentOfLeaf(size: number, redZone: number): number {
  const least = Math.max(size - redZone, 0);
  return (least % PROBE_INTERVAL) + redZone > PROBE_INTERVAL ? size : least;
}

/**
 * From the top: the incoming arguments, the return address, the saved integer registers, the saved vector ones, and
 * then the `FrameLayout`. All but the outgoing arguments are reached from `rbp` where there is a frame pointer, and
 * else from `rsp`.
 */
export class FrameWriter {
  readonly lines: Line[] = [];
  readonly frame: Frame;
  private readonly hasPointer: boolean;
  /** In the order in which they are pushed. A frame pointer is the first. */
  private readonly saved: RegisterId[] = [];
  private readonly savedVectors: RegisterId[] = [];
  private readonly vectorSize: 16 | 32 = 16;
  /** The bytes of the pushes and of the return address. */
  private readonly pushed: number;
  /** How far the prologue lowers the stack pointer after its pushes. */
  private readonly adjustment: number;
  /** For probing, or `NONE`. */
  private readonly scratch: RegisterId = NONE;

  constructor(protected readonly allocated: AllocatedFunction) {
    const { header, selected, allocation, layout } = allocated;
    const { makesCalls, needsFramePointer, forbidsRedZone, outgoingAlign } = selected.frame;
    const { convention } = selected.signature;
    const { clobbered } = allocation;
    this.hasPointer = needsFramePointer;
    if (needsFramePointer) this.saved.push(RBP);
    for (let index = 0; index < clobbered.length; index++) this.save(clobbered[index]);
    // A caller that has AVX expects the upper halves back too, unless the convention is Microsoft's.
    if (this.savedVectors.length > 0 && convention !== 'win64' && header.features?.includes('avx'))
      this.vectorSize = 32;
    if (this.sizeBelowPushes() + outgoingAlign > PROBE_INTERVAL) {
      this.save((this.scratch = entryScratchOf(header, selected.signature)));
    }
    const pushed = (this.pushed = 8 * (this.saved.length + 1));
    const size = makesCalls || layout.size + this.savedVectors.length > 0 ? this.sizeBelowPushes() : 0;
    const redZone = header.noRedZone || forbidsRedZone || convention === 'win64' ? 0 : RED_ZONE;
    this.adjustment = makesCalls || needsFramePointer ? size : adjustmentOfLeaf(size, redZone);
    const depth = needsFramePointer ? 16 : pushed + this.adjustment;
    this.frame = layout.placed(needsFramePointer ? RBP : RSP, depth, pushed + size);
  }

  private save(id: RegisterId): void {
    const saved = id < XMM0 ? this.saved : this.savedVectors;
    if (this.allocated.machine.registers[id].savedSize > 0 && !saved.includes(id)) saved.push(id);
  }

  private sizeBelowPushes(): number {
    const pushed = 8 * (this.saved.length + 1);
    return alignUp(pushed + this.savedVectors.length * this.vectorSize + this.allocated.layout.size, 16) - pushed;
  }

  protected add(opcode: Opcode, ...args: Argument[]): void {
    this.lines.push(new Line(opcode, args));
  }

  appendPrologue(): void {
    const { lines, saved, hasPointer, adjustment } = this;
    const { header, selected } = this.allocated;
    if (selected.marksTargets && !header.unmarkedEntry) this.add(END_BRANCH);
    for (let index = 0; index < saved.length; index++) {
      const depth = 16 + 8 * index;
      this.add(PUSH, PUSHED, register(saved[index]));
      if (!hasPointer || index === 0) lines.push(CFI.cfaOffset(depth));
      lines.push(CFI.savedAt(saved[index], -depth));
      if (!hasPointer || index > 0) continue;
      this.add(MOV(8), register(RBP), STACK_POINTER);
      lines.push(CFI.cfaRegister(RBP));
    }
    const rest = adjustment % PROBE_INTERVAL;
    if (rest < adjustment) this.probePages(adjustment - rest);
    if (rest > 0) this.add(SUB.inRegister(8), STACK_POINTER, STACK_POINTER, immediate(rest));
    if (adjustment > 0 && !hasPointer) lines.push(CFI.cfaOffset(this.pushed + adjustment));
    const { outgoingAlign, baseAlign } = selected.frame;
    if (outgoingAlign > baseAlign) this.realign(outgoingAlign);
    if (this.savedVectors.length > 0) this.moveVectors(true);
  }

  /** While the stack pointer moves, the scratch register finds the frame for an unwinder. */
  private probePages(size: number): void {
    const { lines, scratch, hasPointer } = this;
    this.add(LEA(8), register(scratch), memoryAtRegister(RSP, -size));
    if (!hasPointer) lines.push(CFI.cfa(scratch, this.pushed + size));
    this.add(PROBE_PAGES, STACK_POINTER, register(scratch), TOP);
    if (!hasPointer) lines.push(CFI.cfaRegister(RSP));
  }

  private realign(align: number): void {
    const probes = this.scratch !== NONE;
    const rounded = probes ? register(this.scratch) : STACK_POINTER;
    if (probes) this.add(MOV(8), rounded, STACK_POINTER);
    this.add(AND.inRegister(8), rounded, rounded, immediate(-align));
    if (probes) this.add(PROBE_DOWN, STACK_POINTER, rounded, TOP);
  }

  private moveVectors(isSaving: boolean): void {
    const { frame, vectorSize } = this;
    const move = vectorSize === 16 ? VECTOR_MOV : DOUBLE_VECTOR_MOV;
    this.savedVectors.forEach((id, index) => {
      const depth = this.pushed + (index + 1) * vectorSize;
      const place = memoryAtRegister(frame.base, frame.depth - depth);
      if (isSaving) this.lines.push(new Line(move, [place, register(id)]), CFI.savedAt(id, -depth));
      else this.lines.push(new Line(move, [register(id), place]), CFI.restored(id));
    });
  }

  /** For the code that follows, the call-frame rules are as they were. */
  appendExit(exit: Line): void {
    const { lines, saved, hasPointer, adjustment } = this;
    const hasFrame = saved.length + this.savedVectors.length + adjustment > 0;
    if (hasFrame) lines.push(CFI.remembered());
    if (this.savedVectors.length > 0) this.moveVectors(false);
    if (hasPointer) {
      this.add(LEA(8), STACK_POINTER, memoryAtRegister(RBP, 16 - this.pushed));
    } else if (adjustment > 0) {
      this.add(ADD.inRegister(8), STACK_POINTER, STACK_POINTER, immediate(adjustment));
      lines.push(CFI.cfaOffset(this.pushed));
    }
    for (let index = saved.length - 1; index >= 0; index--) {
      this.add(POP, register(saved[index]), POPPED);
      if (!hasPointer) lines.push(CFI.cfaOffset(8 + 8 * index));
    }
    if (hasPointer) lines.push(CFI.cfa(RSP, 8));
    lines.push(exit);
    if (hasFrame) lines.push(CFI.recalled());
  }
}
