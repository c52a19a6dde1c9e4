import * as z from 'zod';
import { type Fault, parseContract, refinement } from './columns.js';
import { type ClassId, NONE, type RegisterId, type SubsetId } from './ids.js';
import { Registers, type RegisterSet } from './register-set.js';

export const MOST_REGISTERS = 32;
const MOST_CLASSES = 256;
const name = z.string().min(1);
const bytes = z.literal([1, 2, 4, 8, 16, 32, 64]);

const classSchema = z.strictObject({
  name,
  /** The bytes in one register. */
  size: bytes,
  registers: z
    .array(z.strictObject({ name, dwarf: z.int().nonnegative().optional() }))
    .max(MOST_REGISTERS, `a class has at most ${MOST_REGISTERS} registers`),
  /** The allocatable registers, best first. The others are reserved, and never tracked. */
  order: z.array(name).min(1),
  /** A call keeps the low `size` bytes of each of these, and destroys all else. */
  calleeSaved: z.array(z.strictObject({ register: name, size: bytes })).default([]),
  argumentStaging: z.array(name).default([]),
  scratchShared: z.array(name).default([]),
  subsets: z.array(z.strictObject({ name, registers: z.array(name).min(1) })).default([]),
});
type ClassData = z.output<typeof classSchema>;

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

function classFault(data: ClassData): Fault {
  const saved = data.calleeSaved.map((entry) => entry.register);
  const unknown = data.order.find((entry) => !data.registers.some((register) => register.name === entry));
  if (unknown !== undefined) return `class \`${data.name}\` has no register \`${unknown}\``;
  const roles = [saved, data.argumentStaging, data.scratchShared, ...data.subsets.map((subset) => subset.registers)];
  const reserved = roles.flat().find((entry) => !data.order.includes(entry));
  if (reserved !== undefined) return `\`${reserved}\` is not an allocatable register of class \`${data.name}\``;
  return repeatFault('register', data.order) ?? repeatFault('callee-saved register', saved);
}

function machineFault(classes: ClassData[]): Fault {
  const names = (entries: { name: string }[]): string[] => entries.map((entry) => entry.name);
  return (
    repeatFault('class', names(classes)) ??
    repeatFault('register', names(classes.flatMap((data) => data.registers))) ??
    repeatFault('subset', names(classes.flatMap((data) => data.subsets))) ??
    classes.map(classFault).find((fault) => fault !== undefined)
  );
}

export interface RegisterClass {
  readonly id: ClassId;
  readonly name: string;
  readonly size: number;
  readonly order: readonly RegisterId[];
  readonly allocatable: RegisterSet;
  /** Those of which a call keeps at least a part. */
  readonly calleeSaved: RegisterSet;
  readonly argumentStaging: RegisterSet;
  readonly scratchShared: RegisterSet;
}

export interface Register {
  readonly name: string;
  readonly classId: ClassId;
  readonly dwarf: number | undefined;
  readonly allocatable: boolean;
  /** How many of its low bytes survive a call. */
  readonly savedSize: number;
}

export interface Subset {
  readonly name: string;
  readonly classId: ClassId;
  readonly registers: RegisterSet;
}

/** A register file and its calling convention. No two registers overlap. */
export class Machine {
  readonly data: MachineData;
  readonly name: string;
  readonly classes: readonly RegisterClass[];
  readonly registers: readonly Register[];
  readonly subsets: readonly Subset[];
  /** By class, and then by the logarithm of a value's size. */
  private readonly callClobbers: RegisterSet[][];

  constructor(description: MachineDescription) {
    this.data = parseContract('Machine', machineSchema, description);
    this.name = this.data.name;
    const { classes } = this.data;
    this.registers = classes.flatMap((data, classId) =>
      data.registers.map(({ name, dwarf }) => ({
        name,
        classId,
        dwarf,
        allocatable: data.order.includes(name),
        savedSize: data.calleeSaved.find((saved) => saved.register === name)?.size ?? 0,
      })),
    );
    const ids = (names: string[]): RegisterId[] => names.map((entry) => this.registerNamed(entry));
    this.classes = classes.map((data, id) => ({
      id,
      name: data.name,
      size: data.size,
      order: ids(data.order),
      allocatable: Registers.of(ids(data.order)),
      calleeSaved: Registers.of(ids(data.calleeSaved.map((saved) => saved.register))),
      argumentStaging: Registers.of(ids(data.argumentStaging)),
      scratchShared: Registers.of(ids(data.scratchShared)),
    }));
    this.subsets = classes.flatMap((data, classId) =>
      data.subsets.map(({ name, registers }) => ({ name, classId, registers: Registers.of(ids(registers)) })),
    );
    this.callClobbers = this.classes.map(({ order }) =>
      [...bytes.values].map((size) => Registers.of(order.filter((id) => this.registers[id].savedSize < size))),
    );
  }

  /** Gives `NONE` for an unknown name, as `classNamed` and `subsetNamed` do. */
  registerNamed(name: string): RegisterId {
    return this.registers.findIndex((register) => register.name === name);
  }

  classNamed(name: string): ClassId {
    return this.classes.findIndex((registerClass) => registerClass.name === name);
  }

  subsetNamed(name: string): SubsetId {
    return this.subsets.findIndex((subset) => subset.name === name);
  }

  /** The registers in which a value of this size would not survive a call. */
  clobberedByCall(classId: ClassId, size: number): RegisterSet {
    return this.callClobbers[classId][31 - Math.clz32(size)];
  }

  /** The set's first register in allocation order, or `NONE`. */
  firstOf(classId: ClassId, set: RegisterSet): RegisterId {
    if (Registers.isEmpty(set)) return NONE;
    const { order } = this.classes[classId];
    for (let index = 0; index < order.length; index++) if (Registers.has(set, order[index])) return order[index];
    return NONE;
  }

  /** The set's registers in allocation order. */
  membersOf(classId: ClassId, set: RegisterSet): RegisterId[] {
    return this.classes[classId].order.filter((register) => Registers.has(set, register));
  }
}
