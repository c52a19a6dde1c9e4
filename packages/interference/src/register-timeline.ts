import type { Point, RegisterId, RegisterSet } from '@placement/contracts';
import { BitTimeline } from './bit-timeline.js';

/** Runs of points, by index. Each goes from `from` up to, and not including, `to`. */
export interface Runs {
  readonly from: Int32Array;
  readonly to: Int32Array;
}

/**
 * Where the registers of one class are taken, by themselves or by registers that overlap them. A run can be released
 * only as it was taken, and only if it met no other.
 */
export interface Timeline {
  take(register: RegisterId, from: Point, to: Point): void;
  release(register: RegisterId, from: Point, to: Point): void;
  /** Those of these registers that are free at every point of the run. */
  freeAmong(registers: RegisterSet, from: Point, to: Point): RegisterSet;
  /** The same for the runs from `first` up to `end`. */
  freeOver(registers: RegisterSet, runs: Runs, first: number, end: number): RegisterSet;
  isFreeOver(register: RegisterId, runs: Runs, first: number, end: number): boolean;
  /** The first point of the run at which a unit of one of its registers is taken, or `NONE`. */
  firstTaken(unit: RegisterId, from: Point, to: Point): Point;
}

type Mask = RegisterSet & number;

/** The Timeline of a class whose sets are masks, and whose registers overlap none. Each register is then a bit. */
export class RegisterTimeline extends BitTimeline implements Timeline {
  freeAmong(registers: RegisterSet, from: Point, to: Point): RegisterSet {
    return ((registers as Mask) & ~this.takenIn(from, to)) as Mask;
  }

  freeOver(registers: RegisterSet, { from, to }: Runs, first: number, end: number): RegisterSet {
    let free: number = registers as Mask;
    for (let run = first; run < end && free !== 0; run++) free &= ~this.takenIn(from[run], to[run]);
    return free as Mask;
  }

  isFreeOver(register: RegisterId, runs: Runs, first: number, end: number): boolean {
    return (this.freeOver((1 << register) as Mask, runs, first, end) as Mask) !== 0;
  }
}
