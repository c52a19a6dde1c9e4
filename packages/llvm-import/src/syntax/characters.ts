/** The text as bytes, which are several times quicker to read than a string's characters. */

declare const TextEncoder: new () => { encodeInto(text: string, bytes: Uint8Array): { written: number } };

export enum Character {
  Tab = 9,
  LineFeed = 10,
  CarriageReturn = 13,
  Space = 32,
  Plus = 43,
  Minus = 45,
  Zero = 48,
  Colon = 58,
  Semicolon = 59,
  BeyondAscii = 127,
}

/** What a character can start. The first three make up names. */
export enum Lead {
  Letter,
  Digit,
  Minus,
  Sigil,
  Mark,
  Blank,
  Other,
}

export const LEADS = new Uint8Array(128).fill(Lead.Other, 0, Character.Space).fill(Lead.Mark, Character.Space);
for (const [lead, characters] of [
  [Lead.Letter, 'abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ_$.'],
  [Lead.Digit, '0123456789'],
  [Lead.Minus, '-'],
  [Lead.Sigil, '%@!#'],
  [Lead.Blank, ' \t\n\r;'],
  [Lead.Other, '"'],
] as const) {
  for (const character of characters) LEADS[character.charCodeAt(0)] = lead;
}

/** The zeros after the text, which let a reader take four bytes at a time. */
const PADDING = 8;

/** One byte for each index of the text. What is not ASCII has no part in the syntax, and becomes DEL. */
export function bytesOf(text: string): Uint8Array {
  const bytes = new Uint8Array(text.length + PADDING);
  const encoder = new TextEncoder();
  if (encoder.encodeInto(text, bytes).written > text.length) {
    encoder.encodeInto(text.replace(/[\u0080-\uffff]/g, '\x7f'), bytes.fill(0));
  }
  return bytes;
}
