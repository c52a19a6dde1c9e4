import { instructionAt, newIntegers, NONE, type Point, type Problem, type ValueId } from '@placement/contracts';
import { EqualityProver } from './equality.js';
import { reject } from './rejection.js';

/** Which live values are in each of some places. A second value in a place must be proved equal to the first. */
export class Occupancy {
  private readonly latest: Int32Array;
  /** All the values of each place that has more than one. */
  private readonly shared = new Map<number, Set<ValueId>>();
  private prover: EqualityProver | undefined = undefined;

  constructor(
    private readonly problem: Problem,
    placeCount: number,
    private readonly describePlace: (place: number) => string,
  ) {
    this.latest = newIntegers(placeCount).fill(NONE);
  }

  /** One of the place's values, or `NONE`. Equal values have one class and one size, so it speaks for them all. */
  occupantOf(place: number): ValueId {
    return this.latest[place];
  }

  enter(place: number, value: ValueId, point: Point): void {
    const occupant = this.latest[place];
    this.latest[place] = value;
    if (occupant === NONE) return;
    this.requireEqual(place, occupant, value, point);
    this.shared.set(place, (this.shared.get(place) ?? new Set([occupant])).add(value));
  }

  leave(place: number, value: ValueId): void {
    const values = this.shared.size === 0 ? undefined : this.shared.get(place);
    if (values === undefined) {
      this.latest[place] = NONE;
      return;
    }
    values.delete(value);
    if (this.latest[place] === value) [this.latest[place]] = values;
    if (values.size === 1) this.shared.delete(place);
  }

  /** What held at the end of one block says nothing about the next in the layout. */
  startBlock(point: Point): void {
    if (this.shared.size === 0) return;
    for (const [place, values] of this.shared) {
      for (const value of values) this.requireEqual(place, this.latest[place], value, point);
    }
  }

  private requireEqual(place: number, one: ValueId, other: ValueId, point: Point): void {
    const { problem } = this;
    if ((this.prover ??= new EqualityProver(problem)).areEqual(one, other, point)) return;
    const pair = `${problem.describeValue(one)} and ${problem.describeValue(other)}`;
    reject(problem, instructionAt(point), `${pair} are both live in ${this.describePlace(place)}, and may differ`);
  }
}
