import { doubled, newIntegers, NONE } from '@placement/contracts';
import { Chain } from './records.js';

enum EventCell {
  Previous,
  Time,
  Cause,
  Count,
}

/** Events that each concern one subject. Each subject's are chained, from the latest added to the first. Ids rise. */
export class EventLog {
  private readonly last: Int32Array;
  private cells: Int32Array;
  private used: number = EventCell.Count;

  constructor(
    readonly subjectCount: number,
    likelyCount: number,
  ) {
    this.last = newIntegers(subjectCount);
    this.cells = newIntegers((likelyCount + 1) * EventCell.Count);
  }

  get count(): number {
    return this.used / EventCell.Count - 1;
  }

  add(subject: number, time: number, cause: number): void {
    const { last, used: event } = this;
    if (event === this.cells.length) this.cells = doubled(this.cells);
    const { cells } = this;
    this.used = event + EventCell.Count;
    cells[event + EventCell.Previous] = last[subject];
    cells[event + EventCell.Time] = time;
    cells[event + EventCell.Cause] = cause;
    last[subject] = event;
  }

  /** Gives `Chain.End` if there is none, which is below each event's id. */
  lastOf(subject: number): number {
    return this.last[subject];
  }

  previous(event: number): number {
    return this.cells[event + EventCell.Previous];
  }

  timeOf(event: number): number {
    return this.cells[event + EventCell.Time];
  }

  causeOf(event: number): number {
    return this.cells[event + EventCell.Cause];
  }
}

/** A log that can be searched by time. Each subject's events must have been added in the order of their times. */
export class History {
  private readonly start: Int32Array;
  /** Sorted by subject and then by time: each event's time, and its cause. */
  private readonly cells: Int32Array;

  constructor(log: EventLog) {
    let sorted = log.count;
    const start = (this.start = newIntegers(log.subjectCount + 1));
    const cells = (this.cells = newIntegers(sorted * 2));
    for (let subject = log.subjectCount; subject > 0; subject--) {
      start[subject] = sorted;
      for (let event = log.lastOf(subject - 1); event !== Chain.End; event = log.previous(event)) {
        cells[--sorted * 2] = log.timeOf(event);
        cells[sorted * 2 + 1] = log.causeOf(event);
      }
    }
  }

  firstEvent(subject: number): number {
    return this.start[subject];
  }

  endEvent(subject: number): number {
    return this.start[subject + 1];
  }

  timeOf(event: number): number {
    return this.cells[event * 2];
  }

  causeOf(event: number): number {
    return this.cells[event * 2 + 1];
  }

  /** The subject's last event from one time up to, and not including, another; or `NONE`. */
  latest(subject: number, from: number, to: number): number {
    const { start, cells } = this;
    let low = start[subject];
    let high = start[subject + 1];
    let found = NONE;
    while (low < high) {
      const middle = (low + high) >> 1;
      const time = cells[middle * 2];
      if (time >= to) {
        high = middle;
      } else {
        low = middle + 1;
        if (time >= from) found = middle;
      }
    }
    return found;
  }
}
