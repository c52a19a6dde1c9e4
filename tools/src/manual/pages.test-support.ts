/** Finds the manual's pages, and reads their fenced blocks, links and anchors. */
import { readFileSync } from 'node:fs';
import MarkdownIt from 'markdown-it';
import { run } from '../system/commands.js';

export interface Block {
  readonly line: number;
  readonly language: string;
  /** The words after the language. */
  readonly remarks: readonly string[];
  readonly text: string;
  /** The name that the sentence before it gives, as in "Save this as `sum.pir`:". */
  readonly file: string | undefined;
  /** The `output` or `error` block that comes next. */
  result?: Block;
}

export interface Page {
  readonly path: string;
  readonly blocks: readonly Block[];
  readonly links: readonly string[];
  readonly anchors: readonly string[];
  /** A page that must be followed outside the checkout names its own test in a comment. */
  readonly testedBy: string | undefined;
}

const PAGES = [':(glob)*.md', 'docs/*.md', '*/README.md', 'tools/*.md', ':!*CHANGELOG.md', ':!docs/reference'];
const SAVE_AS = /\bsave\b[^`]*\bas\s+`([^`]+)`[^`]*:$/i;

export const filesMatching = (...patterns: string[]): string[] =>
  run(['git', 'ls-files', '--cached', '--others', '--exclude-standard', ...patterns]).match(/.+/g) ?? [];

/** As GitHub makes it. */
const anchorOf = (heading: string): string =>
  heading
    .toLowerCase()
    .replace(/[^\p{L}\p{N}_ -]/gu, '')
    .replaceAll(' ', '-');

export function parsePage(path: string, source: string): Page {
  const tokens = new MarkdownIt({ html: true }).parse(source, {});
  const blocks: Block[] = [];
  const links: string[] = [];
  const anchors: string[] = [];
  for (const [index, { type, info, content, map, children }] of tokens.entries()) {
    if (type === 'fence' || type === 'code_block') {
      const [language, ...remarks] = info.split(' ');
      const file = SAVE_AS.exec(tokens[index - 2]?.type === 'inline' ? tokens[index - 2].content : '')?.[1];
      const block = { line: map[0] + 1, language, remarks, text: content, file };
      const previous = blocks.at(-1);
      const isResult = ['output', 'error'].includes(language) && ['sh', 'ts'].includes(previous?.language ?? '');
      if (isResult && previous.result === undefined) previous.result = block;
      else blocks.push(block);
    }
    if (type !== 'inline') continue;
    links.push(...children.flatMap((child) => child.attrGet('href') ?? child.attrGet('src') ?? []));
    if (tokens[index - 1].type === 'heading_open') anchors.push(anchorOf(children.map((it) => it.content).join('')));
  }
  return { path, blocks, links, anchors, testedBy: /^<!-- Tested by (\S+) -->/m.exec(source)?.[1] };
}

export const readPage = (path: string): Page => parsePage(path, readFileSync(path, 'utf8'));

export const readManual = (): Page[] => filesMatching(...PAGES).map(readPage);
