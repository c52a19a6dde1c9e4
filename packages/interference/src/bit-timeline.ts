import { newIntegers, NONE, type Point, type Problem } from '@placement/contracts';

const FAN_BITS = 4;
const FAN = 1 << FAN_BITS;
const MOST_TOP_NODES = 64;

/**
 * Which of 32 bits are taken at each point, so that one search answers for them all. A run goes from `from` up to, and
 * not including, `to`.
 *
 * It is a wide segment tree: the nodes of level 0 are the points, and each node above stands for 16 below. A run is
 * recorded in the highest nodes that it covers whole, so it can be released only as it was taken, and only if it
 * overlaps no other run of its bit.
 */
export class BitTimeline {
  /**
   * Level after level. A point has one entry. A higher node has two: what is recorded in it, and so is taken throughout
   * it, and then what is recorded in it or below it, and so is taken somewhere in it.
   */
  private readonly words: Int32Array;
  /** Where each level above the points starts in `words`. */
  private readonly levels: number[] = [];

  constructor(problem: Problem) {
    let nodeCount = inWholeFans(problem.instructionCount * 2);
    let size = nodeCount;
    while (nodeCount > MOST_TOP_NODES) {
      nodeCount = inWholeFans(nodeCount >> FAN_BITS);
      this.levels.push(size);
      size += nodeCount * 2;
    }
    this.words = newIntegers(size);
  }

  /** Bits are numbered modulo 32. */
  take(bit: number, from: Point, to: Point): void {
    if (from >= to) return;
    const { words, levels } = this;
    const taken = 1 << bit;
    if (to - from >= FAN) this.record(0, taken, from, to);
    else for (let point = from; point < to; point++) words[point] |= taken;
    for (let level = 0, first = from, last = to - 1; level < levels.length; level++) {
      const somewhere = levels[level] + 1;
      first >>= FAN_BITS;
      last >>= FAN_BITS;
      words[somewhere + first * 2] |= taken;
      words[somewhere + last * 2] |= taken;
    }
  }

  release(bit: number, from: Point, to: Point): void {
    if (from >= to) return;
    const released = 1 << bit;
    this.record(released, 0, from, to);
    for (let level = 0, first = from, last = to - 1; level < this.levels.length; level++) {
      first >>= FAN_BITS;
      last >>= FAN_BITS;
      const isFirstLeft = this.leave(released, level, first);
      if (last !== first) this.leave(released, level, last);
      // What is still taken in a node is still taken in those above it.
      else if (!isFirstLeft) return;
    }
  }

  /** The first point of the run at which the bit is taken, or `NONE`. */
  firstTaken(bit: number, from: Point, to: Point): Point {
    const { words, levels } = this;
    const sought = 1 << bit;
    for (let point = from, height = levels.length; point < to;) {
      const node = point >> (height * FAN_BITS);
      const entry = height === 0 ? node : levels[height - 1] + node * 2;
      if ((words[entry] & sought) !== 0) return point;
      if (height > 0 && (words[entry + 1] & sought) !== 0) height--;
      else {
        point = (node + 1) << (height * FAN_BITS);
        if (((node + 1) & (FAN - 1)) === 0) height = levels.length;
      }
    }
    return NONE;
  }

  /** The bits that are taken at some point of the run. */
  takenIn(from: Point, to: Point): number {
    if (from >= to) return 0;
    const { words, levels } = this;
    let taken = 0;
    for (let level = 0, first = from, last = to - 1; level < levels.length; level++) {
      first >>= FAN_BITS;
      last >>= FAN_BITS;
      taken |= words[levels[level] + first * 2] | words[levels[level] + last * 2];
    }
    if (to - from >= FAN) return this.takenWithin(from, to, taken);
    for (let point = from; point < to; point++) taken |= words[point];
    return taken;
  }

  /**
   * Adds what is taken somewhere in the highest nodes that the run covers whole. It goes from the top down, since the
   * ragged ends need no look where the node above them has nothing new.
   */
  private takenWithin(from: Point, to: Point, known: number): number {
    const { words, levels } = this;
    let taken = known;
    for (let height = levels.length; height >= 0; height--) {
      const shift = height * FAN_BITS;
      const low = (from + (1 << shift) - 1) >> shift;
      const high = to >> shift;
      if (low >= high) continue;
      const somewhere = height === 0 ? 0 : levels[height - 1] + 1;
      const step = height === 0 ? 1 : 2;
      const isTop = height === levels.length;
      const lowEnd = isTop ? high : Math.min(high, (low + FAN - 1) & -FAN);
      const highStart = Math.max(lowEnd, high & -FAN);
      if (isTop || (words[levels[height] + (low >> FAN_BITS) * 2 + 1] & ~taken) !== 0) {
        for (let node = low; node < lowEnd; node++) taken |= words[somewhere + node * step];
      }
      if (highStart < high && (words[levels[height] + (highStart >> FAN_BITS) * 2 + 1] & ~taken) !== 0) {
        for (let node = highStart; node < high; node++) taken |= words[somewhere + node * step];
      }
    }
    return taken;
  }

  /** Changes the highest nodes that the run covers whole. */
  private record(released: number, taken: number, from: Point, to: Point): void {
    const { words, levels } = this;
    for (let height = 0, low = from, high = to; low < high; height++, low >>= FAN_BITS, high >>= FAN_BITS) {
      const start = height === 0 ? 0 : levels[height - 1];
      const step = height === 0 ? 1 : 2;
      const lowEnd = height === levels.length ? high : Math.min(high, (low + FAN - 1) & -FAN);
      const highStart = Math.max(lowEnd, high & -FAN);
      change(words, start + low * step, start + lowEnd * step, released, taken);
      change(words, start + highStart * step, start + high * step, released, taken);
      low = lowEnd;
      high = highStart;
    }
  }

  /** Unless a child of the node still has the released bit, the node forgets it too, and says so. */
  private leave(released: number, level: number, node: number): boolean {
    const { words, levels } = this;
    const step = level === 0 ? 1 : 2;
    const children = (level === 0 ? 0 : levels[level - 1] + 1) + node * FAN * step;
    for (let child = children; child < children + FAN * step; child += step) {
      if ((words[child] & released) !== 0) return false;
    }
    words[levels[level] + node * 2 + 1] &= ~released;
    return true;
  }
}

function change(words: Int32Array, start: number, end: number, released: number, taken: number): void {
  for (let entry = start; entry < end; entry++) words[entry] = (words[entry] & ~released) | taken;
}

function inWholeFans(nodeCount: number): number {
  return ((nodeCount >> FAN_BITS) + 1) * FAN;
}
