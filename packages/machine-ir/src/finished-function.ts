import type { RegisterId } from '@placement/contracts';
import type { Line } from './line.js';
import type { Handlers } from './machine-function.js';

/** Where things are once the prologue has run. */
export interface Frame {
  /** The register that objects and slots are reached from. The outgoing arguments start at the stack pointer. */
  readonly base: RegisterId;
  /** How far the base lies below the canonical frame address, where the incoming arguments start. */
  readonly depth: number;
  /** From the base, by frame object and by slot. */
  readonly objectOffsets: readonly number[];
  readonly slotOffsets: readonly number[];
}

/** A pass has moved a write of the register up, into the line `line`, from just before the line `until`. */
export interface EarlyWrite {
  readonly register: RegisterId;
  line: number;
  until: number;
}

/**
 * Which lines belong to which step of the Allocation, for debug information. It is kept beside the lines, so that no
 * pass can depend on it. An entry lasts until the next one starts, and the last only marks the end.
 */
export interface Trace {
  readonly lines: Int32Array;
  /** `NONE` for what is no step: a label, or the edits on an edge. */
  readonly steps: Int32Array;
  /** What the lines stand beside, or `NONE` for a label. */
  readonly instructions: Int32Array;
}

/** How the lines of a function whose tails are merged, or whose loops are aligned, came from those before. */
export interface Compaction {
  readonly original: FinishedFunction;
  /** By line of the original, and for its end: the first line that stands for it or for a later one. */
  readonly positions: Int32Array;
  /** By line of the original: 0 if it is kept, else one more than the line that stands for it, which may have a twin too. */
  readonly twins: Int32Array | undefined;
}

/**
 * A function with all decided: its lines name only registers, immediates, symbols, labels and memory at a register.
 * A block's label has the block's number. That of the edits on an edge is the count of blocks plus the edge's number.
 * Where either runs with no frame, the count of blocks and edges is added. Labels within blocks come after all those.
 */
export interface FinishedFunction {
  readonly lines: readonly Line[];
  /** How many of the lines are the prologue. */
  readonly bodyStart: number;
  /** If it is shrink-wrapped: the labels that a prologue follows, in place of the one at the entry. */
  readonly latePrologues: readonly number[];
  readonly frame: Frame;
  /** In the order of the machine function's, with a label for each edge. */
  readonly jumpTables: readonly { readonly symbol: string; readonly labels: readonly number[] }[];
  /** The label for each of the machine function's landings that control can reach. */
  readonly landings: ReadonlyMap<string, number>;
  readonly handlers: Handlers | undefined;
  readonly trace: Trace | undefined;
  readonly earlyWrites: readonly EarlyWrite[];
  readonly compaction: Compaction | undefined;
}
