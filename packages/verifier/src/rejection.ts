import { AllocationError, type InstructionId, isRegister, isSlot, type Location } from '@placement/contracts';
import { type Machine, type Problem, slotAt } from '@placement/contracts';

export function reject(problem: Problem, instruction: InstructionId | undefined, reason: string): never {
  throw new AllocationError('rejected', problem, instruction, reason);
}

export function describeLocation(machine: Machine, location: Location): string {
  if (isRegister(location)) return `\`${machine.registers[location].name}\``;
  return isSlot(location) ? `slot ${slotAt(location)}` : 'no location';
}

/** Why the register can't hold a value of this class, if it can't. */
export function registerFault(machine: Machine, register: Location, classId: number): string | undefined {
  const { classId: actual, allocatable } = machine.registers[register];
  if (actual !== classId) return `which is not of class ${machine.classes[classId].name}`;
  return allocatable ? undefined : 'which is reserved';
}
