/**
 * LLVM IR says the same few things over and over, with other operands between them:
 *
 *     %20 = load i8, ptr %8, align 1, !tbaa !132
 *         ^^^^^^^^^^^^^^^  ^^^^^^^^^^^^^^^^^
 *
 * So each such phrase is parsed, and held to the closed lists, once. Its bytes then go into a trie, and where they come
 * again they give the same meaning with no token scanned.
 */
import { doubled, newIntegers } from '@placement/contracts';
import { Character, Lead, LEADS } from './characters.js';
import type { Scanner } from './scanner.js';

/** A node's label is the byte that leads on to the next node, or one of these. */
const ROOT = 128;
const END = 129;
const END_BEFORE_OPERAND = 130;

/** What goes beyond these is parsed each time. */
const LONGEST_PHRASE = 400;
const MOST_NODES = 1 << 18;

function startsOperand(byte: number): boolean {
  const lead = LEADS[byte];
  return lead >= Lead.Digit && lead <= Lead.Sigil;
}

export class Phrases<Meaning> {
  /** After an end stands a node that holds the index of the meaning, and the phrase's length as its sibling. */
  private labels = newIntegers(1024);
  /** Where to try next if the label does not fit, or 0. */
  private siblings = newIntegers(1024);
  private nodeCount = 1;
  private readonly meanings: Meaning[] = [];

  /**
   * What `parse` gives must depend on the text alone. It may look at the token at which it stops, but must not tell one
   * number or name from another there.
   */
  constructor(
    private readonly scanner: Scanner,
    private readonly parse: () => Meaning,
  ) {
    this.labels[0] = ROOT;
  }

  read(): Meaning {
    const { scanner, labels, siblings } = this;
    const { bytes, start } = scanner;
    for (let node = 0, at = start; ;) {
      const label = labels[node];
      if (label === bytes[at]) {
        node++;
        at++;
      } else if (label >= END && (label === END || startsOperand(bytes[at]))) {
        scanner.resume(start + siblings[node + 1]);
        return this.meanings[labels[node + 1]];
      } else if (siblings[node] !== 0) node = siblings[node];
      else return this.learn(node, at);
    }
  }

  /** The text up to `firstUnknown` leads to `lastSibling`. */
  private learn(lastSibling: number, firstUnknown: number): Meaning {
    const { scanner } = this;
    const { bytes, start } = scanner;
    const meaning = this.parse();
    let end = scanner.start;
    while (bytes[end - 1] <= Character.Space) end--;
    // Any other token that follows is a part of the key, with the byte that ends it.
    const isBeforeOperand = end < scanner.start && startsOperand(bytes[scanner.start]);
    const keyEnd = isBeforeOperand ? scanner.start : scanner.end + 1;
    const first = this.nodeCount;
    if (keyEnd < firstUnknown || keyEnd - start > LONGEST_PHRASE || first > MOST_NODES) return meaning;
    if (bytes.subarray(start, keyEnd).includes(Character.BeyondAscii)) return meaning;

    const last = first + keyEnd - firstUnknown;
    if (last + 2 > this.labels.length) [this.labels, this.siblings] = [doubled(this.labels), doubled(this.siblings)];
    this.siblings[lastSibling] = first;
    this.labels.set(bytes.subarray(firstUnknown, keyEnd), first);
    this.labels[last] = isBeforeOperand ? END_BEFORE_OPERAND : END;
    this.labels[last + 1] = this.meanings.push(meaning) - 1;
    this.siblings[last + 1] = end - start;
    this.nodeCount = last + 2;
    return meaning;
  }
}
