import { NONE, type Point, type Problem, type RegisterId, Registers } from '@placement/contracts';
import type { RegisterSet, RegisterSetColumn } from '@placement/contracts';

const CHUNK_BITS = 4;
const CHUNK = 1 << CHUNK_BITS;

/**
 * Which registers of one class are taken at each point, so that one search answers for them all. A run goes from `from`
 * up to, and not including, `to`. It is recorded once for each chunk of points that it covers whole, and point by point
 * in the others, so a run can be released only as it was taken, and only if it overlaps no other of its register.
 */
export class RegisterTimeline {
  /** By point; then by chunk, those that are taken throughout it; then by chunk, those taken anywhere in it. */
  private readonly sets: RegisterSetColumn;
  private readonly throughout: number;
  private readonly anywhere: number;

  constructor(problem: Problem) {
    const chunkCount = ((problem.instructionCount * 2) >> CHUNK_BITS) + 1;
    this.throughout = chunkCount * CHUNK;
    this.anywhere = this.throughout + chunkCount;
    this.sets = Registers.column(this.anywhere + chunkCount);
  }

  take(register: RegisterId, from: Point, to: Point): void {
    const { sets, throughout, anywhere } = this;
    for (let point = from; point < to;) {
      const chunk = point >> CHUNK_BITS;
      const end = Math.min(to, (chunk + 1) << CHUNK_BITS);
      sets[anywhere + chunk] = Registers.with(sets[anywhere + chunk], register);
      if (end - point === CHUNK) sets[throughout + chunk] = Registers.with(sets[throughout + chunk], register);
      else for (; point < end; point++) sets[point] = Registers.with(sets[point], register);
      point = end;
    }
  }

  release(register: RegisterId, from: Point, to: Point): void {
    const { sets, throughout, anywhere } = this;
    for (let point = from; point < to;) {
      const chunk = point >> CHUNK_BITS;
      const end = Math.min(to, (chunk + 1) << CHUNK_BITS);
      let left = Registers.none;
      if (end - point === CHUNK) sets[throughout + chunk] = Registers.without(sets[throughout + chunk], register);
      else {
        for (; point < end; point++) sets[point] = Registers.without(sets[point], register);
        for (let at = chunk << CHUNK_BITS; at >> CHUNK_BITS === chunk; at++) left = Registers.union(left, sets[at]);
      }
      if (!Registers.has(left, register)) sets[anywhere + chunk] = Registers.without(sets[anywhere + chunk], register);
      point = end;
    }
  }

  /** Those of these registers that are free at every point of the run. */
  freeAmong(registers: RegisterSet, from: Point, to: Point): RegisterSet {
    const { sets, throughout, anywhere } = this;
    let free = registers;
    for (let point = from; point < to && !Registers.isEmpty(free);) {
      const chunk = point >> CHUNK_BITS;
      const end = Math.min(to, (chunk + 1) << CHUNK_BITS);
      if (end - point === CHUNK) free = Registers.subtract(free, sets[anywhere + chunk]);
      else {
        free = Registers.subtract(free, sets[throughout + chunk]);
        for (; point < end; point++) free = Registers.subtract(free, sets[point]);
      }
      point = end;
    }
    return free;
  }

  /** The first point of the run at which the register is taken, or `NONE`. */
  firstTaken(register: RegisterId, from: Point, to: Point): Point {
    const { sets, throughout, anywhere } = this;
    const bit = Registers.only(register);
    const lastChunk = (to - 1) >> CHUNK_BITS;
    for (let chunk = from >> CHUNK_BITS; chunk <= lastChunk; chunk++) {
      if (Registers.isEmpty(Registers.intersect(sets[anywhere + chunk], bit))) continue;
      const end = Math.min(to, (chunk + 1) << CHUNK_BITS);
      for (let point = Math.max(from, chunk << CHUNK_BITS); point < end; point++) {
        if (Registers.has(Registers.union(sets[throughout + chunk], sets[point]), register)) return point;
      }
    }
    return NONE;
  }
}
