import {
  Constraint,
  type InstructionId,
  InstructionTrait,
  NONE,
  type OperandId,
  type Problem,
} from '@placement/contracts';

/** The input whose register would save a def a move, or `NONE`. */
export function sourceOf(problem: Problem, at: InstructionId, def: OperandId): OperandId {
  if (problem.constraintOf(def) === Constraint.Tied) return problem.governorOf(at, def);
  return problem.instructionIs(at, InstructionTrait.Copy) ? def + 1 : NONE;
}

/** The input that may change places with this one, or `NONE`. */
export function alternativeTo(problem: Problem, at: InstructionId, use: OperandId): OperandId {
  const left = problem.commutingOperand(at, 0);
  const right = problem.commutingOperand(at, 1);
  return use === left ? right : use === right ? left : NONE;
}
