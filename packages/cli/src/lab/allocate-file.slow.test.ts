import { fromJson, parseProblem, validateAllocation } from '@placement/contracts';
import { sandbox, SUCCESS } from '../sandbox.test-support.js';

const MACHINE = 'machine two { class int(r0, r1) }\n';
const ACROSS_CALL = `${MACHINE}function f {\n  %a:r0 = parameters\n  call\n  return %a:r1\n}\n`;
const TWO = `${ACROSS_CALL}function g {\n  %a = load\n  %b = load\n  store %a, %b\n}\n`;

test('allocate lists the code with its edits, however the file was saved', () => {
  const box = sandbox({ 'f.problem': ACROSS_CALL, 'windows.problem': `\ufeff${ACROSS_CALL.replaceAll('\n', '\r\n')}` });
  const stdout = `function f
0:
    %a:r0 = parameters
  + spill %a from r0 to slot0
    call
  + reload %a from slot0 to r1
    return %a:r1
# 1 spill, 1 reload, 0 moves, 0 remats, 1 slot; cost 4
`;
  expect(box.placement('allocate f.problem')).toMatchObject({ ...SUCCESS, stdout });
  expect(box.placement('allocate windows.problem')).toMatchObject({ ...SUCCESS, stdout });
});

test.each([
  [`${MACHINE}%a = load\n  return %a:r9\n`, /^bad\.problem:3:\d+: .*r9/],
  [`${MACHINE}%a = load\n%b = load\n%c = load\n  store %a, %b, %c\n`, /^bad\.problem:5:3: function `main`, .*`store`/],
  [`${MACHINE}nop\n return %never\n`, /^bad\.problem:3:2: .*%never/],
  [MACHINE, /^bad\.problem:1:1: .*no function/],
  ['', /^bad\.problem:1:1: this file is empty/],
])('a bad file is refused at its place (%#)', (text, message) => {
  const result = sandbox({ 'bad.problem': text }).placement('allocate bad.problem');
  expect(result).toMatchObject({ status: 1, stdout: '', stderr: expect.stringMatching(message) });
});

test('--json holds the contracts, and verify accepts it until it is spoilt', () => {
  const box = sandbox({ 'two.problem': TWO });
  const { stdout } = box.placement('allocate two.problem --json');
  const answer = JSON.parse(stdout);
  const { machine, problems } = parseProblem(TWO);
  expect(answer).toMatchObject({
    version: 1,
    allocator: 'linear-scan',
    functions: [
      { name: 'f', score: { cost: 4 } },
      { values: ['%a', '%b'], registers: ['r0', 'r1'] },
    ],
  });
  validateAllocation(machine, problems[0], fromJson('Allocation', answer.functions[0].allocation));
  const verify = (input, options = '') => box.placement(`verify two.problem -${options}`, { input });
  expect(verify(stdout)).toMatchObject({
    ...SUCCESS,
    stdout: expect.stringMatching(/`f` is placed correctly.*\n.*`g` is placed correctly/),
  });

  const { placement } = answer.functions[1];
  const alone = (segmentPlace, options = ' --function g') =>
    verify(JSON.stringify({ ...placement, data: { ...placement.data, segmentPlace } }), options);
  expect(alone([1, 0])).toMatchObject(SUCCESS);
  expect(alone([1, 1])).toMatchObject({
    status: 1,
    stderr: expect.stringMatching(/^two\.problem:9:3: function `g`.*r1/),
  });
  expect(alone([1, 5])).toMatchObject({
    status: 1,
    stderr: expect.stringMatching(/^<stdin>:1:1: function `g`: invalid Placement/),
  });
  expect(alone([1, 0], '')).toMatchObject({ status: 2, stderr: expect.stringContaining('--function') });
});

test.each([
  ['{\n "a" 1}', '2:6: this is not JSON (colon expected)'],
  ['{\r\n "a": 1,\r\n "b": nope\r\n}', '3:7: this is not JSON (invalid symbol)'],
  ['{\r "a": [1,\r  2', '3:4: this is not JSON (close bracket expected)'],
  ['[1,\n]', '2:1: this is not JSON (value expected)'],
  ['['.repeat(100_000), '1:1: this is not JSON'],
])('broken JSON is refused at its place (%#)', (text, message) => {
  const box = sandbox({ 'a.problem': `${MACHINE}\nfunction f { op }`, 'a.json': text });
  expect(box.placement('verify a.problem a.json')).toMatchObject({ status: 1, stderr: `a.json:${message}\n` });
});

test.each(['allocate folder', 'verify a.problem folder'])('`%s` says that it is a folder', (words) => {
  const box = sandbox({ 'a.problem': `${MACHINE}\nfunction f { op }`, 'folder/file': '' });
  expect(box.placement(words)).toMatchObject({ status: 1, stderr: 'folder: this is a folder; name a file in it\n' });
});

test.each(['x86_64', 'aarch64'])(
  '--emit problem saves %s functions that allocate as they do in a compile',
  (target) => {
    const source = `void use(void *, int);
    int fixed(int a, int b) { use(0, a); use(0, b); return a * b; }
    void growing(int n) { for (int i = 0; i < n; i++) use(__builtin_alloca(i), n); }`;
    const box = sandbox({ 'a.c': source });
    expect(box.placement(`compile a.c --target ${target} --emit problem -o a.problem`)).toMatchObject(SUCCESS);
    expect(box.placement(`compile a.c --target ${target} --stats stats.json`)).toMatchObject(SUCCESS);
    const counts = ({ spills, reloads, moves, slots }) => ({ spills, reloads, moves, slots });
    const saved = JSON.parse(box.placement('allocate a.problem --json').stdout).functions;
    expect(saved.map(({ name }) => name)).toEqual(['fixed', 'growing']);
    expect(saved.map(({ score }) => counts(score))).toEqual(JSON.parse(box.read('stats.json')).functions.map(counts));
    const parsed = parseProblem(box.read('a.problem'));
    const [free, framed] = parsed.problems.map((problem) => parsed.machineOf(problem).classes[0].order.length);
    expect(free - framed).toBe(target === 'x86_64' ? 1 : 0);
  },
);

test('a program in place of a .problem file is refused, with the way to make one', () => {
  const { placement } = sandbox({ 'a.pir': 'function @f() {\nreturn\n}' });
  expect(placement('allocate a.pir')).toMatchObject({
    status: 1,
    stderr: expect.stringMatching(/^a\.pir:1:1: .*--emit problem/),
  });
});
