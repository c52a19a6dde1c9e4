/**
 * An install from a git URL gets the root package alone. This copies each built package, unchanged, to
 * `dist/node_modules/`, where they find each other by name. An export can't lead into such a folder, so each
 * `placement/NAME` is a file of one line.
 */
import { cpSync, mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { entryPoints, folderOf, packageNames, readManifest, SCOPE } from './packaging/workspace.js';

const GATHERED = 'dist';

rmSync(GATHERED, { recursive: true, force: true });
for (const name of packageNames()) {
  const published = readManifest(folderOf(name)).files.filter((entry) => !entry.startsWith('!'));
  for (const entry of ['package.json', ...published]) {
    cpSync(join(folderOf(name), entry), join(GATHERED, 'node_modules', SCOPE, name, entry), { recursive: true });
  }
}
for (const entry of entryPoints()) {
  const path = join(GATHERED, entry);
  mkdirSync(dirname(path), { recursive: true });
  for (const ending of ['.js', '.d.ts']) writeFileSync(path + ending, `export * from '${SCOPE}${entry}';\n`);
}
