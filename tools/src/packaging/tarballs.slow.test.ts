import { readdirSync, readFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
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

const plugInFor = (scope) => `
  import { Problem } from '${scope}/contracts';
  import { linearScan } from '${scope}/linear-scan';

  export default {
    name: 'mine',
    place(input) {
      if (!(input.problem instanceof Problem)) throw new Error('there are two copies of the contracts');
      return linearScan.place(input);
    },
  };`;

test.each(packageNames())('the tarball of %s holds what it exports, and no test or by-product', (name) => {
  const files = tarballs.filesOf(name);
  const { exports, bin = {} } = readManifest(folderOf(name));
  const promised = [exports['.'].types, exports['.'].default, ...Object.values(bin), 'README.md', 'LICENSE'];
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

describe('with every package installed', () => {
  let project;
  beforeAll(() => (project = tarballs.install(...packageNames())));

  test('each loads', () => {
    const loads = packageNames().map((name) => `Object.keys(await import('@placement/${name}')).length > 0`);
    expect(JSON.parse(project.evaluate(`console.log(JSON.stringify([${loads}]))`))).toEqual(loads.map(() => true));
  });

  test('the types check under nodenext, and catch a mistake', () => {
    const imports = packageNames().map((name, index) => `export * as package${index} from '@placement/${name}';`);
    project.write('right.ts', imports.join('\n') + ALLOCATE);
    project.write('wrong.ts', `${ALLOCATE}\n// @ts-expect-error\nallocate(machine, problems[0], { allocator: 7 });`);
    const options = ['--noEmit', '--strict', '--module', 'nodenext', '--target', 'es2023', '--skipDefaultLibCheck'];
    expect(project.run([resolve('node_modules/.bin/tsc'), ...options, 'right.ts', 'wrong.ts'])).toBe('');
  });

  test.each(['@placement', 'placement'])("a plug-in that imports %s/contracts gets the command's own", (scope) => {
    project.write('a.problem', 'machine tiny { class int(r0) }; %n = load; return %n');
    project.write('plug-in.ts', plugInFor(scope));
    expect(project.placement('allocate', 'a.problem', '--allocator', './plug-in.ts')).toContain('r0');
  });

  test('the JSON Schemas can be found by name', () => {
    const schema = project.run([process.execPath, '-p', "require('@placement/contracts/schemas/Problem.json').title"]);
    expect(schema).toBe('Problem\n');
  });

  test('the command compiles and runs a program, and knows its version', () => {
    const expected = readFileSync('corpus/programs/collatz.expected', 'utf8');
    expect(project.placement('run', resolve('corpus/programs/collatz.pir'))).toBe(expected);
    expect(project.placement('--version')).toContain(readManifest(folderOf('cli')).version);
  });
});
