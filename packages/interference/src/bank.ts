import type { ClassId, Machine, RegisterId } from '@placement/contracts';
import { BitRelation } from './bit-relation.js';

/** Gives a bit to each unit of the classes that are allocated together. */
export class Bank {
  readonly unitCount: number;
  /** By unit. */
  readonly bits: Int32Array;
  private readonly blocking = new Map<ClassId, BitRelation>();

  constructor(
    private readonly machine: Machine,
    id: ClassId,
  ) {
    this.bits = new Int32Array(machine.registers.length);
    let count = 0;
    machine.registers.forEach(({ classId, units }, register) => {
      if (units[0] === register && machine.classes[classId].bank === id) this.bits[register] = count++;
    });
    this.unitCount = count;
  }

  /** From units to the registers of a class that they are in. */
  blockingIn(classId: ClassId): BitRelation {
    const { firstRegister, endRegister } = this.machine.classes[classId];
    const relation =
      this.blocking.get(classId) ??
      new BitRelation(
        this.machine.registers
          .slice(firstRegister, endRegister)
          .flatMap(({ units }, index) => units.map((unit: RegisterId) => [this.bits[unit], index] as const)),
      );
    this.blocking.set(classId, relation);
    return relation;
  }
}
