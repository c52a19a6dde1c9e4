import { machineWith } from '@placement/testing';
import fc from 'fast-check';
import { rewritten } from './rewrite.test-support.js';

const SETS = { r0: [0], r1: [1], r2: [2], low: [0, 1], high: [1, 2], reg: [0, 1, 2], any: [0, 1, 2, 'memory'] };
const machine = machineWith({ registers: 3, subsets: { low: ['r0', 'r1'], high: ['r1', 'r2'] } });

const operands = fc.array(
  fc.record({
    role: fc.constantFrom('use', 'use', 'late', 'def', 'early', 'tied'),
    set: fc.constantFrom(...Object.keys(SETS)),
    value: fc.constantFrom('a', 'b', 'c'),
  }),
  { minLength: 2, maxLength: 5 },
);
const homes = fc.shuffledSubarray(['r0', 'r1', 'r2', 'stack', 'stack', 'stack'], { minLength: 3, maxLength: 3 });

/** Tries each assignment of locations. */
function isSolvable(list, limit, chosen = []) {
  if (chosen.filter((location) => location === 'memory').length > limit) return false;
  if (chosen.length === list.length) return true;
  const holds = ({ role, value }, index) => ({
    early: role === 'def' ? undefined : role === 'early' ? index : value,
    late: role === 'use' ? undefined : role === 'late' ? value : index,
  });
  const mine = holds(list[chosen.length], chosen.length);
  const clashes = (theirs) =>
    ['early', 'late'].some((at) => mine[at] !== undefined && theirs[at] !== undefined && mine[at] !== theirs[at]);
  return SETS[list[chosen.length].set].some(
    (location) =>
      (location === 'memory' ||
        !chosen.some((other, index) => other === location && clashes(holds(list[index], index)))) &&
      isSolvable(list, limit, [...chosen, location]),
  );
}

function textOf(list, limit) {
  const parts = [];
  for (const [index, { role, set, value }] of list.entries()) {
    if (role === 'def' || role === 'early') parts.push(`%d${index}:${role}:${set}`);
    else parts.push(`%${value}:${set}${role === 'late' ? ':late' : ''}`);
    if (role === 'tied') parts.push(`%d${index}:def:tied(${parts.length - 1})`);
  }
  return `%a:any, %b:any, %c:any = load; mix ${parts.join(', ')} [memory(${limit})]; return %a:any`;
}

test('an instruction is refused only where brute force finds no locations either', () => {
  const outcomes = { solved: 0, refused: 0 };
  const property = fc.property(operands, fc.nat(1), homes, (list, limit, [a, b, c]) => {
    // A value may not live through another's fixed def, so those that do are put on the stack.
    const writes = (home) => list.some(({ role, set }) => set === home && role !== 'use' && role !== 'late');
    const places = Object.fromEntries(Object.entries({ a, b, c }).filter(([, home]) => !writes(home)));
    const attempt = () => rewritten(machine, textOf(list, limit), places);
    const solvable = isSolvable(list, limit);
    outcomes[solvable ? 'solved' : 'refused']++;
    if (solvable) expect(attempt).not.toThrow();
    else expect(attempt).toThrow(expect.objectContaining({ kind: 'unsatisfiable' }));
  });
  fc.assert(property, { seed: 1, numRuns: 3000 });
  expect(Math.min(outcomes.solved, outcomes.refused)).toBeGreaterThan(500);
});
