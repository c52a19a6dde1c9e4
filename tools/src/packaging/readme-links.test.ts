/** A README is read in node_modules and on a registry's page too, where the checkout is not beside it. */
import { existsSync, readFileSync } from 'node:fs';
import { join, matchesGlob, normalize } from 'node:path';
import { folderOf, packageNames, readManifest } from './workspace.js';

const LINK = /(?:\]\(|^\[[^\]]+\]: |\b(?:src|href)=")(?!https:|#)([^\s#)"]+)/gm;
const NAMED_PAGE = /`(docs\/[^`#]+\.md)[^`]*`/g;

const allIn = (text, pattern) => [...text.matchAll(pattern)].map((match) => match[1]);

function deadLinks(folder, text) {
  const packed = ['README.md', 'LICENSE', ...readManifest(folder).files.filter((entry) => !entry.startsWith('!'))];
  const isPacked = (path) => packed.some((entry) => matchesGlob(path, entry) || path.startsWith(`${entry}/`));
  return allIn(text, LINK).filter((path) => !isPacked(normalize(path)) || !existsSync(join(folder, path)));
}

test('a link is dead if it leaves the package, or leads to what is not packed or not there', () => {
  const living = '[a](https://highs.dev) [b](#usage) [c](LICENSE) [d](./examples/first_fit.py)';
  const dead = '[e](../ir/README.md#types) ![f](src/index.ts)\n[g]: examples/none.py';
  expect(deadLinks(folderOf('cli'), living + dead)).toEqual(['../ir/README.md', 'src/index.ts', 'examples/none.py']);
});

test.each(['.', ...packageNames().map(folderOf)])(
  'the README of %s points only to what its reader can find',
  (folder) => {
    const text = readFileSync(join(folder, 'README.md'), 'utf8');
    expect(deadLinks(folder, text)).toEqual([]);
    expect(allIn(text, NAMED_PAGE).filter((page) => !existsSync(page))).toEqual([]);
  },
);
