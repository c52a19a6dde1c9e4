import { type ClassId, type InstructionId, type Machine, type Problem, type RegisterId } from '@placement/contracts';
import { Registers, type RegisterSet, type RegisterSetColumn } from '@placement/contracts';

/** Adds to each class's set the registers that overlap this one. */
export function block(machine: Machine, byClass: RegisterSetColumn, register: RegisterId): void {
  const { classId } = machine.registers[register];
  const { hasOverlap, sharers } = machine.classes[classId];
  if (!hasOverlap) {
    byClass[classId] = Registers.with(byClass[classId], register);
    return;
  }
  for (let index = 0; index < sharers.length; index++) {
    const sharer = sharers[index];
    byClass[sharer] = Registers.union(byClass[sharer], machine.blockedBy(register, sharer));
  }
}

/** Some registers of any classes. Wide sets are dear, so none is made until it is asked for. */
export class Footprint {
  private readonly registers: RegisterId[] = [];
  private count = 0;
  /** How many of them `byClass` covers. */
  private known = 0;
  private readonly byClass: RegisterSetColumn;

  constructor(private readonly machine: Machine) {
    this.byClass = Registers.column(machine.classes.length, machine);
  }

  add(register: RegisterId): void {
    this.registers[this.count++] = register;
  }

  /** The registers of a class that overlap one of them. */
  in(classId: ClassId): RegisterSet {
    while (this.known < this.count) block(this.machine, this.byClass, this.registers[this.known++]);
    return this.byClass[classId];
  }

  clear(): void {
    const { byClass } = this;
    if (this.known > 0) for (let classId = 0; classId < byClass.length; classId++) byClass[classId] = Registers.none;
    this.count = this.known = 0;
  }
}

/** A set of a class, less what overlaps a register of any class. */
export function clearOf(machine: Machine, set: RegisterSet, classId: ClassId, register: RegisterId): RegisterSet {
  if (machine.classes[classId].hasOverlap) return Registers.subtract(set, machine.blockedBy(register, classId));
  return machine.registers[register].classId === classId ? Registers.without(set, register) : set;
}

/** A set of a class, less what overlaps the instruction's own clobbers. */
export function unclobbered(
  { machine, problem }: { readonly machine: Machine; readonly problem: Problem },
  set: RegisterSet,
  classId: ClassId,
  instruction: InstructionId,
): RegisterSet {
  for (let index = problem.clobberCount(instruction) - 1; index >= 0; index--) {
    set = clearOf(machine, set, classId, problem.clobberOf(instruction, index));
  }
  return set;
}
