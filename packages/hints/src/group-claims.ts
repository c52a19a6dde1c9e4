import { type AllocatorInput, HintKind, isRegister, NONE, type OperandId, type RegisterId } from '@placement/contracts';
import { Registers, type RegisterSet, type ValueId } from '@placement/contracts';
import type { Claims } from './claims.js';
import { Lineup, type Seating } from './lineup.js';
import type { Occupancy } from './occupancy.js';

/** Through how many groups in a row one choice stakes claims. */
const CLAIM_DEPTH = 3;

/** Keeps a group's places for the members that are still to be placed. */
export class GroupClaims implements Seating {
  readonly lineup: Lineup;

  constructor(
    private readonly input: AllocatorInput,
    private readonly occupancy: Occupancy,
    private readonly claims: Claims,
    private readonly isDecided: Uint8Array,
  ) {
    this.lineup = new Lineup(input.machine, input.problem, input.hints, this);
  }

  registerAt(operand: OperandId): RegisterId {
    const value = this.input.problem.valueOf(operand);
    const home = this.occupancy.homes.homeOf(value);
    return isRegister(home) ? home : this.claims.claimOf(value);
  }

  roomAt(operand: OperandId): RegisterSet {
    const value = this.input.problem.valueOf(operand);
    if (this.isDecided[value] === 1) return Registers.none;
    const free = this.occupancy.freeAmong(this.occupancy.pools[value], value);
    const unclaimed = this.claims.unclaimed(free, value);
    return Registers.isEmpty(unclaimed) ? free : unclaimed;
  }

  /** The value's claim, if that is free, costs no save and is all that it wishes for, as it mostly is. Or else `NONE`. */
  sureClaimOf(value: ValueId): RegisterId {
    const { machine, problem, hints } = this.input;
    const { lineup } = this;
    const claim = this.claims.claimOf(value);
    if (claim === NONE || machine.registers[claim].savedSize > 0) return NONE;
    for (let hint = hints.firstHint(value); hint < hints.endHint(value); hint++) {
      const group = hints.kindOf(hint) === HintKind.Beside ? problem.groupOf(hints.targetOf(hint)) : NONE;
      if (group === NONE || lineup.partAt(hints.targetOf(hint)).of(lineup.leadingWhole(group)) !== claim) return NONE;
    }
    return this.occupancy.isFree(claim, value) ? claim : NONE;
  }

  /** Once a value has or claims a register, each member that waits in one of its groups claims its place beside it. */
  stakeBeside(value: ValueId, depth = CLAIM_DEPTH): void {
    const { hints } = this.input;
    for (let hint = hints.firstHint(value); hint < hints.endHint(value) && depth > 0; hint++) {
      if (hints.kindOf(hint) === HintKind.Beside) this.stakeGroupOf(hints.targetOf(hint), depth);
    }
  }

  private stakeGroupOf(operand: OperandId, depth: number): void {
    const { problem } = this.input;
    const { occupancy, claims, lineup } = this;
    const group = problem.groupOf(operand);
    if (group === NONE) return;
    let whole: RegisterId | undefined;
    for (let member = problem.firstMember(group); member < problem.endMember(group); member++) {
      const value = problem.valueOf(member);
      if (this.isDecided[value] === 1 || claims.claimOf(value) !== NONE) continue;
      const register = lineup.partAt(member).of((whole ??= lineup.leadingWhole(group)));
      if (register === NONE || !Registers.has(occupancy.pools[value], register)) continue;
      if (occupancy.isFree(register, value) && claims.stake(value, register)) this.stakeBeside(value, depth - 1);
    }
  }
}
