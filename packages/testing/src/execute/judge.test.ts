import { Allocation, NONE, NOWHERE, slotLocation } from '@placement/contracts';
import { between } from '@placement/contracts/internal';
import { executeAllocation, executeProblem, judgeAllocation, machineWith, problemFrom, valueNamed } from '../index.js';

const machine = machineWith({ registers: 3, calleeSaved: 1, savedSize: 4, subsets: { low: ['r0'] } });

/** Locations are `r0`, `s0` for a slot, and `-`. An edit is its gap, its value, and where it goes from and to. */
function allocated(text, locations, edits = [], changes = {}) {
  const problem = problemFrom(machine, text);
  const locationOf = (name) => ({ r: Number(name[1]), s: slotLocation(Number(name[1])), '-': NOWHERE })[name[0]];
  const gaps = between(0, 2 * problem.instructionCount + problem.edgeCount + 1);
  const columns = {
    operandLocation: locations.split(' ').map(locationOf),
    instructionSwapped: Array(problem.instructionCount).fill(0),
    gapEditStart: gaps.map((gap) => edits.filter(([at]) => at < gap).length),
    editValue: edits.map(([, value]) => valueNamed(problem, value)),
    editFrom: edits.map(([, , from]) => locationOf(from)),
    editTo: edits.map(([, , , to]) => locationOf(to)),
    slotSize: [8, 4],
    slotFrameObject: [NONE, NONE],
    instructionMapStart: Array(problem.instructionCount + 1).fill(0),
    mapSlot: [],
    clobbered: [0, 1, 2],
    ...changes,
  };
  const typed = Object.entries(columns).map(([name, entries]) => [name, Int32Array.from(entries)]);
  return [problem, new Allocation(Object.fromEntries(typed))];
}

const judge = (...written) => judgeAllocation(machine, ...allocated(...written));

test('a run of an Allocation reads what the Problem does, or else 0 for garbage', () => {
  const text = '%a = op; use %a';
  const [problem, right] = allocated(text, 'r0 r0');
  const [, wrong] = allocated(text, 'r0 r1');
  const { contents } = executeProblem(problem, 1);
  expect(contents).toEqual([expect.not.closeTo(0)]);
  expect(executeAllocation(machine, problem, right, 1).contents).toEqual(contents);
  expect(executeAllocation(machine, problem, wrong, 1).contents).toEqual([0]);
});

test.each([
  ['%a = op; %b = op; use %a, %b', 'r0 r1 r0 r1', 'r0 r0 r0 r0', 'reads other contents in place of %a'],
  ['%a = op; %b = copy %a; stop', 'r0 r0 r0', 'r0 r1 r1', 'reads garbage in place of %a'],
  ['%a = op; %a = op; use %a', 'r0 r1 r1', 'r0 r1 r0', 'reads other contents in place of %a'],
  ['%a = op; op [clobbers(r0)]; use %a', 'r1 r1', 'r0 r0', 'reads garbage in place of %a'],
  ['%a:4 = op; call; use %a', 'r2 r2', 'r1 r1', 'reads garbage'],
  ['%a:any = op; call; use %a:any', 's0 s0', 'r2 r2', 'reads garbage'],
  ['%a = op; %b:early = op %a', 'r0 r1 r0', 'r0 r0 r0', 'in place of %a'],
  ['%a = op; %b = op %a:late', 'r0 r1 r0', 'r0 r0 r0', 'in place of %a'],
  ['%a:early:r0 = call [clobbers(r0)]; use %a', 'r0 r0', 'r1 r1', 'outside the registers that its constraint allows'],
  ['%a = op [clobbers(r0)]', 'r1', 'r0', 'takes a clobbered register'],
  ['%a, %b = op', 'r0 r1', 'r0 r0', 'shares it with another def'],
  ['%a:low = op', 'r0', 'r1', 'outside the registers'],
  ['%a:stack = op', 's0', 'r0', 'is needed on the stack'],
  ['%a:stack = op', 's0', 's1', 'overruns its slot'],
  ['%a:any = op [memory(0)]', 'r0', 's0', 'over its limit'],
  ['%a:any = op; %b:tied = op %a:any [memory(1)]', 's0 s0 s0', 's0 r0 s0', 'breaks its tie'],
  ['%a:remat = op; use %a:state', '- -', '- r0', 'reads garbage'],
  ['%a = op; use %a:state', 'r0 r0', 'r0 -', 'cannot be rematerialised'],
  ['%a = undefined; use %a:r0', 'r1 r0', 'r0 r1', 'outside the registers'],
])('%j runs at %s, but not at %s', (text, right, wrong, fault) => {
  expect(judge(text, right)).toBeUndefined();
  expect(judge(text, wrong)).toContain(fault);
});

test("a move carries only its value's bytes", () => {
  const text = 'values %narrow:4; %a = op; use %a';
  expect(judge(text, 'r0 r1', [[1, 'a', 'r0', 'r1']])).toBeUndefined();
  expect(judge(text, 'r0 r1', [[1, 'narrow', 'r0', 'r1']])).toContain('reads garbage');
});

test('a dropped def must be repeated', () => {
  expect(judge('%a:remat = op; use %a', '- r1', [[2, 'a', '-', 'r1']])).toBeUndefined();
  expect(judge('%a:remat = op; use %a', '- r1')).toContain('reads garbage');
});

test("a loop's parallel copy needs its temporary", () => {
  const text = '%a, %b = op -> loop(%a, %b); loop(%x, %y): use %x, %y -> loop(%y, %x)';
  const swap = [
    [5, 'x', 'r0', 'r2'],
    [5, 'y', 'r1', 'r0'],
    [5, 'x', 'r2', 'r1'],
  ];
  expect(judge(text, 'r0 r1 r0 r1', swap)).toBeUndefined();
  expect(judge(text, 'r0 r1 r0 r1', [swap[1], [5, 'x', 'r0', 'r1']])).toContain('in place of %y');
});

test('swapped inputs are read from each other’s places', () => {
  const text = '%a, %b = op; add %a, %b [commutes]';
  expect(judge(text, 'r0 r1 r1 r0', [], { instructionSwapped: [0, 1] })).toBeUndefined();
  expect(judge(text, 'r0 r1 r0 r1', [], { instructionSwapped: [0, 1] })).toContain('in place of %a');
});

test('a collector updates only the mapped slots, and they must hold references', () => {
  const text = '%p:reference = op; safepoint; use %p:any';
  const store = [[1, 'p', 'r0', 's0']];
  const mapped = { instructionMapStart: [0, 0, 1, 1], mapSlot: [0] };
  expect(judge(text, 'r0 s0', store, mapped)).toBeUndefined();
  expect(judge(text, 'r0 r0', store, mapped)).toContain('in place of %p');
  expect(judge(text, 'r0 s0', store)).toContain('in place of %p');
  expect(judge(text, 'r0 s0', [], mapped)).toContain('mapped slot 0 holds no valid reference');
});

test('nothing follows a terminator, and the clobbered set omits nothing', () => {
  expect(judge('%a = op', 'r0', [[1, 'a', 'r0', 'r1']])).toContain('edits follow a terminator');
  expect(judge('%a = op', 'r0', [], { clobbered: [1] })).toContain('which the clobbered set omits');
});

test('seeds choose different paths, and a use with no def on one of them is a fault', () => {
  const problem = problemFrom(machine, 'branch -> set, end; set: %a = op -> end; end: use %a');
  const faults = new Set(between(0, 12).map((seed) => executeProblem(problem, seed).fault));
  expect(faults).toEqual(new Set([undefined, 'instruction 2 (`use`) reads %a before it is defined']));
});
