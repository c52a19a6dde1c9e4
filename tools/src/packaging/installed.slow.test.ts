/** Uses all the packages as a user has them: from their tarballs, or as `npm run test:git-install` has installed them. */
import { readFileSync, symlinkSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { EmptyProject } from './empty-project.js';
import { Tarballs } from './tarballs.js';
import { entryPoints, folderOf, packageNames, readManifest } from './workspace.js';

const gitInstall = process.env.PLACEMENT_GIT_INSTALL;
const scope = gitInstall ? 'placement' : '@placement';

let tarballs;
let project;
beforeAll(() => {
  if (gitInstall) {
    project = new EmptyProject();
    symlinkSync(join(gitInstall, 'node_modules'), join(project.directory, 'node_modules'));
  } else {
    tarballs = new Tarballs();
    project = tarballs.install(...packageNames());
  }
});
afterAll(() => (tarballs ?? project).remove());

const COLLATZ = resolve('corpus/programs/collatz.pir');
const COLLATZ_OUTPUT = readFileSync('corpus/programs/collatz.expected', 'utf8');
const PROBLEM = 'machine tiny { class int(r1) }; %n = load; return %n';

const ALLOCATE = `
  import { allocate } from '${scope}/allocate';
  import { parseProblem } from '${scope}/contracts';
  import { linearScan } from '${scope}/linear-scan';

  const { machine, problems } = parseProblem('${PROBLEM}');
  const { placement } = allocate(machine, problems[0], { allocator: linearScan });
  console.log(machine.registers[placement.homeOf(0)].name);`;

const TWICE = `
  import { parseModule } from '${scope}/ir';
  const module = parseModule({ file: 'a.pir', text: 'function @twice(%x: i32) -> i32 {\\n%y = add %x, %x\\nreturn %y\\n}' });`;

const plugInFor = (from) => `
  import { isMainThread } from 'node:worker_threads';
  import { Problem } from '${from}/contracts';
  import { linearScan } from '${from}/linear-scan';

  export default {
    name: 'mine',
    place(input) {
      if (!(input.problem instanceof Problem)) throw new Error('there are two copies of the contracts');
      if (!isMainThread) input.noteFallback('on a worker');
      return linearScan.place(input);
    },
  };`;

describe('the library', () => {
  test('each entry point loads', () => {
    const counts = entryPoints().map((entry) => `Object.keys(await import('${scope}/${entry}')).length`);
    const loaded = JSON.parse(project.evaluate(`console.log(JSON.stringify([${counts}]))`));
    expect(entryPoints().filter((_, index) => loaded[index] > 0)).toEqual(entryPoints());
  });

  test('allocates', () => {
    expect(project.evaluate(ALLOCATE)).toBe('r1\n');
  });

  test('has one copy of each class', () => {
    const program = `${TWICE}
      import { selectProblems } from '${scope}/compiler';
      import { Problem } from '${scope}/contracts';
      console.log(selectProblems(module)[0].problem instanceof Problem);`;
    expect(project.evaluate(program)).toBe('true\n');
  });

  test('compiles into its own process', () => {
    const program = `${TWICE}
      import { jit } from '${scope}/jit';
      console.log(jit(module).function('twice', { parameters: ['i32'], returns: 'i32' })(21));`;
    expect(project.evaluate(program)).toBe('42\n');
  });

  test('has types that check under nodenext, and catch a mistake', () => {
    const imports = entryPoints().map((entry, index) => `export * as entry${index} from '${scope}/${entry}';`);
    // A declaration file must be able to name the type of what is exported.
    project.write('right.ts', `${imports.join('\n')}${ALLOCATE}\nexport const kept = placement;`);
    project.write('wrong.ts', `${ALLOCATE}\n// @ts-expect-error\nallocate(machine, problems[0], { allocator: 7 });`);
    const options = '--noEmit --declaration --strict --module nodenext --target es2023 --skipDefaultLibCheck'.split(
      ' ',
    );
    expect(project.run([resolve('node_modules/.bin/tsc'), ...options, 'right.ts', 'wrong.ts'])).toBe('');
  });

  test('has JSON Schemas that can be found by name', () => {
    const title = `require('${scope}/contracts/schemas/Problem.json').title`;
    expect(project.run([process.execPath, '--print', title])).toBe('Problem\n');
  });
});

describe('the command', () => {
  test('knows its version', () => {
    expect(project.placement('--version')).toBe(`${readManifest(folderOf('cli')).version}\n`);
  });

  test.each(['run', 'run --jit'])('runs a program by `%s`', (words) => {
    expect(project.placement(...words.split(' '), COLLATZ)).toBe(COLLATZ_OUTPUT);
  });

  test('builds a program as placement-cc', () => {
    project.run(['env', 'PLACEMENT_RESIDENT=off', 'node_modules/.bin/placement-cc', COLLATZ, '-o', 'collatz']);
    expect(project.run(['./collatz'])).toBe(COLLATZ_OUTPUT);
  });

  test.each(['@placement', 'placement'])('gives a plug-in that imports %s/contracts its own', (from) => {
    project.write('a.problem', PROBLEM);
    project.write('plug-in.ts', plugInFor(from));
    expect(project.placement('allocate', 'a.problem', '--allocator', './plug-in.ts')).toContain('r1');
  });

  test('loads a plug-in on its workers', () => {
    const body = `var %total: i64\n%total = copy %x\n${'%total = mul %total, %x\n'.repeat(500)}return %total`;
    const functions = Array.from({ length: 20 }, (_, index) => `function @f${index}(%x: i64) -> i64 {\n${body}\n}\n`);
    project.write('large.pir', functions.join(''));
    project.write('plug-in.ts', plugInFor(scope));
    project.placement(
      ...'compile large.pir --jobs 2 --allocator ./plug-in.ts --stats stats.json -o large.s'.split(' '),
    );
    expect(readFileSync(join(project.directory, 'stats.json'), 'utf8')).toContain('on a worker');
  });
});
