import type { Machine } from '@placement/contracts';
import type { Argument, CallFrameLines, EarlyWrite, Frame, Line, Opcode } from '@placement/machine-ir';

/** What shrink-wrapping, tail merging and loop alignment must know. */
export interface LayoutRules {
  readonly machine: Machine;
  /** A plain jump, whose one argument is its label. */
  readonly jump: Opcode;
  readonly callFrame: CallFrameLines;
  /** Whether the prologue would do its work as well after other code. A directive that it starts with stays behind. */
  readonly mayDelayPrologue: boolean;
  /** A loop starts at a multiple of 2 to this power, at most 4, unless that takes more bytes than these. */
  readonly loopAlignment: { readonly power: number; readonly mostPadding: number };
}

/** The part of finalising that each target has of its own, for one function. Its methods append to `lines`. */
export interface Finisher {
  readonly lines: Line[];
  readonly frame: Frame;
  /** Without them, the prologue stays at the entry, and no line moves once `runPasses` has run. */
  readonly layoutRules?: LayoutRules;
  appendPrologue(): void;
  /**
   * A selected line, now with registers and frame offsets. Appends it, or what does its work where the processor has
   * no such form, as for a far offset.
   */
  append(line: Line): void;
  /** Takes the frame down, and leaves by the line, whose meaning is `Exit`. */
  appendExit(line: Line): void;
  /** A move, a spill or a reload of a value with this many bytes. It must leave the flags alone. */
  appendMove(to: Argument, from: Argument, size: number): void;
  appendJump(label: Argument): void;
  /**
   * Runs the target's passes. A pass changes the body's lines where they stand, and drops one by making it `DROPPED`.
   * In unoptimised code it leaves those of `appendMove` alone, since equal ones may be one object.
   */
  runPasses(earlyWrites: EarlyWrite[]): void;
  /** Once no line will move: gives each branch that might not reach its label a row that does, and is a form of its own. */
  reachLabels?(lines: readonly Line[]): void;
}
