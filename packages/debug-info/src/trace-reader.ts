import type { Line, Trace } from '@placement/machine-ir';

export class TraceReader implements Trace {
  readonly lines: Int32Array;
  readonly steps: Int32Array;
  readonly instructions: Int32Array;

  constructor(
    trace: Trace,
    private readonly code: readonly Line[],
  ) {
    ({ lines: this.lines, steps: this.steps, instructions: this.instructions } = trace);
  }

  /** How many machine instructions the entry has. */
  sizeOf(entry: number): number {
    let size = 0;
    for (let line = this.lines[entry]; line < this.lines[entry + 1]; line++) size += this.code[line].opcode.length;
    return size;
  }
}

/** Twice the index of a line that is no label, for the address where it starts; one more, for a byte further on. */
export type Spot = number;
