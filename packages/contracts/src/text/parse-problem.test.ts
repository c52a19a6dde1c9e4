import { readFileSync } from 'node:fs';
import { BindingKind, Constraint, ContractError, InstructionTrait, parseProblem, Role } from '../index.js';
import { UNLIMITED, validateProblem, ValueTrait } from '../index.js';
import { everyFeature, machine, parse } from '../samples.test-support.js';

const operandsOf = ({ columns }) =>
  Array.from(columns.operandValue, (value, operand) => [
    columns.valueNames[value],
    columns.operandRole[operand],
    columns.operandConstraint[operand],
    columns.operandDetail[operand],
  ]);

test('by default a value is of the first class and its full size, and an operand is in a register', () => {
  const problem = parse('%sum = add %a, %b:any');
  expect(operandsOf(problem)).toEqual([
    ['sum', Role.Def, Constraint.Register, 0],
    ['a', Role.Use, Constraint.Register, 0],
    ['b', Role.Use, Constraint.Any, 0],
  ]);
  expect([problem.name, problem.classOf(0), problem.sizeOf(0), problem.memoryLimitOf(0)]).toEqual([
    'main',
    0,
    8,
    UNLIMITED,
  ]);
  expect(problem.columns.blockFrequency).toHaveLength(0);
});

test('each role and constraint', () => {
  const text = '%a:tied, %b:tied(%e), %c:early:r1 = op %s:state, %d:low, %e:fixed(r2), %f:late:stack, %g:def:reg(low)';
  expect(operandsOf(parse(text))).toEqual([
    ['a', Role.Def, Constraint.Tied, 4],
    ['b', Role.Def, Constraint.Tied, 5],
    ['c', Role.EarlyDef, Constraint.Fixed, 1],
    ['s', Role.Use, Constraint.State, 0],
    ['d', Role.Use, Constraint.Subset, 0],
    ['e', Role.Use, Constraint.Fixed, 2],
    ['f', Role.LateUse, Constraint.Stack, 0],
    ['g', Role.Def, Constraint.Subset, 0],
  ]);
});

test('any one mention describes a value, and a register implies its class', () => {
  const problem = parse('%x, %y = op; use %x:f1, %y:4:reference');
  expect([problem.classOf(0), problem.sizeOf(0), problem.sizeOf(1)]).toEqual([1, 16, 4]);
  expect(problem.valueIs(1, ValueTrait.Reference)).toBe(true);
});

test('a copy pairs its sides, and an opcode in quotes brings no trait', () => {
  const problem = parse('%a, %b = copy %c, %d; call; "call"');
  expect(operandsOf(problem).map(([name]) => name)).toEqual(['a', 'c', 'b', 'd']);
  expect([...problem.columns.instructionTraits]).toEqual([
    InstructionTrait.Copy,
    InstructionTrait.Call,
    InstructionTrait.None,
  ]);
});

test('blocks, edges, frame objects and bindings', () => {
  const problem = parse(everyFeature);
  validateProblem(machine, problem);
  const { columns } = problem;
  expect([...columns.edgeTarget]).toEqual([1, 1, 2, 2]);
  expect([...columns.blockFrequency]).toEqual([0.5, 1e21, 1]);
  expect([...columns.frameObjectSize]).toEqual([8, 2 ** 32]);
  expect([...columns.bindingInstruction]).toEqual([3, 3, 6, 6]);
  expect([...columns.bindingKind]).toEqual([
    BindingKind.Value,
    BindingKind.Constant,
    BindingKind.Nothing,
    BindingKind.FrameObject,
  ]);
  expect([columns.bindingPieceOffset[1], columns.bindingPieceSize[1], ...columns.constants]).toEqual([
    32,
    16,
    '-18446744073709551616',
  ]);
  expect([...columns.clobberRegister]).toEqual([2, 4]);
});

test('a byte order mark, CRLF, tabs and a missing last newline change nothing', () => {
  const saved = `\uFEFF${everyFeature.trim().replaceAll('\n', ' # why\r\n').replaceAll('  ', '\t')}`;
  const clean = parseProblem(everyFeature.trim(), { machine });
  const read = parseProblem(saved, { machine });
  expect(read.problems[0].columns).toEqual(clean.problems[0].columns);
  expect([read.positionOf(read.problems[0]), read.positionOf(read.problems[0], 1)]).toEqual([
    '<problem>:1:1',
    '<problem>:7:2',
  ]);
});

test('each function of a file knows where its instructions are', () => {
  const text = 'machine m { class int(a) }\nfunction f { stop }\nfunction g {\n  go; stop\n}';
  const { problems, positionOf } = parseProblem(text, { file: 'two.problem' });
  expect([positionOf(problems[0], 0), positionOf(problems[1]), positionOf(problems[1], 1)]).toEqual([
    'two.problem:2:14',
    'two.problem:3:1',
    'two.problem:4:7',
  ]);
});

test.each([
  ['version 2', '1:9: this is version 2 of the format, but this release reads only version 1'],
  ['machine m { class int(a, a) }', '1:1: invalid Machine: register `a` stands twice'],
  ['machine m { class int:3(a) }', '1:1: invalid Machine: classes.0.size'],
  ['machine m { class int(a) saved(b) }', '1:32: class `int` has no register `b`'],
  ['machine m { class int(r5..r2) }', '1:23: expected a rising range'],
  ['machine m { class int(a)', '1:25: expected `class`'],
  ['op %x:r9', '1:7: `r9` is no keyword, and no register, subset or class of `wide`'],
  ['op %x:any:r0', '1:4: an operand has one constraint'],
  ['op %x:r0\nop %x:float', '2:4: %x already has another class'],
  ['op %x %y', '1:7: expected the end of the line, but found `%`'],
  ['op %x, 3', '1:8: expected a value such as `%x`, but found `3`'],
  ['%x:late = op', '1:1: a `late` use stands after the opcode'],
  ['%x:tied = op', '1:1: the instruction has no such use to be tied to'],
  ['%x, %y = copy %z', '1:1: a copy needs one source for each def'],
  ['op [quick]', '1:5: expected one of copy, call'],
  ['op [clobbers(r9)]', '1:14: machine `wide` has no register `r9`'],
  ['op [memory(4294967296)]', '1:12: a number of operands must be from 0 to 2147483647'],
  ['jump -> away', '1:9: there is no block `away`'],
  ['a: jump -> a\nop', '2:1: an instruction with edges ends its block'],
  ['a: op\na: op', '2:1: block `a` stands twice'],
  ['a:\nb: op', '2:1: the block above must end in an instruction'],
  ['op -> b(%x:r0)', '1:9: only an operand has a role or a constraint'],
  ['op\nbind x = 1\n', '3:1: expected an instruction, but found the end of the file'],
  ['op %x:in($y)', '1:11: no `frame $y` stands above'],
  ['frame $y size 1e999', '1:15: expected a size in bytes'],
  ['function f { op', '1:16: expected `}`'],
  ['function f { op\nfunction g { op }', '2:1: the function above is not closed'],
  ['"\\q"', '1:1: a name in quotes must be a JSON string'],
])('%j is refused with its place', (text, message) => {
  expect(() => parseProblem(text, { machine, file: 'bad.problem' })).toThrow(`bad.problem:${message}`);
});

test('text that lacks a machine needs one to be given', () => {
  expect(() => parseProblem('function f { op }')).toThrow('1:1: expected `machine`');
});

test('a file that is cut off anywhere gives a ContractError', () => {
  for (let end = '\nfunction'.length; end < everyFeature.length; end++) {
    expect(() => parse(everyFeature.slice(0, end))).toThrow(ContractError);
  }
});

test("the manual's examples are valid", () => {
  const examples = [...readFileSync('docs/library/problem-format.md', 'utf8').matchAll(/```problem\n([^]*?)```/g)];
  expect(examples).toHaveLength(3);
  for (const [, text] of examples) {
    const file = parseProblem(text);
    for (const problem of file.problems) validateProblem(file.machine, problem);
  }
});
