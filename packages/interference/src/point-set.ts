import { NONE, type Point, type Problem, newIntegers } from '@placement/contracts';

const ALL = -1;
/** A search over no more words than this is quicker without the summary. */
const NEAR_WORDS = 8;

/** The bits of a word from this point's up. */
const fromBit = (point: Point): number => ALL << point;
/** The bits of a word up to this point's, and that one too. */
const throughBit = (point: Point): number => ALL >>> (31 - (point & 31));

/** A set of one function's points, a bit for each. A run goes from `from` up to, and not including, `to`. */
export class PointSet {
  private readonly words: Int32Array;
  /** In a long function, a bit for each word that has a member, so that a search leaps over empty stretches. */
  private readonly summary: Int32Array | undefined;

  constructor(problem: Problem) {
    const wordCount = (problem.instructionCount >> 4) + 1;
    this.words = newIntegers(wordCount);
    this.summary = wordCount > 32 * NEAR_WORDS ? newIntegers((wordCount >> 5) + 1) : undefined;
  }

  add(from: Point, to: Point): void {
    fill(this.words, from, to - 1, ALL);
    if (this.summary !== undefined && from < to) fill(this.summary, from >> 5, (to - 1) >> 5, ALL);
  }

  remove(from: Point, to: Point): void {
    const { words, summary } = this;
    fill(words, from, to - 1, 0);
    if (summary === undefined || from >= to) return;
    const [first, last] = [from >> 5, (to - 1) >> 5];
    fill(summary, words[first] === 0 ? first : first + 1, words[last] === 0 ? last : last - 1, 0);
  }

  hasAny(from: Point, to: Point): boolean {
    return this.first(from, to) !== NONE;
  }

  /** The first member in the run, or `NONE`. */
  first(from: Point, to: Point): Point {
    const { words, summary } = this;
    if (summary === undefined || to - from <= 32 * NEAR_WORDS) return firstBit(words, from, to);
    const near = firstBit(words, from, (from | 31) + 1);
    if (near !== NONE) return near;
    const word = firstBit(summary, (from >> 5) + 1, ((to - 1) >> 5) + 1);
    return word === NONE ? NONE : firstBit(words, word * 32, to);
  }

  /** The last member that is no later than the point, or `NONE`. */
  lastUpTo(point: Point): Point {
    const { words, summary } = this;
    const word = point >> 5;
    if (summary === undefined || word === 0 || (words[word] & throughBit(point)) !== 0) return lastBit(words, point);
    const earlier = lastBit(summary, word - 1);
    return earlier === NONE ? NONE : lastBit(words, earlier * 32 + 31);
  }
}

function firstBit(words: Int32Array, from: number, to: number): number {
  if (from >= to) return NONE;
  const lastWord = (to - 1) >> 5;
  let word = from >> 5;
  let bits = words[word] & fromBit(from);
  while (bits === 0 && word < lastWord) bits = words[++word];
  if (word === lastWord) bits &= throughBit(to - 1);
  return bits === 0 ? NONE : word * 32 + 31 - Math.clz32(bits & -bits);
}

function lastBit(words: Int32Array, upTo: number): number {
  let word = upTo >> 5;
  let bits = words[word] & throughBit(upTo);
  while (bits === 0 && word > 0) bits = words[--word];
  return bits === 0 ? NONE : word * 32 + 31 - Math.clz32(bits);
}

function fill(words: Int32Array, first: number, last: number, bits: number): void {
  let mask = fromBit(first);
  for (let word = first >> 5; word <= last >> 5; word++, mask = ALL) {
    if (word === last >> 5) mask &= throughBit(last);
    words[word] = (words[word] & ~mask) | (bits & mask);
  }
}
