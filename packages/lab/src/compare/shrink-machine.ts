import { allocate } from '@placement/allocate';
import { AllocationError, type Allocator, Machine, type Problem, type RegisterClass } from '@placement/contracts';
import { type RegisterId, Registers } from '@placement/contracts';
import { startingHomes } from '@placement/hints';
import { keptOfOverlapping } from './overlapping-banks.js';
import { demandedRegisters } from './register-demand.js';

/**
 * Reserves registers until each class has `count` to allocate. Ids stay as they are. The registers that the Problem
 * names always stay, and so do enough for each instruction's operands: a function that needs more has just those.
 * A class that can't be spilled stays whole.
 */
export function shrinkMachine(machine: Machine, problem: Problem, count: number): Machine {
  if (!(Number.isInteger(count) && count > 0))
    throw new RangeError(`the count of registers must be a positive integer, not ${count}`);
  const preferences = machine.classes.map(inProportion);
  const needed = demandedRegisters(machine, problem, preferences);
  const separate = machine.classes.flatMap(({ id, order, spillable, hasOverlap }) => {
    if (!spillable) return order;
    if (hasOverlap) return [];
    const kept = new Set(order.filter((register) => needed.has(register)));
    for (const register of preferences[id]) if (kept.size < count) kept.add(register);
    return [...kept];
  });
  if (!machine.hasOverlap) return keeping(machine, separate);
  // Whether operands fit in registers that overlap takes a search, so the rewriter is asked.
  const widest = Math.max(...machine.classes.map(({ order }) => order.length));
  for (let extra = 0; extra < widest; extra = extra * 2 || 1) {
    const smaller = keeping(machine, [...separate, ...keptOfOverlapping(machine, problem, preferences, count, extra)]);
    if (canBeAllocated(smaller, problem)) return smaller;
  }
  return machine;
}

const spillingAll: Allocator = { name: 'spilling-all', place: (input) => startingHomes(input).build() };

function canBeAllocated(machine: Machine, problem: Problem): boolean {
  try {
    allocate(machine, problem, { allocator: spillingAll });
    return true;
  } catch (error) {
    if (error instanceof AllocationError) return false;
    throw error;
  }
}

function keeping(machine: Machine, registers: readonly RegisterId[]): Machine {
  const kept = new Set(registers);
  const isKept = (name: string): boolean => kept.has(machine.registerNamed(name));
  const classes = machine.data.classes.map((data) => {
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
  const ranks = new Map<RegisterId, number>();
  for (const kind of new Set(order.map(kindOf))) {
    const alike = order.filter((register) => kindOf(register) === kind);
    alike.forEach((register, index) => ranks.set(register, (index + 0.5) / alike.length));
  }
  return [...order].sort((first, second) => (ranks.get(first) ?? 0) - (ranks.get(second) ?? 0));
}
