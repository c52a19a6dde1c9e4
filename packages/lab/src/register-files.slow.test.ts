import { allocate } from '@placement/allocate';
import { parseProblem } from '@placement/contracts';
import { linearScan } from '@placement/linear-scan';
import { createOptimal } from '@placement/optimal';
import { ALL_FEATURES, judgeAllocation, randomMachine, randomProblem } from '@placement/testing';
import { checkPlacement, compare, fuzz, listAllocation, placementAsGiven, shrinkMachine, view } from './index.js';
import { attempt } from './view/attempt.js';
import { drawPicture } from './view/draw-picture.js';

const { machine, problems } = parseProblem(`
  machine vfp {
    class r:4(r0, r1, sp) order(r0, r1) saved(r1)
    class s:4(s0..s15)
    class d:8(d0..d7(s0..s15)) saved(d6, d7)
    class flags:1(c0..c3) unspillable
  }
  function parts {
    %frame:sp, %object:r1:reference = parameters
    {%a, %b}:d = load2 %frame:sp
    %whole:d:d3 = load
    %high:s = move %whole:part(s, 4)
    poll [safepoint, maps-registers]
    return %a:s0, %b:s1, %high:s2, %object:r1
  }
  function loop {
    %start = load; jump -> again(%start)
    again(%i): %next = add %i; jump -> again(%next)
  }`);
const [parts, loop] = problems;
const scan = { name: 'scan', allocator: linearScan };

test('a listing shows groups, parts, reserved registers and references in registers', () => {
  const { allocation } = allocate(machine, parts, { allocator: linearScan });
  const listing = listAllocation(machine, parts, allocation);
  expect(listing).toMatch(/poll \[references in r[01]\]/);
  expect(listing).toContain(`    {%a:s0, %b:s1} = load2 %frame:sp
    %whole:d3 = load
    %high:s2 = move %whole:d3[s7]
`);
});

test('the view puts a register beside those that lie in it, and a pinned value in its own', () => {
  const [{ lanes, bars, lines }] = drawPicture([attempt(machine, parts, scan)]).panes;
  expect(lanes.map(({ name }) => name)).toEqual(['r0', 'r1', 's0', 's1', 's2', 'd3', 'sp']);
  expect(lanes[bars.find(({ value }) => parts.describeValue(value) === '%frame').lane].name).toBe('sp');
  expect(lines.flat()).toEqual(expect.arrayContaining(['{', '}', expect.objectContaining({ location: 'd3[s7]' })]));
});

test('an allocator that wants SSA gets it under compare and view', () => {
  const seen = [];
  const place = (input) => (seen.push(input.problem.isSsa()), linearScan.place(input));
  const contestants = [false, true].map((wantsSsa) => ({
    name: `${wantsSsa}`,
    allocator: { name: 'a', wantsSsa, place },
  }));
  compare([{ file: 'f', machine, problem: loop }], contestants);
  view(machine, loop, contestants);
  expect(seen).toEqual([false, true, false, true]);
});

test('classes that overlap shrink together, and one that cannot be spilled stays whole', () => {
  const [, singles, doubles, flags] = shrinkMachine(machine, loop, 2).data.classes.map(({ order }) => order);
  expect([singles, doubles, flags.length]).toEqual([['s0', 's1'], ['d0'], 4]);
});

test('on any register file a shrunk Machine is enough, a Placement can be checked again, and it can be drawn', () => {
  let shrunk = 0;
  for (let seed = 1; seed <= 24; seed++) {
    const whole = randomMachine(seed, { features: ALL_FEATURES });
    const problem = randomProblem(whole, seed, { blocks: 3, blockLength: 4, features: ALL_FEATURES });
    const small = shrinkMachine(whole, problem, 3);
    const allocated = allocate(small, problem, { allocator: linearScan });
    expect([seed, judgeAllocation(small, problem, allocated.allocation)]).toEqual([seed, undefined]);
    const savedSizes = ({ registers }) =>
      small.classes.flatMap(({ order }) => order.map((id) => registers[id].savedSize));
    expect(savedSizes(small)).toEqual(savedSizes(whole));
    const { allocation } = checkPlacement(small, problem, placementAsGiven(problem, allocated));
    expect([seed, judgeAllocation(small, problem, allocation)]).toEqual([seed, undefined]);
    expect(drawPicture([attempt(whole, problem, scan)]).panes[0].rejection).toBeUndefined();
    shrunk += Number(
      small.classes.some(({ id, hasOverlap, order }) => hasOverlap && order.length < whole.classes[id].order.length),
    );
  }
  expect(shrunk).toBeGreaterThan(3);
});

test('optimal is sound on any register file', async () => {
  const allocator = await createOptimal({ seconds: 0.2 });
  expect(fuzz({ allocator, count: 15, blocks: 2, blockLength: 3, features: ALL_FEATURES })).toBeUndefined();
});
