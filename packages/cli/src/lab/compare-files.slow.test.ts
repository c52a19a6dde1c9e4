import { createHash } from 'node:crypto';
import { EXECUTABLE, sandbox, SUCCESS } from '../sandbox.test-support.js';

const body = '{\n  %a:any = load\n  %b:any = load\n  use %a:any\n  use %b:any\n}\n';
const HOSTILE = `machine two { class int(r0, r1) }\nfunction "=1+1" ${body}function "</script><b>,\\"" ${body}`;
const ON_STACK = `import { PlacementBuilder } from '@placement/contracts';
export default {
  name: 'on-stack',
  place({ problem, noteFallback }) {
    if (problem.name === process.env.FAIL_ON) throw new Error('no idea');
    noteFallback?.('seed ' + process.env.PLACEMENT_SEED);
    return new PlacementBuilder(problem).build();
  },
};`;
const SQUARES = `int printf(const char *, ...);
volatile unsigned limit = 20000;
int main(void) {
  unsigned a = 1, b = 2, c = 3, d = 4, e = 5, f = 6, g = 7;
  for (unsigned i = 0; i < limit; i++) a += b * g, b ^= c + a, c += d * b, d ^= e + c, e += f * d, f ^= g + e, g += i * f;
  printf("%u\\n", a + b + c + d + e + f + g);
}`;
const sha256 = (text) => createHash('sha256').update(text).digest('hex');

test('the tables, the JSON and the CSV agree, and names stay text', () => {
  const box = sandbox({ 'a.problem': HOSTILE, 'mine.ts': ON_STACK });
  const result = box.placement(
    'compare a.problem --allocators linear-scan,./mine.ts --registers 1 --repeat 2 --seed 5 --json o.json --csv o.csv',
  );
  expect(result).toMatchObject(SUCCESS);
  expect(result.stdout).toMatch(/^linear-scan +4 +0 .*\n\.\/mine\.ts +8 +0 .*\n +2\.000x +1\.000x /m);
  expect(result.stdout).toMatch(/^a\.problem: =1\+1 +2 +4$/m);
  expect(result.stdout).toContain('./mine.ts fell back on 2 functions');

  expect(JSON.parse(box.read('o.json'))).toMatchObject({
    version: 1,
    versions: { placement: expect.stringMatching(/^\d/), node: process.version },
    options: { registers: 1, repeat: 2, seed: 5 },
    inputs: [{ file: 'a.problem', sha256: sha256(HOSTILE) }],
    contestants: [{ name: 'linear-scan', plugIns: [] }, { plugIns: [{ sha256: sha256(ON_STACK) }] }],
    standings: [{ geometricMean: { cost: 1 } }, { geometricMean: { cost: expect.closeTo(2) } }],
    failures: [],
    fallbacks: [{ name: '=1+1', contestant: './mine.ts', reason: 'seed 5' }, {}],
    functions: [
      {
        name: '=1+1',
        results: [
          { cost: 2, slots: 1 },
          { cost: 4, slots: 2 },
        ],
      },
      { name: '</script><b>,"' },
    ],
  });
  const rows = box.read('o.csv').split('\n');
  expect(rows[0]).toMatch(/^file,function,instructions,allocator,cost,spills,/);
  expect(rows[1]).toMatch(/^a\.problem,'=1\+1,4,linear-scan,2,0,/);
  expect(rows[4]).toMatch(/^a\.problem,"<\/script><b>,""",4,\.\/mine\.ts,4,0,/);
});

test('a failure is recorded and saved, the other functions are compared, and the status is 1', () => {
  const box = sandbox({ 'a.problem': HOSTILE, 'mine.ts': ON_STACK });
  const result = box.placement('compare a.problem --allocators greedy,./mine.ts --json -', {
    env: { FAIL_ON: '=1+1' },
  });
  expect(result.status).toBe(1);
  expect(result.stderr).toMatch(
    /^1 function compared; 1 more left out[^]*function `=1\+1`.*no idea.*\n.*saved as _1_1-\w{8}\.problem/,
  );
  expect(JSON.parse(result.stdout).failures).toMatchObject([{ name: '=1+1', contestant: './mine.ts' }]);
});

test('each contestant may have its own weights and split method, and the shared options serve the rest', () => {
  const box = sandbox({
    'a.problem': HOSTILE,
    'w.js': "export { useCounts as default } from '@placement/loop-weights';",
  });
  const { stdout } = box.placement(
    'compare a.problem --allocators greedy,colouring+weights=w.js+split=chow --split briggs --json -',
  );
  expect(JSON.parse(stdout).contestants).toMatchObject([
    { allocator: 'greedy', split: 'briggs' },
    { allocator: 'colouring', weights: 'w.js', split: 'chow' },
  ]);
});

test('--execute counts more instructions for worse allocation, and for fewer registers', () => {
  const box = sandbox({ 'a.c': SQUARES, 'mine.ts': ON_STACK });
  const executed = (options) => {
    const { stdout, status } = box.placement(`compare a.c --execute --json - ${options}`);
    expect(status).toBe(0);
    return JSON.parse(stdout).executions[0].results.map((result) => result.executed);
  };
  const [inRegisters, onStack] = executed('--allocators colouring,./mine.ts');
  const [squeezed] = executed('--allocators colouring --registers 4');
  expect(inRegisters).toBeGreaterThan(20000 * 14);
  expect(squeezed).toBeGreaterThan(inRegisters + 20000);
  expect(onStack).toBeGreaterThan(squeezed + 20000);
});

test('progress shows on a terminal', () => {
  const box = sandbox({ 'a.problem': HOSTILE });
  const onTerminal = ['-c', 'import pty, sys; pty.spawn(sys.argv[1:])', process.execPath, EXECUTABLE];
  expect(box.run('python3', [...onTerminal, 'compare', 'a.problem', '--allocators', 'greedy']).stdout).toContain(
    'reading a.problem',
  );
});

test.each([
  ['a.problem', 2, /--allocators/],
  ['a.problem --allocators greedy,', 2, /empty name/],
  ['a.problem --allocators greedy,greedy', 2, /twice/],
  ['a.problem --allocators greedy --csv a.problem', 2, /is also an input/],
  ['a.problem --allocators ./mine.ts --json mine.ts', 2, /is also an input/],
  ['a.problem --allocators greedy --json o --csv ./o', 2, /a file each/],
  ['a.problem --allocators greedy --execute', 2, /needs programs/],
  ['mine.ts --allocators greedy', 1, /must end in \.problem/],
  ['bad.problem --allocators greedy', 1, /^bad\.problem:2:1: /],
])('compare %s is refused', (words, status, message) => {
  const box = sandbox({
    'a.problem': HOSTILE,
    'mine.ts': ON_STACK,
    'bad.problem': 'machine m { class int(r0) }\n%a:tied(4) = load',
  });
  expect(box.placement(`compare ${words}`)).toMatchObject({
    status,
    stdout: '',
    stderr: expect.stringMatching(message),
  });
});
