import { type InstructionId, NONE, type Problem } from '@placement/contracts';
import { reject } from './rejection.js';

/** A Placement that is wrong throughout would take quadratic time to follow to the top. */
const MOST_FAULTS = 1000;

/** A sweep from the bottom up meets a fault's effects before its cause, so it goes on and reports the last that it met. */
export class EarliestFault {
  private instruction: InstructionId = NONE;
  private reason = '';
  private count = 0;

  constructor(private readonly problem: Problem) {}

  note(instruction: InstructionId, reason: string): void {
    this.instruction = instruction;
    this.reason = reason;
    if (++this.count === MOST_FAULTS) this.report();
  }

  report(): void {
    if (this.count > 0) reject(this.problem, this.instruction, this.reason);
  }
}
