import { type ClassId, type Machine, NONE, type Point, type Problem, type RegisterId } from '@placement/contracts';
import { Registers, type RegisterSet } from '@placement/contracts';
import type { Bank } from './bank.js';
import { type BitRelation, wordsFor } from './bit-relation.js';
import { BitTimeline } from './bit-timeline.js';
import { Geometry } from './geometry.js';
import type { Runs, Timeline } from './register-timeline.js';
import type { SetWords } from './set-words.js';

/** The timelines of a bank's units, 32 to a lane. A lane is made when one of its units is first taken. */
export type Lanes = (BitTimeline | undefined)[];

/** The Timeline of a class that is wide or has overlap. It shares its lanes with the other classes of its bank. */
export class UnitTimeline implements Timeline {
  private readonly bits: Int32Array;
  private readonly blocking: BitRelation;
  private readonly takenUnits: Int32Array;
  private readonly blocked: Int32Array;
  private readonly words: SetWords;

  constructor(
    private readonly machine: Machine,
    private readonly problem: Problem,
    classId: ClassId,
    bank: Bank,
    private readonly lanes: Lanes,
  ) {
    const { firstRegister, endRegister } = machine.classes[classId];
    this.words = Geometry.of(machine).wordsIn(classId);
    this.bits = bank.bits;
    this.blocking = bank.blockingIn(classId);
    this.takenUnits = wordsFor(bank.unitCount);
    this.blocked = wordsFor(endRegister - firstRegister);
  }

  take(register: RegisterId, from: Point, to: Point): void {
    const { units } = this.machine.registers[register];
    for (let index = 0; index < units.length; index++) {
      const bit = this.bits[units[index]];
      (this.lanes[bit >> 5] ??= new BitTimeline(this.problem)).take(bit, from, to);
    }
  }

  release(register: RegisterId, from: Point, to: Point): void {
    const { units } = this.machine.registers[register];
    for (let index = 0; index < units.length; index++) {
      const bit = this.bits[units[index]];
      this.lanes[bit >> 5]?.release(bit, from, to);
    }
  }

  freeAmong(registers: RegisterSet, from: Point, to: Point): RegisterSet {
    if (Registers.isEmpty(registers)) return registers;
    const { lanes, takenUnits } = this;
    for (let lane = 0; lane < lanes.length; lane++) takenUnits[lane] = lanes[lane]?.takenIn(from, to) ?? 0;
    return this.unblocked(registers);
  }

  freeOver(registers: RegisterSet, { from, to }: Runs, first: number, end: number): RegisterSet {
    if (Registers.isEmpty(registers)) return registers;
    const { lanes, takenUnits } = this;
    for (let index = 0; index < lanes.length; index++) {
      const lane = lanes[index];
      let taken = 0;
      for (let run = first; lane !== undefined && run < end && taken !== -1; run++) {
        taken |= lane.takenIn(from[run], to[run]);
      }
      takenUnits[index] = taken;
    }
    return this.unblocked(registers);
  }

  isFreeOver(register: RegisterId, { from, to }: Runs, first: number, end: number): boolean {
    const { units } = this.machine.registers[register];
    for (let index = 0; index < units.length; index++) {
      for (let run = first; run < end; run++) {
        if (this.firstTaken(units[index], from[run], to[run]) !== NONE) return false;
      }
    }
    return true;
  }

  firstTaken(unit: RegisterId, from: Point, to: Point): Point {
    const bit = this.bits[unit];
    return this.lanes[bit >> 5]?.firstTaken(bit, from, to) ?? NONE;
  }

  private unblocked(registers: RegisterSet): RegisterSet {
    const { blocking, takenUnits } = this;
    return this.words.subtract(registers, blocking.isIdentity ? takenUnits : blocking.apply(takenUnits, this.blocked));
  }
}
