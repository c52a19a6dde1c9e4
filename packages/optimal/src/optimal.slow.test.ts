import { colouring } from '@placement/colouring';
import { isRegister, PlacementBuilder, Problem, STACK } from '@placement/contracts';
import { contrarian } from '@placement/contrarian';
import { linearScan } from '@placement/linear-scan';
import { grantScratchRegisters } from '@placement/scratch-pass';
import { machineWith, problemFrom, Random, randomMachine, randomProblem, valueNamed } from '@placement/testing';
import { Formulation } from './formulation.js';
import { totalPrice } from './home-cost.js';
import { acceptedHomes, inputOf, verify } from './homes.test-support.js';
import { createOptimal, homeCost } from './index.js';
import { Prices } from './prices.js';
import { Rules } from './rules.js';
import { Search } from './search.js';

let optimal;
beforeAll(async () => (optimal = await createOptimal({ seconds: 100 })));

function solved(machine, text) {
  const input = inputOf(machine, problemFrom(machine, text));
  const { placement, status } = optimal.solve(input);
  verify(input, placement);
  const homeOf = (name) => placement.homeOf(valueNamed(input.problem, name));
  return { input, status, homeOf, cost: homeCost(input, placement) };
}

test('it agrees with brute force over all that the verifier accepts', () => {
  const machines = [
    machineWith({ registers: 2, calleeSaved: 1 }),
    machineWith({ registers: 3, calleeSaved: 1, savedSize: 4, subsets: { low: ['r0', 'r1'] } }),
  ];
  let [tried, costly] = [0, 0];
  for (let seed = 1; tried < 80; seed++) {
    const machine = machines[seed % 2];
    const problem = randomProblem(machine, seed, { blocks: 1 + (seed % 3), blockLength: 3 });
    if (problem.valueCount < 3 || problem.valueCount > 7 - (seed % 2)) continue;
    const input = inputOf(machine, problem);
    const prices = new Prices(input);
    const accepted = acceptedHomes(input);
    const least = Math.min(...accepted.map((homes) => totalPrice(prices, homes)));
    const { placement, status, bound } = optimal.solve(input);
    verify(input, placement);
    const close = expect.closeTo(least, 4);
    expect([seed, status, homeCost(input, placement), bound]).toEqual([seed, 'proved', close, close]);
    const legal = new Rules(input, prices).homes;
    expect(legal.map((homes) => new Set(homes))).toEqual(
      legal.map((_, value) => new Set(accepted.map((homes) => homes[value]))),
    );
    tried++;
    if (least > 0) costly++;
  }
  expect(costly).toBeGreaterThan(40);
});

test.each([
  ['huge', [1e20, 3e21, 1e100]],
  ['tiny', [1e-9, 3e-12, 1e-300]],
  ['a billion times apart', [1e9, 1, 1e-9]],
  ['spread without a gap', [1e12, 7e8, 3e5, 100, 0.1]],
  ['nearly equal', [1e10, 1e10 + 1, 1]],
])('it agrees with brute force where frequencies are %s', (_, frequencies) => {
  const machine = machineWith({ registers: 2, calleeSaved: 1 });
  for (let seed = 1, tried = 0; tried < 20; seed++) {
    const { columns, valueCount, blockCount } = randomProblem(machine, seed, { blocks: 3, blockLength: 3 });
    if (valueCount < 3 || valueCount > 6) continue;
    const blockFrequency = Float64Array.from(
      { length: blockCount },
      (_, block) => frequencies[(seed + block) % frequencies.length],
    );
    const input = inputOf(machine, new Problem({ ...columns, blockFrequency }));
    const prices = new Prices(input);
    const least = Math.min(...acceptedHomes(input).map((homes) => totalPrice(prices, homes)));
    const { placement, status, bound } = optimal.solve(input);
    expect([seed, status]).toEqual([seed, 'proved']);
    for (const cost of [homeCost(input, placement), bound])
      expect(Math.abs(cost - least)).toBeLessThanOrEqual(least * 1e-14);
    tried++;
  }
});

test('it comes to an end where frequencies span 400 powers of ten', () => {
  const machine = randomMachine(47);
  const random = new Random(47);
  const { columns, blockCount } = randomProblem(machine, 47, { blocks: 4, blockLength: 4 });
  const frequency = () => Math.min(1e100, (1 + random.below(90) / 10) * 10 ** (random.below(600) - 300));
  const input = inputOf(
    machine,
    new Problem({ ...columns, blockFrequency: Float64Array.from({ length: blockCount }, frequency) }),
  );
  const { placement, status, bound } = optimal.solve(input);
  expect([status, bound / homeCost(input, placement)]).toEqual(['proved', expect.closeTo(1, 12)]);
});

const crowded = (suffix) =>
  '%a = load; %b = load; %c = load; use %c; use %c; use %c; use %b; use %b; use %a; use %c'.replace(
    /%./g,
    `$&${suffix}`,
  );

test('cold code gets its optimum beside a cost that would round it away', () => {
  const { status, homeOf } = solved(
    machineWith({ registers: 2 }),
    `entry frequency 1e30: ${crowded(1)}; jump -> cold
    cold frequency 1e-30: %x = load; %y = load; call; use %x:any; use %y:state; %z = copy %x; return %z:r1`,
  );
  expect([status, homeOf('x'), homeOf('z')]).toEqual(['proved', STACK, 1]);
});

test('a status of the solver is reported by its name, and not as a lack of time', () => {
  const { input } = solved(machineWith({ registers: 2 }), `${crowded(1)}; return`);
  const formulation = new Formulation(input, new Prices(input));
  formulation.program.solve = () => ({ status: 'solveError', bound: 0 });
  expect(new Search(undefined, formulation, [STACK, STACK, STACK], () => false).run()).toMatchObject({
    status: 'failed',
    reason: 'the solver ended with the status `solveError`',
  });
});

test('no heuristic beats a proved optimum, and each is beaten', () => {
  const beaten = new Set();
  for (let seed = 1; seed <= 30; seed++) {
    const machine = randomMachine(seed);
    const input = inputOf(machine, randomProblem(machine, seed, { blocks: 3, blockLength: 4 }));
    const { placement, status, bound } = optimal.solve(input);
    verify(input, placement);
    const least = homeCost(input, placement);
    expect([seed, status, bound]).toEqual([seed, 'proved', expect.closeTo(least, 4)]);
    for (const allocator of [linearScan, colouring, contrarian]) {
      const placed = allocator.place(input);
      const cost = homeCost(input, allocator.leavesScratch ? grantScratchRegisters(input, placed) : placed);
      expect(cost).toBeGreaterThan(least - 1e-6);
      if (cost > least + 1e-6) beaten.add(allocator.name);
    }
  }
  expect(beaten.size).toBe(3);
});

test('a value and its copy share the only register', () => {
  const { homeOf, cost } = solved(machineWith({ registers: 1 }), '%a = load; %b = copy %a; use %a; use %b; return %a');
  expect([homeOf('a'), homeOf('b'), cost]).toEqual([0, 0, 0]);
});

test('two copies of one value share with it, but not with each other where they differ', () => {
  const text = `%a = load; %b = copy %a; %c = copy %a; use %a; %b = change %b; use %b; use %c; return`;
  const { homeOf, cost } = solved(machineWith({ registers: 2 }), text);
  expect(homeOf('b')).not.toBe(homeOf('c'));
  expect(cost).toBe(1);
});

test('a hot value stands in the way of a cold fixed use, and pays for it', () => {
  const text = `%cold:stack = load; %hot = load; show %cold:r0; jump -> loop
    loop: use %hot; branch -> loop, done
    done: return`;
  const { input, homeOf, cost } = solved(machineWith({ registers: 1 }), text);
  expect(input.machine.membersOf(0, input.masks.of(valueNamed(input.problem, 'hot')))).toEqual([]);
  // The def in memory, its reload, the obstruction, and the register that is borrowed.
  expect([homeOf('hot'), homeOf('cold'), cost]).toEqual([0, STACK, 1 + 2 + 4 + 4]);
});

test('a callee-saved register is taken only where that beats the stack', () => {
  const machine = machineWith({ registers: 2, calleeSaved: 1 });
  expect(solved(machine, '%a = load; call; return %a:any')).toMatchObject({ cost: 3 });
  expect(solved(machine, '%a = load; call; use %a; return %a')).toMatchObject({ cost: 4 });
});

test('out of time, it says so and still gives a right Placement', async () => {
  let now = 0;
  const hurried = await createOptimal({ seconds: 1, clock: () => (now += 2000) });
  const machine = machineWith({ registers: 6, calleeSaved: 2 });
  const input = inputOf(machine, randomProblem(machine, 3, { blocks: 10, blockLength: 10 }));
  const { placement, status, bound } = hurried.solve(input);
  verify(input, placement);
  expect(status).toBe('out-of-time');
  expect(bound).toBeLessThan(homeCost(input, placement));
  const noteFallback = jest.fn();
  hurried.place({ ...input, noteFallback });
  expect(noteFallback.mock.calls).toEqual([['no optimum was proved within 1 s']]);
});

test('a function that is too large is placed by first fit', () => {
  const text = Array.from({ length: 501 }, (_, index) => `%v${index} = load; use %v${index}`).join('\n');
  const { status, homeOf } = solved(machineWith(), `${text}; return`);
  expect([status, isRegister(homeOf('v500'))]).toEqual(['too-large', true]);
});

test('a Placement that splits has no cost in the model', () => {
  const machine = machineWith();
  const input = inputOf(machine, problemFrom(machine, '%a = load; return %a'));
  const builder = new PlacementBuilder(input.problem);
  expect(homeCost(input, builder.build())).toBe(4);
  builder.addSegment(0, 1, 0);
  expect(homeCost(input, builder.build())).toBeUndefined();
});

test('a time limit must be positive', () => expect(createOptimal({ seconds: 0 })).rejects.toThrow('above 0'));

test('an unknown option is refused by name', () => expect(createOptimal({ second: 1 })).rejects.toThrow('`second`'));
