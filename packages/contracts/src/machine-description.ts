import * as z from 'zod';
import { type Fault, refinement } from './columns.js';

const MOST_REGISTERS = 1024;
/** A virtual machine's registers stand in for its stack, so it needs more. */
export const MOST_UNSPILLABLE_REGISTERS = 16_384;
const MOST_CLASSES = 256;
/** Each register lists all that overlap it, which takes the square of this. */
const MOST_HOLDERS = 256;
export const SIZES = [1, 2, 4, 8, 16, 32, 64] as const;
const name = z.string().min(1);
const bytes = z.literal(SIZES);

const registerSchema = z.strictObject({
  name,
  dwarf: z.int().nonnegative().optional(),
  /** The registers of earlier classes that lie in it, end to end from its lowest byte. */
  madeOf: z.array(name).min(1).optional(),
});

const classSchema = z.strictObject({
  name,
  /** The bytes in one register. */
  size: bytes,
  registers: z.array(registerSchema),
  /** The allocatable registers, best first. The others are reserved, and never tracked. */
  order: z.array(name).min(1),
  /** A call keeps the low `size` bytes of each of these, and destroys all else. */
  calleeSaved: z.array(z.strictObject({ register: name, size: bytes })).default([]),
  argumentStaging: z.array(name).default([]),
  scratchShared: z.array(name).default([]),
  subsets: z.array(z.strictObject({ name, registers: z.array(name).min(1) })).default([]),
  /** False where no slot can hold its values, as for flags. */
  spillable: z.boolean().optional(),
});
export type ClassData = z.output<typeof classSchema>;

export const machineSchema = z
  .strictObject({
    name,
    classes: z.array(classSchema).min(1).max(MOST_CLASSES, `a machine has at most ${MOST_CLASSES} classes`),
  })
  .check(refinement(({ classes }) => machineFault(classes)));
export type MachineDescription = z.input<typeof machineSchema>;
export type MachineData = z.output<typeof machineSchema>;

function repeatFault(what: string, names: string[]): Fault {
  const seen = new Set<string>();
  const repeated = names.find((entry) => seen.size === seen.add(entry).size);
  return repeated === undefined ? undefined : `${what} \`${repeated}\` stands twice`;
}

function namesOf(entries: { name: string }[]): string[] {
  return entries.map((entry) => entry.name);
}

function classFault(data: ClassData): Fault {
  const most = data.spillable === false ? MOST_UNSPILLABLE_REGISTERS : MOST_REGISTERS;
  if (data.registers.length > most) return `class \`${data.name}\` may have at most ${most} registers`;
  const saved = data.calleeSaved.map((entry) => entry.register);
  const known = new Set(namesOf(data.registers));
  const unknown = data.order.find((entry) => !known.has(entry));
  if (unknown !== undefined) return `class \`${data.name}\` has no register \`${unknown}\``;
  const roles = [saved, data.argumentStaging, data.scratchShared, ...data.subsets.map((subset) => subset.registers)];
  const allocatable = new Set(data.order);
  const reserved = roles.flat().find((entry) => !allocatable.has(entry));
  if (reserved !== undefined) return `\`${reserved}\` is not an allocatable register of class \`${data.name}\``;
  return repeatFault('register', data.order) ?? repeatFault('callee-saved register', saved);
}

function overlapFault(classes: ClassData[]): Fault {
  const earlier = new Map<string, { data: ClassData; units: string[] }>();
  const holderCounts = new Map<string, number>();
  for (const data of classes) {
    for (const { name, madeOf = [] } of data.registers) {
      let size = 0;
      const units: string[] = [];
      for (const piece of madeOf) {
        const inner = earlier.get(piece);
        if (inner === undefined || inner.data === data) {
          return `\`${name}\` is made of \`${piece}\`, which is no register of an earlier class`;
        }
        if ((inner.data.spillable === false) !== (data.spillable === false)) {
          return `classes \`${inner.data.name}\` and \`${data.name}\` overlap, so both or neither must be spillable`;
        }
        size += inner.data.size;
        units.push(...inner.units);
      }
      if (size > data.size) return `\`${name}\` has ${data.size} bytes, but is made of ${size}`;
      if (new Set(units).size < units.length) return `\`${name}\` is made of registers that overlap each other`;
      for (const unit of units) {
        const count = (holderCounts.get(unit) ?? 0) + 1;
        if (count > MOST_HOLDERS)
          return `\`${unit}\` may lie in at most ${MOST_HOLDERS} registers, and \`${name}\` is one more`;
        holderCounts.set(unit, count);
      }
      earlier.set(name, { data, units: units.length > 0 ? units : [name] });
    }
  }
  return undefined;
}

function machineFault(classes: ClassData[]): Fault {
  const registers = classes.flatMap((data) => data.registers);
  return (
    repeatFault('class', namesOf(classes)) ??
    repeatFault('register', namesOf(registers)) ??
    repeatFault('subset', namesOf(classes.flatMap((data) => data.subsets))) ??
    classes.map(classFault).find((fault) => fault !== undefined) ??
    (registers.some((register) => register.madeOf !== undefined) ? overlapFault(classes) : undefined)
  );
}
