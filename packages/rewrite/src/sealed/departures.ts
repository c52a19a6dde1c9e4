import { AllocationError, type InstructionId, isRegister, isSlot, type Location, NONE } from '@placement/contracts';
import { type Machine, type OperandId, type RegisterId, Registers, type RegisterSet } from '@placement/contracts';
import { narrowGroup } from '../group-needs.js';
import type { Needs } from '../needs.js';
import type { Rewriting } from '../rewriting.js';
import { defOn, type Departure, type Landing, terminatorBefore } from './landing.js';

/** Defs that one landing reads as one value, and that must therefore have one location. */
interface Bond {
  readonly defs: OperandId[];
  registers: RegisterSet | undefined;
  allowsMemory: boolean;
  slot: Location | undefined;
}

/** Chooses the locations for each terminator with sealed edges, since its landings depend on what it borrows and defines. */
export function planDepartures(rewriting: Rewriting, landings: readonly Landing[]): Map<InstructionId, Departure> {
  const { problem } = rewriting.input;
  const { chooser } = rewriting;
  const terminators = new Set(landings.flatMap(({ sealed }) => sealed.map((edge) => terminatorBefore(problem, edge))));
  const bonds = findBonds(rewriting, landings);
  for (const terminator of terminators) {
    // An instruction that can't be met by itself is reported as such.
    chooser.choose(terminator);
    for (const { def, registers, allowsMemory } of chooser.needs.list.slice(0, chooser.needs.count)) {
      const bond = bonds.get(def);
      if (bond === undefined) continue;
      bond.registers = Registers.intersect(bond.registers ?? registers, registers);
      bond.allowsMemory &&= allowsMemory;
    }
  }
  return new Map([...terminators].map((terminator) => [terminator, depart(rewriting, terminator, bonds)]));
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
  return { defs: [def], registers: undefined, allowsMemory: true, slot: undefined };
}

function depart(rewriting: Rewriting, terminator: InstructionId, bonds: ReadonlyMap<OperandId, Bond>): Departure {
  const { chooser, occupancy, input } = rewriting;
  const isSwapped = chooser.tryChoosing(terminator, (needs) => narrow(input.machine, needs, bonds));
  if (isSwapped === undefined) {
    const reason = 'its results cannot be where the other edges that cannot be split deliver them to the same block';
    throw new AllocationError('unsatisfiable', input.problem, terminator, reason);
  }
  const chosen = new Map<OperandId, RegisterId>();
  const defSlots = new Map<OperandId, Location>();
  const borrowed: RegisterId[] = [];
  for (const need of chooser.needs.list.slice(0, chooser.needs.count)) {
    const bond = bonds.get(need.def);
    if (bond !== undefined) {
      bond.allowsMemory = !need.isInRegister;
      bond.registers = need.isInRegister ? Registers.only(need.chosen) : Registers.none;
      if (!need.isInRegister) defSlots.set(need.def, (bond.slot ??= slotFor(rewriting, bond)));
    }
    if (!isRegister(need.chosen)) continue;
    chosen.set(need.governor, need.chosen);
    const isInPlace = need.def === NONE && need.chosen === need.source;
    if (!isInPlace && Registers.has(occupancy.across(terminator, need.classId), need.chosen))
      borrowed.push(need.chosen);
  }
  return { isSwapped, chosen, defSlots, borrowed, handOvers: [], carried: new Map() };
}

function narrow(machine: Machine, needs: Needs, bonds: ReadonlyMap<OperandId, Bond>): void {
  for (const need of needs.list.slice(0, needs.count)) {
    const bond = bonds.get(need.def);
    if (bond?.registers === undefined) continue;
    need.registers = Registers.intersect(need.registers, bond.registers);
    need.allowsMemory &&= bond.allowsMemory;
  }
  for (const choice of needs.choices.slice(0, needs.choiceCount)) narrowGroup(machine, choice);
}

/** A value that has a frame object arrives in that. */
function slotFor({ input: { problem }, whereabouts, slots }: Rewriting, { defs }: Bond): Location {
  const values = defs.map((def) => problem.valueOf(def));
  const homed = values.find((value) => problem.frameObjectOf(value) !== NONE && isSlot(whereabouts.slotOf(value)));
  return homed === undefined ? slots.takeTemporary(problem.classOf(values[0])) : whereabouts.slotOf(homed);
}
