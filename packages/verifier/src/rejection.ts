import { AllocationError, type InstructionId, isRegister, isSlot, type Location } from '@placement/contracts';
import { type Machine, NONE, type Problem, slotAt } from '@placement/contracts';

export function reject(problem: Problem, instruction: InstructionId | undefined, reason: string): never {
  throw new AllocationError('rejected', problem, instruction, reason);
}

export function describeLocation(machine: Machine, location: Location): string {
  if (isRegister(location)) return `\`${machine.registers[location].name}\``;
  return isSlot(location) ? `slot ${slotAt(location)}` : 'no location';
}

/** Whether writing one destroys what the other holds. */
export function collide(machine: Machine, one: Location, other: Location): boolean {
  return isRegister(one) ? machine.overlaps(one, other) : one === other;
}

const admitted = new WeakMap<Machine, Int32Array>();

/** For each register, the class whose values it may hold, or `NONE` if it is reserved. */
export function admittedClasses(machine: Machine): Int32Array {
  const known = admitted.get(machine);
  if (known !== undefined) return known;
  const classes = Int32Array.from(machine.registers, ({ classId, allocatable }) => (allocatable ? classId : NONE));
  admitted.set(machine, classes);
  return classes;
}

/** Why the register does not admit this class. */
export function registerFault(machine: Machine, register: Location, classId: number): string {
  const isOfClass = machine.registers[register].classId === classId;
  return isOfClass ? 'which is reserved' : `which is not of class ${machine.classes[classId].name}`;
}
