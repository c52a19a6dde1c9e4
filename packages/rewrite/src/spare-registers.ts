import {
  type ClassId,
  NONE,
  type RegisterId,
  Registers,
  type RegisterSet,
  type RegisterSetColumn,
  type Machine,
} from '@placement/contracts';
import { InstructionTrait, isRegister, type Problem, Role } from '@placement/contracts';
import type { Occupancy } from './occupancy.js';
import type { Whereabouts } from './whereabouts.js';

const CODELESS = InstructionTrait.Copy | InstructionTrait.Undefined;

/** Chooses among free registers, and keeps track of which ones the function writes. */
export class SpareRegisters {
  private readonly written: RegisterSetColumn;

  constructor(
    private readonly machine: Machine,
    private readonly occupancy: Occupancy,
    private readonly whereabouts: Whereabouts,
  ) {
    this.written = Registers.column(machine.classes.length);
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

  /** For the settled instructions, which the walk has passed over. */
  noteDefs(problem: Problem, operandLocation: Int32Array): void {
    const { operandRole, operandValue, valueClass, instructionTraits } = problem.columns;
    const { operandInstruction } = problem.flow;
    const { written } = this;
    for (let operand = 0; operand < operandLocation.length; operand++) {
      const location = operandLocation[operand];
      if (operandRole[operand] < Role.Def || !isRegister(location)) continue;
      if ((instructionTraits[operandInstruction[operand]] & CODELESS) !== 0) continue;
      const classId = valueClass[operandValue[operand]];
      written[classId] = Registers.with(written[classId], location);
    }
  }

  allWritten(): RegisterId[] {
    const { registers } = this.machine;
    const all: RegisterId[] = [];
    for (let register = 0; register < registers.length; register++) {
      const { classId, allocatable } = registers[register];
      if (allocatable && Registers.has(this.written[classId], register)) all.push(register);
    }
    return all;
  }
}
