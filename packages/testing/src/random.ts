/** Mixes two integers into 32 bits. */
export function mix(first: number, second: number): number {
  let bits = Math.imul(first, 0x9e3779b1) + second + 0x7f4a7c15;
  bits = Math.imul(bits ^ (bits >>> 16), 0x85ebca6b);
  bits = Math.imul(bits ^ (bits >>> 13), 0xc2b2ae35);
  return (bits ^ (bits >>> 16)) >>> 0;
}

/** A seeded source of choices, the same on every platform. */
export class Random {
  private readonly stream: number;
  private drawn = 0;

  /** Sources with one seed and different purposes are unrelated. */
  constructor(seed: number, purpose = '') {
    this.stream = [...purpose].reduce((bits, letter) => mix(bits, letter.charCodeAt(0)), mix(0, seed));
  }

  /** From 0 up to, and not including, `end`. */
  below(end: number): number {
    return Math.floor((mix(this.stream, this.drawn++) / 2 ** 32) * end);
  }

  /** Both bounds are included. */
  between(least: number, most: number): number {
    return least + this.below(most - least + 1);
  }

  /** True this often, from 0 to 1. */
  chance(probability: number): boolean {
    return this.below(2 ** 32) < probability * 2 ** 32;
  }

  pick<Item>(items: readonly Item[]): Item {
    if (items.length === 0) throw new RangeError('there is nothing to pick from');
    return items[this.below(items.length)];
  }

  shuffled<Item>(items: readonly Item[]): Item[] {
    const shuffled = [...items];
    for (let last = shuffled.length - 1; last > 0; last--) {
      const other = this.below(last + 1);
      [shuffled[last], shuffled[other]] = [shuffled[other], shuffled[last]];
    }
    return shuffled;
  }

  /** At most `count` distinct items, in any order. */
  sample<Item>(items: readonly Item[], count: number): Item[] {
    return this.shuffled(items).slice(0, count);
  }
}
