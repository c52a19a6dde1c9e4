import { NONE, type Point, type Problem, type RegisterId, Registers } from '@placement/contracts';
import type { RegisterSet, RegisterSetColumn } from '@placement/contracts';

const FAN_BITS = 4;
const FAN = 1 << FAN_BITS;
const MOST_TOP_NODES = 64;

/**
 * Which registers of one class are taken at each point, so that one search answers for them all. A run goes from `from`
 * up to, and not including, `to`.
 *
 * It is a wide segment tree: the nodes of level 0 are the points, and each node above stands for 16 below. A run is
 * recorded in the highest nodes that it covers whole, so it can be released only as it was taken, and only if it
 * overlaps no other run of its register.
 */
export class RegisterTimeline {
  /**
   * Level after level. A point has one entry. A higher node has two: what is recorded in it, and so is taken throughout
   * it, and then what is recorded in it or below it, and so is taken somewhere in it.
   */
  private readonly sets: RegisterSetColumn;
  /** Where each level above the points starts in `sets`. */
  private readonly levels: number[] = [];

  constructor(problem: Problem) {
    let nodeCount = inWholeFans(problem.instructionCount * 2);
    let size = nodeCount;
    while (nodeCount > MOST_TOP_NODES) {
      nodeCount = inWholeFans(nodeCount >> FAN_BITS);
      this.levels.push(size);
      size += nodeCount * 2;
    }
    this.sets = Registers.column(size);
  }

  take(register: RegisterId, from: Point, to: Point): void {
    if (from >= to) return;
    const { sets, levels } = this;
    const taken = Registers.only(register);
    if (to - from >= FAN) this.record(Registers.none, taken, from, to);
    else for (let point = from; point < to; point++) sets[point] = Registers.union(sets[point], taken);
    for (let level = 0, first = from, last = to - 1; level < levels.length; level++) {
      const somewhere = levels[level] + 1;
      first >>= FAN_BITS;
      last >>= FAN_BITS;
      sets[somewhere + first * 2] = Registers.union(sets[somewhere + first * 2], taken);
      if (last !== first) sets[somewhere + last * 2] = Registers.union(sets[somewhere + last * 2], taken);
    }
  }

  release(register: RegisterId, from: Point, to: Point): void {
    if (from >= to) return;
    const released = Registers.only(register);
    this.record(released, Registers.none, from, to);
    for (let level = 0, first = from, last = to - 1; level < this.levels.length; level++) {
      first >>= FAN_BITS;
      last >>= FAN_BITS;
      const isFirstLeft = this.leave(released, level, first);
      if (last !== first) this.leave(released, level, last);
      // What is still taken in a node is still taken in those above it.
      else if (!isFirstLeft) return;
    }
  }

  /** Those of these registers that are free at every point of the run. */
  freeAmong(registers: RegisterSet, from: Point, to: Point): RegisterSet {
    if (from >= to) return registers;
    const { sets, levels } = this;
    let taken = Registers.none;
    if (to - from >= FAN) taken = this.takenWithin(from, to);
    else for (let point = from; point < to; point++) taken = Registers.union(taken, sets[point]);
    for (let level = 0, first = from, last = to - 1; level < levels.length; level++) {
      first >>= FAN_BITS;
      last >>= FAN_BITS;
      taken = Registers.union(taken, Registers.union(sets[levels[level] + first * 2], sets[levels[level] + last * 2]));
    }
    return Registers.subtract(registers, taken);
  }

  /** The first point of the run at which the register is taken, or `NONE`. */
  firstTaken(register: RegisterId, from: Point, to: Point): Point {
    const { sets, levels } = this;
    for (let point = from, height = levels.length; point < to;) {
      const node = point >> (height * FAN_BITS);
      const entry = height === 0 ? node : levels[height - 1] + node * 2;
      if (Registers.has(sets[entry], register)) return point;
      if (height > 0 && Registers.has(sets[entry + 1], register)) height--;
      else {
        point = (node + 1) << (height * FAN_BITS);
        if (((node + 1) & (FAN - 1)) === 0) height = levels.length;
      }
    }
    return NONE;
  }

  /** What is taken somewhere in the highest nodes that the run covers whole. */
  private takenWithin(from: Point, to: Point): RegisterSet {
    const { sets, levels } = this;
    let taken = Registers.none;
    for (let height = 0, low = from, high = to; low < high; height++, low >>= FAN_BITS, high >>= FAN_BITS) {
      const somewhere = height === 0 ? 0 : levels[height - 1] + 1;
      const step = height === 0 ? 1 : 2;
      const lowEnd = height === levels.length ? high : Math.min(high, (low + FAN - 1) & -FAN);
      for (; low < lowEnd; low++) taken = Registers.union(taken, sets[somewhere + low * step]);
      const highStart = Math.max(low, high & -FAN);
      while (high > highStart) taken = Registers.union(taken, sets[somewhere + --high * step]);
    }
    return taken;
  }

  /** Changes the highest nodes that the run covers whole. */
  private record(released: RegisterSet, taken: RegisterSet, from: Point, to: Point): void {
    const { sets, levels } = this;
    for (let height = 0, low = from, high = to; low < high; height++, low >>= FAN_BITS, high >>= FAN_BITS) {
      const start = height === 0 ? 0 : levels[height - 1];
      const step = height === 0 ? 1 : 2;
      const lowEnd = height === levels.length ? high : Math.min(high, (low + FAN - 1) & -FAN);
      const highStart = Math.max(lowEnd, high & -FAN);
      change(sets, start + low * step, start + lowEnd * step, released, taken);
      change(sets, start + highStart * step, start + high * step, released, taken);
      low = lowEnd;
      high = highStart;
    }
  }

  /** Unless a child of the node still has the released register, the node forgets it too, and says so. */
  private leave(released: RegisterSet, level: number, node: number): boolean {
    const { sets, levels } = this;
    const step = level === 0 ? 1 : 2;
    const children = (level === 0 ? 0 : levels[level - 1] + 1) + node * FAN * step;
    for (let child = children; child < children + FAN * step; child += step) {
      if (!Registers.isEmpty(Registers.intersect(sets[child], released))) return false;
    }
    const somewhere = levels[level] + node * 2 + 1;
    sets[somewhere] = Registers.subtract(sets[somewhere], released);
    return true;
  }
}

function change(sets: RegisterSetColumn, start: number, end: number, released: RegisterSet, taken: RegisterSet): void {
  for (let entry = start; entry < end; entry++) {
    sets[entry] = Registers.union(Registers.subtract(sets[entry], released), taken);
  }
}

function inWholeFans(nodeCount: number): number {
  return ((nodeCount >> FAN_BITS) + 1) * FAN;
}
