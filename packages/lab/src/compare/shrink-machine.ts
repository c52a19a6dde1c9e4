import { Machine, type Problem, type RegisterClass, type RegisterId } from '@placement/contracts';
import { Registers } from '@placement/contracts';
import { demandedRegisters } from './register-demand.js';

/**
 * Reserves registers until each class has `count` to allocate. Ids stay as they are. The registers that the Problem
 * names always stay, and so do enough for each instruction's operands: a function that needs more has just those.
 */
export function shrinkMachine(machine: Machine, problem: Problem, count: number): Machine {
  if (!(Number.isInteger(count) && count > 0))
    throw new RangeError(`the count of registers must be a positive integer, not ${count}`);
  const preferences = machine.classes.map(inProportion);
  const needed = demandedRegisters(machine, problem, preferences);
  const classes = machine.data.classes.map((data, classId) => {
    const registerClass = machine.classes[classId];
    const kept = new Set(registerClass.order.filter((register) => needed.has(register)));
    for (const register of preferences[classId]) if (kept.size < count) kept.add(register);
    const isKept = (name: string): boolean => kept.has(machine.registerNamed(name));
    const order = data.order.filter(isKept);
    return {
      ...data,
      order,
      calleeSaved: data.calleeSaved.filter(({ register }) => isKept(register)),
      argumentStaging: data.argumentStaging.filter(isKept),
      scratchShared: data.scratchShared.filter(isKept),
      // A subset that has lost all its members is one that the Problem doesn't use, but it must keep its id.
      subsets: data.subsets.map(({ name, registers }) => ({
        name,
        registers: registers.some(isKept) ? registers.filter(isKept) : order,
      })),
    };
  });
  return new Machine({ name: machine.name, classes });
}

/** An order whose each prefix has about the class's shares of callee-saved, scratch-shared and other registers. */
function inProportion({ order, calleeSaved, scratchShared }: RegisterClass): RegisterId[] {
  const kindOf = (register: RegisterId): number =>
    [calleeSaved, scratchShared].findIndex((set) => Registers.has(set, register));
  const rankOf = (register: RegisterId): number => {
    const alike = order.filter((other) => kindOf(other) === kindOf(register));
    return (alike.indexOf(register) + 0.5) / alike.length;
  };
  const ranked = order.map((register) => ({ register, rank: rankOf(register) }));
  return ranked.sort((first, second) => first.rank - second.rank).map(({ register }) => register);
}
