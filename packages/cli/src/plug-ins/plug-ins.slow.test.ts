import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { sandbox, SUCCESS } from '../sandbox.test-support.js';

const SUM = `function @sum(%a: i32, %b: i32) -> i32 {
  %total = add %a, %b
  return %total
}
function @main() -> i32 {
  %result = call @sum(40, 2)
  return %result
}
`;
const PAIR = 'machine two { class int(r0, r1) }\nfunction pair {\n  %a = load\n  %b = load\n  store %a, %b\n}\n';
const ON_STACK = `import { type Allocator, PlacementBuilder, toJson } from '@placement/contracts';
export default {
  name: 'on-stack',
  place({ problem }) {
    toJson(problem); // Only the copy of the contracts that made the Problem knows it.
    return new PlacementBuilder(problem).build();
  },
} satisfies Allocator;
`;
const ON_STACK_JS = ON_STACK.replace('type Allocator, ', '').replace(' satisfies Allocator', '');
const FIRST_FIT = readFileSync(join(__dirname, '../../examples/first_fit.py'));
const savedIn = (box) => box.list().filter((name) => /-\w{8}\.problem$/.test(name));

test.each([
  ['./mine.ts', { 'mine.ts': `\ufeff${ON_STACK.replaceAll('\n', '\r\n')}` }],
  ['mine.mjs', { 'mine.mjs': `await null;\n${ON_STACK_JS}` }],
  ['a b/mine.js', { 'a b/mine.js': "export { default } from './inner.js';", 'a b/inner.ts': ON_STACK }],
  [
    './mine.js',
    {
      'package.json': '{"type":"module"}',
      'mine.js': "export { default } from './inner.js';",
      'inner.js': ON_STACK_JS,
    },
  ],
  [
    'mine.cjs',
    {
      'mine.cjs':
        "const { PlacementBuilder } = require('@placement/contracts');\nmodule.exports = { name: 'old', place: ({ problem }) => new PlacementBuilder(problem).build() };",
    },
  ],
  [
    '@someone/mine',
    {
      'node_modules/@someone/mine/package.json': '{"type":"module","exports":{"import":"./it.js"}}',
      'node_modules/@someone/mine/it.js': ON_STACK_JS,
    },
  ],
])('the allocator %s loads in a folder that has none of our packages', (name, files) => {
  const box = sandbox({ 'pair.problem': PAIR, ...files });
  const before = box.list();
  expect(box.placement(['allocate', 'pair.problem', '--allocator', name])).toMatchObject({
    ...SUCCESS,
    stdout: expect.stringContaining('# 2 spills'),
  });
  expect(box.list()).toEqual(before);
});

test('run and cc take plug-ins for each phase', () => {
  const box = sandbox({
    'sum.pir': SUM,
    'mine.ts': ON_STACK,
    'weights.ts':
      "import { useCounts } from '@placement/loop-weights';\nexport default (input) => (console.error('weighed'), useCounts(input));",
    'split.ts': "export default { name: 'none', cut: () => (console.error('cut'), []) };",
  });
  const phases = '--allocator ./mine.ts --weights ./weights.ts --split=./split.ts';
  const calls = 'weighed\ncut\n'.repeat(2);
  expect(box.placement(`run sum.pir ${phases} --stats run.json`)).toMatchObject({ status: 42, stderr: calls });
  expect(JSON.parse(box.read('run.json')).functions[0].slots).toBeGreaterThan(0);
  expect(box.placement(`cc sum.pir ${phases} -o sum`)).toMatchObject({ status: 0, stderr: calls });
  expect(box.run('./sum').status).toBe(42);
});

test("a weigher can't colour the statistics", () => {
  const box = sandbox({
    'sum.pir': SUM,
    'mine.ts': ON_STACK,
    'idle.ts':
      "import { loopWeights } from '@placement/loop-weights';\nexport default (input) => { const weights = loopWeights(input); weights.columns.blockFrequency = new Float64Array(input.problem.blockCount); return weights; };",
  });
  expect(box.placement('compile sum.pir --allocator ./mine.ts --weights ./idle.ts --stats s.json')).toMatchObject(
    SUCCESS,
  );
  const [{ spills, weightedSpills }] = JSON.parse(box.read('s.json')).functions;
  expect([spills > 0, weightedSpills]).toEqual([true, spills]);
});

test.each([
  ["throw new Error('no idea')", /threw Error: no idea, at .*mine\.ts:3:/],
  ['return { columns: [] }', /invalid Placement/],
  [
    'const homes = new PlacementBuilder(problem); for (let v = 0; v < problem.valueCount; v++) homes.setHome(v, 0); return homes.build()',
    /%a.*%b|%b.*%a/,
  ],
])('an allocator that does `%s` is named, and the saved function fails again', (body, cause) => {
  const source = `import { PlacementBuilder } from '@placement/contracts';\nexport default { name: 'mine', place({ problem }) {\n${body} } };`;
  const box = sandbox({ 'sum.pir': SUM, "it's mine.ts": source });
  const { status, stderr } = box.placement([
    'compile',
    'sum.pir',
    '-o',
    'sum.s',
    '--target',
    'x86_64',
    '--allocator',
    "./it's mine.ts",
  ]);
  expect(status).toBe(1);
  expect(stderr).toMatch(/^sum\.pir: with the allocator `mine`, function `sum`/);
  expect(stderr).toMatch(cause);
  expect(box.list()).toEqual(["it's mine.ts", expect.stringMatching(/^sum-\w{8}\.problem$/), 'sum.pir']);
  const again = box.shell(stderr.trimEnd().split('\n').at(-1));
  expect(again).toMatchObject({ status: 1, stderr: expect.stringMatching(cause) });
});

test.each([
  ['--allocator gredy', 2, /^error: there is no allocator `gredy`; choose linear-scan, .*or an installed package\n$/],
  ['--split constructor', 2, /there is no split method `constructor`/],
  ['--allocator ./absent.ts', 1, /^\.\/absent\.ts: cannot read this file/],
  ['--allocator ./broken.ts', 1, /^\.\/broken\.ts: cannot load this allocator: .*broken\.ts:2:\d+\n$/],
  ['--allocator ./named.ts', 1, /the default export must be an object \{ name, place\(input\) \} \(there is none\)/],
  ['--weights ./mine.ts', 1, /^\.\/mine\.ts: the default export must be a function/],
  ['--split ./mine.ts', 1, /\(cut: /],
  ['--allocator exec:', 2, /needs a command/],
  ['--allocator exec:./absent', 2, /`exec:\.\/absent` cannot start/],
])('%s is refused with the reason', (option, status, message) => {
  const box = sandbox({
    'pair.problem': PAIR,
    'mine.ts': ON_STACK,
    'broken.ts': '\nexport default = ;',
    'named.ts': 'export const a = 1;',
  });
  expect(box.placement(`allocate pair.problem ${option}`)).toMatchObject({
    status,
    stderr: expect.stringMatching(message),
  });
});

describe('exec:', () => {
  test('the Python example passes the fuzzer and compiles a program, in one process for each command', () => {
    const box = sandbox({ 'sum.pir': SUM, 'first fit.py': `${FIRST_FIT}print("ended", file=sys.stderr)\n` });
    const allocator = ['--allocator', 'exec:python3 "first fit.py"'];
    expect(box.placement(['fuzz', '--count', '100', ...allocator])).toMatchObject({ status: 0, stderr: 'ended\n' });
    expect(box.placement(['run', 'sum.pir', ...allocator])).toMatchObject({ status: 42, stderr: 'ended\n' });
  });

  test.each([
    ['exit(3)', 'ended with status 3 before it answered'],
    ['print("thinking")', 'wrote a line that is not JSON, "thinking"'],
    ['print("[]")', 'returned an answer with invalid Placement'],
    [`print('{"error": "too hard"}')`, 'gave up: too hard'],
  ])('a process that does %s is reported, and the function is saved', (action, cause) => {
    const box = sandbox({ 'sum.pir': SUM, 'bad.py': `input()\n${action}\n` });
    const result = box.placement(['compile', 'sum.pir', '-o', 'sum.s', '--allocator', 'exec:python3 bad.py']);
    expect(result).toMatchObject({
      status: 1,
      stderr: expect.stringContaining(`function \`sum\`: the allocator \`exec:python3 bad.py\` ${cause}`),
    });
    expect(savedIn(box)).toHaveLength(1);
  });
});

test.each([
  'compile sum.pir --allocator ./mine.ts -o mine.ts',
  'cc sum.pir --allocator ./mine.ts -o mine.ts',
  'run sum.pir --allocator ./mine.ts --stats mine.ts',
])('`%s` leaves the plug-in as it was', (words) => {
  const box = sandbox({ 'sum.pir': SUM, 'mine.ts': ON_STACK });
  expect(box.placement(words)).toMatchObject({ status: 2, stderr: expect.stringContaining('is also an input') });
  expect(box.read('mine.ts')).toBe(ON_STACK);
});

test.each([
  ['compile sum.pir -o sum.s', `await new Promise(() => {});\n${ON_STACK}`],
  ['compile sum.pir -o sum.s', "export default { name: 'quitter', place: () => process.exit(0) };"],
  ['cc -c sum.pir', 'process.exit(256);'],
  ['fuzz --jobs 2', "export default { name: 'quitter', place: () => process.exit(0) };"],
])('`%s` fails if a plug-in leaves it unfinished', (words, plugIn) => {
  const box = sandbox({ 'sum.pir': SUM, 'mine.ts': plugIn });
  const outcome = box.placement(`${words} --allocator ./mine.ts`);
  expect(outcome).toMatchObject({ status: 1, stderr: expect.stringContaining('left unfinished') });
});

test("a plug-in's late exit does not hide a failure", () => {
  const box = sandbox({
    'bad.pir': 'nonsense',
    'mine.ts': `process.on('beforeExit', () => process.exit(0));\n${ON_STACK}`,
  });
  expect(box.placement('compile bad.pir -o bad.s --allocator ./mine.ts').status).toBe(1);
});

test('a plug-in that loads on the main thread alone gets a plain message', () => {
  const box = sandbox({ 'mine.ts': `process.chdir('.');\n${ON_STACK}` });
  const { status, stderr } = box.placement('fuzz --jobs 2 --count 1 --allocator ./mine.ts');
  expect([status, stderr]).toEqual([1, expect.stringMatching(/^\.\/mine\.ts: cannot load .*\n.*worker thread.*\n$/)]);
});
