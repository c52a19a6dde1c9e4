import { type Liveness, type Problem, type RegisterId, Registers } from '@placement/contracts';
import type { RegisterSet, ValueId } from '@placement/contracts';
import { RegisterTimeline } from './register-timeline.js';

/** Which registers are taken by which values, for their whole lives. The values in one register must not overlap. */
export class RegisterMatrix {
  /** By class. */
  private readonly timelines: (RegisterTimeline | undefined)[] = [];
  private readonly valueClass: Int32Array;
  private readonly rangeStart: Int32Array;
  private readonly rangeFrom: Int32Array;
  private readonly rangeTo: Int32Array;

  constructor(
    private readonly problem: Problem,
    { columns }: Liveness,
  ) {
    this.valueClass = problem.columns.valueClass;
    this.rangeStart = columns.valueRangeStart;
    this.rangeFrom = columns.rangeFrom;
    this.rangeTo = columns.rangeTo;
  }

  /** Whether the register is free wherever the value is live. */
  isFree(register: RegisterId, value: ValueId): boolean {
    return !Registers.isEmpty(this.freeAmong(Registers.only(register), value));
  }

  /** Those of these registers that are free wherever the value is live. */
  freeAmong(registers: RegisterSet, value: ValueId): RegisterSet {
    const timeline = this.timelineOf(value);
    let free = registers;
    const end = this.rangeStart[value + 1];
    for (let range = this.rangeStart[value]; range < end && !Registers.isEmpty(free); range++) {
      free = timeline.freeAmong(free, this.rangeFrom[range], this.rangeTo[range]);
    }
    return free;
  }

  assign(register: RegisterId, value: ValueId): void {
    const timeline = this.timelineOf(value);
    for (let range = this.rangeStart[value], end = this.rangeStart[value + 1]; range < end; range++) {
      timeline.take(register, this.rangeFrom[range], this.rangeTo[range]);
    }
  }

  release(register: RegisterId, value: ValueId): void {
    const timeline = this.timelineOf(value);
    for (let range = this.rangeStart[value], end = this.rangeStart[value + 1]; range < end; range++) {
      timeline.release(register, this.rangeFrom[range], this.rangeTo[range]);
    }
  }

  private timelineOf(value: ValueId): RegisterTimeline {
    const classId = this.valueClass[value];
    while (this.timelines.length <= classId) this.timelines.push(undefined);
    return (this.timelines[classId] ??= new RegisterTimeline(this.problem));
  }
}
