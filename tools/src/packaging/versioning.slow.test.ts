import { cpSync, readFileSync, symlinkSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { EmptyProject } from './empty-project.js';
import { folderOf, packageNames, readManifest, withDependencies } from './workspace.js';

const clone = new EmptyProject();
afterAll(() => clone.remove());

function release() {
  clone.run([resolve('node_modules/.bin/changeset'), 'version']);
  return Object.fromEntries(
    packageNames().map((name) => [name, readManifest(join(clone.directory, folderOf(name))).version]),
  );
}

test('a change to colouring bumps it and what depends on it, and no other allocator', () => {
  const manifests = ['.', 'tools', ...packageNames().map(folderOf)].map((folder) => join(folder, 'package.json'));
  const changelogs = packageNames().map((name) => join(folderOf(name), 'CHANGELOG.md'));
  for (const path of ['.changeset', ...manifests, ...changelogs])
    cpSync(path, join(clone.directory, path), { recursive: true });
  symlinkSync(resolve('node_modules'), join(clone.directory, 'node_modules'));
  clone.run(['git', 'init']);
  const before = release();

  clone.write('.changeset/quicker.md', "---\n'@placement/colouring': patch\n---\n\nSimplify more quickly.\n");
  const after = release();

  const bumped = packageNames().filter((name) => after[name] !== before[name]);
  expect(bumped).toEqual(packageNames().filter((name) => withDependencies([name]).includes('colouring')));
  expect(bumped).toEqual(expect.arrayContaining(['colouring', 'compiler', 'cli']));
  for (const other of ['linear-scan', 'greedy', 'ssa-colouring', 'contrarian', 'allocate'])
    expect(bumped).not.toContain(other);

  const changelogOf = (name) => readFileSync(join(clone.directory, folderOf(name), 'CHANGELOG.md'), 'utf8');
  expect(changelogOf('colouring')).toContain(
    `## ${after.colouring}\n\n### Patch Changes\n\n- Simplify more quickly.\n`,
  );
  expect(changelogOf('compiler')).toContain(
    `## ${after.compiler}\n\n### Patch Changes\n\n- Uses newer Placement packages.\n\n`,
  );
});
