import { doubled, type InstructionId, newIntegers, type Step } from '@placement/contracts';
import type { Trace } from '@placement/machine-ir';

export class TraceWriter {
  private count = 0;
  private lines: Int32Array;
  private steps: Int32Array;
  private instructions: Int32Array;

  constructor(expected: number) {
    this.lines = newIntegers(expected);
    this.steps = newIntegers(expected);
    this.instructions = newIntegers(expected);
  }

  add(line: number, step: Step, beside: InstructionId): void {
    if (this.count === this.lines.length) {
      [this.lines, this.steps, this.instructions] = [this.lines, this.steps, this.instructions].map(doubled);
    }
    this.lines[this.count] = line;
    this.steps[this.count] = step;
    this.instructions[this.count++] = beside;
  }

  finish(): Trace {
    const [lines, steps, instructions] = [this.lines, this.steps, this.instructions].map((column) =>
      column.subarray(0, this.count),
    );
    return { lines, steps, instructions };
  }
}
