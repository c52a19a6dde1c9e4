/** Runs each example of the manual, and follows each link. `-t docs/language/pir.md` does so for one page. */
import { existsSync, readFileSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { attempt, run } from '../system/commands.js';
import { parsePage, readManual, readPage } from './pages.test-support.js';
import { Reader } from './reader.test-support.js';

const pages = readManual();
const examplesOn = (path) => readPage(path).blocks.filter(({ language }) => language === 'ts');
const lengthOf = ({ text }) => text.trimEnd().split('\n').length;

function withReader(work) {
  const reader = new Reader();
  try {
    work(reader);
  } finally {
    reader.leave();
  }
}

function leadsSomewhere(link, from) {
  const [file, anchor] = decodeURI(link).split('#');
  const path = file === '' ? from : join(dirname(from), file);
  return existsSync(path) && (anchor === undefined || readPage(path).anchors.includes(anchor));
}

describe.each(pages.map((page) => [page.path, page]))('%s', (path, { blocks, links, testedBy }) => {
  test('has no dead link', () => {
    expect(links.filter((link) => !/^https?:/.test(link) && !leadsSomewhere(link, path))).toEqual([]);
  });

  if (testedBy !== undefined) {
    test('is followed by the test that it names', () => expect(readFileSync(testedBy, 'utf8')).toContain(path));
  } else if (blocks.length > 0) {
    let reader;
    beforeAll(() => (reader = new Reader()));
    afterAll(() => reader.leave());
    test.each(blocks.map((block, index) => [block.line, block.language, index]))('line %d, %s', (_, __, index) =>
      reader.follow(blocks[index], blocks.slice(index + 1)),
    );
  }
});

test('the examples have no type errors', () =>
  withReader((reader) => {
    const files = pages.flatMap(({ path, blocks }) =>
      blocks
        .filter(({ language }) => language === 'ts')
        .map(({ line, text, file = `line-${line}.ts` }) => ({ file: join('pages', path, file), text })),
    );
    for (const { file, text } of files) reader.write(file, text);
    const strictly = '--noEmit --strict --module preserve --moduleDetection force --target es2023 --lib es2023';
    const options = `${strictly} --types node --skipLibCheck --allowImportingTsExtensions`.split(' ');
    const command = [resolve('node_modules/.bin/tsc'), ...options, ...files.map(({ file }) => file)];
    expect(attempt(command, { directory: reader.folder })).toMatchObject({ output: '', problem: undefined });
  }));

test('each page that the code names exists', () => {
  const mentions = run(['git', 'grep', '-ohE', 'docs/[a-z0-9_/-]+[.]md(#[a-z0-9_-]+)?', '--', ':!*.md']).match(/.+/g);
  expect([...new Set(mentions)].filter((link) => !leadsSomewhere(link, 'README.md'))).toEqual([]);
});

test('the README leads to each page', () => {
  const { links } = readPage('README.md');
  expect(pages.map(({ path }) => path).filter((path) => path.startsWith('docs/') && !links.includes(path))).toEqual([]);
});

test("each package's README has an example", () => {
  const readmes = pages.map(({ path }) => path).filter((path) => /^packages\/[^/]+\/README/.test(path));
  expect(readmes).toContain('packages/allocate/README.md');
  expect(readmes.filter((path) => examplesOn(path).length === 0)).toEqual([]);
});

test('a first allocation takes at most 30 lines, and shows its result', () => {
  const [example] = examplesOn('docs/library/allocating-your-own-instructions.md');
  expect(lengthOf(example)).toBeLessThanOrEqual(30);
  expect(example.text).toMatch(/^console\.log\(.*\); \/\/ /m);
});

test("the README's JIT example is under 25 lines, and runs with no compiler on the PATH", () => {
  const example = examplesOn('README.md').find(({ text }) => text.includes('@placement/jit'));
  expect(lengthOf(example)).toBeLessThan(25);
  expect(example.text).toMatch(/^console\.log\(.*\); \/\/ /m);
  withReader((reader) => {
    reader.environment.PATH = '';
    reader.follow(example);
  });
});

test.each([
  ['a broken promise', '```ts\nconsole.log(1 + 1); // 3\n```', /Expected/],
  ['a promise that is never reached', '```ts\nif (false)\n  console.log(0); // 0\n```', /Expected/],
  ['a command that fails', '```sh\nfalse\ntrue\n```', /status 1/],
  ['other output', '```sh\necho one two\n```\n```output\n… three\n```', /one two/],
  ['an error that does not come', '```sh\ntrue\n```\n```error\n…\n```', /status 0/],
  ['a script that does not exist', '```sh\nnpm run absent\n```', /absent/],
  ['an option that a script does not take', '```sh\nnpm run fuzz -- --absent\n```', /unknown option/],
  ['a block that nothing runs', '```\nplacement\n```', /nothing runs/],
])('%s is caught', (_, source, message) =>
  withReader((reader) => expect(() => reader.follow(parsePage('page.md', source).blocks[0])).toThrow(message)),
);

test('a link to no file, or to no heading, is caught', () => {
  const links = ['README.md#limits', 'README.md#absent', 'absent.md'];
  expect(links.map((link) => leadsSomewhere(link, 'README.md'))).toEqual([true, false, false]);
});
