import { parseProblem, ValueTrait } from '@placement/contracts';
import { ALL_FEATURES, machineWith, problemFrom, randomProblem, valueNamed } from '@placement/testing';
import { totalPrice } from './home-cost.js';
import { acceptedHomes, inputOf, verify } from './homes.test-support.js';
import { createOptimal, homeCost } from './index.js';
import { Prices } from './prices.js';

const { machine } = parseProblem(`machine vfp {
  class s:4(s0..s3, sp) order(s0..s3)
  class d:8(d0..d1(s0..s3)) saved(d1)
  class flags:1(c0, c1) unspillable
}`);

let optimal;
beforeAll(async () => (optimal = await createOptimal({ seconds: 100 })));

function solved(text, on = machine) {
  const input = inputOf(on, problemFrom(on, text));
  const { placement, status, reason } = optimal.solve(input);
  verify(input, placement);
  const homeOf = (name) => on.registers[placement.homeOf(valueNamed(input.problem, name))]?.name;
  return { status, reason, homeOf, cost: homeCost(input, placement) };
}

test('it agrees with brute force where registers overlap, and operands have each kind of constraint', () => {
  const seen = { parts: 0, groups: 0, pinned: 0, flags: 0, costly: 0 };
  for (let seed = 1, tried = 0; tried < 60; seed++) {
    const problem = randomProblem(machine, seed, { blocks: 1 + (seed % 2), blockLength: 3, features: ALL_FEATURES });
    if (problem.valueCount < 3 || problem.valueCount > 5) continue;
    const input = inputOf(machine, problem);
    const prices = new Prices(input);
    const least = acceptedHomes(input).reduce((best, homes) => Math.min(best, totalPrice(prices, homes)), Infinity);
    const { placement, status, bound } = optimal.solve(input);
    verify(input, placement);
    const close = expect.closeTo(least, 4);
    expect([seed, status, homeCost(input, placement), bound]).toEqual([seed, 'proved', close, close]);
    const { operandPartClass, valueTraits, valueClass } = problem.columns;
    seen.parts += Number(operandPartClass !== undefined);
    seen.groups += Number(problem.groupCount > 0);
    seen.pinned += Number(valueTraits.includes(ValueTrait.Pinned));
    seen.flags += Number(valueClass.includes(2));
    seen.costly += Number(least > 0);
    tried++;
  }
  expect(Object.entries(seen).filter(([, count]) => count < 3)).toEqual([]);
});

test('the members of a group are put side by side, in its order', () => {
  const { homeOf, cost } = solved('%a:s = load; %b:s = load; use %a; use %a; store {%b, %a}:d');
  expect([homeOf('b'), homeOf('a'), cost]).toEqual(['s0', 's1', 0]);
});

test('two singles in one callee-saved double cost one save', () => {
  expect(solved('%a:s = load; %b:s = load; call; store %a, %b').cost).toBe(4);
});

test('flags get registers, though a slot would cost nothing', () => {
  const { homeOf, status } = solved('%a:flags:any = test; %b:flags:any = test; guard %a:state, %b:state');
  expect([status, homeOf('a'), homeOf('b')].sort()).toEqual(['c0', 'c1', 'proved']);
});

test('a wide class makes a function too large sooner', () => {
  const text = Array.from({ length: 70 }, (_, index) => `%v${index} = load; use %v${index}`).join('\n');
  expect(solved(`${text}; return`, machineWith({ registers: 256 }))).toMatchObject({
    status: 'too-large',
    reason: 'over 16000 pairs of a value and a register',
  });
});
