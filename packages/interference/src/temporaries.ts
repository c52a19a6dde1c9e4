import { earlyPoint, instructionAt, type Liveness, type Machine, NONE, type Problem } from '@placement/contracts';
import { Registers, type RegisterSet, type ValueId } from '@placement/contracts';

/** The ranges are asked too, since a piece of a split value may be read by none of its own operands, and yet live on. */
export function isTemporary(problem: Problem, liveness: Liveness, value: ValueId): boolean {
  for (let range = liveness.firstRange(value); range < liveness.endRange(value); range++) {
    const at = instructionAt(liveness.from(range));
    if (liveness.to(range) > earlyPoint(at + 1)) return false;
    const def = problem.defOf(at, value);
    if (def === NONE || !problem.isTemporary(def)) return false;
  }
  return true;
}

/** It may take what its instructions clobber, and so loses only what their other operands are fixed to. */
export function roomForTemporary(machine: Machine, problem: Problem, value: ValueId): RegisterSet {
  const classId = problem.classOf(value);
  let room = machine.classes[classId].allocatable;
  for (let index = 0; index < problem.occurrences.count(value); index++) {
    const at = problem.flow.instructionOf(problem.occurrences.operandOf(value, index));
    for (let operand = problem.firstOperand(at); operand < problem.endOperand(at); operand++) {
      const fixed = problem.valueOf(operand) === value ? NONE : problem.fixedRegisterOf(at, operand);
      if (fixed !== NONE) room = Registers.subtract(room, machine.blockedBy(fixed, classId));
    }
  }
  return room;
}
