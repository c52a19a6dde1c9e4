import { isRegister, parseProblem } from '@placement/contracts';
import { computeHints } from './compute-hints.js';
import { hintedInput } from './input.test-support.js';
import { RegisterChooser } from './register-chooser.js';

const { machine } = parseProblem(`machine mixed {
  class s:4(s0..s7)
  class d:8(d4, d5, d0..d3(s0..s7))
  class run:8(t0(s0, s1), t1(s1, s2), t2(s2, s3), t3(s3, s4), t4(s4, s5))
  class p:1(p0, p1) unspillable
}
return`);

/** Places the values in the order in which the text names them. */
function homesIn(text) {
  const input = hintedInput(computeHints, machine, text);
  const chooser = new RegisterChooser(input);
  const values = Array.from({ length: input.problem.valueCount }, (_, value) => value);
  for (const value of values) chooser.place(value);
  const nameOf = (home) => (isRegister(home) ? machine.registers[home].name : 'none');
  return Object.fromEntries(
    values.map((value) => [input.problem.describeValue(value).slice(1), nameOf(chooser.homes.homeOf(value))]),
  );
}

test('a single fills the half that another left, and so leaves a double whole', () => {
  expect(homesIn('%a:s5 = load; %b:s = load; %c:d = load; return %a, %b, %c')).toMatchObject({ a: 's5', b: 's4' });
});

test('the first member of a group leaves room for the second, and a value between them keeps out of it', () => {
  const homes = homesIn(
    '%x:s1 = load; %a:s = load; %y:s, %z:s = load; %b:s = load; store {%a, %b}:d; return %x, %y, %z',
  );
  expect(homes).toMatchObject({ a: 's2', b: 's3', y: 's0', z: 's4' });
});

test('a member follows another that will be fixed', () => {
  expect(homesIn('%a:s = load; %b:s7 = load; store {%a, %b}:d; return')).toEqual({ a: 's6', b: 's7' });
});

test('groups that share a member line up together', () => {
  const homes = homesIn('%x:s2 = load; {%a:s, %b:s}:run = load; %c:s = load; store {%b, %c}:run; return %x');
  expect(homes).toEqual({ x: 's2', a: 's3', b: 's4', c: 's5' });
});

test('a value whose part is read takes a register that has that part', () => {
  expect(homesIn('%plain:d, %x:d = load; print %x:part(s, 4); return %plain')).toEqual({ plain: 'd4', x: 'd0' });
});

test('values that cannot be spilled are tried again with the loser first', () => {
  const homes = homesIn('%a:p = test; %b:p = test; print %a; smash [clobbers(p1)]; return %b');
  expect(homes).toEqual({ a: 'p1', b: 'p0' });
});

test('constants that cannot be spilled hold no register unless all do, so that each can be repeated', () => {
  const constants = '%a:p:remat = constant; %b:p:remat = constant';
  expect(homesIn(`${constants}; print %a; print %b; return`)).toEqual({ a: 'p0', b: 'p1' });
  const homes = homesIn(`${constants}; %c:p:remat = constant; print %a; print %b; print %c; return`);
  expect(homes).toEqual({ a: 'none', b: 'none', c: 'none' });
});
