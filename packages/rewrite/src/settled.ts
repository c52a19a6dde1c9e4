import { Constraint, InstructionTrait, isRegister, newBytes, newIntegers, NONE, NOWHERE } from '@placement/contracts';
import { type OperandId, type Problem, type RegisterId, ValueTrait } from '@placement/contracts';
import { CODELESS } from '@placement/contracts/internal';
import type { RewriteInput } from './input.js';
import { meetsRarities } from './rarities.js';

const NEEDS_CARE = CODELESS | InstructionTrait.Call | InstructionTrait.Safepoint;

/**
 * Most instructions are *settled*: each operand's value has one register for good and no slot, and that register will
 * do. One flat pass gives the operands their locations, and marks with 1 the instructions that are left to the walk.
 * A pinned value's operands have theirs for good.
 */
export function locateSettledOperands(input: RewriteInput, operandLocation: Int32Array): Uint8Array {
  const { problem } = input;
  const { operandValue, operandConstraint, instructionTraits, instructionClobberStart, valueTraits } = problem.columns;
  const { operandInstruction } = problem.flow;
  const homes = settledHomes(input);
  const isUnsettled = newBytes(problem.instructionCount);
  for (let at = 0; at < isUnsettled.length; at++) {
    const clobbers = instructionClobberStart[at + 1] - instructionClobberStart[at];
    if (((instructionTraits[at] & NEEDS_CARE) | clobbers) !== 0) isUnsettled[at] = 1;
  }
  for (let operand = 0; operand < operandValue.length; operand++) {
    const home = (operandLocation[operand] = homes[operandValue[operand]]);
    const constraint: Constraint = operandConstraint[operand];
    const takesAny = constraint === Constraint.Register || constraint === Constraint.Any;
    if (home !== NOWHERE && (takesAny || isBoundTo(problem, homes, operand, home))) continue;
    const isPinned = constraint === Constraint.Fixed && (valueTraits[operandValue[operand]] & ValueTrait.Pinned) !== 0;
    if (isPinned) operandLocation[operand] = problem.detailOf(operand);
    else isUnsettled[operandInstruction[operand]] = 1;
  }
  if (problem.hasRareColumns) unsettleRarities(input, operandLocation, isUnsettled);
  return isUnsettled;
}

function unsettleRarities(input: RewriteInput, operandLocation: Int32Array, isUnsettled: Uint8Array): void {
  for (let at = 0; at < isUnsettled.length; at++) {
    if (isUnsettled[at] === 0 && !meetsRarities(input, at, operandLocation)) isUnsettled[at] = 1;
  }
}

function settledHomes({ problem, placement }: RewriteInput): Int32Array {
  const homes = newIntegers(problem.valueCount);
  for (let value = 0; value < homes.length; value++) {
    const home = placement.homeOf(value);
    homes[value] = isRegister(home) && !placement.isSplit(value) && placement.slotOf(value) === NONE ? home : NOWHERE;
  }
  return homes;
}

/** Whether the operand is fixed to the register, or tied to a use that is there. */
function isBoundTo(problem: Problem, homes: Int32Array, operand: OperandId, register: RegisterId): boolean {
  const constraint = problem.constraintOf(operand);
  if (constraint === Constraint.Fixed) return problem.detailOf(operand) === register;
  if (constraint !== Constraint.Tied) return false;
  return homes[problem.valueOf(problem.governorOf(problem.flow.instructionOf(operand), operand))] === register;
}
