import { Constraint, type Machine, NONE, type Problem, type RegisterId, Registers } from '@placement/contracts';

/**
 * The registers that stay in the classes which overlap. Those are shrunk together: the first class of each bank keeps
 * `count` registers, and the others keep what is made of the same units. `extra` adds so many of each class and subset.
 */
export function keptOfOverlapping(
  machine: Machine,
  problem: Problem,
  preferences: readonly (readonly RegisterId[])[],
  count: number,
  extra: number,
): RegisterId[] {
  const { registers } = machine;
  const units = new Set<RegisterId>();
  const keep = (register: RegisterId): void => registers[register].units.forEach((unit) => units.add(unit));
  const isKept = (register: RegisterId): boolean => registers[register].units.every((unit) => units.has(unit));
  /** Those that need the fewest new units go first. */
  const keepAmong = (candidates: readonly RegisterId[], wanted: number): void => {
    const lacking = (register: RegisterId): number =>
      registers[register].units.filter((unit) => !units.has(unit)).length;
    const cheapest = [...candidates].sort((a, b) => lacking(a) - lacking(b));
    cheapest.slice(0, wanted).forEach(keep);
  };

  const subsets = new Set<number>();
  problem.columns.clobberRegister.forEach(keep);
  for (let operand = 0; operand < problem.operandCount; operand++) {
    if (problem.constraintOf(operand) === Constraint.Fixed) keep(problem.detailOf(operand));
    if (problem.constraintOf(operand) === Constraint.Subset) subsets.add(problem.detailOf(operand));
    if (problem.extraSubsetOf(operand) !== NONE) subsets.add(problem.extraSubsetOf(operand));
  }
  for (const { classId, registers: members } of [...subsets].map((subset) => machine.subsets[subset])) {
    keepAmong(
      preferences[classId].filter((register) => Registers.has(members, register)),
      1 + extra,
    );
  }
  const classes = machine.classes.filter(({ hasOverlap }) => hasOverlap);
  // Widest first, so that the narrow ones are found within them.
  for (const { id, bank } of [...classes].reverse())
    keepAmong(preferences[id], Math.max(id === bank ? count : 1, extra));

  // A call keeps a unit through the register that is listed as callee-saved, so that must stay with it.
  const all = classes.flatMap(({ order }) => order);
  const saved = all.filter((register) => registers[register].isCalleeSaved);
  for (let known = 0; known < units.size;) {
    known = units.size;
    for (const register of saved) if (registers[register].units.some((unit) => units.has(unit))) keep(register);
  }
  return all.filter(isKept);
}
