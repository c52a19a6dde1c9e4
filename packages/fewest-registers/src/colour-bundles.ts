import { NONE, type RegisterId, Registers, type ValueId } from '@placement/contracts';
import { RegisterMatrix } from '@placement/interference';
import type { Colouring, Task } from './task.js';

/**
 * First fit of whole bundles, which leaves the fewest moves. A bundle that the budget has no register for is taken apart,
 * and a single value goes over the budget if it must.
 */
export function colourBundles(task: Task): Colouring {
  const { input, lives, budget, allowed, fixed, partners } = task;
  const { machine, problem } = input;
  const matrix = new RegisterMatrix(problem, lives, machine);
  const homes = new Int32Array(problem.valueCount).fill(NONE);
  const registers = new Int32Array(lives.rangeCount).fill(NONE);

  const choose = (members: readonly ValueId[]): RegisterId => {
    let free = allowed[members[0]];
    for (const member of members) free = matrix.freeAmong(Registers.intersect(free, allowed[member]), member);
    const suits = (register: RegisterId): boolean => budget.covers(register) && Registers.has(free, register);
    for (const member of members) for (const register of fixed[member]) if (suits(register)) return register;
    for (const member of members) for (const other of partners[member]) if (suits(homes[other])) return homes[other];
    return machine.firstOf(problem.classOf(members[0]), free);
  };
  const assign = (value: ValueId, register: RegisterId): void => {
    if (register === NONE) return;
    matrix.assign((homes[value] = register), value);
    registers.fill(register, lives.firstRange(value), lives.endRange(value));
  };

  for (const members of bundlesInOrder(task)) {
    const register = choose(members);
    const isWhole = members.length === 1 || budget.covers(register);
    for (const member of members) assign(member, isWhole ? register : choose([member]));
  }
  return { lives, registers };
}

/** Those with a fixed operand go first, while its register is still free. */
function bundlesInOrder({ order, bundles, fixed }: Task): ValueId[][] {
  const all = bundles.setsOf(order);
  const isFixed = (members: readonly ValueId[]): boolean => members.some((value) => fixed[value].length > 0);
  return [...all.filter(isFixed), ...all.filter((members) => !isFixed(members))];
}
