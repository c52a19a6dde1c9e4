import { type RegisterId, Registers, type RegisterSet } from '@placement/contracts';

/** A score for each of some registers. Those that were always scored together share a cell, so a wide class costs no more. */
export class Scores {
  private readonly cells: RegisterSet[] = [];
  private readonly scores: number[] = [];
  private count = 0;

  /** Starts again, with 0 for each of these. */
  reset(registers: RegisterSet): void {
    this.cells[0] = registers;
    this.scores[0] = 0;
    this.count = 1;
  }

  add(registers: RegisterSet, weight: number): void {
    if (Registers.isEmpty(registers)) return;
    const { cells, scores } = this;
    for (let cell = this.count - 1; cell >= 0; cell--) {
      const inside = Registers.intersect(cells[cell], registers);
      if (Registers.isEmpty(inside)) continue;
      if (inside === cells[cell]) scores[cell] += weight;
      else {
        cells[cell] = Registers.subtract(cells[cell], inside);
        cells[this.count] = inside;
        scores[this.count++] = scores[cell] + weight;
      }
    }
  }

  /** The registers that have the highest score. */
  best(): RegisterSet {
    const { cells, scores } = this;
    let best = cells[0];
    let highest = scores[0];
    for (let cell = 1; cell < this.count; cell++) {
      if (scores[cell] < highest) continue;
      best = scores[cell] > highest ? cells[cell] : Registers.union(best, cells[cell]);
      highest = scores[cell];
    }
    return best;
  }

  /** The same among some of the registers. */
  bestAmong(registers: RegisterSet): RegisterSet {
    const { cells, scores } = this;
    let best = Registers.none;
    let highest = -Infinity;
    for (let cell = 0; cell < this.count; cell++) {
      if (scores[cell] < highest) continue;
      const inside = Registers.intersect(cells[cell], registers);
      if (Registers.isEmpty(inside)) continue;
      best = scores[cell] > highest ? inside : Registers.union(best, inside);
      highest = scores[cell];
    }
    return best;
  }

  /** `-Infinity` for a register that isn't scored. */
  of(register: RegisterId): number {
    for (let cell = 0; cell < this.count; cell++) {
      if (Registers.has(this.cells[cell], register)) return this.scores[cell];
    }
    return -Infinity;
  }
}
