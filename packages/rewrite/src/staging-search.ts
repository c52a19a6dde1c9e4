import { type InstructionId, isRegister, type Location, NONE, NOWHERE, type RegisterId } from '@placement/contracts';
import { Registers, type RegisterSet } from '@placement/contracts';
import { Footprint } from './blocking.js';
import { GroupChoice } from './group-choice.js';
import { Holdings } from './holdings.js';
import type { RewriteInput } from './input.js';
import { likeChoices } from './like-choices.js';
import { EMPTY, MEMORY, type Need, NO_MEMBERS } from './need.js';
import type { Needs } from './needs.js';
import type { Occupancy } from './occupancy.js';
import type { SpareRegisters } from './spare-registers.js';

/** A search gives up after this many steps back. */
const MOST_RETREATS = 200_000;
const EVERY_BANK = -1;

/**
 * Chooses a location for each need of one instruction, by a backtracking search that tries the cheapest first. Nearly
 * always each first choice stands. A register that holds another live value is a choice too, the dearest: it is borrowed.
 */
export class StagingSearch {
  private readonly holdings: Holdings;
  private groupChoice: GroupChoice | undefined = undefined;
  /** Where the instruction's inputs are, and where its results belong. */
  private readonly sources: Footprint;
  private readonly homes: Footprint;
  private hasFootprints = false;
  private instruction: InstructionId = 0;
  private memoryLeft = 0;
  /** Whether it takes the lowest register and not the cheapest: cheap choices can leave no room for a wide one. */
  private packs = false;

  constructor(
    private readonly input: RewriteInput,
    private readonly needs: Needs,
    private readonly occupancy: Occupancy,
    private readonly spares: SpareRegisters,
  ) {
    const { machine } = input;
    this.holdings = new Holdings(machine);
    this.sources = new Footprint(machine);
    this.homes = new Footprint(machine);
  }

  /** Sets `chosen` in each need, or gives false. */
  solve(instruction: InstructionId): boolean {
    return this.search(instruction, false) ?? this.search(instruction, true) ?? false;
  }

  /** Gives `undefined` if it has given up. */
  private search(instruction: InstructionId, packs: boolean): boolean | undefined {
    const { choices, choiceCount: count } = this.needs;
    this.packs = packs;
    this.start(instruction);
    let depth = 0;
    if (count > 0) this.reset(choices[0]);
    for (let retreats = 0; depth >= 0 && depth < count;) {
      if (this.takeNextChoice(choices[depth])) {
        if (++depth < count) this.reset(choices[depth]);
      } else if (retreats++ < MOST_RETREATS) {
        depth = this.retreat(depth);
      } else {
        break;
      }
    }
    for (let index = depth - 1; index >= 0; index--) this.undo(choices[index]);
    return depth >= 0 && depth < count ? undefined : depth === count;
  }

  /** Undoes the choices back to the latest that may be at fault, and gives its depth. It passes those of other banks. */
  private retreat(failedAt: number): number {
    const { choices, choiceCount } = this.needs;
    const blame = choices[failedAt].blame | this.bankBitOf(choices[failedAt]);
    for (let depth = failedAt - 1; depth >= 0; depth--) {
      const need = choices[depth];
      this.undo(need);
      if ((blame & this.bankBitOf(need)) === 0) continue;
      need.blame |= blame;
      if (need.chosen === MEMORY) return depth;
      const alike = likeChoices(this.input.machine, this.holdings, need, choices.slice(depth + 1, choiceCount));
      need.untried = Registers.subtract(need.untried, alike);
      return depth;
    }
    return NONE;
  }

  /** Banks that share a bit are only blamed more often. */
  private bankBitOf({ classId }: Need): number {
    return 1 << this.input.machine.classes[classId].bank;
  }

  private start(instruction: InstructionId): void {
    this.instruction = instruction;
    this.memoryLeft = this.input.problem.memoryLimitOf(instruction);
    this.hasFootprints = false;
  }

  /** An instruction whose operands each have one choice, as most calls do, gets by without. */
  private findFootprints(): void {
    const { sources, homes } = this;
    this.hasFootprints = true;
    sources.clear();
    homes.clear();
    for (let index = 0; index < this.needs.count; index++) {
      const { source, home } = this.needs.list[index];
      if (isRegister(source)) sources.add(source);
      if (isRegister(home)) homes.add(home);
    }
  }

  private reset(need: Need): void {
    need.untried = need.registers;
    need.isMemoryUntried = need.allowsMemory && (need.isState || this.memoryLeft > 0);
    need.blame = need.allowsMemory && !need.isMemoryUntried ? EVERY_BANK : 0;
  }

  private takeNextChoice(need: Need): boolean {
    if (need.members !== NO_MEMBERS) return this.takeNextWhole(need);
    for (let choice = this.cheapestUntried(need); choice !== NOWHERE; choice = this.cheapestUntried(need)) {
      if (choice === MEMORY) {
        need.chosen = MEMORY;
        need.isMemoryUntried = false;
        if (!need.isState) this.memoryLeft--;
        return true;
      }
      need.untried = Registers.without(need.untried, choice);
      if (this.holdings.tryTaking(need, choice)) return true;
    }
    return false;
  }

  private takeNextWhole(group: Need): boolean {
    const groupChoice = (this.groupChoice ??= new GroupChoice(this.input, this.occupancy, this.spares));
    if (!this.hasFootprints) this.findFootprints();
    const inTheWay = group.members[0].early === EMPTY ? this.homes : this.sources;
    while (!Registers.isEmpty(group.untried)) {
      group.chosen = this.packs ? this.lowestUntried(group) : groupChoice.cheapest(group, this.instruction, inTheWay);
      group.untried = Registers.without(group.untried, group.chosen);
      if (this.tryFilling(group.members, group.chosen)) return true;
    }
    return false;
  }

  private tryFilling(members: readonly Need[], whole: RegisterId): boolean {
    for (let index = 0; index < members.length; index++) {
      if (this.holdings.tryTaking(members[index], members[index].partOf(whole))) continue;
      while (index > 0) this.holdings.release(members[--index]);
      return false;
    }
    return true;
  }

  private undo(need: Need): void {
    const { members } = need;
    if (members !== NO_MEMBERS) {
      for (let index = members.length - 1; index >= 0; index--) this.holdings.release(members[index]);
    } else if (need.chosen !== MEMORY) this.holdings.release(need);
    else if (!need.isState) this.memoryLeft++;
  }

  private otherSources({ classId, source }: Need): RegisterSet {
    const sources = this.sources.in(classId);
    return isRegister(source) ? Registers.without(sources, source) : sources;
  }

  private lowestUntried({ classId, untried }: Need): RegisterId {
    return Math.min(...this.input.machine.membersOf(classId, untried));
  }

  private cheapestUntried(need: Need): Location {
    const { classId, source, home, untried } = need;
    if (this.packs && !Registers.isEmpty(untried)) return need.isMemoryUntried ? MEMORY : this.lowestUntried(need);
    if (need.def === NONE && holds(untried, source)) return source;
    if (need.isMemoryUntried && need.prefersMemory) return MEMORY;
    if (need.fixed !== NONE) return Registers.isEmpty(untried) ? NOWHERE : need.fixed;
    if (!this.hasFootprints) this.findFootprints();
    const unborrowed = Registers.subtract(untried, this.occupancy.across(this.instruction, classId));
    const undisturbed = need.early === EMPTY ? unborrowed : Registers.subtract(unborrowed, this.otherSources(need));
    if (holds(undisturbed, home)) return home;
    if (holds(undisturbed, source)) return source;
    const free = need.late === EMPTY ? undisturbed : Registers.subtract(undisturbed, this.homes.in(classId));
    if (!Registers.isEmpty(free)) return this.spares.choose(classId, free);
    if (!Registers.isEmpty(unborrowed)) return this.spares.choose(classId, unborrowed);
    if (need.isMemoryUntried) return MEMORY;
    return Registers.isEmpty(untried) ? NOWHERE : this.spares.choose(classId, untried);
  }
}

function holds(set: RegisterSet, location: Location): boolean {
  return isRegister(location) && Registers.has(set, location);
}
