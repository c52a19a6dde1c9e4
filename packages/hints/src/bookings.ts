import { type AllocatorInput, type Liveness, type Problem, type RegisterId, Registers } from '@placement/contracts';
import type { RegisterSet, ValueId } from '@placement/contracts';
import { RegisterTimeline } from '@placement/interference';

/** Registers that are booked for the whole lives of values. Bookings of one register must not overlap. */
export class Bookings {
  private readonly problem: Problem;
  private readonly liveness: Liveness;
  /** By class. */
  private readonly timelines: (RegisterTimeline | undefined)[];

  constructor({ machine, problem, liveness }: AllocatorInput) {
    this.problem = problem;
    this.liveness = liveness;
    this.timelines = new Array<RegisterTimeline | undefined>(machine.classes.length).fill(undefined);
  }

  /** Those of these registers that are not booked anywhere that the value is live. */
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

  book(register: RegisterId, value: ValueId): void {
    const { liveness, problem } = this;
    const timeline = (this.timelines[problem.classOf(value)] ??= new RegisterTimeline(problem));
    for (let range = liveness.firstRange(value), end = liveness.endRange(value); range < end; range++) {
      timeline.take(register, liveness.from(range), liveness.to(range));
    }
  }

  cancel(register: RegisterId, value: ValueId): void {
    const { liveness } = this;
    const timeline = this.timelines[this.problem.classOf(value)];
    for (let range = liveness.firstRange(value), end = liveness.endRange(value); range < end; range++) {
      timeline?.release(register, liveness.from(range), liveness.to(range));
    }
  }
}
