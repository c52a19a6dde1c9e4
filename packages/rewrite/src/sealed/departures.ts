import {
  AllocationError,
  Constraint,
  type InstructionId,
  isRegister,
  isSlot,
  type Location,
  NONE,
} from '@placement/contracts';
import { type OperandId, type Problem, type RegisterId, Registers, type RegisterSet } from '@placement/contracts';
import { clearOf } from '../blocking.js';
import { narrowGroup } from '../group-needs.js';
import type { Need } from '../need.js';
import type { Rewriting } from '../rewriting.js';
import { defOn, type Departure, type Landing, terminatorBefore } from './landing.js';
import { outlasting } from './outlasting.js';

/** Defs that one landing reads as one value, and that must therefore have one location. */
interface Bond {
  readonly defs: OperandId[];
  registers: RegisterSet | undefined;
  allowsMemory: boolean;
  slot: Location | undefined;
  register: RegisterId | undefined;
  /** The registers in which each terminator that has none of the defs could carry its own value for the landing. */
  open: RegisterSet | undefined;
}

/** Chooses the locations for each terminator with sealed edges, since its landings depend on what it borrows and defines. */
export function planDepartures(rewriting: Rewriting, landings: readonly Landing[]): Map<InstructionId, Departure> {
  const { problem } = rewriting.input;
  const { chooser } = rewriting;
  const terminators = new Set(landings.flatMap(({ sealed }) => sealed.map((edge) => terminatorBefore(problem, edge))));
  const bonds = findBonds(rewriting, landings);
  const carried = findCarried(problem, landings, bonds);
  for (const terminator of terminators) {
    // An instruction that can't be met by itself is reported as such.
    chooser.choose(terminator);
    narrowOpen(rewriting, terminator, carried.get(terminator) ?? []);
    for (const { def, registers, allowsMemory } of chooser.needs.list.slice(0, chooser.needs.count)) {
      const bond = bonds.get(def);
      if (bond === undefined) continue;
      bond.registers = Registers.intersect(bond.registers ?? registers, registers);
      bond.allowsMemory &&= allowsMemory;
    }
  }
  return new Map(
    [...terminators].map((terminator) => [
      terminator,
      depart(rewriting, terminator, bonds, carried.get(terminator) ?? []),
    ]),
  );
}

/** By terminator: the bonds whose location it must fill beforehand, with a value that it doesn't define. */
function findCarried(
  problem: Problem,
  landings: readonly Landing[],
  bonds: ReadonlyMap<OperandId, Bond>,
): Map<InstructionId, Bond[]> {
  const carried = new Map<InstructionId, Bond[]>();
  for (const { sealed, arrivals } of landings) {
    for (const arrival of arrivals.values()) {
      const defs = sealed.map((edge) => defOn(problem, edge, arrival));
      const bond = bonds.get(defs.find((def) => def !== NONE) ?? NONE);
      if (bond === undefined) continue;
      for (const edge of sealed.filter((_, index) => defs[index] === NONE)) {
        const terminator = terminatorBefore(problem, edge);
        carried.set(terminator, [...(carried.get(terminator) ?? []), bond]);
      }
    }
  }
  return carried;
}

/** Follows a choice of the terminator's locations. */
function narrowOpen(rewriting: Rewriting, terminator: InstructionId, carried: readonly Bond[]): void {
  const { list, count } = rewriting.chooser.needs;
  const taken = list
    .slice(0, count)
    .map((need) => need.chosen)
    .filter(isRegister);
  for (const bond of carried) {
    const open = outlasting(rewriting, terminator, rewriting.input.problem.valueOf(bond.defs[0]), taken);
    bond.open = Registers.intersect(bond.open ?? open, open);
  }
}

function findBonds({ input: { problem } }: Rewriting, landings: readonly Landing[]): Map<OperandId, Bond> {
  const bonds = new Map<OperandId, Bond>();
  for (const { sealed, arrivals } of landings) {
    for (const arrival of arrivals.values()) {
      const defs = sealed.map((edge) => defOn(problem, edge, arrival)).filter((def) => def !== NONE);
      const joined = [...new Set(defs.map((def) => bonds.get(def) ?? newBond(def)))];
      const [bond, ...others] = joined.sort((a, b) => b.defs.length - a.defs.length);
      for (const def of others.flatMap((other) => other.defs)) {
        bond.defs.push(def);
        bonds.set(def, bond);
      }
      for (const def of defs) bonds.set(def, bond);
    }
  }
  return bonds;
}

function newBond(def: OperandId): Bond {
  return {
    defs: [def],
    registers: undefined,
    allowsMemory: true,
    slot: undefined,
    register: undefined,
    open: undefined,
  };
}

function depart(
  rewriting: Rewriting,
  terminator: InstructionId,
  bonds: ReadonlyMap<OperandId, Bond>,
  carried: readonly Bond[],
): Departure {
  const { chooser, occupancy, input } = rewriting;
  const tryChoosing = (narrow: (need: Need) => void): boolean | undefined =>
    chooser.tryChoosing(terminator, (needs) => {
      needs.list.slice(0, needs.count).forEach(narrow);
      for (const choice of needs.choices.slice(0, needs.choiceCount)) narrowGroup(input.machine, choice);
    });
  const keepBond = (need: Need): void => {
    const bond = bonds.get(need.def);
    if (bond?.registers === undefined) return;
    need.registers = Registers.intersect(need.registers, bond.registers);
    need.allowsMemory &&= bond.allowsMemory;
  };
  const leaveRoom = (need: Need): void => {
    keepBond(need);
    need.registers = Registers.intersect(need.registers, bonds.get(need.def)?.open ?? need.registers);
    for (const { register } of carried) {
      if (register !== undefined) need.registers = clearOf(input.machine, need.registers, need.classId, register);
    }
  };
  const isSwapped = tryChoosing(leaveRoom) ?? tryChoosing(keepBond);
  if (isSwapped === undefined) {
    const reason =
      'its results cannot be where the other edges that cannot be split deliver them to the same block; give its edge a block of its own';
    throw new AllocationError('unsplittable', input.problem, terminator, reason);
  }
  narrowOpen(rewriting, terminator, carried);
  const chosen = new Map<OperandId, RegisterId>();
  const defSlots = new Map<OperandId, Location>();
  const borrowed: RegisterId[] = [];
  for (const need of chooser.needs.list.slice(0, chooser.needs.count)) {
    const bond = bonds.get(need.def);
    if (bond !== undefined) {
      bond.allowsMemory = !need.isInRegister;
      bond.registers = need.isInRegister ? Registers.only(need.chosen) : Registers.none;
      if (need.isInRegister) bond.register = need.chosen;
      else defSlots.set(need.def, (bond.slot ??= slotFor(rewriting, bond)));
    }
    if (!isRegister(need.chosen)) continue;
    chosen.set(need.governor, need.chosen);
    const isInPlace = need.def === NONE && need.chosen === need.source;
    if (!isInPlace && Registers.has(occupancy.across(terminator, need.classId), need.chosen))
      borrowed.push(need.chosen);
  }
  return { isSwapped, chosen, defSlots, borrowed, handOvers: [], carried: new Map() };
}

/** A value that has a frame object arrives in that, unless it is tied to an input, which may be wider. */
function slotFor({ input: { problem }, whereabouts, slots }: Rewriting, { defs }: Bond): Location {
  const values = defs.map((def) => problem.valueOf(def));
  const homed = values
    .filter((_, index) => problem.constraintOf(defs[index]) !== Constraint.Tied)
    .find((value) => problem.frameObjectOf(value) !== NONE && isSlot(whereabouts.slotOf(value)));
  return homed === undefined ? slots.takeTemporary(problem.classOf(values[0])) : whereabouts.slotOf(homed);
}
