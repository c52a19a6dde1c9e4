import type { Liveness, Machine, Problem, RegisterId, RegisterSet, ValueId } from '@placement/contracts';
import { machineNotedFor } from './known-machines.js';
import type { Runs } from './register-timeline.js';
import { Timelines } from './timelines.js';

/**
 * Which registers are taken by which values, for their whole lives. A value takes each register that overlaps its own,
 * and may be assigned only one that is free.
 */
export class RegisterMatrix {
  private readonly timelines: Timelines;
  private readonly valueClass: Int32Array;
  private readonly rangeStart: Int32Array;
  private readonly ranges: Runs;

  /** The Machine may be left out where the Liveness is that of an allocator's input. */
  constructor(problem: Problem, liveness: Liveness, machine: Machine | undefined = machineNotedFor(liveness)) {
    this.timelines = new Timelines(problem, machine);
    this.valueClass = problem.columns.valueClass;
    this.rangeStart = liveness.columns.valueRangeStart;
    this.ranges = { from: liveness.columns.rangeFrom, to: liveness.columns.rangeTo };
  }

  /** Whether the register is free wherever the value is live. */
  isFree(register: RegisterId, value: ValueId): boolean {
    const timeline = this.timelines.of(this.valueClass[value]);
    return timeline.isFreeOver(register, this.ranges, this.rangeStart[value], this.rangeStart[value + 1]);
  }

  /** Those of these registers that are free wherever the value is live. */
  freeAmong(registers: RegisterSet, value: ValueId): RegisterSet {
    const timeline = this.timelines.of(this.valueClass[value]);
    return timeline.freeOver(registers, this.ranges, this.rangeStart[value], this.rangeStart[value + 1]);
  }

  /** Takes the register wherever the value is live. */
  assign(register: RegisterId, value: ValueId): void {
    const timeline = this.timelines.of(this.valueClass[value]);
    const { from, to } = this.ranges;
    for (let range = this.rangeStart[value], end = this.rangeStart[value + 1]; range < end; range++) {
      timeline.take(register, from[range], to[range]);
    }
  }

  /** Undoes `assign`. */
  release(register: RegisterId, value: ValueId): void {
    const timeline = this.timelines.of(this.valueClass[value]);
    const { from, to } = this.ranges;
    for (let range = this.rangeStart[value], end = this.rangeStart[value + 1]; range < end; range++) {
      timeline.release(register, from[range], to[range]);
    }
  }
}
