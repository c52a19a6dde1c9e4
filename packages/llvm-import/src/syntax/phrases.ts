/**
 * LLVM IR says the same few things over and over, with other operands between them:
 *
 *     %20 = load i8, ptr %8, align 1, !tbaa !132
 *         ^^^^^^^^^^^^^^^  ^^^^^^^^^^^^^^^^^
 *
 * So each such phrase is parsed, and held to the closed lists, once. Its bytes then go into a trie, four to a node, and
 * where they come again they give the same meaning with no token scanned.
 */
import { Character, Lead, LEADS } from './characters.js';
import type { Scanner } from './scanner.js';

/** What goes beyond these is parsed each time. */
const LONGEST_PHRASE = 400;
const MOST_PHRASES = 4096;

interface Node<Meaning> {
  readonly bytes: number;
  /** Which of the four count: all, unless this is the last node of a phrase. */
  readonly mask: number;
  readonly next: Node<Meaning> | undefined;
  /** What to try if the bytes do not fit. */
  sibling: Node<Meaning> | undefined;
  /** An operand must start at the offset `operandAt`, unless that is 0. */
  readonly phrase: { readonly meaning: Meaning; readonly length: number; readonly operandAt: number };
}

function startsOperand(byte: number): boolean {
  return LEADS[byte] >= Lead.Digit && LEADS[byte] <= Lead.Sigil;
}

export class Phrases<Meaning> {
  private root: Node<Meaning> | undefined = undefined;
  private count = 0;

  /** What `parse` gives must depend on the text alone, and not on which number or name comes after the phrase. */
  constructor(
    private readonly scanner: Scanner,
    private readonly parse: () => Meaning,
  ) {}

  read(): Meaning {
    const { scanner } = this;
    const { view, start } = scanner;
    let at = start;
    let bytes = view.getInt32(at, true);
    let tried: Node<Meaning> | undefined;
    for (let node = this.root; node !== undefined;) {
      const fits = (bytes & node.mask) === node.bytes;
      if (fits && node.next !== undefined) {
        node = node.next;
        bytes = view.getInt32((at += 4), true);
      } else if (fits && (node.phrase.operandAt === 0 || startsOperand(scanner.bytes[start + node.phrase.operandAt]))) {
        scanner.advance(start + node.phrase.length);
        return node.phrase.meaning;
      } else node = (tried = node).sibling;
    }
    return this.learn(tried, at);
  }

  /** The text up to `firstUnknown` leads to `lastSibling`. */
  private learn(lastSibling: Node<Meaning> | undefined, firstUnknown: number): Meaning {
    const { scanner } = this;
    const { bytes, view, start } = scanner;
    const meaning = this.parse();
    let end = scanner.start;
    while (bytes[end - 1] <= Character.Space) end--;
    // The parser has seen the next token. Unless it is an operand, it is in the key, with the byte that ends it.
    const isBeforeOperand = end < scanner.start && startsOperand(bytes[scanner.start]);
    const keyEnd = isBeforeOperand ? scanner.start : scanner.end + 1;
    if (keyEnd < firstUnknown || keyEnd - start > LONGEST_PHRASE || this.count++ > MOST_PHRASES) return meaning;
    if (bytes.subarray(start, keyEnd).includes(Character.BeyondAscii)) return meaning;

    const phrase = { meaning, length: end - start, operandAt: isBeforeOperand ? keyEnd - start : 0 };
    const rest = (keyEnd - start) % 4;
    let next: Node<Meaning> | undefined;
    for (let at = keyEnd - rest, mask = (1 << (8 * rest)) - 1; at >= firstUnknown; at -= 4, mask = -1) {
      next = { bytes: view.getInt32(at, true) & mask, mask, next, sibling: undefined, phrase };
    }
    if (lastSibling === undefined) this.root = next;
    else lastSibling.sibling = next;
    return meaning;
  }
}
