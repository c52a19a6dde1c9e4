import { Machine, type RegisterSize } from '@placement/contracts';

/** Each class's name, and the bytes in one of its registers. */
export type ClassSizes = Readonly<Record<string, RegisterSize>>;

/** Up to here a class's sets are masks, which are the quickest. */
export const LEAST_REGISTERS = 32;
/** What a Machine allows a class that can't be spilled. */
export const MOST_REGISTERS = 16_384;
const MOST_MACHINES_KEPT = 32;

const machines = new Map<string, Machine>();

/** Class `r` has `r0`, `r1` and so on, and class `i32` has `i32_0`. */
export function prefixOf(className: string): string {
  return /\d$/.test(className) ? `${className}_` : className;
}

/** A Machine with so many registers in each class. None can be spilled, and a call keeps them all. */
export function virtualMachine(sizes: ClassSizes, counts: readonly number[]): Machine {
  const key = JSON.stringify([Object.entries(sizes).map(([name, size]) => [name, typeof size, `${size}`]), counts]);
  const known = machines.get(key);
  if (known !== undefined) return known;
  const classes = Object.entries(sizes).map(([name, size], classId) => {
    const order = Array.from({ length: counts[classId] }, (_, number) => `${prefixOf(name)}${number}`);
    const calleeSaved = order.map((register) => ({ register, size }));
    return { name, size, registers: order.map((name) => ({ name })), order, calleeSaved, spillable: false };
  });
  const machine = new Machine({ name: 'virtual', classes });
  if (machines.size === MOST_MACHINES_KEPT) machines.clear();
  machines.set(key, machine);
  return machine;
}
