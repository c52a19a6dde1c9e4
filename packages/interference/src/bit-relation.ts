const BYTE = 8;
const TABLE = 1 << BYTE;

/** More than the words of any class. */
const WORD_LIMIT = 2 ** 20;

export function wordsFor(bitCount: number): Int32Array {
  return new Int32Array((bitCount + 31) >> 5);
}

/** Takes a set of bits to all that are related to one of them, by a table look-up for each eight. */
export class BitRelation {
  // By table: the eight bits that index it, and the word to which it adds.
  private readonly sources: Int32Array;
  private readonly targets: Int32Array;
  private readonly tables: Int32Array;
  /** Whether it takes each bit to itself, as from units to the class that has them all. */
  readonly isIdentity: boolean;

  constructor(pairs: readonly (readonly [from: number, to: number])[]) {
    this.isIdentity = pairs.every(([from, to], index) => from === index && to === index);
    const keyOf = (from: number, to: number): number => (from & -BYTE) * WORD_LIMIT + (to >> 5);
    const keys = [...new Set(pairs.map(([from, to]) => keyOf(from, to)))];
    const starts = new Map(keys.map((key, index) => [key, index * TABLE]));
    this.sources = Int32Array.from(keys, (key) => Math.floor(key / WORD_LIMIT));
    this.targets = Int32Array.from(keys, (key) => key % WORD_LIMIT);
    const tables = (this.tables = new Int32Array(keys.length * TABLE));
    for (const [from, to] of pairs) tables[(starts.get(keyOf(from, to)) ?? 0) + (1 << (from % BYTE))] |= 1 << to;
    // Each entry is that of its lowest bit, with that of its others.
    for (let start = 0; start < tables.length; start += TABLE) {
      for (let bits = 1; bits < TABLE; bits++) {
        tables[start + bits] = tables[start + (bits & -bits)] | tables[start + (bits & (bits - 1))];
      }
    }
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
