import {
  isRegister,
  type Location,
  type Machine,
  newIntegers,
  NONE,
  NOWHERE,
  type Problem,
} from '@placement/contracts';
import type { ValueId } from '@placement/contracts';
import type { Subjects } from './events.js';

/**
 * What straight-line code shows each location to hold, so that most uses make no demand. It knows one value for a
 * location, and nothing of joins, copies and safepoints. Each fact has its time, and dies by what happens later.
 */
export class Knowledge {
  /** No fact of this time or an earlier one holds. */
  forgottenAt = 0;
  calledAt = 0;
  /** By subject: when a location took its value, or when a value was last defined. */
  private readonly times: Int32Array;
  /** By subject: a location's value, or the location that last took a value. */
  private readonly holders: Int32Array;

  constructor(
    private readonly machine: Machine,
    private readonly problem: Problem,
    private readonly subjects: Subjects,
  ) {
    this.times = newIntegers(subjects.count);
    this.holders = newIntegers(subjects.count);
  }

  /** Or `NONE`. */
  valueIn(location: Location): ValueId {
    const { times, subjects } = this;
    const value = this.holders[subjects.ofLocation(location)];
    const since = times[subjects.ofLocation(location)];
    if (since <= this.forgottenAt || value === NONE || since < times[subjects.ofValue(value)]) return NONE;
    if (since > this.calledAt || !isRegister(location)) return value;
    return this.machine.registers[location].savedSize < this.problem.sizeOf(value) ? NONE : value;
  }

  /** A location that holds the value, or `NOWHERE`. */
  locationOf(value: ValueId): Location {
    const location = this.holders[this.subjects.ofValue(value)];
    return this.valueIn(location) === value ? location : NOWHERE;
  }

  /** The value is `NONE` for contents that are not known. */
  learn(location: Location, value: ValueId, time: number): void {
    const subject = this.subjects.ofLocation(location);
    this.holders[subject] = value;
    this.times[subject] = time;
    if (value !== NONE) this.holders[this.subjects.ofValue(value)] = location;
  }

  noteDef(value: ValueId, time: number): void {
    this.times[this.subjects.ofValue(value)] = time;
  }
}
