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
