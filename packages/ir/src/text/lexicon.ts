/** How `.pir` spells names and strings, in both directions. */

export const FORMAT_VERSION = 1;

/** A name that needs no quotes. One of digits alone stands for a local or a block that has no name. */
const bareName = () => /(?!\.\.\.)[\p{L}_.$][\p{L}\p{M}\p{N}_.$]*/uy;
/** The usual case. Setting up the Unicode classes would slow each start. */
const ASCII_NAME = /(?!\.\.\.)[A-Za-z_.$][\w.$]*(?![\w.$\x80-\uffff])/y;

const ESCAPED: Readonly<Record<string, string | undefined>> = {
  '\n': '\\n',
  '\t': '\\t',
  '\r': '\\r',
  '\0': '\\0',
  '"': '\\"',
  '\\': '\\\\',
};
const UNESCAPED = new Map(Object.entries(ESCAPED).map(([character, escape]) => [escape, character]));

/** Any backslash and what belongs to it, well formed or not. */
export const ESCAPE = /(\\x[0-9a-fA-F]{2}|\\u\{[0-9a-fA-F]{1,6}\}|\\.)/g;

declare const TextEncoder: new () => { encode(text: string): Uint8Array };

export function utf8(text: string): Uint8Array {
  return new TextEncoder().encode(text);
}

/** Where a match of the sticky pattern that starts there ends, or -1. */
export function endOfMatch(pattern: RegExp, text: string, start: number): number {
  pattern.lastIndex = start;
  return pattern.test(text) ? pattern.lastIndex : -1;
}

export function endOfBareName(text: string, start: number): number {
  const end = endOfMatch(ASCII_NAME, text, start);
  return end >= 0 ? end : endOfMatch(bareName(), text, start);
}

export function spellName(name: string): string {
  return endOfBareName(name, 0) === name.length ? name : quoteText(name);
}

export function quoteText(text: string): string {
  const escape = (character: string) => ESCAPED[character] ?? `\\u{${character.codePointAt(0)?.toString(16)}}`;
  return `"${text.replace(/["\\\p{C}\p{Zl}\p{Zp}]/gu, escape)}"`;
}

export function quoteTexts(texts: readonly string[]): string {
  return `[${texts.map((text) => quoteText(text)).join(', ')}]`;
}

export function quoteBytes(bytes: Uint8Array): string {
  let text = '"';
  for (const byte of bytes) {
    const character = String.fromCharCode(byte);
    text += ESCAPED[character] ?? (byte >= 32 && byte < 127 ? character : `\\x${byte.toString(16).padStart(2, '0')}`);
  }
  return `${text}"`;
}

/** The character that an escape stands for, or nothing if it is malformed. */
export function unescaped(escape: string): string | undefined {
  if (escape.length === 2) return UNESCAPED.get(escape);
  const code = Number.parseInt(escape.replace(/^\\[xu]\{?/, ''), 16);
  return code <= 0x10ffff ? String.fromCodePoint(code) : undefined;
}

/** Text is UTF-8, and `\xNN` is one byte. */
export function bytesOfString(body: string): Uint8Array {
  const bytes: number[] = [];
  body.split(ESCAPE).forEach((piece, index) => {
    const isEscape = index % 2 === 1;
    if (isEscape && piece[1] === 'x') bytes.push(Number.parseInt(piece.slice(2), 16));
    else for (const byte of utf8(isEscape ? textOfString(piece) : piece)) bytes.push(byte);
  });
  return Uint8Array.from(bytes);
}

export function textOfString(body: string): string {
  return body.replace(ESCAPE, (escape) => unescaped(escape) ?? escape);
}
