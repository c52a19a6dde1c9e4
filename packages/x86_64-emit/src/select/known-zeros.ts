/**
 * Which high bits of a register are sure to be zero, so that a zero extension needs no instruction. The answers rest on
 * how the other files select: a load extends with zeros, and arithmetic on `i32` ends in a 32-bit write to a register.
 */
import { NONE } from '@placement/contracts';
import { bitsOf, isBinary, type LocalId, Op, type SsaOperand, type StepId } from '@placement/ir';
import type { Selection } from '@placement/select';

const DEEPEST = 3;
const MOST_PHI_INPUTS = 4;

/** Whether the instruction steps a loop's variable. If that is spilled, it is updated in its slot. */
export function stepsPhi({ uses }: Selection, result: LocalId, input: SsaOperand): boolean {
  return uses.phiFedBy(result) === input;
}

/** Whether the operand's register holds only zeros above the type's own bits. */
export function isZeroExtended(selection: Selection, operand: SsaOperand, depth = DEEPEST): boolean {
  const { ssa, uses } = selection;
  const step = uses.definitionOf(operand);
  if (step === NONE) return ssa.integerOf(operand) !== undefined;
  const op = ssa.opOf(step);
  const isWord = bitsOf(ssa.typeOf(operand)) === 32;
  if (op === Op.Load || op === Op.Zext) return true;
  if (op === Op.Phi) return depth > 0 && hasCleanInputs(selection, step, isWord, depth - 1);
  // A narrow `and` with a constant is done in 32 bits, with zeros above the mask.
  if (!isWord) return op === Op.And && ssa.integerOf(ssa.rightOf(step)) !== undefined;
  return isBinary(op) ? !stepsPhi(selection, ssa.result(step), ssa.leftOf(step)) : op === Op.Sext || op === Op.Select;
}

function hasCleanInputs(selection: Selection, phi: StepId, isWord: boolean, depth: number): boolean {
  const { ssa, uses } = selection;
  if (ssa.operandCount(phi) > MOST_PHI_INPUTS) return false;
  for (let index = 0; index < ssa.operandCount(phi); index++) {
    const step = uses.definitionOf(ssa.operand(phi, index));
    // Even in a slot, a 32-bit step leaves above it the zeros that the phi had.
    const isOwnStep = isWord && step !== NONE && isBinary(ssa.opOf(step)) && ssa.leftOf(step) === ssa.result(phi);
    if (!isOwnStep && !isZeroExtended(selection, ssa.operand(phi, index), depth)) return false;
  }
  return true;
}
