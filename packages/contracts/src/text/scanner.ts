import { INT32_END } from '../columns.js';
import { ContractError } from '../errors.js';

export interface Token {
  /** `separator` is a line's end or a semicolon. */
  readonly kind: 'word' | 'string' | 'symbol' | 'separator' | 'end';
  readonly text: string;
  readonly line: number;
  readonly column: number;
}

/** Matching takes stack for each character, so the patterns stop just past this. */
const LONGEST_NAME = 65_536;
const WORD = String.raw`(?:[\p{L}\p{M}\p{N}_.+]|-(?!>)){1,${LONGEST_NAME + 1}}`;
const QUOTED = String.raw`"(?:[^"\\\r\n]|\\.){0,${LONGEST_NAME}}"?`;
const TOKEN = String.raw`([^\S\r\n]*(?:#[^\r\n]*)?)(?:(${WORD})|(${QUOTED})|(\r\n?|[\n;])|(->|[^]))?`;
/** Made at its first use, since Unicode classes would slow each start. */
let wholeWord: RegExp | undefined;

function isInteger(text: string): boolean {
  return /^-?\d+$/.test(text);
}

/** A name as the scanner will read it back. In quotes it is never a number or a keyword. */
export function spell(name: string, keywords: readonly string[] = []): string {
  wholeWord ??= new RegExp(`^${WORD}$`, 'u');
  return wholeWord.test(name) && !isInteger(name) && !keywords.includes(name) ? name : JSON.stringify(name);
}

function describe({ kind, text }: Token): string {
  if (kind === 'end') return 'the end of the file';
  return kind === 'separator' && text !== ';' ? 'the end of the line' : `\`${text}\``;
}

/** Reads the tokens of `.problem` text, and can look one beyond the current. */
export class Scanner {
  current: Token;
  following: Token;
  private readonly pattern = new RegExp(TOKEN, 'uy');
  private readonly text: string;
  private line = 1;
  private lineStart = 0;

  constructor(
    text: string,
    private readonly file: string,
  ) {
    this.text = text.replace(/^\uFEFF/, '');
    this.current = this.scan();
    this.following = this.scan();
  }

  private scan(): Token {
    const start = this.pattern.lastIndex;
    const [, blank = '', word, quoted, separator, symbol] = this.pattern.exec(this.text) ?? [];
    const { line } = this;
    const column = start + blank.length - this.lineStart + 1;
    if ((word ?? quoted ?? '').length > LONGEST_NAME) {
      this.fail(`a name has at most ${LONGEST_NAME} characters`, { kind: 'word', text: '', line, column });
    }
    if (word !== undefined) return { kind: 'word', text: word, line, column };
    if (symbol !== undefined) return { kind: 'symbol', text: symbol, line, column };
    if (quoted !== undefined) return this.unquote({ kind: 'string', text: quoted, line, column });
    if (separator === undefined) return { kind: 'end', text: '', line, column };
    if (separator !== ';') {
      this.line++;
      this.lineStart = this.pattern.lastIndex;
    }
    return { kind: 'separator', text: separator, line, column };
  }

  private unquote(token: Token): Token {
    try {
      return { ...token, text: JSON.parse(token.text) as string };
    } catch {
      return this.fail('a name in quotes must be a JSON string', token);
    }
  }

  placeOf(token: Token): string {
    return `${this.file}:${token.line}:${token.column}`;
  }

  fail(message: string, token = this.current): never {
    throw new ContractError(`${this.placeOf(token)}: ${message}`);
  }

  expected(what: string, token = this.current): never {
    return this.fail(`expected ${what}, but found ${describe(token)}`, token);
  }

  take(): Token {
    const token = this.current;
    this.current = this.following;
    this.following = this.scan();
    return token;
  }

  /** Whether the token is this keyword or symbol. */
  sees(text: string, token = this.current): boolean {
    return token.text === text && token.kind !== 'string';
  }

  accept(text: string): boolean {
    const isSeen = this.sees(text);
    if (isSeen) this.take();
    return isSeen;
  }

  expect(text: string): void {
    if (!this.accept(text)) this.expected(`\`${text}\``);
  }

  get isDone(): boolean {
    return this.current.kind === 'end';
  }

  get seesInteger(): boolean {
    return this.current.kind === 'word' && isInteger(this.current.text);
  }

  skipSeparators(): void {
    while (this.current.kind === 'separator') this.take();
  }

  endStatement(): void {
    if (this.current.kind !== 'separator' && !this.isDone && !this.sees('}')) this.expected('the end of the line');
    this.skipSeparators();
  }

  name(what: string): Token {
    return this.current.kind === 'word' || this.current.kind === 'string' ? this.take() : this.expected(what);
  }

  integer(what: string, least = 0, most = INT32_END - 1): number {
    if (!this.seesInteger) this.expected(what);
    const integer = Number(this.current.text);
    if (integer < least || integer > most) this.fail(`${what} must be from ${least} to ${most}`);
    this.take();
    return integer;
  }

  magnitude(what: string): number {
    const { kind, text } = this.current;
    const isMagnitude = kind === 'word' && /^\d+(\.\d+)?(e[+-]?\d+)?$/i.test(text) && Number.isFinite(Number(text));
    return isMagnitude ? Number(this.take().text) : this.expected(what);
  }

  /** One or more, with commas between them. A line may end after a comma. */
  list<Item>(readItem: () => Item): Item[] {
    const items = [readItem()];
    while (this.accept(',')) {
      this.skipSeparators();
      items.push(readItem());
    }
    return items;
  }

  parenthesised<Item>(read: () => Item): Item {
    this.expect('(');
    const item = read();
    this.expect(')');
    return item;
  }

  parenthesisedList<Item>(readItem: () => Item): Item[] {
    return this.parenthesised(() => (this.sees(')') ? [] : this.list(readItem)));
  }
}
