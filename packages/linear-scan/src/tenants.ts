import {
  type AllocatorInput,
  isRegister,
  newIntegers,
  NONE,
  type RegisterId,
  type ValueId,
} from '@placement/contracts';
import type { RegisterChooser } from '@placement/hints';
import { Geometry, overlap } from '@placement/interference';

/** A register whose holes hold more unfinished values than this is not contested, which keeps the scan linear. */
const MOST_TENANTS_EXAMINED = 256;
/** How many registers one eviction tries. In a wider class they take turns. */
const MOST_CONTESTED = 32;

/** For each register, the values in it whose intervals the scan has not passed: the active and the inactive ones. */
export class Tenants {
  /** By register: its latest tenant, or `NONE`. */
  private readonly latest: Int32Array;
  /** By tenant: the one that came before it, or `NONE`. */
  private readonly earlier: Int32Array;
  private readonly geometry: Geometry;
  private contested = 0;

  constructor(
    private readonly input: AllocatorInput,
    private readonly chooser: RegisterChooser,
  ) {
    this.latest = newIntegers(input.machine.registers.length).fill(NONE);
    this.earlier = newIntegers(input.problem.valueCount);
    this.geometry = Geometry.of(input.machine);
  }

  /** Whether the value found a free register. */
  moveIn(value: ValueId): boolean {
    const register = this.chooser.place(value);
    if (register === NONE) return false;
    this.earlier[value] = this.latest[register];
    this.latest[register] = value;
    return true;
  }

  /** Clears the register that is cheapest to clear for this value, if that costs less than the value would lose. */
  evictFor(value: ValueId): ValueId[] {
    const { problem } = this.input;
    const { chooser, geometry } = this;
    let cheapest = NONE;
    let lowestCost = chooser.spillCosts[value];
    const count = geometry.list(problem.classOf(value), chooser.pools[value]);
    const first = count > MOST_CONTESTED ? (this.contested += MOST_CONTESTED) : 0;
    for (let tried = 0; tried < count && tried < MOST_CONTESTED; tried++) {
      const candidate = (first + tried) % count;
      const cost = this.costToClear(geometry.listed[candidate], value, value, lowestCost);
      if (cost >= lowestCost) continue;
      cheapest = geometry.listed[candidate];
      lowestCost = cost;
    }
    const evicted: ValueId[] = [];
    if (cheapest !== NONE) this.clear(cheapest, value, evicted);
    return evicted.reverse();
  }

  /** Evicts those that keep the value out of the register, and adds them to the list. */
  clear(register: RegisterId, value: ValueId, evicted: ValueId[]): void {
    for (const alias of this.input.machine.registers[register].aliases) {
      for (let tenant = this.latest[alias], later = NONE; tenant !== NONE; tenant = this.earlier[tenant]) {
        if (!overlap(this.input.liveness, tenant, value)) later = tenant;
        else {
          this.forget(alias, tenant, later);
          this.chooser.evict(tenant);
          evicted.push(tenant);
        }
      }
    }
  }

  /** Undoes the latest `moveIn`, which was this value's. */
  moveOut(value: ValueId): void {
    const register = this.chooser.homes.homeOf(value);
    if (isRegister(register)) this.forget(register, value, NONE);
    this.chooser.evict(value);
  }

  /** What `clear` would cost, but for `present`, the value at which the scan stands. Stops counting at `limit`. */
  costToClear(register: RegisterId, value: ValueId, present: ValueId, limit: number): number {
    const { aliases } = this.input.machine.registers[register];
    let cost = 0;
    for (let index = 0; index < aliases.length && cost < limit; index++) {
      if (this.latest[aliases[index]] !== NONE)
        cost += this.costOfTenants(aliases[index], value, present, limit - cost);
    }
    return cost;
  }

  /** On the way it forgets those that the scan has passed. */
  private costOfTenants(register: RegisterId, value: ValueId, present: ValueId, limit: number): number {
    const { liveness } = this.input;
    const start = liveness.from(liveness.firstRange(present));
    let cost = 0;
    let examined = 0;
    for (
      let tenant = this.latest[register], later = NONE;
      tenant !== NONE && cost < limit;
      tenant = this.earlier[tenant]
    ) {
      if (liveness.to(liveness.endRange(tenant) - 1) <= start) {
        this.forget(register, tenant, later);
        continue;
      }
      if (++examined > MOST_TENANTS_EXAMINED) {
        this.input.noteFallback?.('a register had too many tenants to weigh, so they all stayed');
        return Infinity;
      }
      if (tenant !== present && overlap(liveness, tenant, value)) cost += this.chooser.spillCosts[tenant];
      later = tenant;
    }
    return cost;
  }

  /** `later` is the tenant that came next, or `NONE`. */
  private forget(register: RegisterId, tenant: ValueId, later: ValueId): void {
    if (later === NONE) this.latest[register] = this.earlier[tenant];
    else this.earlier[later] = this.earlier[tenant];
  }
}
