import type { Location, ValueId } from '@placement/contracts';

export type Pair = readonly [Location, ValueId];

/** Which values are in which locations. A location has several where one is a copy of another. */
export class Contents {
  private readonly byLocation = new Map<Location, Set<ValueId>>();
  private readonly byValue = new Map<ValueId, Set<Location>>();

  constructor(private readonly notify: (location: Location, value: ValueId, isThere: boolean) => void) {}

  valuesIn(location: Location): ValueId[] {
    return [...(this.byLocation.get(location) ?? [])];
  }

  locationsOf(value: ValueId): Location[] {
    return [...(this.byValue.get(value) ?? [])];
  }

  has(location: Location, value: ValueId): boolean {
    return this.byValue.get(value)?.has(location) === true;
  }

  pairs(): Pair[] {
    const pairs: Pair[] = [];
    for (const [location, values] of this.byLocation) for (const value of values) pairs.push([location, value]);
    return pairs;
  }

  add(location: Location, value: ValueId): void {
    if (this.has(location, value)) return;
    this.byLocation.set(location, (this.byLocation.get(location) ?? new Set<ValueId>()).add(value));
    this.byValue.set(value, (this.byValue.get(value) ?? new Set<Location>()).add(location));
    this.notify(location, value, true);
  }

  remove(location: Location, value: ValueId): void {
    const values = this.byLocation.get(location);
    if (!values?.delete(value)) return;
    if (values.size === 0) this.byLocation.delete(location);
    this.byValue.get(value)?.delete(location);
    this.notify(location, value, false);
  }

  forget(value: ValueId): void {
    for (const location of this.locationsOf(value)) this.remove(location, value);
  }

  reset(pairs: readonly Pair[]): void {
    for (const [location, value] of this.pairs()) this.remove(location, value);
    for (const [location, value] of pairs) this.add(location, value);
  }
}
