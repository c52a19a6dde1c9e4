import type { Point } from '@placement/contracts';
import { FIRST_ROOM, moreIntegers } from './columns.js';

/** The ranges of all of a function's pieces. Those of one piece are a run, in program order. */
export class Ranges {
  count = 0;
  from: Int32Array = new Int32Array(FIRST_ROOM);
  to: Int32Array = new Int32Array(FIRST_ROOM);
  /** The id of the piece that has it. */
  owner: Int32Array = new Int32Array(FIRST_ROOM);

  clear(): void {
    this.count = 0;
  }

  /** One that starts where its owner's last one ends lengthens that. */
  add(owner: number, from: Point, to: Point): void {
    const last = this.count - 1;
    if (last >= 0 && this.to[last] === from && this.owner[last] === owner) {
      this.to[last] = to;
      return;
    }
    this.reserve(1);
    const range = this.count++;
    this.from[range] = from;
    this.to[range] = to;
    this.owner[range] = owner;
  }

  /** Makes room for this many more. */
  reserve(count: number): void {
    if (this.count + count > this.from.length) this.grow((this.count + count) * 2);
  }

  private grow(room: number): void {
    this.from = moreIntegers(this.from, room);
    this.to = moreIntegers(this.to, room);
    this.owner = moreIntegers(this.owner, room);
  }
}
