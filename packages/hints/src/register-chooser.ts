import { type AllocatorInput, HintKind, NONE, PlacementBuilder, Registers, newBytes } from '@placement/contracts';
import type { ClassId, RegisterId, RegisterSet, RegisterSetColumn, ValueId } from '@placement/contracts';
import { Price } from '@placement/costs';
import { Geometry, Packer } from '@placement/interference';
import { Claims } from './claims.js';
import { GroupClaims } from './group-claims.js';
import type { Lineup } from './lineup.js';
import { Occupancy } from './occupancy.js';
import { Scoreboard } from './scoreboard.js';
import { spillCosts } from './spill-costs.js';
import { placeUnspillable } from './unspillable.js';

/**
 * Picks registers for an allocator that gives each value one home. The allocator decides who goes next, and who gives
 * way; this decides which of the free registers is best. Hints only rank free registers, so none denies a value one.
 *
 * The values that can't be spilled have their homes from the start, and empty pools.
 */
export class RegisterChooser {
  readonly homes: PlacementBuilder;
  /** The registers that each value may take. Empty for one that is never live. */
  readonly pools: RegisterSetColumn;
  /** Present where the Problem may have groups or parts. */
  readonly lineup: Lineup | undefined;
  private knownSpillCosts: Float64Array | undefined = undefined;
  private readonly occupancy: Occupancy;
  private readonly claims: Claims;
  private readonly scoreboard: Scoreboard;
  private readonly groups: GroupClaims | undefined;
  private readonly geometry: Geometry;
  private readonly packer: Packer | undefined;
  private readonly isDecided: Uint8Array;
  private readonly single: ValueId[] = [NONE];

  constructor(private readonly input: AllocatorInput) {
    this.occupancy = new Occupancy(input);
    this.homes = this.occupancy.homes;
    this.pools = this.occupancy.pools;
    this.isDecided = newBytes(input.problem.valueCount);
    this.claims = new Claims(input, this.occupancy);
    const { machine, problem } = input;
    this.geometry = Geometry.of(machine);
    this.packer = machine.hasOverlap ? new Packer(machine, problem) : undefined;
    this.groups = problem.hasRareColumns
      ? new GroupClaims(input, this.occupancy, this.claims, this.isDecided)
      : undefined;
    this.lineup = this.groups?.lineup;
    this.scoreboard = new Scoreboard(input, this.occupancy, this.isDecided, this.lineup);
    if (machine.hasUnspillable) placeUnspillable(input, this);
  }

  /** What each value loses without a register. Where all find one, nobody asks. */
  get spillCosts(): Float64Array {
    return (this.knownSpillCosts ??= spillCosts(this.input, this.pools));
  }

  /** Gives the value the best register that is free wherever it is live, and returns it, or `NONE`. */
  place(value: ValueId): RegisterId {
    const claim = this.groups?.sureClaimOf(value) ?? NONE;
    this.decide(value);
    if (claim !== NONE) {
      this.occupancy.assign(value, claim);
      this.groups?.stakeBeside(value);
      return claim;
    }
    const free = this.occupancy.freeAmong(this.pools[value], value);
    if (Registers.isEmpty(free)) return NONE;
    const { machine, problem, hints } = this.input;
    const classId = problem.classOf(value);
    // Most values have no hints, and then no register outscores a caller-saved one.
    const isHinted = hints.firstHint(value) < hints.endHint(value);
    let best = isHinted ? Registers.none : Registers.subtract(free, machine.classes[classId].calleeSaved);
    if (Registers.isEmpty(best)) {
      this.single[0] = value;
      best = this.bestAmong(this.single, free);
    }
    let register = this.geometry.firstOf(classId, best);
    if (best !== Registers.only(register)) {
      register = this.firstUnclaimed(
        classId,
        best,
        this.claims.unclaimed(this.packer === undefined ? best : free, value),
      );
    }
    this.occupancy.assign(value, register);
    if (isHinted) this.claimForPartners(value, register);
    return register;
  }

  /** As `place`, with one register for all these values. They must be of one class, and must not overlap. */
  placeTogether(values: readonly ValueId[]): RegisterId {
    if (values.length === 1) return this.place(values[0]);
    for (const value of values) this.decide(value);
    const free = this.freeFor(values);
    if (Registers.isEmpty(free)) return NONE;
    const best = this.bestAmong(values, free);
    let unclaimed = free;
    for (const value of values) unclaimed = this.claims.unclaimed(unclaimed, value);
    const register = this.firstUnclaimed(this.input.problem.classOf(values[0]), best, unclaimed);
    for (const value of values) this.occupancy.assign(value, register);
    for (const value of values) this.claimForPartners(value, register);
    return register;
  }

  /** The registers that all these values may take, and that nothing holds, not even they, wherever they are live. */
  freeFor(values: readonly ValueId[]): RegisterSet {
    let free = this.pools[values[0]];
    for (let index = 0; index < values.length; index++) free = this.occupancy.freeAmong(free, values[index]);
    return free;
  }

  /** Takes the value's register away, unless it can't be spilled. */
  evict(value: ValueId): void {
    if (!Registers.isEmpty(this.pools[value])) this.occupancy.release(value);
  }

  /** Asks the others to leave this register to a value that has none, in place of any that it had claimed. */
  claim(value: ValueId, register: RegisterId): void {
    this.claims.withdraw(value);
    if (Registers.has(this.pools[value], register)) this.claims.stake(value, register);
  }

  private decide(value: ValueId): void {
    this.claims.withdraw(value);
    this.isDecided[value] = 1;
  }

  /** `unclaimed` holds all that is free and unclaimed, and so shows which wider registers are still whole. */
  private firstUnclaimed(classId: ClassId, best: RegisterSet, unclaimed: RegisterSet): RegisterId {
    const both = best === unclaimed ? best : Registers.intersect(best, unclaimed);
    const among = Registers.isEmpty(both) ? best : both;
    return this.geometry.firstOf(classId, this.packer?.tightest(classId, among, unclaimed) ?? among);
  }

  /** Most moves saved; then no new save; then caller-saved. */
  private bestAmong(values: readonly ValueId[], free: RegisterSet): RegisterSet {
    const { machine, problem, weights, masks } = this.input;
    const { scoreboard } = this;
    const { id, calleeSaved } = machine.classes[problem.classOf(values[0])];
    const unsaved = Registers.intersect(free, this.occupancy.saves.unsavedOf(id));
    scoreboard.score(values, free);
    // A partner that crosses a call will pay for the save anyway.
    const paysForSave = !scoreboard.wantsCalleeSaved && !masks.crossesCall(values[0]);
    const saveCost = (Price.save / Price.move) * weights.frequencyOf(0);
    let best = scoreboard.best(paysForSave ? unsaved : Registers.none, saveCost);
    if (scoreboard.wantsCalleeSaved) best = Registers.avoiding(best, unsaved);
    return Registers.avoiding(best, calleeSaved);
  }

  private claimForPartners(value: ValueId, register: RegisterId): void {
    this.groups?.stakeBeside(value);
    const { hints } = this.input;
    for (let hint = hints.firstHint(value); hint < hints.endHint(value); hint++) {
      if (hints.kindOf(hint) !== HintKind.Partner) continue;
      const partner = hints.targetOf(hint);
      if (this.isDecided[partner] === 1 || !Registers.has(this.pools[partner], register)) continue;
      if (this.claims.stake(partner, register)) this.groups?.stakeBeside(partner);
    }
  }
}

/** Homes in which only the values that can't be spilled have registers, for an allocator that uses no chooser. */
export function startingHomes(input: AllocatorInput): PlacementBuilder {
  return input.machine.hasUnspillable ? new RegisterChooser(input).homes : new PlacementBuilder(input.problem);
}
