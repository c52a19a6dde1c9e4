import { ModuleError } from '../errors.js';
import type { Position, Source } from '../source.js';
import type { MemoryType } from '../structs.js';
import { endOfBareName, endOfMatch, ESCAPE, textOfString, unescaped } from './lexicon.js';

export type TokenKind = 'word' | 'number' | 'string' | 'local' | 'symbol' | 'mark' | 'newline' | 'end';

const BLANKS = /(?:[^\S\r\n]+|(?:\/\/|;)[^\r\n]*)*/y;
const DIGITS = /[0-9]+/y;
const NUMBER = /(?:0x[0-9a-fA-F]+|[0-9]+(?:\.[0-9]+)?(?:[eE][-+]?[0-9]+)?)(?![\w.])/y;
const MARK = /\.\.\.|->|[-+*=,:()[\]{}]/y;

/** Reads `.pir` one token at a time. A line end is a token, except within round or square brackets or after a comma. */
export class Scanner {
  kind: TokenKind = 'newline';
  /** The token as written. */
  text = '';
  position: Position = 0;
  /** The words that `type` lines have defined so far. */
  readonly namedTypes = new Map<string, MemoryType>();
  private end = 0;
  private depth = 0;

  constructor(readonly source: Source) {
    this.advance();
  }

  /** Goes back or on to a token that stands outside all brackets. */
  seek(position: Position): void {
    this.end = position;
    this.depth = 0;
    this.advance();
  }

  /** Moves to the next token, and gives the text of the one that it leaves. */
  advance(): string {
    const passed = this.text;
    const continues = this.depth > 0 || passed === ',';
    do this.scan();
    while (continues && this.kind === 'newline');
    if (this.text === '(' || this.text === '[') this.depth++;
    else if (this.text === ')' || this.text === ']') this.depth--;
    return passed;
  }

  is(kind: TokenKind): boolean {
    return this.kind === kind;
  }

  at(text: string): boolean {
    return this.text === text;
  }

  atLineEnd(): boolean {
    return this.kind === 'newline' || this.kind === 'end' || this.text === '}';
  }

  /** Whether this token is followed by a colon, as a label is. */
  beforeColon(): boolean {
    return this.source.text[endOfMatch(BLANKS, this.source.text, this.end)] === ':';
  }

  accept(text: string): boolean {
    if (this.text !== text) return false;
    this.advance();
    return true;
  }

  acceptOneOf<const Word extends string>(words: readonly Word[]): Word | undefined {
    const word = words.find((candidate) => candidate === this.text);
    if (word !== undefined) this.advance();
    return word;
  }

  expect(text: string): void {
    if (!this.accept(text)) this.expected(`\`${text}\``);
  }

  expectOneOf<const Word extends string>(words: readonly Word[]): Word {
    return this.acceptOneOf(words) ?? this.expected(`one of ${words.join(', ')}`);
  }

  skipBlankLines(): void {
    while (this.kind === 'newline') this.advance();
  }

  expectLineEnd(): void {
    if (!this.atLineEnd()) this.expected('the end of the line');
    this.skipBlankLines();
  }

  /** One item or more, with commas between. */
  list<Item>(read: (index: number) => Item): Item[] {
    const items: Item[] = [];
    do items.push(read(items.length));
    while (this.accept(','));
    return items;
  }

  /** Any number of items in brackets. A comma may follow the last. */
  bracketed<Item>(brackets: '()' | '[]', read: (index: number) => Item): Item[] {
    const items: Item[] = [];
    this.expect(brackets[0]);
    while (!this.accept(brackets[1])) {
      items.push(read(items.length));
      if (!this.at(brackets[1]) && !this.accept(',')) this.expected(`\`,\` or \`${brackets[1]}\``);
    }
    return items;
  }

  /** What stands between a string's quotes, with its escapes as written. */
  stringBody(): string {
    if (this.kind !== 'string') this.expected('a string in double quotes');
    return this.advance().slice(1, -1);
  }

  string(): string {
    return textOfString(this.stringBody());
  }

  strings(): string[] {
    return this.bracketed('[]', () => this.string());
  }

  symbolName(): string {
    if (this.kind !== 'symbol') this.expected('a symbol, such as @main');
    return nameOf(this.advance().slice(1));
  }

  /** A whole number from 0 to 2^53 - 1. */
  count(): number {
    if (this.kind !== 'number' || !Number.isSafeInteger(Number(this.text))) this.expected('a whole number below 2^53');
    return Number(this.advance());
  }

  expected(what: string): never {
    const shown = shortened(this.text);
    const ends = this.kind === 'end' ? 'the end of the file' : 'the end of the line';
    return this.fail(
      `expected ${what}, but found ${this.kind === 'end' || this.kind === 'newline' ? ends : `\`${shown}\``}`,
    );
  }

  fail(reason: string, position = this.position): never {
    throw new ModuleError(this.source, position, reason);
  }

  private scan(): void {
    const { text } = this.source;
    const start = (this.position = endOfMatch(BLANKS, text, this.end));
    if (start === text.length) return this.take('end', start);
    const first = text[start];
    if (first === '\n' || first === '\r') return this.take('newline', start + 1);
    if (first === '"') return this.take('string', this.endOfString(start));
    if (first === '%' || first === '@') {
      const end = this.endOfName(start + 1);
      if (end < 0) this.fail(`a name must follow \`${first}\``);
      return this.take(first === '%' ? 'local' : 'symbol', end);
    }
    if (first >= '0' && first <= '9') {
      if (!this.tryToken('number', endOfMatch(NUMBER, text, start))) this.fail('this number is malformed');
    } else if (
      !this.tryToken('mark', endOfMatch(MARK, text, start)) &&
      !this.tryToken('word', endOfBareName(text, start))
    ) {
      this.fail(`the character ${JSON.stringify(first)} has no meaning here`);
    }
  }

  private tryToken(kind: TokenKind, end: number): boolean {
    if (end >= 0) this.take(kind, end);
    return end >= 0;
  }

  private take(kind: TokenKind, end: number): void {
    this.kind = kind;
    this.end = end;
    this.text = this.source.text.slice(this.position, end);
  }

  private endOfName(start: number): number {
    const { text } = this.source;
    if (text[start] === '"') return this.endOfString(start);
    const end = endOfMatch(DIGITS, text, start);
    return end >= 0 ? end : endOfBareName(text, start);
  }

  private endOfString(start: number): number {
    const { text } = this.source;
    let end = start + 1;
    for (; text[end] !== '"'; end++) {
      if (text[end] === '\\') end++;
      if (end >= text.length || text[end] === '\n') this.fail('this string has no closing quote on its line', start);
    }
    for (const escape of text.slice(start, end).matchAll(ESCAPE)) {
      if (unescaped(escape[0]) !== undefined) continue;
      this.fail(`\`${escape[0]}\` is no escape; use \\n \\t \\r \\0 \\" \\\\ \\xNN or \\u{N}`, start + escape.index);
    }
    return end + 1;
  }
}

/** The name that a bare or quoted spelling stands for. */
export function nameOf(spelling: string): string {
  return spelling.startsWith('"') ? textOfString(spelling.slice(1, -1)) : spelling;
}

/** A token as a message shows it. */
export function shortened(text: string): string {
  return text.length > 40 ? `${text.slice(0, 40)}...` : text;
}
