import type { Allocated } from '@placement/allocate';
import { isRegister, type Machine, NONE, type Problem, REMAT, type ValueId } from '@placement/contracts';

/** Where the named values of one function live. */
export interface FunctionHomes {
  readonly name: string;
  /**
   * The named values that survive selection. A home is a register's name, `slot N` or `rematerialised`. A name has
   * several where its assignments became separate values, or an allocator split it.
   */
  readonly values: readonly { readonly name: string; readonly homes: readonly string[] }[];
}

export function describeHomes(
  localNames: readonly string[],
  machine: Machine,
  problem: Problem,
  allocated: Allocated,
): FunctionHomes {
  const homesByName = new Map(localNames.map((name) => [name, new Set<string>()]));
  for (let value = 0; value < problem.valueCount; value++) {
    const name = problem.columns.valueNames[value];
    if (!name) continue;
    // Lowering numbers the values that it makes of one local: `total.1`, `total.2`.
    const local = homesByName.has(name) ? name : name.replace(/\.\d+$/, '');
    const homes = homesByName.get(local) ?? new Set();
    homesByName.set(local, homes);
    for (const home of homesOf(machine, allocated, allocated.mergedInto[value])) homes.add(home);
  }
  const values = [...homesByName].flatMap(([name, homes]) => (homes.size > 0 ? [{ name, homes: [...homes] }] : []));
  return { name: problem.name, values };
}

function homesOf(machine: Machine, { problem, placement }: Allocated, value: ValueId): string[] {
  const homes: string[] = [];
  if (problem.occurrences.count(value) === 0) return homes;
  for (let segment = placement.firstSegment(value); segment < placement.endSegment(value); segment++) {
    const place = placement.placeOf(segment);
    if (isRegister(place)) homes.push(machine.registers[place].name);
    else if (place === REMAT) homes.push('rematerialised');
    else if (placement.slotOf(value) !== NONE) homes.push(`slot ${placement.slotOf(value)}`);
  }
  return homes;
}
