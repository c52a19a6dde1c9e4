import { Constraint, Problem, validateProblem } from './index.js';
import { everyFeature, machine, parse } from './samples.test-support.js';

test.each([
  ['values %x:3; op', '%x needs a size that is a power of two to 8'],
  ['values %x:16; op', '%x needs a size that is a power of two to 8'],
  ['values %x:remat:reference; op', '%x is rematerialisable, so it cannot be a reference'],
  ['frame $a size 8; values %x:in($a), %y:in($a); op', '%y shares its frame object'],
  ['frame $a size 4; values %x:in($a); op', '%x is wider than its frame object'],
  ['entry(%x): op', 'block entry is the entry'],
  ['hot frequency 1e308: op', 'block hot is too hot: a frequency is at most 1e+100'],
  ['op; b(%x, %x): op', 'has %x as a parameter twice'],
  ['op; b(%x:remat): op', 'has a rematerialisable parameter'],
  ['op -> b; b(%x): op', 'block b takes 1 arguments, but is given 0'],
  ['op -> b(%y:4); b(%x): op', 'a copy of %y to %x needs one class and one size'],
  ['%x = copy %y:reference; op', 'both or neither to be references'],
  ['op %x:sp; op %x', '%x is pinned to a reserved register, so each of its operands must be fixed to that'],
  ['%x:state = op', 'cannot be `state`'],
  ['%x:tied(2) = op %y', '%x is tied to no operand'],
  ['%x:tied(1) = op %y:late', 'must be a def tied to a use'],
  ['%x:tied = op %y:stack', 'is tied to `stack` or `state`'],
  ['%x:tied = op %y:float', 'is tied across classes'],
  ['%x:tied, %z:tied = op %y', '%z is tied to a use that another def is tied to'],
  ['%x, %x = op', '%x is defined twice'],
  ['%x:early = op %x', 'the old and the new contents of %x are needed at once'],
  ['%x = op %x:late', 'the old and the new contents of %x are needed at once'],
  ['%x:remat = op %y; op', 'needs one `reg` def, alone in a plain instruction'],
  ['%x:remat = op; %x = op; op', 'instruction 1 (`op`): %x is rematerialisable'],
  ['%x = copy %y', 'can be no terminator'],
  ['%x = copy %y:r0; op', 'a copy needs pairs of a def and a use, all `any`'],
  ['undefined %x; op', '`undefined` needs defs'],
  ['op %x [commutes]', 'it commutes, so it needs two uses'],
  ['op %x, %y:float [commutes]', 'the inputs that commute must be of one class'],
])('%j is invalid', (text, message) => {
  expect(() => validateProblem(machine, parse(text))).toThrow(message);
});

test('an error names the function and the instruction', () => {
  const expected = { kind: 'invalid-problem', functionName: 'f', instruction: 1, reason: '%x is defined twice' };
  expect(() => validateProblem(machine, parse('function f { op; %x, %x = op }'))).toThrow(
    expect.objectContaining(expected),
  );
});

test.each([
  ['critical and duplicate edges', 'a: branch -> b, b, c; b: branch -> c, a; c: stop'],
  ['an unreachable block', 'stop; dead: jump -> dead'],
  ['a call that defines a register that it clobbers', '%x:r0 = call [clobbers(r0)]; stop'],
  ['a terminator that calls and defines', '%x:r0 = call -> b(%x); b(%y): stop'],
])('it accepts %s', (_, text) => {
  expect(() => validateProblem(machine, parse(text))).not.toThrow();
});

const { columns } = parse(everyFeature);
const numberColumns = Object.keys(columns).filter((name) => ArrayBuffer.isView(columns[name]));
const validateWith = (name, column) => () => validateProblem(machine, new Problem({ ...columns, [name]: column }));
const invalid = expect.objectContaining({ kind: 'invalid-problem' });

test.each(numberColumns)('%s is refused when it is short, or a plain array', (name) => {
  expect(validateWith(name, columns[name].slice(0, -1))).toThrow(invalid);
  expect(validateWith(name, [...columns[name]])).toThrow(invalid);
});

test.each(numberColumns.filter((name) => name !== 'instructionOpcode'))('%s is refused when it is negative', (name) => {
  expect(validateWith(name, columns[name].slice().fill(-2))).toThrow(invalid);
});

test('a register or a subset must be of the value’s class', () => {
  const withDetail = (constraint, detail) =>
    columns.operandDetail.map((old, operand) => (columns.operandConstraint[operand] === constraint ? detail : old));
  expect(validateWith('operandDetail', withDetail(Constraint.Fixed, 5))).toThrow('a register outside its class');
  expect(validateWith('operandDetail', withDetail(Constraint.Subset, 1))).toThrow('a subset outside its class');
});
