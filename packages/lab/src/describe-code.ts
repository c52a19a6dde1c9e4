/** What the listing, the view and the counts all say of allocated code. */
import { isRegister, isSlot, type Location, type Machine, NONE, type OperandId } from '@placement/contracts';
import {
  type Allocation,
  Constraint,
  EditKind,
  type InstructionId,
  type Problem,
  slotAt,
  type ValueId,
} from '@placement/contracts';
import { CODELESS } from '@placement/contracts/internal';

type Quote = (name: string) => string;

export const EDIT_NAMES = {
  [EditKind.Move]: 'move',
  [EditKind.Spill]: 'spill',
  [EditKind.Reload]: 'reload',
  [EditKind.Remat]: 'remat',
} as const;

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

/** The value that is in the operand's place: its partner's, where the Allocation has swapped the two. */
export function valueHeld(
  problem: Problem,
  allocation: Allocation | undefined,
  at: InstructionId,
  operand: OperandId,
): ValueId {
  const pair = allocation?.isSwapped(at) ? [problem.commutingOperand(at, 0), problem.commutingOperand(at, 1)] : [];
  return problem.valueOf(pair.includes(operand) ? pair[0] + pair[1] - operand : operand);
}

/** A copy's work is in its edits, and neither an `undefined` nor a `state` operand touches its place. */
export function touchesSlot(problem: Problem, allocation: Allocation, at: InstructionId, operand: OperandId): boolean {
  return (
    isSlot(allocation.locationOf(operand)) &&
    !problem.instructionIs(at, CODELESS) &&
    problem.constraintOf(operand) !== Constraint.State
  );
}
