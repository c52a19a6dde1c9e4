import { Liveness, newIntegers, type Problem, type ValueId } from '@placement/contracts';
import { RangeUnion } from '@placement/liveness';

/** Disjoint sets of values, each of which can be one mutable value since its members never overlap. */
export class Webs {
  private readonly parent: Int32Array;
  private readonly ranges: (RangeUnion | undefined)[];

  constructor(
    private readonly problem: Problem,
    private readonly liveness: Liveness,
  ) {
    this.parent = newIntegers(problem.valueCount);
    for (let value = 0; value < problem.valueCount; value++) this.parent[value] = value;
    this.ranges = new Array<RangeUnion | undefined>(problem.valueCount).fill(undefined);
  }

  rootOf(value: ValueId): ValueId {
    const { parent } = this;
    while (parent[value] !== value) value = parent[value] = parent[parent[value]];
    return value;
  }

  mergeUnlessOverlapping(first: ValueId, second: ValueId): void {
    const a = this.rootOf(first);
    const b = this.rootOf(second);
    if (a === b || this.rangesOf(a).overlaps(this.rangesOf(b))) return;
    const [root, member] = this.rangesOf(a).size >= this.rangesOf(b).size ? [a, b] : [b, a];
    this.rangesOf(root).absorb(this.rangesOf(member));
    this.ranges[member] = undefined;
    this.parent[member] = root;
  }

  roots(): Int32Array {
    for (let value = 0; value < this.parent.length; value++) this.parent[value] = this.rootOf(value);
    return this.parent;
  }

  /** Each root has its whole web's ranges, and the other members have none. */
  mergedLiveness(): Liveness {
    const { liveness } = this;
    const valueRangeStart = newIntegers(this.problem.valueCount + 1);
    const rangeFrom = newIntegers(liveness.rangeCount);
    const rangeTo = newIntegers(liveness.rangeCount);
    for (let value = 0, count = 0; value < this.problem.valueCount; value++) {
      const web = this.ranges[value];
      if (web !== undefined) {
        for (let range = 0; range < web.size; range++, count++) {
          rangeFrom[count] = web.froms[range];
          rangeTo[count] = web.tos[range];
        }
      } else if (this.parent[value] === value) {
        for (let range = liveness.firstRange(value); range < liveness.endRange(value); range++, count++) {
          rangeFrom[count] = liveness.from(range);
          rangeTo[count] = liveness.to(range);
        }
      }
      valueRangeStart[value + 1] = count;
    }
    return new Liveness({ valueRangeStart, rangeFrom, rangeTo });
  }

  private rangesOf(root: ValueId): RangeUnion {
    return (this.ranges[root] ??= new RangeUnion(this.liveness, root));
  }
}
