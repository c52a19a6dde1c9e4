import { Lead, LEADS } from './characters.js';

const SLOT_BITS = 13;
/** Knuth's multiplier, which mixes each bit of a key into the top bits of the product. */
const GOLDEN_RATIO = 0x9e3779b1 | 0;

/**
 * Reads words and names, and gives the same string for one that comes again, so it is neither allocated nor hashed anew.
 * Each is kept in two slots: one for its hash, and one for its first four bytes, which as a rule foretell the rest.
 */
export class Spellings {
  private readonly view: DataView;
  private readonly strings = new Array<string>(1 << SLOT_BITS).fill('');
  /** Where in the text each string has stood. */
  private readonly starts = new Int32Array(1 << SLOT_BITS);

  constructor(
    private readonly bytes: Uint8Array,
    private readonly spell: (from: number, to: number) => string,
  ) {
    this.view = new DataView(bytes.buffer);
  }

  read(from: number): string {
    const view = this.view;
    const head = view.getInt32(from, true);
    const slot = Math.imul(head, GOLDEN_RATIO) >>> (32 - SLOT_BITS);
    const guess = this.strings[slot];
    const start = this.starts[slot];
    const length = guess.length;
    if (length > 0 && view.getInt32(start, true) === head && LEADS[this.bytes[from + length]] > Lead.Minus) {
      let rest = length - 4;
      while (rest > 0 && view.getInt32(from + rest, true) === view.getInt32(start + rest, true)) rest -= 4;
      if (rest <= 0) return guess;
    }
    const spelling = this.readByHash(from);
    this.starts[slot] = from;
    return (this.strings[slot] = spelling);
  }

  private readByHash(from: number): string {
    const bytes = this.bytes;
    let end = from;
    let hash = 0;
    for (let code = bytes[end]; LEADS[code] <= Lead.Minus; code = bytes[++end])
      hash = Math.imul(hash ^ code, GOLDEN_RATIO);
    const slot = hash >>> (32 - SLOT_BITS);
    const known = this.strings[slot];
    if (known.length === end - from) {
      let at = from;
      for (let other = this.starts[slot]; at < end && bytes[at] === bytes[other]; other++) at++;
      if (at === end) return known;
    }
    this.starts[slot] = from;
    return (this.strings[slot] = this.spell(from, end));
  }
}
