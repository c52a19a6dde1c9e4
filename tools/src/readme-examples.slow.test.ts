import { execFileSync } from 'node:child_process';
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';

const root = join(__dirname, '../..');
const BUNDLE = [
  '--bundle',
  '--external:highs',
  '--external:koffi',
  '--loader=ts',
  '--platform=node',
  '--format=esm',
  '--conditions=@placement/source',
];
const PROMISING_LINE = /^(\s*)console\.log\((.*)\); \/\/ (.*)$/gm;
const PRELUDE = `
  import { createRequire as requireFrom } from 'node:module';
  import { format as formatPrinted } from 'node:util';
  const require = requireFrom(process.cwd() + '/');
  globalThis.printedTexts = [];
  globalThis.recordPrinted = (line, ...values) => (printedTexts[line] ??= formatPrinted(...values));
  process.on('exit', () => console.log('\\n' + JSON.stringify(printedTexts)));`;

/** What each `console.log(x); // text` line promises, and what it prints the first time that it runs. */
function runExample(example, env = process.env) {
  const promised = [];
  const input = example.replace(
    PROMISING_LINE,
    (_, indent, values, text) => `${indent}recordPrinted(${promised.push(text.trim()) - 1}, ${values});`,
  );
  const options = { cwd: root, encoding: 'utf8', stdio: 'pipe', maxBuffer: Infinity, timeout: 60_000 };
  const esbuild = join(root, 'node_modules/.bin/esbuild');
  const bundle = execFileSync(esbuild, [...BUNDLE, `--banner:js=${PRELUDE}`], { ...options, input });
  const output = execFileSync(process.execPath, ['--input-type=module'], { ...options, env, input: bundle });
  return { promised, printed: JSON.parse(output.trimEnd().split('\n').at(-1)) };
}

test('an example that breaks its promise, or never reaches it, is caught', () => {
  const { promised, printed } = runExample('console.log(1 + 1, [3]); // 3\nif (false)\n  console.log(0); // 0');
  expect(promised).toEqual(['3', '0']);
  expect(printed).toEqual(['2 [ 3 ]']);
});

test.each(readdirSync(join(root, 'packages')))('the example in the README of %s prints what it says', (name) => {
  const readme = readFileSync(join(root, 'packages', name, 'README.md'), 'utf8').replaceAll('\r\n', '\n');
  const examples = [...readme.matchAll(/^```ts\n(.*?)^```$/gms)].map(([, example]) => example);
  expect(examples).not.toEqual([]);
  for (const example of examples) {
    const { promised, printed } = runExample(example);
    expect(printed).toEqual(promised);
  }
});

test('a first allocation takes at most 30 lines, and prints what it says', () => {
  const page = readFileSync(join(root, 'docs/library/allocating-your-own-instructions.md'), 'utf8').replaceAll(
    '\r\n',
    '\n',
  );
  const [, example] = /^```ts\n(.*?)^```$/ms.exec(page);
  expect(example.trimEnd().split('\n').length).toBeLessThanOrEqual(30);
  const { promised, printed } = runExample(example);
  expect(promised).toHaveLength(1);
  expect(printed).toEqual(promised);
});

test("the README's JIT example is under 25 lines, and runs with no compiler on the PATH", () => {
  const [example] = examplesOn('../README.md', 'ts').filter((text) => text.includes('@placement/jit'));
  expect(example.trimEnd().split('\n').length).toBeLessThan(25);
  const { promised, printed } = runExample(example, { PATH: '' });
  expect(promised).not.toEqual([]);
  expect(printed).toEqual(promised);
});

function examplesOn(page, language) {
  const text = readFileSync(join(root, 'docs', page), 'utf8').replaceAll('\r\n', '\n');
  const examples = [...text.matchAll(RegExp(`^\`\`\`${language}\\n(.*?)^\`\`\`$`, 'gms'))].map(
    ([, example]) => example,
  );
  expect(examples).not.toEqual([]);
  return examples;
}

test.each([
  'language/debug-info.md',
  'language/exceptions.md',
  'language/jit.md',
  'language/objects.md',
  'research/ssa-allocators.md',
  'library/your-register-file.md',
])('the example of %s prints what it says', (page) => {
  const { promised, printed } = runExample(examplesOn(page, 'ts')[0]);
  expect(promised).not.toEqual([]);
  expect(printed).toEqual(promised);
});

test("the manual's examples of the portable IR compile for both targets", () => {
  const texts = [
    'language/pir.md',
    'language/structs.md',
    'language/vectors.md',
    'language/stack-maps.md',
    'language/debug-info.md',
    'language/exceptions.md',
  ].flatMap((page) => examplesOn(page, 'pir'));
  const { promised, printed } = runExample(`
    import { compile } from '@placement/compiler';
    import { parseModule } from '@placement/ir';
    const modules = ${JSON.stringify(texts)}.map((text) => parseModule({ file: 'example.pir', text }));
    const results = modules.flatMap((module) => ['x86_64', 'aarch64'].map((target) => compile(module, { target, profile: 'debug' })));
    console.log(results.filter(({ assembly }) => assembly.includes('.debug_info')).length); // ${texts.length * 2}`);
  expect(printed).toEqual(promised);
});
