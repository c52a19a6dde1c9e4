import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { LEFT_OUT_OF_BUNDLE } from './bundle.js';
import { filesIn, folderOf, packageNames, readManifest, SCOPE } from './workspace.js';

const IMPORT = /^(?:(?:import|export|\}) [^'`\n]*from |import )'([^'.][^']*)';$|\bimport\('([^'.][^']*)'\)/gm;
const TEST_FILE = /\.test(-support)?\.ts$/;

function importedBy(text) {
  // A template literal may hold a user's program.
  const code = text.replace(/(?<=[=(,] ?|raw)`(?:\\.|[^`\\])*`/gs, '');
  const specifiers = [...code.matchAll(IMPORT)].map((match) => match[1] ?? match[2]);
  return specifiers.filter((name) => !name.startsWith('node:')).map((name) => /^(@[^/]+\/)?[^/]+/.exec(name)[0]);
}

function importsOf(name, { tests }) {
  const sources = join(folderOf(name), 'src');
  const files = filesIn(sources, /\.ts$/).filter((file) => TEST_FILE.test(file) === tests);
  const imported = new Set(files.flatMap((file) => importedBy(readFileSync(join(sources, file), 'utf8'))));
  imported.delete(SCOPE + name);
  return [...imported].sort();
}

/** The executable's bundle holds the other packages, so it imports at run time what it leaves out of them too. */
function leftOutOfBundle(name) {
  return name === 'cli' ? LEFT_OUT_OF_BUNDLE : [];
}

test('each form of import is seen', () => {
  const text = `import a from 'a/part';\nimport {\n  b,\n} from '@b/b';\nexport * from 'c';\nawait import('d');
import './e.js';\nimport 'node:fs';\nconst sample = \`\nimport 'f';\n\`;`;
  expect(importedBy(text)).toEqual(['a', '@b/b', 'c', 'd']);
});

describe.each(packageNames())('%s', (name) => {
  const folder = folderOf(name);
  const manifest = readManifest(folder);

  test('depends on exactly what its sources import', () => {
    const imported = new Set([...importsOf(name, { tests: false }), ...leftOutOfBundle(name)]);
    expect(Object.keys(manifest.dependencies).sort()).toEqual([...imported].sort());
  });

  test('declares what its tests import', () => {
    const declared = { ...readManifest('.').devDependencies, ...manifest.dependencies, ...manifest.devDependencies };
    expect(importsOf(name, { tests: true }).filter((imported) => !(imported in declared))).toEqual([]);
  });

  test('has a description, a README and the licence', () => {
    expect(manifest).toMatchObject({ name: SCOPE + name, license: 'MIT', description: expect.stringMatching(/\w/) });
    expect(readFileSync(join(folder, 'README.md'), 'utf8')).toContain(`# ${manifest.name}\n`);
    expect(readFileSync(join(folder, 'LICENSE'), 'utf8')).toBe(readFileSync('LICENSE', 'utf8'));
  });

  test('has a changelog that tells of its version', () => {
    expect(readFileSync(join(folder, 'CHANGELOG.md'), 'utf8')).toContain(`
## ${manifest.version}
`);
  });
});

test('the root, which a git install gets, depends on each library that a package needs', () => {
  const needed = packageNames().flatMap((name) => Object.entries(readManifest(folderOf(name)).dependencies));
  const libraries = new Set(needed.filter(([name]) => !name.startsWith(SCOPE)).map((entry) => entry.join('@')));
  expect(new Set(Object.entries(readManifest('.').dependencies).map((entry) => entry.join('@')))).toEqual(libraries);
});

test('the root has the version that its command prints', () => {
  expect(readManifest('.').version).toBe(readManifest(folderOf('cli')).version);
});
