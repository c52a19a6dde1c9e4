import { type AllocatorInput, newIntegers, NONE, type RegisterId, type ValueId } from '@placement/contracts';
import type { RegisterChooser } from '@placement/hints';
import { Geometry, overlap } from '@placement/interference';

/** A register whose holes hold more unfinished values than this is not contested, which keeps the scan linear. */
const MOST_TENANTS_EXAMINED = 256;

/** For each register, the values in it whose intervals the scan has not passed: the active and the inactive ones. */
export class Tenants {
  /** By register: its latest tenant, or `NONE`. */
  private readonly latest: Int32Array;
  /** By tenant: the one that came before it, or `NONE`. */
  private readonly earlier: Int32Array;
  private readonly geometry: Geometry;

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
    const { machine, problem } = this.input;
    const { chooser, geometry } = this;
    let cheapest = NONE;
    let lowestCost = chooser.spillCosts[value];
    const count = geometry.list(problem.classOf(value), chooser.pools[value]);
    for (let candidate = 0; candidate < count; candidate++) {
      const { aliases } = machine.registers[geometry.listed[candidate]];
      let cost = 0;
      for (let index = 0; index < aliases.length && cost < lowestCost; index++) {
        cost += this.costToClear(aliases[index], value, lowestCost - cost);
      }
      if (cost >= lowestCost) continue;
      cheapest = geometry.listed[candidate];
      lowestCost = cost;
    }
    const evicted: ValueId[] = [];
    if (cheapest !== NONE) for (const alias of machine.registers[cheapest].aliases) this.clear(alias, value, evicted);
    return evicted.reverse();
  }

  private clear(register: RegisterId, value: ValueId, evicted: ValueId[]): void {
    for (let tenant = this.latest[register], later = NONE; tenant !== NONE; tenant = this.earlier[tenant]) {
      if (!overlap(this.input.liveness, tenant, value)) later = tenant;
      else {
        this.forget(register, tenant, later);
        this.chooser.evict(tenant);
        evicted.push(tenant);
      }
    }
  }

  /** Stops counting at `limit`. On the way it forgets the tenants that ended before the value starts. */
  private costToClear(register: RegisterId, value: ValueId, limit: number): number {
    const { liveness } = this.input;
    const start = liveness.from(liveness.firstRange(value));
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
      if (overlap(liveness, tenant, value)) cost += this.chooser.spillCosts[tenant];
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
