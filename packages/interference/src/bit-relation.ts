const NIBBLE = 4;
const TABLE = 1 << NIBBLE;

export function wordsFor(bitCount: number): Int32Array {
  return new Int32Array((bitCount + 31) >> 5);
}

/** Takes a set of bits to all that are related to one of them, by a table look-up for each four. */
export class BitRelation {
  // By table: the four bits that index it, and the word to which it adds.
  private readonly sources: Int32Array;
  private readonly targets: Int32Array;
  private readonly tables: Int32Array;

  constructor(pairs: readonly (readonly [from: number, to: number])[]) {
    const found = new Map<string, { source: number; target: number; table: Int32Array }>();
    for (const [from, to] of pairs) {
      const [source, target] = [from & -NIBBLE, to >> 5];
      const entry = found.get(`${source} ${target}`) ?? { source, target, table: new Int32Array(TABLE) };
      found.set(`${source} ${target}`, entry);
      for (let bits = 0; bits < TABLE; bits++) entry.table[bits] |= ((bits >> (from - source)) & 1) << to;
    }
    this.sources = Int32Array.from(found.values(), ({ source }) => source);
    this.targets = Int32Array.from(found.values(), ({ target }) => target);
    this.tables = new Int32Array(found.size * TABLE);
    [...found.values()].forEach(({ table }, index) => this.tables.set(table, index * TABLE));
  }

  /** Overwrites `to`, which must be another array. */
  apply(from: Int32Array, to: Int32Array): Int32Array {
    const { sources, targets, tables } = this;
    for (let word = 0; word < to.length; word++) to[word] = 0;
    for (let table = 0; table < sources.length; table++) {
      const source = sources[table];
      to[targets[table]] |= tables[table * TABLE + ((from[source >> 5] >> source) & (TABLE - 1))];
    }
    return to;
  }
}
