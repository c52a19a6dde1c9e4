import { Constraint, InstructionTrait, Problem, ValueTrait } from '@placement/contracts';

/**
 * Takes away what regalloc2 can't be told, so that both sides solve one problem: rematerialisation, commuting, a tied
 * pair in memory, and the choice of which operands use up a memory limit. The last ones get it.
 */
export function level(problem: Problem): Problem {
  const { columns } = problem;
  const constraints = columns.operandConstraint.slice();
  for (let at = 0; at < problem.instructionCount; at++) {
    const [first, end] = [problem.firstOperand(at), problem.endOperand(at)];
    for (let operand = first; operand < end; operand++) {
      const governor = problem.governorOf(at, operand);
      if (governor !== operand && constraints[governor] === Constraint.Any) constraints[governor] = Constraint.Register;
    }
    let left = problem.memoryLimitOf(at);
    for (let operand = end - 1; operand >= first; operand--) {
      if (constraints[operand] === Constraint.Any && left-- <= 0) constraints[operand] = Constraint.Register;
    }
  }
  return new Problem({
    ...columns,
    operandConstraint: constraints,
    valueTraits: columns.valueTraits.map((traits) => traits & ~ValueTrait.Rematerialisable),
    instructionTraits: columns.instructionTraits.map((traits) => traits & ~InstructionTrait.Commutes),
  });
}
