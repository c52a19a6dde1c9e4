/**
 * An install from a git URL gets the root package alone. This gathers each built package under the root's `dist/`,
 * where `@placement/NAME` becomes the root's export `placement/NAME`.
 */
import { cpSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { saveBytecode } from './packaging/bundle.js';
import { filesIn, folderOf, packageNames, readManifest } from './packaging/workspace.js';

const GATHERED = 'dist';
const SCOPE_IN_IMPORT = /(?<=(?:from |import |\()['"])@placement\//g;

rmSync(GATHERED, { recursive: true, force: true });
for (const name of packageNames()) {
  const published = readManifest(folderOf(name)).files.filter((entry) => !entry.startsWith('!'));
  for (const entry of ['package.json', ...published]) {
    cpSync(join(folderOf(name), entry), join(GATHERED, name, entry), { recursive: true });
  }
}
for (const file of filesIn(GATHERED, /\.(js|d\.ts)$/)) {
  const path = join(GATHERED, file);
  writeFileSync(path, readFileSync(path, 'utf8').replaceAll(SCOPE_IN_IMPORT, 'placement/'));
}
saveBytecode(join(GATHERED, 'cli/dist/bundle'));
