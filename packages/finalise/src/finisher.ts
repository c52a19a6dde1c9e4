import type { Argument, EarlyWrite, Frame, Line } from '@placement/machine-ir';

/** The part of finalising that each target has of its own, for one function. Its methods append to `lines`. */
export interface Finisher {
  readonly lines: Line[];
  readonly frame: Frame;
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
}
