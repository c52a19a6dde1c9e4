import * as z from 'zod/mini';
import { type Fault } from './columns.js';
import { refinement, type ShapeOf } from './schema-check.js';

const MOST_REGISTERS = 1024;
/** A virtual machine's registers stand in for its stack, so it needs more. */
export const MOST_UNSPILLABLE_REGISTERS = 16_384;
const MOST_CLASSES = 256;
/** Each register lists all that overlap it, which takes the square of this. */
const MOST_HOLDERS = 256;

/** The bytes that a register can have. */
export type RegisterSize = 1 | 2 | 4 | 8 | 16 | 32 | 64;
export const SIZES: readonly RegisterSize[] = [1, 2, 4, 8, 16, 32, 64];

/** A way to save registers in less code than a store each: by pushes, or two to an instruction. */
export type CompactSaves = 'pushed' | 'paired';

/** One class of a `MachineDescription`. Each list names registers of this class, but for `madeOf`. */
export interface ClassDescription {
  name: string;
  size: RegisterSize;
  registers: {
    name: string;
    /** Its number in debug information. */
    dwarf?: number;
    /** The registers of earlier classes that lie in it, end to end from its lowest byte. */
    madeOf?: string[];
  }[];
  /** The allocatable registers, best first. The others are reserved, and never tracked. */
  order: string[];
  /** A call keeps the low `size` bytes of each of these, and destroys all else. */
  calleeSaved?: { register: string; size: RegisterSize }[];
  /** How a prologue saves them. By default each takes a store. */
  saves?: CompactSaves;
  /** Those that are loaded with a call's arguments. */
  argumentStaging?: string[];
  /** Those that an allocator with `leavesScratch` leaves for the rewriter and `scratch-pass`. */
  scratchShared?: string[];
  /** Sets of registers to which an operand can be held by name. */
  subsets?: { name: string; registers: string[] }[];
  /** False where no slot can hold its values, as for flags. */
  spillable?: boolean;
}

/** A register file as plain data, which `new Machine` takes. */
export interface MachineDescription {
  name: string;
  classes: ClassDescription[];
}

/** A `MachineDescription` in which each list that was left out is empty. */
export interface MachineData extends MachineDescription {
  classes: (ClassDescription &
    Required<Pick<ClassDescription, 'calleeSaved' | 'argumentStaging' | 'scratchShared' | 'subsets'>>)[];
}
export type ClassData = MachineData['classes'][number];

const name = z.string().check(z.minLength(1));
const names = z.array(name).check(z.minLength(1));
// The names keep each union's order, which varies between builds, out of the API report.
const bytes: z.ZodMiniType<RegisterSize, RegisterSize> = z.literal(SIZES);
const compactSaves: z.ZodMiniType<CompactSaves, CompactSaves> = z.literal(['pushed', 'paired']);

const registerSchema = z.strictObject({
  name,
  dwarf: z.optional(z.int().check(z.gte(0))),
  madeOf: z.optional(names),
} satisfies ShapeOf<ClassData['registers'][number]>);

const classSchema = z.strictObject({
  name,
  size: bytes,
  registers: z.array(registerSchema),
  order: names,
  calleeSaved: z._default(z.array(z.strictObject({ register: name, size: bytes })), []),
  saves: z.optional(compactSaves),
  argumentStaging: z._default(z.array(name), []),
  scratchShared: z._default(z.array(name), []),
  subsets: z._default(z.array(z.strictObject({ name, registers: names })), []),
  spillable: z.optional(z.boolean()),
} satisfies ShapeOf<ClassData>);

export const machineShape = z
  .strictObject({
    name,
    classes: z
      .array(classSchema)
      .check(z.minLength(1), z.maxLength(MOST_CLASSES, `a machine has at most ${MOST_CLASSES} classes`)),
  } satisfies ShapeOf<MachineData>)
  .check(refinement(({ classes }) => machineFault(classes)));

function repeatFault(what: string, list: string[]): Fault {
  const seen = new Set<string>();
  const repeated = list.find((entry) => seen.size === seen.add(entry).size);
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
