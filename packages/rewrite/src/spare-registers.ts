import { type ClassId, isRegister, type Machine, newBytes, NONE } from '@placement/contracts';
import { type Problem, type RegisterId, Registers, type RegisterSet, Role } from '@placement/contracts';
import type { RegisterSetColumn } from '@placement/contracts';
import { CODELESS } from '@placement/contracts/internal';
import { block } from './blocking.js';
import type { Occupancy } from './occupancy.js';
import type { Whereabouts } from './whereabouts.js';

/** Chooses among free registers, and keeps track of which ones the function writes. */
export class SpareRegisters {
  /** By class: those that overlap a written one. */
  private readonly written: RegisterSetColumn;
  /** By register: 1 once all that overlaps it is in `written`. */
  private readonly isNoted: Uint8Array;

  constructor(
    private readonly machine: Machine,
    private readonly occupancy: Occupancy,
    private readonly whereabouts: Whereabouts,
  ) {
    this.written = Registers.column(machine.classes.length, machine);
    this.isNoted = newBytes(machine.registers.length);
  }

  /**
   * The cheapest of a set, or `NONE`. First comes one that costs no save in the prologue; among those, one that holds no
   * staged value, and then an ordinary register before a scratch one.
   */
  choose(classId: ClassId, free: RegisterSet): RegisterId {
    if (Registers.isEmpty(free)) return NONE;
    const { calleeSaved, scratchShared } = this.machine.classes[classId];
    const unsaved = Registers.subtract(calleeSaved, this.occupancy.everUsed(classId));
    let best = Registers.avoiding(free, Registers.subtract(unsaved, this.written[classId]));
    best = Registers.avoiding(best, this.whereabouts.stagingRegisters(classId));
    return this.machine.firstOf(classId, Registers.avoiding(best, scratchShared));
  }

  noteWritten(register: RegisterId): void {
    if (this.isNoted[register] === 0) this.list(register);
    this.whereabouts.noteOverwritten(register);
  }

  /** A call's clobbers count only for the registers of which calls keep something. */
  noteClobberedByCall(register: RegisterId): void {
    const { aliases } = this.machine.registers[register];
    for (let index = 0; index < aliases.length; index++) {
      const { classId, savedSize } = this.machine.registers[aliases[index]];
      if (savedSize > 0) this.written[classId] = Registers.with(this.written[classId], aliases[index]);
    }
  }

  /** For the settled instructions, which the walk has passed over. */
  noteDefs(problem: Problem, operandLocation: Int32Array): void {
    const { operandRole, instructionTraits } = problem.columns;
    const { operandInstruction } = problem.flow;
    const { isNoted } = this;
    for (let operand = 0; operand < operandLocation.length; operand++) {
      const location = operandLocation[operand];
      if (operandRole[operand] < Role.Def || !isRegister(location) || isNoted[location] === 1) continue;
      if ((instructionTraits[operandInstruction[operand]] & CODELESS) === 0) this.list(location);
    }
  }

  /** The allocatable ones, in rising order. */
  allWritten(): RegisterId[] {
    const { classes, registers } = this.machine;
    const all: RegisterId[] = [];
    for (let classId = 0; classId < classes.length; classId++) {
      const written = this.written[classId];
      let left = Registers.count(written);
      for (let register = classes[classId].firstRegister; left > 0; register++) {
        if (!Registers.has(written, register)) continue;
        left--;
        if (registers[register].allocatable) all.push(register);
      }
    }
    return all;
  }

  private list(register: RegisterId): void {
    this.isNoted[register] = 1;
    block(this.machine, this.written, register);
  }
}
