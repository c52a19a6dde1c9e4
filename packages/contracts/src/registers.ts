/** Numbers a description's registers, and derives their units, their aliases and what a call keeps of each. */
import { type ClassId, NONE, type RegisterId, type UnitId } from './ids.js';
import type { ClassData } from './machine-description.js';
import { FIRST_WIDE_ID, MASK_BITS } from './register-set.js';

/** One register of a Machine, allocatable or reserved. */
export interface Register {
  readonly name: string;
  readonly classId: ClassId;
  /** Its number in debug information, if the description gives one. */
  readonly dwarf: number | undefined;
  readonly allocatable: boolean;
  /** How many of its low bytes survive a call. */
  readonly savedSize: number;
  /** Whether the description lists it as callee-saved, and not only one that it overlaps. A prologue saves these. */
  readonly isCalleeSaved: boolean;
  /** Lowest first. A register that is made of no others is its own one unit. */
  readonly units: readonly UnitId[];
  /** The byte at which each unit starts. It has the bytes up to the next, and the last has the rest. */
  readonly unitOffsets: readonly number[];
  /** The registers that share a unit with it, itself too, in rising order. */
  readonly aliases: readonly RegisterId[];
}

type Draft = { -readonly [Key in keyof Register]: Register[Key] };

export interface RegisterTable {
  readonly registers: readonly Register[];
  readonly ids: ReadonlyMap<string, RegisterId>;
  /** By class. */
  readonly firstIds: readonly RegisterId[];
}

export function numberRegisters(classes: readonly ClassData[]): RegisterTable {
  const registers: Draft[] = [];
  const ids = new Map<string, RegisterId>();
  const named = (name: string): Draft => registers[ids.get(name) ?? NONE];
  const firstIds = classes.map((data, classId) => {
    while (data.registers.length > MASK_BITS && registers.length < FIRST_WIDE_ID) registers.push(draft('', NONE, []));
    for (const { name, dwarf, madeOf } of data.registers) {
      const register = draft(name, classId, [registers.length], dwarf);
      if (madeOf !== undefined) compose(register, madeOf.map(named), classes);
      ids.set(name, registers.push(register) - 1);
    }
    for (const name of data.order) named(name).allocatable = true;
    for (const { register, size } of data.calleeSaved) {
      named(register).savedSize = size;
      named(register).isCalleeSaved = true;
    }
    return registers.length - data.registers.length;
  });
  if (registers.some((register, id) => register.units.length > 0 && register.units[0] !== id)) {
    findAliases(registers);
    spreadSavedBytes(registers, classes);
  }
  return { registers, ids, firstIds };
}

function draft(name: string, classId: ClassId, units: UnitId[], dwarf?: number): Draft {
  const unitOffsets = [0];
  return {
    name,
    classId,
    dwarf,
    allocatable: false,
    savedSize: 0,
    isCalleeSaved: false,
    units,
    unitOffsets,
    aliases: units,
  };
}

function compose(whole: Draft, pieces: readonly Register[], classes: readonly ClassData[]): void {
  const units: UnitId[] = [];
  const unitOffsets: number[] = [];
  let start = 0;
  for (const piece of pieces) {
    units.push(...piece.units);
    for (const offset of piece.unitOffsets) unitOffsets.push(start + offset);
    start += classes[piece.classId].size;
  }
  whole.units = units;
  whole.unitOffsets = unitOffsets;
}

function findAliases(registers: Draft[]): void {
  const holders = registers.map((): RegisterId[] => []);
  registers.forEach(({ units }, id) => units.forEach((unit) => holders[unit].push(id)));
  for (const register of registers) {
    const { units } = register;
    if (units.length === 1) register.aliases = holders[units[0]];
    if (units.length <= 1) continue;
    const aliases = new Set<RegisterId>();
    for (const unit of units) for (const holder of holders[unit]) aliases.add(holder);
    register.aliases = [...aliases].sort((a, b) => a - b);
  }
}

/** A byte that survives a call does so under each of its names. */
function spreadSavedBytes(registers: Draft[], classes: readonly ClassData[]): void {
  const endOfUnit = ({ unitOffsets, classId }: Register, index: number): number =>
    unitOffsets[index + 1] ?? classes[classId].size;
  const savedOfUnit = registers.map(() => 0);
  for (const register of registers) {
    register.units.forEach((unit, index) => {
      const saved = Math.min(register.savedSize, endOfUnit(register, index)) - register.unitOffsets[index];
      savedOfUnit[unit] = Math.max(savedOfUnit[unit], saved);
    });
  }
  for (const register of registers) {
    let saved = 0;
    register.units.forEach((unit, index) => {
      if (saved === register.unitOffsets[index])
        saved = Math.min(saved + savedOfUnit[unit], endOfUnit(register, index));
    });
    register.savedSize = saved;
  }
}
