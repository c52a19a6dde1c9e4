import { Constraint, InstructionTrait, NONE, type ProblemBuilder, Role, UNLIMITED } from '@placement/contracts';
import type { FunctionMachine } from './function-machine.js';
import type { Access, Step, Value } from './plan.js';

/** Adds a step's instruction to the Problem, and notes its operands' ids in its accesses. */
export function addStep(
  builder: ProblemBuilder,
  registers: FunctionMachine,
  values: readonly Value[],
  step: Step,
  opcode: number,
): void {
  const { kind, accesses } = step;
  const [to, from] = accesses;
  if (kind === 'undefined') {
    builder.addInstruction(opcode, InstructionTrait.Undefined);
    for (const access of accesses) {
      if (access.written !== NONE) access.def = builder.addOperand(access.written, Role.Def, Constraint.Any);
    }
  } else if (kind === 'copy') {
    builder.addInstruction(opcode, InstructionTrait.Copy);
    builder.addCopyPair(to.written, from.read);
  } else if (kind === 'resize') {
    // A value widens in a register, where its upper bytes are zero if LLVM counts on that.
    const widens = values[to.written].size > values[from.read].size;
    builder.addInstruction(opcode);
    from.use = builder.addOperand(from.read, Role.Use, widens ? Constraint.Register : Constraint.Any);
    to.def = builder.addOperand(to.written, Role.Def, Constraint.Tied, 0);
  } else {
    builder.addInstruction(opcode, step.traits, accesses.some(({ fold }) => fold !== undefined) ? 1 : UNLIMITED);
    addOperands(builder, registers, values, step);
    for (const register of step.clobbers) builder.addClobber(registers.idOf(register));
  }
}

/**
 * The text doesn't show ties, but LLVM has given the two ends of each one register. So a virtual register that is both
 * read and written is tied. A tied def can't be early; the other inputs are late instead, which comes to the same.
 */
function addOperands(builder: ProblemBuilder, registers: FunctionMachine, values: readonly Value[], step: Step): void {
  const { accesses, clobbers } = step;
  const hasEarlyTie = accesses.some(({ isEarly, read }) => isEarly && read !== NONE);
  const add = (access: Access, value: number, role: Role): number => {
    const { physical, virtual, fold } = access;
    if (physical !== undefined) return builder.addOperand(value, role, Constraint.Fixed, registers.idOf(physical));
    const subset = virtual === undefined || values[value].maker === step ? NONE : registers.subsetOf(virtual);
    if (subset !== NONE) return builder.addOperand(value, role, Constraint.Subset, subset);
    return builder.addOperand(value, role, fold === undefined ? Constraint.Register : Constraint.Any);
  };
  const inputs = accesses.filter(({ read }) => read !== NONE);
  for (const access of inputs) {
    const isOverwritten =
      access.written !== NONE || (access.physical !== undefined && clobbers.includes(access.physical));
    access.use = add(access, access.read, hasEarlyTie && !isOverwritten ? Role.LateUse : Role.Use);
  }
  for (const access of accesses) {
    const { written, read, virtual, isEarly } = access;
    if (written === NONE) continue;
    access.def =
      virtual !== undefined && read !== NONE
        ? builder.addOperand(written, Role.Def, Constraint.Tied, inputs.indexOf(access))
        : add(access, written, isEarly && read === NONE ? Role.EarlyDef : Role.Def);
  }
}
