import { Constraint, type Machine, type RegisterId } from '@placement/contracts';
import { refuse } from './request-fields.js';

export interface RegisterConstraint {
  readonly constraint: Constraint.Fixed | Constraint.Subset;
  readonly detail: number;
}

/** The one constraint that admits just the registers that both do. `who` names their owner, if there is none. */
export function meet(
  machine: Machine,
  first: RegisterConstraint,
  second: RegisterConstraint,
  who: string,
): RegisterConstraint {
  const admitted = registersOf(machine, second);
  const common = registersOf(machine, first).filter((register) => admitted.includes(register));
  if (common.length === 1) return { constraint: Constraint.Fixed, detail: common[0] };
  const subsets = machine.subsets.map((_, detail): RegisterConstraint => ({ constraint: Constraint.Subset, detail }));
  const subset = subsets.find((candidate) => registersOf(machine, candidate).join() === common.join());
  if (subset !== undefined) return subset;

  const both = `the constraints of ${who}, ${describe(machine, first)} and ${describe(machine, second)},`;
  if (common.length === 0) return refuse(`${both} have no register in common`);
  const names = common.map((register) => machine.registers[register].name).join(', ');
  return refuse(`${both} leave ${names}: give machine \`${machine.name}\` a subset of those`);
}

function registersOf(machine: Machine, { constraint, detail }: RegisterConstraint): RegisterId[] {
  if (constraint === Constraint.Fixed) return [detail];
  return machine.membersOf(machine.subsets[detail].classId, machine.subsets[detail].registers);
}

function describe(machine: Machine, { constraint, detail }: RegisterConstraint): string {
  if (constraint === Constraint.Fixed) return `\`fixed\` to \`${machine.registers[detail].name}\``;
  return `\`subset\` \`${machine.subsets[detail].name}\``;
}
