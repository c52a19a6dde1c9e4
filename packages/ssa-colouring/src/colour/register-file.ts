import { type ClassId, type Machine, type RegisterId, Registers } from '@placement/contracts';
import type { RegisterSet, RegisterSetColumn } from '@placement/contracts';
import type { Stay } from '../plan.js';

/** Who holds which register, at the point that the colourer has reached. */
export class RegisterFile {
  /** By register. */
  private readonly holders: (Stay | undefined)[];
  /** By register: how many that overlap it are held. */
  private readonly blockCounts: Int32Array;
  /** By class. */
  private readonly free: RegisterSetColumn;

  constructor(private readonly machine: Machine) {
    this.holders = new Array<Stay | undefined>(machine.registers.length).fill(undefined);
    this.blockCounts = new Int32Array(machine.registers.length);
    this.free = Registers.column(machine.classes.length, machine);
    for (const { id, allocatable } of machine.classes) this.free[id] = allocatable;
  }

  freeIn(classId: ClassId): RegisterSet {
    return this.free[classId];
  }

  /** The stays in the registers that overlap this one. */
  blockersOf(register: RegisterId): Stay[] {
    return this.machine.registers[register].aliases.flatMap((alias) => this.holders[alias] ?? []);
  }

  take(register: RegisterId, stay: Stay): void {
    const { registers } = this.machine;
    const { aliases } = registers[register];
    this.holders[register] = stay;
    for (let index = 0; index < aliases.length; index++) {
      const { classId } = registers[aliases[index]];
      if (this.blockCounts[aliases[index]]++ === 0)
        this.free[classId] = Registers.without(this.free[classId], aliases[index]);
    }
  }

  release(register: RegisterId): void {
    const { registers } = this.machine;
    const { aliases } = registers[register];
    this.holders[register] = undefined;
    for (let index = 0; index < aliases.length; index++) {
      const { classId, allocatable } = registers[aliases[index]];
      if (--this.blockCounts[aliases[index]] === 0 && allocatable)
        this.free[classId] = Registers.with(this.free[classId], aliases[index]);
    }
  }
}
