import { Liveness, ownIntegers, type ValueId } from '@placement/contracts';
import { RangeUnion } from '@placement/liveness';

/** Disjoint sets of values, each of which can be one mutable value since its members never overlap. */
export class Webs {
  private readonly parent: Int32Array;
  /** By root. A value that is still alone has none. */
  private readonly unions: (RangeUnion | undefined)[];

  constructor(
    valueCount: number,
    private readonly liveness: Liveness,
  ) {
    const parent = (this.parent = new Int32Array(valueCount));
    for (let value = 0; value < valueCount; value++) parent[value] = value;
    this.unions = new Array<RangeUnion | undefined>(valueCount);
  }

  rootOf(value: ValueId): ValueId {
    const { parent } = this;
    while (parent[value] !== value) value = parent[value] = parent[parent[value]];
    return value;
  }

  mergeUnlessOverlapping(first: ValueId, second: ValueId): void {
    const a = this.rootOf(first);
    const b = this.rootOf(second);
    if (a === b) return;
    const root = this.sizeOf(a) >= this.sizeOf(b) ? a : b;
    const member = root === a ? b : a;
    const union = (this.unions[root] ??= new RangeUnion(this.liveness, root));
    const added = this.unions[member];
    if (added === undefined ? union.overlapsValue(member) : union.overlaps(added)) return;
    if (added === undefined) union.absorbValue(member);
    else union.absorb(added);
    this.unions[member] = undefined;
    this.parent[member] = root;
  }

  roots(): Int32Array {
    const { parent } = this;
    for (let value = 0; value < parent.length; value++) parent[value] = this.rootOf(value);
    return parent;
  }

  /** Each root has its whole web's ranges, and the other members have none. */
  mergedLiveness(): Liveness {
    const { liveness, parent, unions } = this;
    const given = liveness.columns;
    const [valueRangeStart, rangeFrom, rangeTo] = ownIntegers(
      parent.length + 1,
      liveness.rangeCount,
      liveness.rangeCount,
    );
    for (let value = 0, count = 0; value < parent.length; value++) {
      const union = unions[value];
      if (union !== undefined) {
        union.writeTo(rangeFrom, rangeTo, count);
        count += union.size;
      } else if (parent[value] === value) {
        for (let range = given.valueRangeStart[value], end = given.valueRangeStart[value + 1]; range < end; range++) {
          rangeFrom[count] = given.rangeFrom[range];
          rangeTo[count++] = given.rangeTo[range];
        }
      }
      valueRangeStart[value + 1] = count;
    }
    return new Liveness({ valueRangeStart, rangeFrom, rangeTo });
  }

  private sizeOf(root: ValueId): number {
    return this.unions[root]?.size ?? this.liveness.endRange(root) - this.liveness.firstRange(root);
  }
}
