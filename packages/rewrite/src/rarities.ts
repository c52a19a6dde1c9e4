import { type InstructionId, NONE, type OperandId, Registers } from '@placement/contracts';
import type { RewriteInput } from './input.js';

/** Whether the registers that an instruction's operands have been given meet their parts, further subsets and groups. */
export function meetsRarities(input: RewriteInput, instruction: InstructionId, operandLocation: Int32Array): boolean {
  const { machine, problem } = input;
  for (let operand = problem.firstOperand(instruction); operand < problem.endOperand(instruction); operand++) {
    const register = operandLocation[operand];
    if (problem.partOf(machine, operand)?.of(register) === NONE) return false;
    const subset = problem.extraSubsetOf(operand);
    if (subset !== NONE && !Registers.has(machine.subsets[subset].registers, register)) return false;
    const group = problem.groupOf(operand);
    if (group === NONE || problem.firstMember(group) !== operand) continue;
    if (!fillsGroup(input, operand, problem.endMember(group), operandLocation)) return false;
  }
  return true;
}

function fillsGroup(
  { machine, problem }: RewriteInput,
  first: OperandId,
  end: OperandId,
  locations: Int32Array,
): boolean {
  for (const whole of problem.memberPartOf(machine, first).wholesAround(locations[first])) {
    let member = first + 1;
    while (member < end && problem.memberPartOf(machine, member).of(whole) === locations[member]) member++;
    if (member === end) return true;
  }
  return false;
}
