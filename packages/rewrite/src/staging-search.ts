import { type InstructionId, isRegister, type Location, NONE, NOWHERE, type RegisterId } from '@placement/contracts';
import { newIntegers, Registers, type RegisterSet, type RegisterSetColumn } from '@placement/contracts';
import type { RewriteInput } from './input.js';
import { EMPTY, MEMORY, type Need } from './need.js';
import type { Needs } from './needs.js';
import type { Occupancy } from './occupancy.js';
import type { SpareRegisters } from './spare-registers.js';

/** An instruction that takes more steps back than this counts as one whose constraints can't be met. */
const MOST_RETREATS = 200_000;

/**
 * Chooses a location for each need of one instruction, by a backtracking search that tries the cheapest first. Nearly
 * always each first choice stands. A register that holds another live value is a choice too, the dearest: it is borrowed.
 */
export class StagingSearch {
  /** By register: what the choices so far put there at each point. */
  private readonly heldEarly: Int32Array;
  private readonly heldLate: Int32Array;
  /** By class: the registers where the instruction's inputs are, and where its results belong. */
  private readonly sources: RegisterSetColumn;
  private readonly homes: RegisterSetColumn;
  private instruction: InstructionId = 0;
  private memoryLeft = 0;

  constructor(
    private readonly input: RewriteInput,
    private readonly needs: Needs,
    private readonly occupancy: Occupancy,
    private readonly spares: SpareRegisters,
  ) {
    const { registers, classes } = input.machine;
    this.heldEarly = newIntegers(registers.length).fill(EMPTY);
    this.heldLate = newIntegers(registers.length).fill(EMPTY);
    this.sources = Registers.column(classes.length);
    this.homes = Registers.column(classes.length);
  }

  /** Sets `chosen` in each need, or gives false. */
  solve(instruction: InstructionId): boolean {
    const { list, count } = this.needs;
    this.start(instruction);
    let depth = 0;
    if (count > 0) this.reset(list[0]);
    for (let retreats = 0; depth < count;) {
      if (this.takeNextChoice(list[depth])) {
        if (++depth < count) this.reset(list[depth]);
      } else if (depth > 0 && retreats++ < MOST_RETREATS) {
        this.undo(list[--depth]);
        this.ruleOutLikeChoices(depth);
      } else {
        break;
      }
    }
    for (let index = depth - 1; index >= 0; index--) this.undo(list[index]);
    return depth === count;
  }

  private start(instruction: InstructionId): void {
    const { sources, homes } = this;
    this.instruction = instruction;
    this.memoryLeft = this.input.problem.memoryLimitOf(instruction);
    for (let classId = 0; classId < sources.length; classId++) sources[classId] = homes[classId] = Registers.none;
    for (let index = 0; index < this.needs.count; index++) {
      const { classId, source, home } = this.needs.list[index];
      if (isRegister(source)) sources[classId] = Registers.with(sources[classId], source);
      if (isRegister(home)) homes[classId] = Registers.with(homes[classId], home);
    }
  }

  private reset(need: Need): void {
    need.untried = need.registers;
    need.isMemoryUntried = need.allowsMemory && (need.isState || this.memoryLeft > 0);
  }

  private takeNextChoice(need: Need): boolean {
    for (let choice = this.cheapestUntried(need); choice !== NOWHERE; choice = this.cheapestUntried(need)) {
      need.chosen = choice;
      if (choice === MEMORY) {
        need.isMemoryUntried = false;
        if (!need.isState) this.memoryLeft--;
        return true;
      }
      need.untried = Registers.without(need.untried, choice);
      if (!agrees(this.heldEarly[choice], need.early) || !agrees(this.heldLate[choice], need.late)) continue;
      need.displacedEarly = this.heldEarly[choice];
      need.displacedLate = this.heldLate[choice];
      if (need.early !== EMPTY) this.heldEarly[choice] = need.early;
      if (need.late !== EMPTY) this.heldLate[choice] = need.late;
      return true;
    }
    return false;
  }

  private undo(need: Need): void {
    if (need.chosen === MEMORY) {
      if (!need.isState) this.memoryLeft++;
      return;
    }
    this.heldEarly[need.chosen] = need.displacedEarly;
    this.heldLate[need.chosen] = need.displacedLate;
  }

  private cheapestUntried(need: Need): Location {
    const { classId, source, home, untried } = need;
    if (need.def === NONE && holds(untried, source)) return source;
    if (need.isMemoryUntried && need.prefersMemory) return MEMORY;
    const unborrowed = Registers.subtract(untried, this.occupancy.across(this.instruction, classId));
    const otherSources = isRegister(source) ? Registers.without(this.sources[classId], source) : this.sources[classId];
    const undisturbed = need.early === EMPTY ? unborrowed : Registers.subtract(unborrowed, otherSources);
    if (holds(undisturbed, home)) return home;
    if (holds(undisturbed, source)) return source;
    const free = need.late === EMPTY ? undisturbed : Registers.subtract(undisturbed, this.homes[classId]);
    if (!Registers.isEmpty(free)) return this.spares.choose(classId, free);
    if (!Registers.isEmpty(unborrowed)) return this.spares.choose(classId, unborrowed);
    if (need.isMemoryUntried) return MEMORY;
    return Registers.isEmpty(untried) ? NOWHERE : this.spares.choose(classId, untried);
  }

  /** A register that the later needs can't tell from the one that failed would fail too. This keeps the search small. */
  private ruleOutLikeChoices(depth: number): void {
    const { list, count } = this.needs;
    const need = list[depth];
    const failed: RegisterId = need.chosen;
    if (failed === MEMORY) return;
    let alike = need.untried;
    for (let index = depth + 1; index < count; index++) {
      const { classId, registers } = list[index];
      if (classId !== need.classId) continue;
      alike = Registers.has(registers, failed)
        ? Registers.intersect(alike, registers)
        : Registers.subtract(alike, registers);
    }
    for (const register of this.input.machine.membersOf(need.classId, alike)) {
      if (this.heldEarly[register] !== this.heldEarly[failed] || this.heldLate[register] !== this.heldLate[failed])
        continue;
      need.untried = Registers.without(need.untried, register);
    }
  }
}

function holds(set: RegisterSet, location: Location): boolean {
  return isRegister(location) && Registers.has(set, location);
}

function agrees(held: number, wanted: number): boolean {
  return held === EMPTY || wanted === EMPTY || held === wanted;
}
