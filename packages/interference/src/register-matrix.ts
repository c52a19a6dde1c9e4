import { type Liveness, type Problem, type RegisterId, Registers } from '@placement/contracts';
import type { RegisterSet, ValueId } from '@placement/contracts';
import { RegisterTimeline } from './register-timeline.js';

/** Which registers are taken by which values, for their whole lives. The values in one register must not overlap. */
export class RegisterMatrix {
  /** By class. */
  private readonly timelines: (RegisterTimeline | undefined)[] = [];

  constructor(
    private readonly problem: Problem,
    private readonly liveness: Liveness,
  ) {}

  /** Whether the register is free wherever the value is live. */
  isFree(register: RegisterId, value: ValueId): boolean {
    return !Registers.isEmpty(this.freeAmong(Registers.only(register), value));
  }

  /** Those of these registers that are free wherever the value is live. */
  freeAmong(registers: RegisterSet, value: ValueId): RegisterSet {
    const { liveness } = this;
    const timeline = this.timelines[this.problem.classOf(value)];
    if (timeline === undefined) return registers;
    let free = registers;
    const end = liveness.endRange(value);
    for (let range = liveness.firstRange(value); range < end && !Registers.isEmpty(free); range++) {
      free = timeline.freeAmong(free, liveness.from(range), liveness.to(range));
    }
    return free;
  }

  assign(register: RegisterId, value: ValueId): void {
    const { liveness, problem } = this;
    const timeline = (this.timelines[problem.classOf(value)] ??= new RegisterTimeline(problem));
    for (let range = liveness.firstRange(value), end = liveness.endRange(value); range < end; range++) {
      timeline.take(register, liveness.from(range), liveness.to(range));
    }
  }

  release(register: RegisterId, value: ValueId): void {
    const { liveness } = this;
    const timeline = this.timelines[this.problem.classOf(value)];
    for (let range = liveness.firstRange(value), end = liveness.endRange(value); range < end; range++) {
      timeline?.release(register, liveness.from(range), liveness.to(range));
    }
  }
}
