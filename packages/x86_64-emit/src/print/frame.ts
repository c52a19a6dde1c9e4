import type { Allocation, FrameObjectId, Location } from '@placement/contracts';
import { alignUp, type FrameLayout, PROBE_INTERVAL, type SelectedCode } from '@placement/lowering';
import { type Code, OUTGOING } from '../code.js';
import { CALLEE_SAVED_IDS, REGISTERS } from '../machine.js';
import { probeDownTo } from '../stack-probes.js';

/** A function that calls nothing may use this many bytes below the stack pointer. */
const RED_ZONE = 128;

/**
 * From the top: the incoming arguments, the return address, the saved registers, and then the `FrameLayout`. All but
 * the outgoing arguments are reached from `rbp` where there is a frame pointer, and else from `rsp`.
 */
export class Frame {
  readonly base: '%rsp' | '%rbp';
  readonly outgoingSize: number;
  readonly outgoingAlign: number;
  /** In the order in which they are pushed. A frame pointer is the first. */
  private readonly saved: string[];
  /** How far the prologue lowers the stack pointer after its pushes. */
  private readonly adjustment: number;
  /** The layout's bottom, from the base. */
  private readonly bottom: number;
  /** The incoming arguments, from the layout's bottom. */
  private readonly incomingStart: number;
  private readonly probesStack: boolean;

  constructor(
    { frame, definition }: SelectedCode<Code>,
    allocation: Allocation,
    private readonly layout: FrameLayout,
  ) {
    const { clobbered } = allocation;
    this.saved = frame.needsFramePointer ? ['%rbp'] : [];
    for (let index = 0; index < clobbered.length; index++) {
      if (CALLEE_SAVED_IDS.includes(clobbered[index])) this.saved.push(`%${REGISTERS[clobbered[index]]}`);
    }
    const pushed = 8 * (this.saved.length + 1);
    const size = frame.makesCalls || layout.size > 0 ? alignUp(pushed + layout.size, 16) - pushed : 0;
    const redZone = definition.noRedZone ? 0 : RED_ZONE;
    this.adjustment = frame.makesCalls || frame.needsFramePointer || size > redZone ? size : 0;
    this.probesStack = definition.probeStack === true;
    this.incomingStart = size + pushed;
    this.base = frame.needsFramePointer ? '%rbp' : '%rsp';
    this.bottom = frame.needsFramePointer ? 16 - this.incomingStart : this.adjustment - size;
    this.outgoingSize = layout.outgoingSize;
    this.outgoingAlign = frame.outgoingAlign;
  }

  /** How far the base lies below the canonical frame address. */
  get depth(): number {
    return this.bottom + this.incomingStart;
  }

  baseOf(object: FrameObjectId): string {
    return object === OUTGOING ? '%rsp' : this.base;
  }

  offsetOfObject(object: FrameObjectId): number {
    return object === OUTGOING ? 0 : this.bottom + this.layout.offsetOfObject(object, this.incomingStart);
  }

  offsetOfSlot(location: Location): number {
    return this.bottom + this.layout.offsetOfSlot(location, this.incomingStart);
  }

  prologue(): string[] {
    const lines: string[] = [];
    const hasPointer = this.base === '%rbp';
    this.saved.forEach((register, index) => {
      const depth = 16 + 8 * index;
      lines.push(`\tpushq ${register}`);
      if (!hasPointer || index === 0) lines.push(`\t.cfi_def_cfa_offset ${depth}`);
      lines.push(`\t.cfi_offset ${register},${-depth}`);
      if (hasPointer && index === 0) lines.push('\tmovq %rsp,%rbp', '\t.cfi_def_cfa_register %rbp');
    });
    const rest = this.probesStack ? this.adjustment % PROBE_INTERVAL : this.adjustment;
    if (rest < this.adjustment) lines.push(...this.probePages(this.adjustment - rest, this.incomingStart - rest));
    if (rest > 0) lines.push(`\tsubq $${rest},%rsp`);
    if (this.adjustment > 0 && !hasPointer) lines.push(`\t.cfi_def_cfa_offset ${this.incomingStart}`);
    if (this.outgoingAlign <= 16) return lines;
    const round = (register: string): string => `\tandq $${-this.outgoingAlign},${register}`;
    if (!this.probesStack) return [...lines, round('%rsp')];
    return [...lines, '\tmovq %rsp,%r11', round('%r11'), ...probeDownTo('%r11').map((line) => `\t${line}`)];
  }

  /** No argument travels in `r11`. While the stack pointer moves, that register finds the frame for an unwinder. */
  private probePages(size: number, depthAfter: number): string[] {
    const lines = [`leaq ${-size}(%rsp),%r11`];
    if (this.base === '%rsp') lines.push(`.cfi_def_cfa %r11,${depthAfter}`);
    lines.push(...probeDownTo('%r11'));
    if (this.base === '%rsp') lines.push('.cfi_def_cfa_register %rsp');
    return lines.map((line) => `\t${line}`);
  }

  /** Takes the frame down and then runs `exit`. For the code that follows, the call-frame rules are as they were. */
  epilogue(exit: string): string {
    const { saved, adjustment } = this;
    if (saved.length === 0 && adjustment === 0) return exit;
    const hasPointer = this.base === '%rbp';
    let text = '\t.cfi_remember_state\n';
    if (hasPointer) text += `\tleaq ${8 - 8 * saved.length}(%rbp),%rsp\n`;
    else if (adjustment > 0) text += `\taddq $${adjustment},%rsp\n\t.cfi_def_cfa_offset ${8 + 8 * saved.length}\n`;
    for (let index = saved.length - 1; index >= 0; index--) {
      text += `\tpopq ${saved[index]}\n`;
      if (!hasPointer) text += `\t.cfi_def_cfa_offset ${8 + 8 * index}\n`;
      else if (index === 0) text += '\t.cfi_def_cfa %rsp,8\n';
    }
    return `${text}${exit}\n\t.cfi_restore_state`;
  }
}
