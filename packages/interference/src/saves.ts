import { type ClassId, type Machine, newIntegers, type RegisterId, Registers } from '@placement/contracts';
import type { RegisterSet } from '@placement/contracts';

/** Which registers would cost a save: those that overlap a callee-saved one which nothing uses yet. */
export class Saves {
  /** By callee-saved register: how many tenants it and those that overlap it have. */
  private readonly userCounts: Int32Array;
  private readonly unsaved: RegisterSet[] = [];

  constructor(private readonly machine: Machine) {
    const { classes, registers } = machine;
    this.userCounts = newIntegers(registers.length);
    for (let classId = 0; classId < classes.length; classId++) this.unsaved.push(classes[classId].calleeSaved);
  }

  unsavedOf(classId: ClassId): RegisterSet {
    return this.unsaved[classId];
  }

  /** Notes that the register has gained a tenant (1) or lost one (-1). */
  count(register: RegisterId, change: 1 | -1): void {
    const { registers } = this.machine;
    const { aliases } = registers[register];
    for (let index = 0; index < aliases.length; index++) {
      if (!registers[aliases[index]].isCalleeSaved) continue;
      const users = (this.userCounts[aliases[index]] += change);
      if (users === 0 || users === change) this.review(aliases[index]);
    }
  }

  private review(saved: RegisterId): void {
    const { registers } = this.machine;
    for (const register of registers[saved].aliases) {
      const { classId, aliases, savedSize, allocatable } = registers[register];
      let isUnsaved = false;
      for (const alias of aliases) isUnsaved ||= registers[alias].isCalleeSaved && this.userCounts[alias] === 0;
      const change = isUnsaved && allocatable && savedSize > 0 ? Registers.with : Registers.without;
      this.unsaved[classId] = change(this.unsaved[classId], register);
    }
  }
}
