import { machineWith, problemFrom, Random } from '@placement/testing';
import { allocationFrom } from './allocation-from.test-support.js';
import { Leaps } from './leaps.js';
import { verifyAllocation } from './verify-allocation.js';

const machine = machineWith();
const VALUES = 40;
const BLOCKS = 70;
const upTo = (count) => [...Array(count).keys()];

/**
 * Many values stay in their slots from the entry to the exit of a random graph, so the last to be traced, %v0, leaps.
 * One block or edge spoils its slot, or one block defines it elsewhere. A few blocks define it anew in its slot.
 */
function trial(seed) {
  const random = new Random(seed, 'leaps');
  const near = (block) => Math.min(BLOCKS, Math.max(0, block + random.pick([-6, -2, 0, 2, 3, 5, 9])));
  const successors = upTo(BLOCKS).map((block) => [block + 1, ...(random.chance(0.3) ? [near(block)] : [])]);
  const way = random.pick(['another value', 'an edit on an edge', 'a def in a register']);
  const [spoilt, ...repairs] = random.sample(upTo(BLOCKS), 6);
  const bodyOf = (block) => {
    if (repairs.includes(block)) return ['%v0:any = load', 's0'];
    if (block !== spoilt || way === 'an edit on an edge') return ['pause', ''];
    return way === 'another value' ? ['%other:any = load', 's0'] : ['%v0:any = load', 'r0'];
  };
  const values = upTo(VALUES).map((value) => `%v${value}:any`);
  const slots = upTo(VALUES).map((value) => `s${value}`);
  const problem = problemFrom(
    machine,
    `${values}, %spare = load; jump -> b0
    ${successors.map((to, block) => `b${block}: ${bodyOf(block)[0]}; branch -> ${to.map((one) => `b${one}`)}`).join('\n')}
    b${BLOCKS}: return ${values}`,
  );
  const allocation = allocationFrom(machine, problem, {
    at: `${slots} r0;; ${upTo(BLOCKS).map((block) => `${bodyOf(block)[1]};;`)} ${slots}`,
    edges: way === 'an edit on an edge' ? { [problem.firstEdge(spoilt + 1)]: 'spare r0 s0' } : {},
    slotSizes: slots.map(() => 8),
    clobbered: 'r0',
  });
  const harmed = new Set(way === 'an edit on an edge' ? [spoilt + 1] : successors[spoilt]);
  for (const block of harmed) if (!repairs.includes(block)) successors[block]?.forEach((to) => harmed.add(to));
  return { verify: () => verifyAllocation(machine, problem, allocation), isWrong: harmed.has(BLOCKS) };
}

test('a demand that leaps is refuted just where a path carries the harm to the read', () => {
  const leaps = jest.spyOn(Leaps.prototype, 'landingFor');
  const verdicts = upTo(120).map((seed) => {
    const { verify, isWrong } = trial(seed);
    if (isWrong) expect(verify).toThrow(/reads %v0 from slot 0/);
    else expect(verify).not.toThrow();
    return isWrong;
  });
  expect(verdicts.filter((isWrong) => isWrong).length).toBeGreaterThan(20);
  expect(verdicts.filter((isWrong) => !isWrong).length).toBeGreaterThan(20);
  expect(leaps.mock.calls.filter(([block], call) => leaps.mock.results[call].value !== block).length).toBeGreaterThan(
    1000,
  );
});
