import { PlacementBuilder, Weights } from '@placement/contracts';
import { linearScan } from '@placement/linear-scan';
import { loopWeights } from '@placement/loop-weights';
import { machineWith, problemFrom } from '@placement/testing';
import { compare, MEASURES, summarise } from '../index.js';

const machine = machineWith({ registers: 4 });
const subject = (text, file = 'a', on = machine) => ({ file, machine: on, problem: problemFrom(on, text) });
const LOOP = '%a = load\njump -> loop\nloop:\nuse %a:any\nuse %a\nbranch -> loop, done\ndone:\nreturn';
const PAIR = '%a:any = load\n%b:any = load\nuse %a:any\nuse %b:any\nreturn';

const scan = { name: 'scan', allocator: linearScan };
const placing = (name, place) => ({ name, allocator: { name, place } });
const stack = placing('stack', ({ problem }) => new PlacementBuilder(problem).build());
const resultsOf = (...parameters) => compare(...parameters).functions[0].results;

test('the cost counts 2 for a spill or reload and 1 for a slot operand, ten times as much in a loop', () => {
  expect(resultsOf([subject(LOOP)], [scan, stack])).toMatchObject([
    { cost: 0, slots: 0 },
    { cost: 2 + 10 * (2 + 1), spills: 1, reloads: 1, weightedReloads: 10, slotOperands: 1, slots: 1 },
  ]);
});

test('it counts 1 for a move, and 4 for a callee-saved register', () => {
  const saving = machineWith({ registers: 2, calleeSaved: 1 });
  const [result] = resultsOf(
    [subject('%a:r0 = parameters\ncall\nuse %a\nreturn', 'a', saving)],
    [
      placing('saved', ({ problem }) => {
        const homes = new PlacementBuilder(problem);
        homes.setHome(0, 1);
        return homes.build();
      }),
    ],
  );
  expect(result).toMatchObject({ moves: 1, saves: 1, cost: 5 });
});

test("a weigher that says that nothing ever runs doesn't lower its score", () => {
  const weights = (input) =>
    new Weights({ ...loopWeights(input).columns, blockFrequency: new Float64Array(input.problem.blockCount) });
  const [plain, flattering] = resultsOf([subject(LOOP)], [stack, { ...stack, weights }], { clock: () => 0 });
  expect(flattering).toEqual(plain);
});

test("the time is the least of the runs, and an allocator's time under a split method counts once", () => {
  let now = 0;
  const durations = [9, 4, 6];
  const slow = placing('slow', (input) => {
    now += durations.shift();
    return linearScan.place(input);
  });
  const cut = (input) => {
    now += 100;
    input.place([]);
    return [];
  };
  const [result] = resultsOf([subject(LOOP)], [{ ...slow, split: { name: 'none', cut } }], {
    repeat: 3,
    clock: () => now,
  });
  expect(result.milliseconds).toBe(104);
});

test('a fallback is recorded for its own function and contestant', () => {
  const timid = placing('timid', (input) => {
    if (input.problem.blockCount > 1) input.noteFallback('too many blocks');
    return linearScan.place(input);
  });
  const { functions } = compare([subject(LOOP), subject(PAIR)], [timid, scan]);
  expect(functions.map(({ results }) => results.map(({ fallbacks }) => fallbacks))).toEqual([
    [['too many blocks'], []],
    [[], []],
  ]);
});

test('a function on which one contestant fails counts for none', () => {
  const fragile = placing('fragile', (input) => (input.problem.blockCount > 1 ? null : stack.allocator.place(input)));
  const comparison = compare([subject(LOOP), subject(PAIR)], [stack, fragile]);
  expect(comparison.functions[0].results[1]).toEqual({ failure: expect.stringContaining('`fragile` returned null') });
  const { comparedFunctions, standings } = summarise(comparison);
  expect(comparedFunctions).toBe(1);
  expect(standings.map(({ files }) => files[0].totals.cost)).toEqual([4, 4]);
  for (const measure of MEASURES) expect(standings[0].files[0].totals[measure]).toBeGreaterThanOrEqual(0);
});

test('fewer registers force values onto the stack', () => {
  expect([2, 1].map((registers) => resultsOf([subject(PAIR)], [scan], { registers })[0].slots)).toEqual([0, 1]);
});

test('the summary has ratios by file, their geometric mean, and the largest differences first', () => {
  const [zero] = resultsOf([subject('return')], [scan]);
  const row = (file, name, ...costs) => ({
    file,
    name,
    results: costs.map((cost, which) => ({ ...zero, cost, moves: which })),
  });
  const functions = [row('a', 'f', 3, 15), row('a', 'g', 1, 17), row('b', 'h', 63, 15), row('b', 'i', 33, 33)];
  const [, other] = summarise({ contestants: ['one', 'other'], functions }).standings;
  expect(other.files.map(({ ratios }) => ratios.cost)).toEqual([8, 0.5]);
  expect(other.geometricMean).toMatchObject({ cost: expect.closeTo(2), spills: 1, moves: null });
  expect(other.geometricMeanByFunction).toBeCloseTo(Math.sqrt(3));
  expect(other.differences.map(({ name }) => name)).toEqual(['h', 'g', 'f']);
});
