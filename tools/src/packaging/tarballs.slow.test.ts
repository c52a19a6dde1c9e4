import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { Tarballs } from './tarballs.js';
import { folderOf, packageNames, readManifest } from './workspace.js';

let tarballs;
beforeAll(() => (tarballs = new Tarballs()));
afterAll(() => tarballs.remove());

const installedIn = (project) => readdirSync(join(project.directory, 'node_modules/@placement'));
const exampleOf = (name) => /^```ts\n(.*?)^```$/ms.exec(readFileSync(join(folderOf(name), 'README.md'), 'utf8'))[1];

const ALLOCATE = `
  import { allocate } from '@placement/allocate';
  import { parseProblem } from '@placement/contracts';
  import { linearScan } from '@placement/linear-scan';

  const { machine, problems } = parseProblem('machine tiny { class int(r1) }; %n = load; return %n');
  const { placement } = allocate(machine, problems[0], { allocator: linearScan });
  console.log(machine.registers[placement.homeOf(0)].name);`;

test.each(packageNames())('the tarball of %s holds what it exports, and no test or by-product', (name) => {
  const files = tarballs.filesOf(name);
  const { exports, bin = {} } = readManifest(folderOf(name));
  const papers = ['README.md', 'LICENSE', 'CHANGELOG.md'];
  const promised = [exports['.'].types, exports['.'].default, ...Object.values(bin), ...papers];
  expect(files).toEqual(expect.arrayContaining(promised.map((path) => path.replace('./', ''))));
  expect(files.filter((file) => /\.test[.-]|\.tsbuildinfo$|^tsconfig|^src\/|^samples\//.test(file))).toEqual([]);
});

test('liveness works with its declared dependencies alone', () => {
  const project = tarballs.install('liveness');
  expect(installedIn(project)).toEqual(['contracts', 'flow', 'liveness']);
  expect(project.evaluate(exampleOf('liveness'))).toBe('2\nfalse\n');
});

test('allocate works with one allocator, and no emitter', () => {
  const project = tarballs.install('allocate', 'linear-scan');
  expect(installedIn(project).filter((name) => /emit|^ir$|lowering|greedy|colouring/.test(name))).toEqual([]);
  expect(project.evaluate(ALLOCATE)).toBe('r1\n');
});
