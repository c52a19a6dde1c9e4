import { LIMITS, ModuleError, type Position, type Source } from '@placement/ir';
import { bytesOf, Character, Lead, LEADS } from './characters.js';
import { unescapeText } from './strings.js';

/** A punctuation mark's kind is its character code. */
export enum Token {
  End = 0,
  Word = 1,
  Label = 2,
  Integer = 3,
  Float = 4,
  String = 34,
  Hash = 35,
  Local = 37,
  Global = 64,
  Metadata = 33,
  OpenParenthesis = 40,
  CloseParenthesis = 41,
  Star = 42,
  Comma = 44,
  OpenAngle = 60,
  Equals = 61,
  CloseAngle = 62,
  OpenBracket = 91,
  CloseBracket = 93,
  OpenBrace = 123,
  CloseBrace = 125,
}

/** A local or a label: `%7` is a number, and `%x` and `%"7"` are strings. */
export type Name = number | string;

const BYTE_ORDER_MARK = 0xfeff;
/** So many digits always make a small integer. */
const SHORT_DIGITS = 9;
const FOUR_SPACES = 0x20202020;
const FLOAT_SYNTAX = /^(?:[-+]?\d+\.\d*(?:[eE][-+]?\d+)?|0x[KLMHR]?[\dA-Fa-f]+)$/;

/** Holds the one token that the parser looks at next in its own fields, so that scanning allocates next to nothing. */
export class Scanner {
  kind = Token.End;
  start: Position = 0;
  startsLine = true;
  /** What follows a sigil, the name of a label, or the value of an integer (inexact beyond 2^53). */
  name: Name = '';
  end: Position = 0;
  readonly bytes: Uint8Array;
  readonly view: DataView;
  private depth = 0;
  private readonly text: string;
  private readonly words = new Map<string, string>();
  /** Most words are passed over in a phrase, so a word's string is made only when it is asked for. */
  private spelt: string | undefined = '';

  /** `ignored` holds the unknown names that the user vouches for. */
  constructor(
    readonly source: Source,
    readonly ignored: ReadonlySet<string>,
  ) {
    const text = (this.text = source.text);
    this.bytes = bytesOf(text);
    this.view = new DataView(this.bytes.buffer);
    this.seek(text.charCodeAt(0) === BYTE_ORDER_MARK ? 1 : 0);
  }

  /** The text of a `Word`, and empty for any other token. */
  get word(): string {
    return (this.spelt ??= this.intern(this.spelling()));
  }

  /** Goes on from there, as from the start of a line. */
  seek(position: Position): void {
    this.advance(position);
    this.startsLine = true;
  }

  advance(at = this.end): void {
    const bytes = this.bytes;
    this.startsLine = false;
    if (bytes[at] === Character.Space) at++;
    if (LEADS[bytes[at]] === Lead.Blank) at = this.skipBlanks(at);
    const code = bytes[at];
    const lead = LEADS[code];
    this.start = at;
    if (lead === Lead.Letter) {
      this.spelt = undefined;
      this.kind = Token.Word;
      this.end = this.endOfRun(at + 1, Lead.Letter, Lead.Minus);
      if (bytes[this.end] === Character.Colon) this.scanRareToken(at);
      return;
    }
    this.spelt = '';
    this.kind = code;
    if (lead === Lead.Mark) {
      this.end = at + 1;
      return;
    }
    const from = lead === Lead.Digit ? at : at + 1;
    let end = from;
    let value = 0;
    for (let digit = bytes[end]; LEADS[digit] === Lead.Digit; digit = bytes[++end]) {
      value = (Math.imul(value, 10) + digit - Character.Zero) | 0;
    }
    this.name = Math.imul(value, lead === Lead.Minus ? -1 : 1);
    this.end = end;
    const isShort = end > from && end - from <= SHORT_DIGITS;
    const next = bytes[end];
    if (lead === Lead.Sigil) {
      if (isShort) return;
    } else if (isShort && lead !== Lead.Other && LEADS[next] > Lead.Minus) {
      const colons = next === Character.Colon ? 1 : 0;
      this.kind = colons === 1 ? Token.Label : Token.Integer;
      this.end = end + colons;
      return;
    }
    this.scanRareToken(at);
  }

  at(kind: Token): boolean {
    return this.kind === kind;
  }

  /** Whether it is at a comma that no metadata follows. */
  atCommaBeforeOperand(): boolean {
    return this.kind === Token.Comma && this.bytes[this.skipBlanks(this.end)] !== Token.Metadata;
  }

  accept(kind: Token): boolean {
    if (this.kind !== kind) return false;
    this.advance();
    return true;
  }

  atShortInteger(): boolean {
    return this.kind === Token.Integer && this.end - this.start <= SHORT_DIGITS;
  }

  atWord(word: string): boolean {
    return this.kind === Token.Word && this.end - this.start === word.length && this.text.startsWith(word, this.start);
  }

  acceptWord(word: string): boolean {
    if (!this.atWord(word)) return false;
    this.advance();
    return true;
  }

  expect(mark: Token): void {
    if (this.kind !== mark) throw this.expected(`\`${String.fromCharCode(mark)}\``);
    this.advance();
  }

  expectWord(word: string): void {
    if (!this.acceptWord(word)) throw this.expected(`\`${word}\``);
  }

  readName(kind: Token, description: string): Name {
    if (this.kind !== kind) throw this.expected(description);
    const name = this.name;
    this.advance();
    return name;
  }

  readCount(): number {
    const count = this.name;
    if (this.kind !== Token.Integer || typeof count !== 'number' || count < 0) throw this.expected('a count');
    if (!Number.isSafeInteger(count)) throw this.error(`${this.spelling()} is too large`);
    this.advance();
    return count;
  }

  /** Gives the text between the quotes, escapes and all. */
  readEscapedString(): string {
    if (this.kind !== Token.String) throw this.expected('a string');
    const escaped = this.text.slice(this.start + 1, this.end - 1);
    this.advance();
    return escaped;
  }

  readString(): string {
    const start = this.start;
    return this.unescape(this.readEscapedString(), start);
  }

  /** Skips the current token and the rest of its line. */
  skipLine(): void {
    this.seek(this.endOfLine(this.start));
  }

  /** Skips from an opening mark to just after the one that matches it. */
  skipNested(open: Token, close: Token): void {
    const start = this.start;
    this.expect(open);
    for (let depth = 1; depth > 0; this.advance()) {
      if (this.kind === Token.End) throw this.error(`this \`${String.fromCharCode(open)}\` is never closed`, start);
      if (this.kind === open) depth++;
      else if (this.kind === close) depth--;
    }
  }

  /** Reads a part of a type or a constant, which may itself have parts. */
  nested<Part>(read: () => Part): Part {
    if (this.depth >= LIMITS.nesting) throw this.error(`types and constants nest at most ${LIMITS.nesting} deep`);
    this.depth++;
    try {
      return read();
    } finally {
      this.depth--;
    }
  }

  spelling(): string {
    return this.text.slice(this.start, this.end);
  }

  error(reason: string, position: Position = this.start): ModuleError {
    return new ModuleError(this.source, position, reason);
  }

  expected(description: string): ModuleError {
    const found = this.kind === Token.End ? 'the end of the file' : `\`${this.spelling().slice(0, 40)}\``;
    return this.error(`expected ${description}, but found ${found}`);
  }

  /** V8 keeps one copy of a property key, so the parser's comparisons with literals are comparisons of pointers. */
  private intern(spelling: string): string {
    let word = this.words.get(spelling);
    if (word === undefined) this.words.set((word = Object.keys({ __proto__: null, [spelling]: 0 })[0]), word);
    return word;
  }

  /** Passes over spaces, line ends and comments. */
  private skipBlanks(at: number): number {
    const bytes = this.bytes;
    for (; ; at++) {
      while (this.view.getInt32(at, true) === FOUR_SPACES) at += 4;
      let code = bytes[at];
      while (code === Character.Space) code = bytes[++at];
      if (LEADS[code] !== Lead.Blank) return at;
      if (code === Character.Semicolon) at = this.endOfLine(at) - 1;
      else if (code !== Character.Tab) this.startsLine = true;
    }
  }

  private endOfLine(at: number): number {
    const { bytes, text } = this;
    while (at < text.length && bytes[at] !== Character.LineFeed && bytes[at] !== Character.CarriageReturn) at++;
    return at;
  }

  private endOfRun(at: number, least: Lead, most: Lead): number {
    const bytes = this.bytes;
    for (let lead = LEADS[bytes[at]]; lead >= least && lead <= most;) lead = LEADS[bytes[++at]];
    return at;
  }

  /** Kept apart, so that meeting one of these late does not discard the optimised code of `advance`. */
  private scanRareToken(from: number): void {
    const code = this.bytes[from];
    const lead = LEADS[code];
    if (lead === Lead.Letter) {
      this.name = this.word;
      this.spelt = '';
      this.acceptLabelColon();
    } else if (lead === Lead.Sigil) this.scanRareName(from);
    else if (lead === Lead.Digit || lead === Lead.Minus) this.scanNumber(from);
    else if (code === Token.String) this.scanString(from);
    else if (from >= this.text.length) [this.end, this.startsLine] = [from, true];
    else throw this.error(`unexpected control character ${code}: this is not LLVM IR text`);
  }

  /** After a sigil: a long number, a name or a string. */
  private scanRareName(sigil: number): void {
    if (this.end > sigil + 1) this.name = Number(this.text.slice(sigil + 1, this.end));
    else if (this.kind === Token.Metadata || this.bytes[sigil + 1] !== Token.String) {
      this.end = this.endOfRun(sigil + 1, Lead.Letter, Lead.Minus);
      this.name = this.text.slice(sigil + 1, this.end);
    } else {
      this.end = this.endOfString(sigil + 1);
      this.name = this.unescape(this.text.slice(sigil + 2, this.end - 1), sigil);
    }
  }

  private scanNumber(from: number): void {
    const firstDigit = this.bytes[from] === Character.Minus ? from + 1 : from;
    const digitsEnd = this.endOfRun(firstDigit, Lead.Digit, Lead.Digit);
    this.end = this.endOfRun(digitsEnd, Lead.Letter, Lead.Minus);
    if (this.end === digitsEnd && digitsEnd > firstDigit) {
      this.kind = Token.Integer;
      // Adding 0 turns -0 into 0.
      this.name = Number(this.spelling()) + 0;
      this.acceptLabelColon();
      return;
    }
    if (this.bytes[this.end] === Character.Plus) this.end = this.endOfRun(this.end + 1, Lead.Letter, Lead.Minus);
    this.kind = Token.Float;
    this.name = this.spelling();
    if (!this.acceptLabelColon() && !FLOAT_SYNTAX.test(this.name)) throw this.expected('a number');
  }

  private scanString(from: number): void {
    this.end = this.endOfString(from);
    if (this.acceptLabelColon()) this.name = this.unescape(this.text.slice(from + 1, this.end - 2), from);
  }

  private endOfString(from: number): number {
    const close = this.text.indexOf('"', from + 1);
    if (close < 0 || this.text.slice(from, close).includes('\n')) throw this.error('this string is never closed', from);
    return close + 1;
  }

  private acceptLabelColon(): boolean {
    if (this.bytes[this.end] !== Character.Colon) return false;
    this.end++;
    this.kind = Token.Label;
    return true;
  }

  private unescape(escaped: string, position: Position): string {
    const text = unescapeText(escaped);
    if (text === undefined) throw this.error('this text is not valid UTF-8', position);
    return text;
  }
}
