import { NONE } from '@placement/contracts';
import { Base, immediate, memory, memoryAtRegister, register, Stepping } from '../argument.js';
import { Line } from '../line.js';
import { Flags, GIVEN, Meaning, opcode, reads, writes } from '../opcode.js';
import { Interpreter } from './interpreter.js';

const [A, B, C] = [0, 1, 2].map(register);
const bytes = (size) => ({ names: [], size });
const at = (base, offset = 0, stepping?) => memoryAtRegister(base.id, offset, stepping);
const row =
  (meaning, [to, ...from], options = {}) =>
  (...args) => {
    const parameters = [writes(bytes(to)), ...from.map((size) => (size === 0 ? GIVEN : reads(bytes(size))))];
    const given = args.map((argument) => (typeof argument === 'object' ? argument : immediate(argument)));
    return new Line(opcode(`row${meaning}`, parameters, { meaning, ...options }), given);
  };
const move = row(Meaning.Move, [8, 8]);
const move4 = row(Meaning.Move, [4, 4]);
const add = row(Meaning.Add, [8, 8, 8]);
const add4 = row(Meaning.Add, [4, 4, 4]);
const subtract = row(Meaning.Subtract, [8, 8, 8]);
const address = row(Meaning.Address, [8, 0]);
const insert = row(Meaning.Insert, [8, 8, 0, 0]);
const zero = row(Meaning.Zero, [4]);
const loadPair = row(Meaning.LoadPair, [8, 8, 16]);
const compute = row(Meaning.Computes, [8, 8, 8]);
const indexed = (base, index, mode) => memory(Base.Register, base.id, 0, index.id, mode);

function outcomeOf(lines: Line[]) {
  const interpreter = new Interpreter({ zero: NONE, plainIndexMode: 1 });
  lines.forEach((line) => interpreter.run(line));
  const registers = [A, B, C].map(({ id }) => (interpreter.read(id), [interpreter.low, interpreter.high]));
  return { registers, effects: interpreter.effects };
}

test.each([
  ['a sum and an address', [add(A, B, C)], [address(A, indexed(C, B, 1))]],
  ['a sum and a move before one', [add4(A, B, at(C))], [move4(A, at(C)), add4(A, A, B)]],
  ['a difference and a negative offset', [subtract(A, B, 4096), add(A, A, 8)], [address(A, at(B, -4088))]],
  ['a wide constant and its parts', [move(A, 0x1_0002_0003n)], [move(A, 3), insert(A, A, 2, 16), insert(A, A, 1, 32)]],
  ['ways to make zero', [move(A, 0)], [zero(A)]],
  ['a short move and a long one', [move(A, 0xffff_ffffn)], [move4(A, -1)]],
  ['two loads and a pair', [move(A, at(C, 8)), move(B, at(C, 16))], [loadPair(A, B, at(C, 8))]],
  ['a step after', [move(A, at(C)), add(C, C, 8)], [move(A, at(C, 8, Stepping.After))]],
  ['a step before', [move(at(C, -8), A), subtract(C, C, 8)], [move(at(C, -8, Stepping.Before), A)]],
])('%s agree', (_, one, other) => {
  expect(outcomeOf(one)).toEqual(outcomeOf(other));
});

test.each([
  ['sums of two widths', [add(A, B, C)], [add4(A, B, C)]],
  ['a sum and a scaled index', [add(A, B, C)], [address(A, indexed(B, C, 2))]],
  ['a short move and a long one of a negative number', [move(A, -1)], [move4(A, -1)]],
  ['a pair and loads of which the first takes the base', [move(C, at(C)), move(B, at(C, 8))], [loadPair(C, B, at(C))]],
  [
    'two extensions',
    [row(Meaning.Move, [4, 1])(A, at(B))],
    [row(Meaning.Move, [4, 1], { extendsSign: true })(A, at(B))],
  ],
  ['the two orders of inputs', [compute(A, B, C)], [compute(A, C, B)]],
  ['a load before a store and after it', [move(A, at(B)), move(at(C), 0)], [move(at(C), 0), move(A, at(B))]],
  [
    'results that read different flags',
    [row(Meaning.Computes, [8], { flags: Flags.Read })(A)],
    [row(Meaning.Zero, [4], { flags: Flags.Written })(A), row(Meaning.Computes, [8], { flags: Flags.Read })(A)],
  ],
])('%s differ', (_, one, other) => {
  expect(outcomeOf(one).registers).not.toEqual(outcomeOf(other).registers);
});
