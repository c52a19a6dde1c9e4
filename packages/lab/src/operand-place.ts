import { isRegister, isSlot, type Location, type Machine, NONE, type OperandId } from '@placement/contracts';
import { type Problem, slotAt } from '@placement/contracts';

type Quote = (name: string) => string;

export function nameLocation(machine: Machine, location: Location, quote: Quote = String): string {
  if (isRegister(location)) return quote(machine.registers[location].name);
  return isSlot(location) ? `slot${slotAt(location)}` : 'nowhere';
}

/** The whole value's location, and then the part that the operand names: `q1[s6]`, or `slot0+8`. */
export function nameOperandLocation(
  machine: Machine,
  problem: Problem,
  operand: OperandId,
  location: Location,
  quote: Quote = String,
): string {
  const whole = nameLocation(machine, location, quote);
  const part = problem.partOf(machine, operand);
  if (part !== undefined && isRegister(location)) return `${whole}[${nameLocation(machine, part.of(location), quote)}]`;
  return part !== undefined && isSlot(location) ? `${whole}+${part.offset}` : whole;
}

/** What stands before and after an operand: a group is in braces. */
export function bracesAround(problem: Problem, operand: OperandId): [string, string] {
  const group = problem.groupOf(operand);
  if (group === NONE) return ['', ''];
  return [operand === problem.firstMember(group) ? '{' : '', operand + 1 === problem.endMember(group) ? '}' : ''];
}
