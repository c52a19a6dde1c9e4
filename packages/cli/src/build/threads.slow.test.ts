import { HELLO, sandbox, SUCCESS } from '../sandbox.test-support.js';

const functionText = (index) => `function @f${index}(%x: i64) -> i64 {
  var %total: i64
  %total = copy ${index}
${'  %total = mul %total, %x\n  %total = xor %total, 77\n'.repeat(250)}  return %total
}
`;
const LARGE = Array.from({ length: 20 }, (_, index) => functionText(index)).join('') + HELLO;

const PLUG_IN = `import { isMainThread } from 'node:worker_threads';
import { PlacementBuilder } from '@placement/contracts';
export default {
  name: 'stack',
  place({ problem, noteFallback }) {
    if (!isMainThread) noteFallback('on a worker');
    return new PlacementBuilder(problem).build();
  },
};
`;

test.each(['compile --profile O3 -g', 'cc -S -O0'])('%s writes the same bytes with any number of jobs', (command) => {
  const { placement, read } = sandbox({ 'large.pir': LARGE });
  for (const jobs of [1, 3])
    expect(placement(`${command} large.pir --jobs ${jobs} -o ${jobs}.s`)).toMatchObject(SUCCESS);
  expect(read('3.s')).toBe(read('1.s'));
});

test('the workers load a plug-in, and their fallbacks reach --stats', () => {
  const { placement, read } = sandbox({ 'large.pir': LARGE, 'stack.ts': PLUG_IN });
  const { status, stdout } = placement('run large.pir --jobs 2 --allocator ./stack.ts --stats stats.json');
  expect([status, stdout]).toEqual([0, 'héllo\n']);
  expect(JSON.parse(read('stats.json')).functions[1].fallbacks).toEqual(['on a worker']);
});

test('the workers read LLVM IR for themselves, with the choices of the command', () => {
  const source = (index) =>
    `double f${index}(double x, long *p) { ${'p[*p] ^= 77; '.repeat(30)} return x * ${index}.3; }`;
  const { placement, read } = sandbox({ 'a.c': Array.from({ length: 30 }, (_, index) => source(index)).join('\n') });
  for (const jobs of [1, 2])
    expect(placement(`cc -S -O2 -g -ffunction-sections a.c --jobs ${jobs} -o ${jobs}.s`)).toMatchObject(SUCCESS);
  expect(read('2.s')).toBe(read('1.s'));
});

test.each([
  [
    'throws',
    "throw new Error('no room')",
    /^large\.pir: with the allocator `stack`, function `f1`: .*no room[^]*is saved as f1-/,
  ],
  ['throws from a timer', "setTimeout(() => { throw new Error('too late'); })", /too late/],
  ['ends its thread', 'process.exit(0)', /the work was left unfinished/],
])('a plug-in that %s on a worker fails the compile', (_, statement, message) => {
  const plugIn = PLUG_IN.replace("noteFallback('on a worker')", statement);
  const { placement, read } = sandbox({ 'large.pir': LARGE, 'stack.ts': plugIn, 'a.s': 'as it was' });
  const { status, stderr } = placement('compile large.pir --jobs 2 --allocator ./stack.ts -o a.s');
  expect([status, stderr, read('a.s')]).toEqual([1, expect.stringMatching(message), 'as it was']);
});

test.each(['compile', 'cc -S'])('%s refuses no jobs at all', (command) => {
  const { status, stderr } = sandbox({ 'a.pir': HELLO }).placement(`${command} a.pir -o a.s --jobs 0`);
  expect([status, stderr]).toEqual([2, expect.stringContaining('whole number from 1')]);
});
