import { Machine } from '@placement/contracts';

/** The most registers in a class that can be spilled. */
export const WIDEST_TWIN = 1024;

const twins = new WeakMap<Machine, Machine>();

/** The same registers, but any value may be on the stack, out of the way of those that a trial is about. */
export function spillableTwin(machine: Machine): Machine {
  if (!machine.hasUnspillable) return machine;
  const { name, classes } = machine.data;
  const twin =
    twins.get(machine) ?? new Machine({ name, classes: classes.map((data) => ({ ...data, spillable: true })) });
  twins.set(machine, twin);
  return twin;
}
