import { sandbox, SUCCESS } from '../sandbox.test-support.js';

const SUITE = `machine tiny { class int(r0..r2) saved(r2) }
function calm { %a = load; return %a }
function shared { %a = load; %b = copy %a; %c = load; %d = load; use %a, %b; use %c, %d; use %b; return %a }
function tight { %a = load; %b = load; call; use %a; use %a; return %b }
`;

test('compare sets each allocator against the proved optimum', () => {
  const { placement, read } = sandbox({ 's.problem': SUITE });
  const result = placement('compare s.problem --allocators contrarian,optimal:60 --json out.json');
  expect(result).toMatchObject(SUCCESS);
  expect(result.stdout).toContain('The optimum was proved for 3 of 3 functions');
  const { optimum, functions } = JSON.parse(read('out.json'));
  // In `tight`, %a takes the saved register, and %b is spilled and reloaded.
  expect(functions.map(({ results }) => results[1].homeCost)).toEqual([0, 4, 8]);
  const homeCost = functions.reduce((sum, { results }) => sum + results[0].homeCost, 0);
  expect(homeCost).toBeGreaterThan(12);
  expect(optimum.contestants).toMatchObject([
    { contestant: 'contrarian', proved: { homeCost, ratio: homeCost / 12 } },
    { contestant: 'optimal:60', proved: { homeCost: 12, ratio: 1 }, optimalOn: 3 },
  ]);
});

test('a function whose optimum is not proved counts apart', () => {
  const large = Array.from({ length: 501 }, (_, index) => `%v${index} = load; show %v${index}:r1`).join('\n');
  const { placement, read } = sandbox({ 's.problem': `${SUITE}function large { ${large}; return }` });
  expect(placement('compare s.problem --allocators optimal --json out.json').stdout).toContain('proved for 3 of 4');
  expect(placement('allocate s.problem --allocator optimal')).toMatchObject({
    status: 0,
    stderr: 'note: function `large`: no optimum is sought for over 500 values\n',
  });
  const { optimum, fallbacks } = JSON.parse(read('out.json'));
  expect(fallbacks).toMatchObject([{ name: 'large', reason: 'no optimum is sought for over 500 values' }]);
  expect(optimum.contestants).toMatchObject([{ proved: { homeCost: 12 }, all: { homeCost: 12 + 501 } }]);
});

test('--max-values and --spilling choose the functions', () => {
  const { placement } = sandbox({ 's.problem': SUITE });
  const { stdout } = placement('compare s.problem --allocators greedy --max-values 3 --spilling --json -');
  expect(JSON.parse(stdout).functions.map(({ name }) => name)).toEqual(['tight']);
  expect(placement('compare s.problem --allocators optimal --max-values 1 --spilling')).toMatchObject({
    ...SUCCESS,
    stdout: expect.stringContaining('0 functions compared'),
  });
});

test('it compiles a program, and refuses a time limit that is no number', () => {
  const { placement } = sandbox({ 'p.pir': 'function @main() -> i32 {\n  call @puts("hi")\n  return 0\n}\n' });
  expect(placement('run p.pir --allocator optimal')).toMatchObject({ ...SUCCESS, stdout: 'hi\n' });
  expect(placement('run p.pir --allocator optimal:soon')).toMatchObject({
    status: 2,
    stderr: expect.stringContaining('time limit'),
  });
});
