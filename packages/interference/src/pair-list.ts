import { doubled, newIntegers, NONE, type ValueId } from '@placement/contracts';

/** The neighbours of value `v` are `neighbours[start[v]]` up to `neighbours[start[v + 1]]`, each once. */
export interface InterferenceGraph {
  readonly start: Int32Array;
  readonly neighbours: Int32Array;
}

/** Pairs in the order found: for each def, a run of the values that it meets. */
export class PairList {
  count = 0;
  private others: Int32Array;
  // By run.
  private readonly owners: Int32Array;
  private readonly runEnds: Int32Array;
  private runCount = 0;

  constructor(
    private readonly valueCount: number,
    mostRuns: number,
  ) {
    this.others = newIntegers(8 * (valueCount + 1));
    this.owners = newIntegers(mostRuns);
    this.runEnds = newIntegers(mostRuns);
  }

  /** The column to which the caller adds a run of up to this length, from `count` on. */
  roomFor(length: number): Int32Array {
    while (this.count + length > this.others.length) this.others = doubled(this.others);
    return this.others;
  }

  endRun(owner: ValueId, count: number): void {
    this.owners[this.runCount] = owner;
    this.runEnds[this.runCount++] = this.count = count;
  }

  toGraph(): InterferenceGraph {
    const { others, owners, runEnds, runCount, count, valueCount } = this;
    const start = newIntegers(valueCount + 1);
    for (let pair = 0; pair < count; pair++) start[others[pair]]++;
    for (let run = 0, first = 0; run < runCount; first = runEnds[run++]) start[owners[run]] += runEnds[run] - first;
    for (let value = 1; value <= valueCount; value++) start[value] += start[value - 1];
    const neighbours = newIntegers(count * 2);
    for (let run = 0, pair = 0; run < runCount; run++) {
      const owner = owners[run];
      let own = start[owner];
      for (const end = runEnds[run]; pair < end; pair++) {
        const other = (neighbours[--own] = others[pair]);
        neighbours[--start[other]] = owner;
      }
      start[owner] = own;
    }
    return { start, neighbours: neighbours.subarray(0, dropRepeats(start, neighbours)) };
  }
}

/** A value with several defs meets some neighbours again. Gives the number of entries that are left. */
function dropRepeats(start: Int32Array, neighbours: Int32Array): number {
  const valueCount = start.length - 1;
  const lastSeenBy = newIntegers(valueCount).fill(NONE);
  let kept = 0;
  for (let value = 0; value < valueCount; value++) {
    const first = start[value];
    start[value] = kept;
    for (let entry = first, end = start[value + 1]; entry < end; entry++) {
      const neighbour = neighbours[entry];
      if (lastSeenBy[neighbour] === value) continue;
      lastSeenBy[neighbour] = value;
      neighbours[kept++] = neighbour;
    }
  }
  return (start[valueCount] = kept);
}
