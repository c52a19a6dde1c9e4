import { type BlockId, type ClassId, earlyPoint, instructionAt, latePoint, newBytes } from '@placement/contracts';
import { newIntegers, NONE, type Point, type ValueId } from '@placement/contracts';
import type { Context } from '../context.js';
import type { Arrival, Plan, Stay } from '../plan.js';
import type { Distances } from './distances.js';

/** The paper's set W: the values that are in registers at the point that the spiller has reached. */
export class Residents {
  readonly stays: Stay[] = [];
  /** By class: the units of its pool that are taken. */
  readonly loads: Int32Array;
  // By value.
  private readonly stayIds: Int32Array;
  private readonly deaths: Int32Array;
  /** The latest point at which it is read, and the latest at which it can't be evicted. */
  private readonly readAt: Int32Array;
  private readonly heldAt: Int32Array;
  private readonly wasEvicted: Uint8Array;

  constructor(
    private readonly context: Context,
    private readonly plan: Plan,
    private readonly distances: Distances,
  ) {
    const { machine, problem } = context.input;
    this.loads = newIntegers(machine.classes.length);
    this.stayIds = newIntegers(problem.valueCount).fill(NONE);
    this.deaths = newIntegers(problem.valueCount);
    this.readAt = newIntegers(problem.valueCount).fill(NONE);
    this.heldAt = newIntegers(problem.valueCount).fill(NONE);
    this.wasEvicted = newBytes(problem.valueCount);
  }

  stayOf(value: ValueId): Stay | undefined {
    return this.stayIds[value] === NONE ? undefined : this.plan.stays[this.stayIds[value]];
  }

  /** Whether what a resident holds is live at the point. */
  lastsTo(value: ValueId, point: Point): boolean {
    return this.deaths[value] > point;
  }

  /** Adds a value's units to these loads, or with -1 takes them away. */
  count(loads: Int32Array, value: ValueId, sign: 1 | -1): void {
    const { input, room } = this.context;
    const classId = input.problem.classOf(value);
    const { sharers } = input.machine.classes[classId];
    for (let index = 0; index < sharers.length; index++)
      loads[sharers[index]] += sign * room.pools[sharers[index]].shares[classId];
  }

  /** Whether a value could be added to these loads, with none overfull. */
  fits(loads: Int32Array, value: ValueId): boolean {
    const { input, room } = this.context;
    const classId = input.problem.classOf(value);
    for (const sharer of input.machine.classes[classId].sharers) {
      const { shares, units } = room.pools[sharer];
      if (shares[classId] > 0 && loads[sharer] + shares[classId] > units.size) return false;
    }
    return true;
  }

  admit(value: ValueId, block: BlockId, point: Point, arrival: Arrival): Stay {
    const stay = this.plan.add(value, block, point, arrival);
    this.stays.push(stay);
    this.stayIds[value] = stay.id;
    this.count(this.loads, value, 1);
    this.renew(value, point);
    return stay;
  }

  /** The value has got new contents at this point. */
  renew(value: ValueId, point: Point): void {
    const { liveness } = this.context.input;
    this.deaths[value] = liveness.to(liveness.rangeAt(value, point));
  }

  noteRead(value: ValueId, point: Point): void {
    this.readAt[value] = point;
  }

  hold(value: ValueId, point: Point): void {
    this.heldAt[value] = point;
  }

  isHeld(value: ValueId, point: Point): boolean {
    return this.heldAt[value] === point;
  }

  retireDead(point: Point): void {
    const { stays, deaths } = this;
    for (let index = stays.length - 1; index >= 0; index--) {
      if (deaths[stays[index].value] <= point) this.remove(index, deaths[stays[index].value]);
    }
  }

  /** The paper's `limit`: evicts the furthest values until the class's pool holds at most so many units. */
  limit(classId: ClassId, most: number, point: Point): void {
    const { stays, distances } = this;
    const { input, room } = this.context;
    const { shares } = room.pools[classId];
    while (this.loads[classId] > most) {
      let victim = NONE;
      let greatest = -1;
      for (let index = 0; index < stays.length; index++) {
        const { value } = stays[index];
        if (this.isHeld(value, point) || shares[input.problem.classOf(value)] === 0) continue;
        const urge = distances.urgeToEvict(value, point, this.wasEvicted[value] === 1);
        if (urge > greatest) [victim, greatest] = [index, urge];
      }
      if (victim === NONE) return;
      this.evict(victim, point);
    }
  }

  /** An input that leaves at the late point is still read from its register. */
  evict(index: number, point: Point): void {
    const { value } = this.stays[index];
    const at = instructionAt(point);
    this.stays[index].isEvicted = true;
    this.wasEvicted[value] = 1;
    this.remove(index, point === latePoint(at) && this.readAt[value] === earlyPoint(at) ? point : earlyPoint(at));
  }

  endBlock(block: BlockId): void {
    const end = earlyPoint(this.context.input.problem.endInstruction(block));
    this.plan.exits[block] = this.stays.slice();
    for (let index = this.stays.length - 1; index >= 0; index--) {
      this.stays[index].isExit = true;
      this.remove(index, end);
    }
  }

  private remove(index: number, end: Point): void {
    const { stays } = this;
    const stay = stays[index];
    stay.to = end;
    stays[index] = stays[stays.length - 1];
    stays.pop();
    this.stayIds[stay.value] = NONE;
    this.count(this.loads, stay.value, -1);
  }
}
