/** Disjoint sets of the numbers below a count. */
export class Partition {
  private readonly parents: Int32Array;

  constructor(count: number) {
    this.parents = Int32Array.from({ length: count }, (_, member) => member);
  }

  rootOf(member: number): number {
    const { parents } = this;
    while (parents[member] !== member) member = parents[member] = parents[parents[member]];
    return member;
  }

  /** The root of the second stays one. */
  join(one: number, other: number): void {
    this.parents[this.rootOf(one)] = this.rootOf(other);
  }

  /** These members by their sets. The sets are in the order of their first members. */
  setsOf(members: Iterable<number>): number[][] {
    const sets = new Map<number, number[]>();
    for (const member of members) {
      const set = sets.get(this.rootOf(member));
      if (set === undefined) sets.set(this.rootOf(member), [member]);
      else set.push(member);
    }
    return [...sets.values()];
  }
}
