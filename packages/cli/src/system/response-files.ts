/** `@FILE`, by gcc's rules: quotes and backslashes, and nothing else. */
import { existsSync } from 'node:fs';
import { wrongUsage } from '../failure.js';
import { readInput } from './files.js';
import { bytesOfWord, wordOf } from './words.js';

const WORD = /(?:\\.|"(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*'|[^ \t-\r\\"'])+/gs;
const QUOTING = /\\(.)|"((?:\\.|[^"\\])*)"|'((?:\\.|[^'\\])*)'/gs;
const BYTE_ORDER_MARK = /^\xef\xbb\xbf/;

/** Replaces each `@FILE` with the words in that file. */
export function expandResponseFiles(words: readonly string[], open: readonly string[] = []): string[] {
  return words.flatMap((word) => {
    const file = word.slice(1);
    if (!word.startsWith('@') || !existsSync(file)) return word;
    if (open.includes(file)) throw wrongUsage(`the response file ${file} includes itself`);
    const bytes = readInput(file).toString('latin1').replace(BYTE_ORDER_MARK, '');
    return expandResponseFiles(splitWords(bytes).map(wordOf), [...open, file]);
  });
}

export function responseFileOf(words: readonly string[]): Buffer {
  const lines = words.map((word) => `"${bytesOfWord(word).toString('latin1').replace(/["\\]/g, '\\$&')}"\n`);
  return Buffer.from(lines.join(''), 'latin1');
}

export function splitWords(text: string): string[] {
  return (text.match(WORD) ?? []).map(unquote);
}

function unquote(word: string): string {
  return word.replace(
    QUOTING,
    (_, escaped?: string, double?: string, single?: string) =>
      escaped ?? (double ?? single ?? '').replace(/\\(.)/gs, '$1'),
  );
}
