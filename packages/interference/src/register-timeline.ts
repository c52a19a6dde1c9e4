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
  private readonly sets: RegisterSetColumn;
  /** By level, where in `sets` its nodes say what is recorded in them. */
  private readonly throughout = [0];
  /** Likewise, what is recorded in them or below them. For a point that is the same. */
  private readonly anywhere = [0];
  private readonly top: number;

  constructor(problem: Problem) {
    let nodeCount = inWholeFans(problem.instructionCount * 2);
    let size = nodeCount;
    while (nodeCount > MOST_TOP_NODES) {
      nodeCount = inWholeFans(nodeCount >> FAN_BITS);
      this.throughout.push(size);
      this.anywhere.push(size + nodeCount);
      size += nodeCount * 2;
    }
    this.top = this.throughout.length - 1;
    this.sets = Registers.column(size);
  }

  take(register: RegisterId, from: Point, to: Point): void {
    if (from >= to) return;
    const { sets, anywhere, top } = this;
    const taken = Registers.only(register);
    this.record(Registers.none, taken, from, to);
    for (let level = 1; level <= top; level++) {
      const first = anywhere[level] + (from >> (level * FAN_BITS));
      const last = anywhere[level] + ((to - 1) >> (level * FAN_BITS));
      sets[first] = Registers.union(sets[first], taken);
      sets[last] = Registers.union(sets[last], taken);
    }
  }

  release(register: RegisterId, from: Point, to: Point): void {
    if (from >= to) return;
    this.record(Registers.only(register), Registers.none, from, to);
    for (let level = 1; level <= this.top; level++) {
      const first = from >> (level * FAN_BITS);
      const last = (to - 1) >> (level * FAN_BITS);
      this.sumUp(level, first);
      if (last !== first) this.sumUp(level, last);
    }
  }

  /** Those of these registers that are free at every point of the run. */
  freeAmong(registers: RegisterSet, from: Point, to: Point): RegisterSet {
    if (from >= to) return registers;
    const { sets, throughout, anywhere, top } = this;
    let taken = Registers.none;
    for (let level = 1; level <= top; level++) {
      const first = sets[throughout[level] + (from >> (level * FAN_BITS))];
      const last = sets[throughout[level] + ((to - 1) >> (level * FAN_BITS))];
      taken = Registers.union(taken, Registers.union(first, last));
    }
    for (let level = 0, low = from, high = to; low < high; level++, low >>= FAN_BITS, high >>= FAN_BITS) {
      const nodes = anywhere[level];
      while (low < high && (low % FAN !== 0 || level === top)) taken = Registers.union(taken, sets[nodes + low++]);
      while (low < high && high % FAN !== 0) taken = Registers.union(taken, sets[nodes + --high]);
    }
    return Registers.subtract(registers, taken);
  }

  /** The first point of the run at which the register is taken, or `NONE`. */
  firstTaken(register: RegisterId, from: Point, to: Point): Point {
    const { sets, throughout, anywhere, top } = this;
    for (let point = from, level = top; point < to;) {
      const node = point >> (level * FAN_BITS);
      if (Registers.has(sets[throughout[level] + node], register)) return point;
      if (Registers.has(sets[anywhere[level] + node], register)) level--;
      else {
        point = (node + 1) << (level * FAN_BITS);
        if ((node + 1) % FAN === 0) level = top;
      }
    }
    return NONE;
  }

  private record(released: RegisterSet, taken: RegisterSet, from: Point, to: Point): void {
    const { sets, throughout, anywhere, top } = this;
    for (let level = 0, low = from, high = to; low < high; level++, low >>= FAN_BITS, high >>= FAN_BITS) {
      while (low < high && (low % FAN !== 0 || high % FAN !== 0 || level === top)) {
        const node = low % FAN !== 0 ? low++ : --high;
        const own = throughout[level] + node;
        const all = anywhere[level] + node;
        sets[own] = Registers.union(Registers.subtract(sets[own], released), taken);
        sets[all] = Registers.union(Registers.subtract(sets[all], released), taken);
      }
    }
  }

  private sumUp(level: number, node: number): void {
    const { sets, throughout, anywhere } = this;
    const children = anywhere[level - 1] + node * FAN;
    let taken = sets[throughout[level] + node];
    for (let child = children; child < children + FAN; child++) taken = Registers.union(taken, sets[child]);
    sets[anywhere[level] + node] = taken;
  }
}

function inWholeFans(nodeCount: number): number {
  return ((nodeCount >> FAN_BITS) + 1) * FAN;
}
