import { sandbox, SUCCESS } from '../../sandbox.test-support.js';

const names = Array.from({ length: 20 }, (_, index) => `v${index}`);
/** More values are live in the loop than x86_64 has registers. */
const CROWD = `int printf(const char *, ...);
volatile long seed = 3;
int main(void) {
  long ${names.map((name) => `${name} = seed`).join(', ')};
  for (int turn = 0; turn < 1000; turn++) { ${names.map((name, index) => `${name} += ${names.at(index - 1)} ^ seed;`).join(' ')} }
  printf("%ld\\n", ${names.join(' ^ ')});
}
`;
const ON_THE_STACK = `import { PlacementBuilder } from '@placement/contracts';
export default { name: 'stack', place: ({ problem }) => new PlacementBuilder(problem).build() };`;
const MMX = `void multimedia(long long *p) { __asm__ volatile("paddb %0, %0" : "+y"(*p)); }
int plain(int x) { return x + 1; }
`;

test("LLVM's allocators and ours are counted side by side, from real runs", () => {
  const { placement, read } = sandbox({ 'a.c': CROWD, 'stack.ts': ON_THE_STACK });
  const allocators = 'llvm-greedy,llvm-basic,llvm-pbqp,greedy,./stack.ts';
  const run = placement(`compare --via llvm a.c --allocators ${allocators} --execute --json a.json --csv a.csv`);
  expect(run).toMatchObject({ ...SUCCESS, stdout: expect.stringMatching(/^1 function compared\n\nExecuted: a.c/) });
  const { standings, functions, runs, versions } = JSON.parse(read('a.json'));
  expect([runs, versions.llc]).toMatchObject([
    [{ file: 'a.c', status: 0 }],
    expect.stringContaining('LLVM version 22'),
  ]);
  for (const { written, executed } of functions[0].results) {
    // Each must keep five values or more in memory, on each of the turns.
    expect(executed.spills).toBeGreaterThanOrEqual(5000);
    expect(written.spills).toBeLessThan(200);
  }
  const ratios = standings.executed.map(({ geometricMean }) => geometricMean.spills);
  expect(ratios[0]).toBe(1);
  expect(ratios[4]).toBeGreaterThan(ratios[3]);
  expect(read('a.csv').trimEnd().split('\n')).toHaveLength(6);
});

test('a function that is left to LLVM is reported, and counts for nobody', () => {
  const { placement, read } = sandbox({ 'a.c': MMX });
  const command = 'compare --via llvm a.c --allocators llvm-greedy,greedy --json a.json';
  expect(placement(command)).toMatchObject({ status: 1, stderr: expect.stringContaining('function `multimedia`') });
  expect(placement(`${command} --keep-going`).stdout).toMatch(/^1 function compared; 1 more left to LLVM's allocator/);
  expect(JSON.parse(read('a.json'))).toMatchObject({
    functions: [{ name: 'plain' }],
    leftToLlvm: [{ name: 'multimedia' }],
  });
});

test('a function on which a plug-in fails is saved, and counts for nobody', () => {
  const bad = "export default { name: 'bad', place() { throw new Error('no idea'); } };";
  const { placement } = sandbox({ 'a.ll': 'define i32 @f(i32 %x) {\n  ret i32 %x\n}\n', 'bad.js': bad });
  expect(placement('compare --via llvm a.ll --allocators llvm-greedy,./bad.js')).toMatchObject({
    status: 1,
    stdout: '0 functions compared; others left out, since an allocator failed\n',
    stderr: expect.stringMatching(/no idea[^]*The function is saved as f-/),
  });
});

test("the view has LLVM's code level with ours", () => {
  const { placement } = sandbox({ 'a.c': CROWD });
  const { stdout } = placement('view --via llvm a.c --allocators llvm-greedy,greedy -o -');
  const { panes, rowOfInstruction } = JSON.parse(/id="picture">(.*)<\/script>/.exec(stdout)[1]);
  const [theirs, ours] = panes.map(({ lines }) =>
    lines.map((line) => line.filter((part) => typeof part === 'string').join('')),
  );
  const calls = rowOfInstruction.filter((row) => ours[row].includes('CALL64'));
  expect(calls.map((row) => theirs[row])).toEqual([expect.stringContaining('@printf')]);
  expect(theirs).toContainEqual(expect.stringMatching(/^\+ spill MOV64mr %stack/));
  expect(panes[0]).toMatchObject({ name: 'llvm-greedy', summary: expect.stringMatching(/^spills [1-9]/), bars: [] });
});

test.each([
  ['--allocators llvm-greedy', "llvm-greedy is LLVM's own allocator"],
  ['--allocators greedy --keep-going', '--keep-going needs --via llvm'],
  ['--via llvm --allocators llvm-basic+split=chow', 'llvm-basic takes no weights or split method'],
  ['--via llvm --allocators llvm-pbqp --registers 6', "--registers can't shrink the machine of llvm-pbqp"],
])('compare %s is wrong usage', (words, message) => {
  const { placement } = sandbox({ 'a.c': CROWD });
  expect(placement(`compare a.c ${words}`)).toMatchObject({ status: 2, stderr: expect.stringContaining(message) });
});
