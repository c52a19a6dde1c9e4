import { type InstructionId, isRegister, type Location, NONE, type RegisterId, Registers } from '@placement/contracts';
import { UNLIMITED } from '@placement/contracts';
import type { Footprint } from './blocking.js';
import type { RewriteInput } from './input.js';
import type { Need } from './need.js';
import type { Occupancy } from './occupancy.js';
import type { SpareRegisters } from './spare-registers.js';

/** With none free, this many registers are weighed, so that a wide class costs no more than a narrow one. */
const MOST_WEIGHED = 16;
/** In moves: a store and a load. */
const BORROWING_COST = 3;

/** Picks the register for a group to fill: the one that takes the fewest edits. */
export class GroupChoice {
  private instruction: InstructionId = 0;
  private best: RegisterId = NONE;
  private bestCost = 0;

  constructor(
    private readonly input: RewriteInput,
    private readonly occupancy: Occupancy,
    private readonly spares: SpareRegisters,
  ) {}

  /** The group must have an untried register. One that overlaps `inTheWay` would make another operand move. */
  cheapest(group: Need, instruction: InstructionId, inTheWay: Footprint): RegisterId {
    const { classId, members, untried } = group;
    this.instruction = instruction;
    this.best = NONE;
    this.bestCost = UNLIMITED;
    for (let index = 0; index < members.length && this.bestCost > 0; index++) {
      this.weighAround(group, members[index], members[index].source);
      this.weighAround(group, members[index], members[index].home);
    }
    if (this.bestCost === 0) return this.best;
    const free = Registers.subtract(untried, this.occupancy.across(instruction, classId));
    if (!Registers.isEmpty(free))
      this.weigh(group, this.spares.choose(classId, Registers.avoiding(free, inTheWay.in(classId))));
    for (let left = untried, tries = 0; Registers.isEmpty(free) && tries < MOST_WEIGHED; tries++) {
      const whole = this.input.machine.firstOf(classId, left);
      if (whole === NONE) break;
      this.weigh(group, whole);
      left = Registers.without(left, whole);
    }
    return this.best;
  }

  private weighAround(group: Need, { part }: Need, location: Location): void {
    if (part === undefined || !isRegister(location)) return;
    const wholes = part.wholesAround(location);
    for (let index = 0; index < wholes.length; index++) {
      const whole = wholes[index];
      if (whole !== this.best && Registers.has(group.untried, whole)) this.weigh(group, whole);
    }
  }

  private weigh({ members }: Need, whole: RegisterId): void {
    let cost = 0;
    for (let index = 0; index < members.length; index++) {
      const member = members[index];
      const register = member.partOf(whole);
      if (member.use !== NONE && register !== member.source) cost++;
      if (member.def !== NONE && register !== member.home) cost++;
      if (member.def === NONE && register === member.source) continue;
      if (Registers.has(this.occupancy.across(this.instruction, member.classId), register)) cost += BORROWING_COST;
    }
    if (cost >= this.bestCost) return;
    this.best = whole;
    this.bestCost = cost;
  }
}
