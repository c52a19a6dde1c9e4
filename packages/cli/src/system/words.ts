/**
 * A word of a command line is bytes, and need not be UTF-8. In one that isn't, each byte above ASCII is kept as a lone
 * surrogate, as Python does (PEP 383), so that it reaches the tools as it came.
 */
import { isUtf8 } from 'node:buffer';
import { readFileSync } from 'node:fs';

const RAW_BYTES = /[\udc80-\udcff]/u;
const FIRST_LOW_SURROGATE = 0xdc00;

/** Takes bytes as Latin-1 text. */
export function wordOf(bytes: string): string {
  const buffer = Buffer.from(bytes, 'latin1');
  if (isUtf8(buffer)) return buffer.toString();
  return bytes.replace(/[\x80-\xff]/g, (byte) => String.fromCharCode(FIRST_LOW_SURROGATE + byte.charCodeAt(0)));
}

export function hasRawBytes(word: string): boolean {
  return RAW_BYTES.test(word);
}

export function bytesOfWord(word: string): Buffer {
  // Latin-1 keeps the low byte of each code unit.
  return Buffer.from(word, hasRawBytes(word) ? 'latin1' : 'utf8');
}

/** Node has put U+FFFD for what it could not decode, but the kernel still has the bytes. */
export function commandWords(): string[] {
  const words = process.argv.slice(2);
  if (!words.some((word) => word.includes('\ufffd'))) return words;
  const exact = readFileSync('/proc/self/cmdline', 'latin1').split('\0');
  return exact.slice(-1 - words.length, -1).map(wordOf);
}
