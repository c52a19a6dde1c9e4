import { type ClassId, NONE, type RegisterId, Registers, type RegisterSet, type Machine } from '@placement/contracts';
import { toIntegers } from '@placement/contracts';
import type { Occupancy } from './occupancy.js';
import type { Whereabouts } from './whereabouts.js';

/** Chooses among free registers, and keeps track of which ones the function writes. */
export class SpareRegisters {
  private readonly written: RegisterSet[];

  constructor(
    private readonly machine: Machine,
    private readonly occupancy: Occupancy,
    private readonly whereabouts: Whereabouts,
  ) {
    this.written = machine.classes.map(() => Registers.none);
  }

  /**
   * The cheapest of a set, or `NONE`. First comes one that costs no save in the prologue; among those, one that holds no
   * staged value, and then an ordinary register before a scratch one.
   */
  choose(classId: ClassId, free: RegisterSet): RegisterId {
    if (Registers.isEmpty(free)) return NONE;
    const { calleeSaved, scratchShared } = this.machine.classes[classId];
    const saved = Registers.union(this.occupancy.everUsed(classId), this.written[classId]);
    let best = Registers.avoiding(free, Registers.subtract(calleeSaved, saved));
    best = Registers.avoiding(best, this.whereabouts.stagingRegisters(classId));
    return this.machine.firstOf(classId, Registers.avoiding(best, scratchShared));
  }

  noteWritten(register: RegisterId): void {
    const { classId } = this.machine.registers[register];
    this.written[classId] = Registers.with(this.written[classId], register);
    this.whereabouts.noteOverwritten(register);
  }

  allWritten(): Int32Array {
    const { registers } = this.machine;
    const all: RegisterId[] = [];
    for (let register = 0; register < registers.length; register++) {
      const { classId, allocatable } = registers[register];
      if (allocatable && Registers.has(this.written[classId], register)) all.push(register);
    }
    return toIntegers(all);
  }
}
