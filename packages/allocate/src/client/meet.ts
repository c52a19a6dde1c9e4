import { Constraint, type Machine, type RegisterId } from '@placement/contracts';
import { refuse } from './request-fields.js';

export interface RegisterConstraint {
  readonly constraint: Constraint.Fixed | Constraint.Subset;
  readonly detail: number;
}

/**
 * The one constraint that admits just the registers that both do, or nothing where it takes two subsets to say so. `who`
 * names their owner, if they admit none.
 */
export function meet(
  machine: Machine,
  first: RegisterConstraint,
  second: RegisterConstraint,
  who: string,
): RegisterConstraint | undefined {
  const admitted = registersOf(machine, second);
  const common = registersOf(machine, first).filter((register) => admitted.includes(register));
  if (common.length === 1) return { constraint: Constraint.Fixed, detail: common[0] };
  const subsets = machine.subsets.map((_, detail): RegisterConstraint => ({ constraint: Constraint.Subset, detail }));
  const subset = subsets.find((candidate) => registersOf(machine, candidate).join() === common.join());
  if (common.length > 0) return subset;
  const both = `the constraints of ${who}, ${describe(machine, first)} and ${describe(machine, second)},`;
  return refuse(`${both} have no register in common`);
}

function registersOf(machine: Machine, { constraint, detail }: RegisterConstraint): RegisterId[] {
  if (constraint === Constraint.Fixed) return [detail];
  return machine.membersOf(machine.subsets[detail].classId, machine.subsets[detail].registers);
}

function describe(machine: Machine, { constraint, detail }: RegisterConstraint): string {
  if (constraint === Constraint.Fixed) return `\`fixed\` to \`${machine.registers[detail].name}\``;
  return `\`subset\` \`${machine.subsets[detail].name}\``;
}
