import { sandbox, SUCCESS } from '../sandbox.test-support.js';

const PROBLEM = `machine m { class int(r0, r1, r2) }
function f {\n  %a:any = load\n  %b:any = load\n  %c:any = load\n  use %a:any\n  use %b:any\n  use %c:any\n}\n`;
/** Each value that it leaves on the stack costs 2. */
const TUNABLE = `import { PlacementBuilder } from '@placement/contracts';
export const parameters = { kept: 0, unused: true };
export function create({ kept }) {
  if (kept > 3) throw new Error('too many');
  return { name: 'first', place({ problem }) {
    const homes = new PlacementBuilder(problem);
    for (let value = 0; value < kept; value++) homes.setHome(value, value);
    return homes.build();
  } };
}
export default create(parameters);`;
const names = (letter) => Array.from({ length: 10 }, (_, n) => letter + n);
const mix = (all) => all.map((name, n) => `${name} += ${all[(n + 1) % 10]} ^ i;`).join(' ');
const both = [...names('a'), ...names('b')];
/** The loop that looks colder is the one that runs, unless there is an argument. */
const MISLEADING = `int printf(const char *, ...);
volatile unsigned long seed = 1, limit = 3000;
int main(int count, char **words) {
  unsigned long ${both.map((name) => `${name} = seed`).join(', ')};
  for (unsigned long i = 0; i < limit; i++) {
    if (count > 1) for (unsigned long j = 0; j < seed; j++) { ${mix(names('a'))} }
    else { seed; ${mix(names('b'))} }
  }
  printf("%lu\\n", ${both.join(' ^ ')});
}`;
const files = { 'a.problem': PROBLEM, 'first.ts': TUNABLE };

test('a sweep over registers gives one table, and the same figures in each file', () => {
  const box = sandbox({ 'a<b>&.problem': PROBLEM });
  const outputs = '--json o.json --csv o.csv --totals t.csv --plot o.svg';
  const run = box.placement(`compare a<b>&.problem --allocators linear-scan,greedy --registers 1..2,3 ${outputs}`);
  expect(run).toMatchObject(SUCCESS);
  expect(run.stdout).toMatch(/^cost: a<b>&.problem\nregisters +linear-scan +greedy\n1 +4 +4\n2 +2 +2\n3 +0 +0\n/m);
  expect(JSON.parse(box.read('o.json'))).toMatchObject({
    options: { registers: [1, 2, 3] },
    sweep: 'registers',
    points: [4, 2, 0].map((cost, index) => ({ at: index + 1, functions: [{ results: [{ cost }, { cost }] }] })),
  });
  expect(box.read('o.csv')).toMatch(/^registers,file,function,instructions,allocator,cost,[^]*\n2,.*,greedy,2,/);
  expect(box.read('t.csv')).toContain('\n2,a<b>&.problem,greedy,cost,2,,,,\n');

  const read = `import json, xml.etree.ElementTree as xml
svg = xml.parse('o.svg')
print(json.dumps([[each.text for each in svg.iterfind('.//{*}text')],
  [path.get('d') for path in svg.iterfind('.//{*}g[@aria-label="line"]/{*}path')]]))`;
  const [texts, paths] = JSON.parse(box.run('python3', ['-c', read]).stdout);
  expect(texts).toEqual(expect.arrayContaining(['cost: a<b>&.problem', 'registers', 'linear-scan', 'greedy']));
  expect(paths).toHaveLength(2);
  const [[, top], [, middle], [, bottom]] = paths[0]
    .match(/[\d.]+,[\d.]+/g)
    .map((point) => point.split(',').map(Number));
  expect([top < bottom, middle]).toEqual([true, expect.closeTo((top + bottom) / 2)]);
});

test('a sweep sets the parameter wherever it is open, and each command takes a setting', () => {
  const box = sandbox(files);
  const run = box.placement('compare a.problem --allocators greedy,./first.ts,./first.ts+kept=2 --sweep kept=0,1,3');
  expect(run.stdout).toMatch(/^0 +0 +6 +2\n1 +0 +4 +2\n3 +0 +0 +2\n/m);
  expect(box.placement('allocate a.problem --allocator first.ts+kept=1').stdout).toContain('cost 4');
});

test("a built-in allocator's parameter can be swept", () => {
  const run = sandbox(files).placement('compare a.problem --allocators contrarian --sweep stackShare=0,1');
  expect(run.stdout).toMatch(/^0 +0\n1 +6\n/m);
});

test('measured frequencies help on the input that they were measured on, and mislead on another', () => {
  const box = sandbox({ 'a.c': MISLEADING });
  const spillCode = (options) => {
    const run = box.placement(
      `compare a.c --allocators linear-scan,linear-scan+frequencies=measured --count ${options}`,
    );
    expect(run.stdout).toMatch(/^Executed: a\.c +spills +reloads +moves/m);
    const { totals } = JSON.parse(box.read('o.json'));
    return totals.filter(({ measure }) => measure === 'executed.spillCode').map(({ value }) => value);
  };
  const [guessed, measured] = spillCode('--json o.json');
  expect(measured).toBeLessThan(guessed / 2);
  const [, mistrained] = spillCode('--json o.json --train-args other');
  expect(mistrained).toBeGreaterThan(measured * 2);
});

test.each([
  ['--allocators greedy,colouring --repeat 3', ['allocationTime', 'runTime']],
  ['--allocators llvm-greedy,greedy --via llvm', ['runTime']],
])('with %s each time has its spread, and the program gets its arguments', (options, measures) => {
  const logging = `#include <stdio.h>\nint main(int count, char **words) { fputs("run ", fopen(words[1], "a")); }`;
  const box = sandbox({ 'a.c': logging });
  const words = `compare a.c ${options} --time 3 --json o.json --plot o.svg`.split(' ');
  const run = box.placement([...words, '--args', '"the log"']);
  expect(run).toMatchObject({ ...SUCCESS, stdout: expect.stringMatching(/^Run time in ms: a\.c +median +least/m) });
  expect(box.read('the log')).toBe('run '.repeat(2 * (1 + 3)));
  const times = JSON.parse(box.read('o.json')).totals.filter(({ samples }) => samples === 3);
  expect(times.map(({ measure }) => measure)).toEqual(measures.flatMap((measure) => [measure, measure]));
  expect(box.read('o.svg')).toContain('runTime in ms: a.c');
});

test.each([
  ['greedy --registers 8..6', 2, 'Give a range as 6..16'],
  ['greedy --registers 1..2 --sweep grain=1,2', 2, 'a sweep varies one thing'],
  ['greedy --sweep grian=1,2', 2, 'none of the allocators has a parameter `grian`'],
  ['greedy --sweep grain=1,x', 2, 'but not `x`'],
  ['greedy+grian=1', 2, 'greedy has no parameter `grian`; it has sizeCost'],
  ['linear-scan+grain=1', 2, 'linear-scan has no parameters'],
  ['first.ts+unused=1', 2, 'unused of first.ts is a boolean'],
  ['first.ts --sweep kept=1,4', 2, 'first.ts refuses its parameters: too many'],
  ['first.ts+kept=1 --plot first.ts', 2, 'is also an input'],
  ['greedy --plot o.svg --measure executed.spills', 2, 'no measure `executed.spills`'],
  ['greedy --plot nowhere/o.svg', 1, 'nowhere/o.svg: cannot write'],
  ['greedy --count', 2, '--count needs programs'],
  ['greedy --args x', 2, '--args needs a run'],
  ['greedy+frequencies=measured --via llvm', 2, "takes LLVM's frequencies"],
])('--allocators %s is refused before any work', (words, status, message) => {
  const run = sandbox(files).placement(`compare a.problem --allocators ${words}`);
  expect(run).toMatchObject({ status, stdout: '', stderr: expect.stringContaining(message) });
});
