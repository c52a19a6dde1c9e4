import { parseProblem } from '@placement/contracts';
import { problemFrom, Random, randomCutter } from '@placement/testing';
import { allocate } from './index.js';

const { machine } = parseProblem(`machine tangled {
  class s:4(s0..s5) subset low(s0..s2) subset odd(s1, s3, s5)
  class d:8(d0..d2(s0..s5)) subset top(d1, d2)
  class t:8(t0..t4(s0..s5 by 1))
  class q:16(q0(d0, d1), q1(d1, d2))
  class r:4(r0, r1)
}`);

// The same machine again, for brute force: the units of each register, and the registers of each constraint.
const UNITS = { r0: [6], r1: [7], q0: [0, 1, 2, 3], q1: [2, 3, 4, 5] };
for (let unit = 0; unit < 6; unit++) {
  UNITS[`s${unit}`] = [unit];
  if (unit < 5) UNITS[`t${unit}`] = [unit, unit + 1];
  if (unit < 3) UNITS[`d${unit}`] = [unit * 2, unit * 2 + 1];
}
const SUBSETS = { low: ['s0', 's1', 's2'], odd: ['s1', 's3', 's5'], top: ['d1', 'd2'] };
const registersOf = (kind) => Object.keys(UNITS).filter((name) => name[0] === kind);
const overlap = (a, b) => UNITS[a].some((unit) => UNITS[b].includes(unit));
const VALUES = { s: ['a', 'b', 'c'], d: ['d'], t: ['t'], q: ['q'], r: ['r', 'u'] };

function drawOperand(random, role, kind, constraints) {
  const subsets = Object.keys(SUBSETS).filter((name) => SUBSETS[name][0][0] === kind);
  const constraint = random.pick(['reg', 'reg', ...subsets, ...constraints]);
  const hasPart = kind === 't' && constraint === 'reg' && role === 'use' && random.chance(0.3);
  return { role, kind, constraint, hasPart, value: random.pick(VALUES[kind]) };
}

/** One operand, or a group of them. */
function drawItem(random) {
  if (random.chance(0.25)) {
    const [role, group] = [random.pick(['use', 'use', 'late', 'def', 'early', 'tied']), random.pick(['d', 't', 'q'])];
    const length = group === 'q' ? random.between(2, 3) : 2;
    return { group, members: Array.from({ length }, () => drawOperand(random, role, 's', ['reg'])) };
  }
  const role = random.pick(['use', 'use', 'late', 'def', 'early', 'tied', 'edge(0)', 'edge(1)']);
  const kind = random.pick([...'sssddtqrr']);
  return { members: [drawOperand(random, role, kind, ['any', random.pick(registersOf(kind))])] };
}

function admits({ role, kind, constraint, hasPart }, register, clobber) {
  const mayBeClobbered = role === 'use' || role === 'early' || (role !== 'late' && constraint === register);
  if (clobber !== undefined && overlap(register, clobber) && !mayBeClobbered) return false;
  if (hasPart && UNITS[register][0] % 2 === 1) return false;
  return (SUBSETS[constraint] ?? (UNITS[constraint] ? [constraint] : registersOf(kind))).includes(register);
}

/** Each way to seat an item's operands. */
function optionsOf({ group, members }, clobber) {
  const rows = group
    ? registersOf(group).map((whole) => members.map((_, index) => `s${UNITS[whole][index]}`))
    : registersOf(members[0].kind).map((register) => [register]);
  const fitting = rows.filter((row) => row.every((register, index) => admits(members[index], register, clobber)));
  const options = fitting.map((row) => row.map((register, index) => ({ ...members[index], register })));
  return members[0].constraint === 'any' ? [...options, 'memory'] : options;
}

function clash(a, b) {
  if (!overlap(a.register, b.register)) return false;
  const both = (...roles) => roles.includes(a.role) && roles.includes(b.role);
  const isShared = a.value === b.value && a.register === b.register;
  if (both('use', 'late', 'tied', 'early') && !(isShared && both('use', 'late', 'tied'))) return true;
  if (a.role === 'use' || b.role === 'use') return false;
  return !(isShared && both('late')) && !(both('edge(0)', 'edge(1)') && a.role !== b.role);
}

function isSolvable([options, ...rest], memoryLeft, seated = []) {
  if (options === undefined) return true;
  return options.some((option) =>
    option === 'memory'
      ? memoryLeft > 0 && isSolvable(rest, memoryLeft - 1, seated)
      : !option.some((a) => seated.some((b) => clash(a, b))) && isSolvable(rest, memoryLeft, [...seated, ...option]),
  );
}

function textOf(items, limit, clobber) {
  const tied = [];
  let position = 0;
  const spell = ({ role, kind, constraint, hasPart, value }) => {
    const name = `%new${position}:${kind}`;
    if (role === 'tied') tied.push(`${name}:def:tied(${position})`);
    position++;
    if (role === 'def' || role === 'early') return `${name}:${role}:${constraint}`;
    if (role.startsWith('edge')) return `${name}:def:${role}:${constraint}`;
    return `%${value}:${constraint}${role === 'late' ? ':late' : ''}${hasPart ? ':part(d, 0)' : ''}`;
  };
  const operands = items.map(({ group, members }) => (group ? `{${members.map(spell)}}:${group}` : spell(members[0])));
  const values = Object.entries(VALUES).flatMap(([kind, names]) => names.map((name) => `%${name}:${kind}:any`));
  return `${values} = load
    mix ${[...operands, ...tied]} [memory(${limit})${clobber ? `, clobbers(${clobber})` : ''}] -> left, right
    left: return %a:any, %d:any, %r:any
    right: return %b:any, %t:any`;
}

test('with overlap, groups, parts, temporaries and defs for one edge, `unsatisfiable` agrees with brute force', () => {
  const outcomes = { solved: 0, unsatisfiable: 0 };
  for (let seed = 0; seed < 1500; seed++) {
    const random = new Random(seed, 'instruction');
    const items = Array.from({ length: random.between(2, 6) }, () => drawItem(random));
    const limit = random.between(0, 1);
    const clobber = random.chance(0.4) ? random.pick(Object.keys(UNITS)) : undefined;
    const text = textOf(items, limit, clobber);
    const options = items.map((item) => optionsOf(item, clobber));
    const expected = isSolvable(options, limit) ? 'solved' : 'unsatisfiable';
    let outcome = 'solved';
    try {
      allocate(machine, problemFrom(machine, text), { allocator: randomCutter(seed) });
    } catch (error) {
      outcome = error.kind === 'unsatisfiable' && error.instruction === 1 ? error.kind : error.message;
    }
    if (outcome !== expected) expect({ seed, text, outcome }).toEqual({ seed, text, outcome: expected });
    outcomes[expected]++;
  }
  expect(Math.min(outcomes.solved, outcomes.unsatisfiable)).toBeGreaterThan(400);
});
