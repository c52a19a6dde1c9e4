import { instructionAt, newIntegers, NONE, type Point, type Problem, type ValueId } from '@placement/contracts';
import type { EarliestFault } from './earliest-fault.js';
import { EqualityProver } from './equality.js';

/** Which live values are in each of some places. Values that share one must be proved equal. */
export class Occupancy {
  private readonly latest: Int32Array;
  /** All the values of each place that has more than one. */
  private shared: Map<number, Set<ValueId>> | undefined = undefined;
  private sharedCount = 0;
  private prover: EqualityProver | undefined = undefined;

  constructor(
    private readonly problem: Problem,
    private readonly fault: EarliestFault,
    placeCount: number,
    private readonly describePlace: (place: number) => string,
  ) {
    this.latest = newIntegers(placeCount).fill(NONE);
  }

  /** One of the place's values, or `NONE`. Equal values have one class and one size, so it speaks for them all. */
  occupantOf(place: number): ValueId {
    return this.latest[place];
  }

  enter(place: number, value: ValueId): void {
    const occupant = this.latest[place];
    this.latest[place] = value;
    if (occupant !== NONE) this.share(place, occupant, value);
  }

  /** The value came to the place at this point, so it is from there that it must equal any other. */
  leave(place: number, value: ValueId, point: Point): void {
    if (this.sharedCount === 0) this.latest[place] = NONE;
    else this.leaveShared(place, value, point);
  }

  /** What held at the end of one block says nothing about the next in the layout. */
  startBlock(point: Point): void {
    if (this.sharedCount === 0) return;
    for (const [place, values] of this.shared ?? []) {
      for (const value of values) this.requireEqual(place, this.latest[place], value, point);
    }
  }

  private share(place: number, occupant: ValueId, value: ValueId): void {
    const shared = (this.shared ??= new Map());
    shared.set(place, (shared.get(place) ?? new Set([occupant])).add(value));
    this.sharedCount = shared.size;
  }

  private leaveShared(place: number, value: ValueId, point: Point): void {
    const values = this.shared?.get(place);
    if (values === undefined) {
      this.latest[place] = NONE;
      return;
    }
    values.delete(value);
    if (this.latest[place] === value) [this.latest[place]] = values;
    this.requireEqual(place, this.latest[place], value, point);
    if (values.size > 1) return;
    this.shared?.delete(place);
    this.sharedCount--;
  }

  private requireEqual(place: number, one: ValueId, other: ValueId, point: Point): void {
    const { problem } = this;
    if ((this.prover ??= new EqualityProver(problem)).areEqual(one, other, point)) return;
    const pair = `${problem.describeValue(Math.min(one, other))} and ${problem.describeValue(Math.max(one, other))}`;
    this.fault.note(instructionAt(point), `${pair} are both live in ${this.describePlace(place)}, and may differ`);
  }
}
