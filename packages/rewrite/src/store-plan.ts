import { Constraint, InstructionTrait, isRegister, NONE, STACK, type ValueId, ValueTrait } from '@placement/contracts';
import { newBytes, newReals } from '@placement/contracts';
import type { RewriteInput } from './input.js';
import type { Transitions } from './transitions.js';

/**
 * A value that is sometimes in a register and sometimes in its slot can be stored after each def, which keeps the slot
 * current for good, or each time that it is wanted there. Marks with 1 the values for which the first is colder.
 */
export function planStoresAtDefs(input: RewriteInput, transitions: Transitions): Uint8Array {
  const { problem, placement } = input;
  const { valueSlot } = placement.columns;
  const storesAtDefs = newBytes(valueSlot.length);
  let savings: Float64Array | undefined;
  for (let value = 0; value < valueSlot.length; value++) {
    // A rematerialisable value's def may be dropped.
    if (valueSlot[value] === NONE || problem.valueIs(value, ValueTrait.Rematerialisable)) continue;
    const staysInSlot = !placement.isSplit(value) && placement.homeOf(value) === STACK;
    if (staysInSlot || (savings ??= savingsOfStoresAtDefs(input, transitions))[value] >= 0) storesAtDefs[value] = 1;
  }
  return storesAtDefs;
}

/** By value, for those that have a slot. */
function savingsOfStoresAtDefs(input: RewriteInput, transitions: Transitions): Float64Array {
  const { problem, placement, weights } = input;
  const savings = newReals(problem.valueCount);
  for (let value = 0; value < problem.valueCount; value++) {
    if (placement.slotOf(value) !== NONE) savings[value] = addOperands(input, value, transitions.spillFrequency(value));
  }
  for (let block = 0; block < problem.blockCount; block++) {
    for (let index = 0; index < problem.parameterCount(block); index++) {
      const value = problem.parameterOf(block, index);
      if (placement.placeAt(value, problem.firstInstruction(block)) !== STACK)
        savings[value] -= weights.frequencyOf(block);
    }
  }
  return savings;
}

function addOperands({ problem, placement, weights }: RewriteInput, value: ValueId, saving: number): number {
  const { occurrences } = problem;
  for (let index = 0; index < occurrences.count(value); index++) {
    const operand = occurrences.operandOf(value, index);
    const wantsSlot = problem.constraintOf(operand) === Constraint.Stack;
    const instruction = occurrences.instructionOf(operand);
    if (wantsSlot === problem.isDef(operand) || !isRegister(placement.placeAt(value, instruction))) continue;
    // A def with no code leaves nothing to store, and so no slot current.
    const hasNoCode = problem.instructionIs(instruction, InstructionTrait.Undefined);
    const frequency = hasNoCode ? Infinity : weights.frequencyOf(problem.flow.blockOf(instruction));
    saving += wantsSlot ? frequency : -frequency;
  }
  return saving;
}
