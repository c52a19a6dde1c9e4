import { type AllocatorInput, type GroupId, HintKind, isRegister, NONE, type OperandId } from '@placement/contracts';
import { type RegisterId, Registers, type ValueId } from '@placement/contracts';
import type { Lineup, RegisterChooser } from '@placement/hints';
import type { Tenants } from './tenants.js';

/**
 * What each member of a group that is out of line is taken to cost, in loads. It is more than the move and the borrowed
 * register, since the room that is cleared serves later groups too.
 */
const MEMBER_STAKE = 4;
const DEEPEST_LOOP = 8;
/** How many registers one search tries. In a wider class they take turns. */
const MOST_CONTESTED = 8;

/**
 * Clears room for a group that found none. Without this a full file never regains a whole register: each hole that opens
 * is narrow, and is filled at once.
 */
export class GroupEvictions {
  private contested = 0;

  constructor(
    private readonly input: AllocatorInput,
    private readonly chooser: RegisterChooser,
    private readonly lineup: Lineup,
    private readonly tenants: Tenants,
  ) {}

  /** For the value that the scan has just tried to place. If that pays, it takes back the value's register and evicts others. */
  evictFor(value: ValueId): ValueId[] | undefined {
    const { problem, hints } = this.input;
    for (let hint = hints.firstHint(value); hint < hints.endHint(value); hint++) {
      const group = hints.kindOf(hint) === HintKind.Beside ? problem.groupOf(hints.targetOf(hint)) : NONE;
      // Its earlier groups would fall out of line if it moved for a later one.
      if (group !== NONE) return this.lineup.isInLine(group) ? undefined : this.clearFor(group, value);
    }
    return undefined;
  }

  private clearFor(group: GroupId, value: ValueId): ValueId[] | undefined {
    const { machine, problem, liveness, weights } = this.input;
    const { lineup, tenants } = this;
    const start = liveness.from(liveness.firstRange(value));
    const waiting: OperandId[] = [];
    let { order: wholes } = machine.classes[problem.classOfGroup(group)];
    for (let member = problem.firstMember(group); member < problem.endMember(group); member++) {
      const home = this.chooser.homes.homeOf(problem.valueOf(member));
      const isAhead = liveness.from(liveness.firstRange(problem.valueOf(member))) >= start;
      if (isRegister(home) && problem.valueOf(member) !== value) wholes = lineup.partAt(member).wholesAround(home);
      else if (isAhead) waiting.push(member);
    }
    const depth = weights.loopDepthOf(problem.flow.blockOf(problem.flow.instructionOf(problem.firstMember(group))));
    const size = problem.endMember(group) - problem.firstMember(group);
    let lowestCost = MEMBER_STAKE * size * 10 ** Math.min(depth, DEEPEST_LOOP);
    let cheapest = NONE;
    for (let tried = 0; tried < wholes.length && tried < MOST_CONTESTED; tried++) {
      const whole = wholes[this.contested++ % wholes.length];
      const cost = this.costToClear(whole, waiting, value, lowestCost);
      if (cost < lowestCost) [cheapest, lowestCost] = [whole, cost];
    }
    if (cheapest === NONE) return undefined;
    const evicted: ValueId[] = [];
    tenants.moveOut(value);
    for (const member of waiting) tenants.clear(lineup.partAt(member).of(cheapest), problem.valueOf(member), evicted);
    for (const member of waiting) this.chooser.claim(problem.valueOf(member), lineup.partAt(member).of(cheapest));
    return evicted;
  }

  private costToClear(whole: RegisterId, members: readonly OperandId[], present: ValueId, limit: number): number {
    let cost = 0;
    for (let index = 0; index < members.length && cost < limit; index++) {
      const value = this.input.problem.valueOf(members[index]);
      const register = this.lineup.partAt(members[index]).of(whole);
      if (register === NONE) return Infinity;
      cost += this.tenants.costToClear(register, value, present, limit - cost);
      if (cost < limit && !Registers.has(this.chooser.pools[value], register)) return Infinity;
    }
    return cost;
  }
}
