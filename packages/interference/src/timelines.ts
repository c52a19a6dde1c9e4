import type { ClassId, Machine, Problem } from '@placement/contracts';
import { Geometry, isPlain } from './geometry.js';
import { RegisterTimeline, type Timeline } from './register-timeline.js';
import { type Lanes, UnitTimeline } from './unit-timeline.js';

/** A function's Timeline for each class. What is taken in one is taken in each that overlaps it. */
export class Timelines {
  private readonly timelines: (Timeline | undefined)[] = [];
  /** By bank. */
  private lanes: Map<ClassId, Lanes> | undefined = undefined;

  /** Without a Machine, each class is taken to be narrow and to have no overlap. */
  constructor(
    private readonly problem: Problem,
    private readonly machine: Machine | undefined,
  ) {}

  of(classId: ClassId): Timeline {
    while (this.timelines.length <= classId) this.timelines.push(undefined);
    return (this.timelines[classId] ??= this.make(classId));
  }

  private make(classId: ClassId): Timeline {
    const { machine, problem } = this;
    if (machine === undefined || isPlain(machine.classes[classId])) return new RegisterTimeline(problem);
    const id = machine.classes[classId].bank;
    const bank = Geometry.of(machine).bank(id);
    const lanes = this.lanes?.get(id) ?? Array.from({ length: Math.ceil(bank.unitCount / 32) }, () => undefined);
    (this.lanes ??= new Map()).set(id, lanes);
    return new UnitTimeline(machine, problem, classId, bank, lanes);
  }
}
