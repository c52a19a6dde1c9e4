import { Constraint, fromJson, parseProblem, printProblem, ProblemBuilder, Role, toJson } from './index.js';
import { validateProblem } from './index.js';
import { machine } from './samples.test-support.js';

function inEachForm(problem) {
  const fromText = parseProblem(printProblem(machine, problem)).problems[0];
  return [problem, fromText, fromJson('Problem', JSON.parse(JSON.stringify(toJson(problem))))];
}

test('an instruction may have 70,000 operands, and a tie to the last of them', () => {
  const builder = new ProblemBuilder('wide');
  builder.startBlock();
  builder.addInstruction(0);
  for (let index = 0; index < 70_000; index++) builder.addOperand(builder.addValue(0, 8), Role.Use, Constraint.Any);
  const def = builder.addOperand(0, Role.Def, Constraint.Tied, 69_999);
  for (const problem of inEachForm(builder.build())) {
    validateProblem(machine, problem);
    expect(problem.valueOf(problem.governorOf(0, def))).toBe(69_999);
  }
});

test('a frame object may be larger than 4 GB', () => {
  const builder = new ProblemBuilder('large');
  builder.addFrameObject(2 ** 32 + 16, 16);
  builder.startBlock();
  builder.addInstruction(0);
  for (const problem of inEachForm(builder.build())) {
    validateProblem(machine, problem);
    expect(problem.columns.frameObjectSize[0]).toBe(2 ** 32 + 16);
  }
});

test.each([2 ** 32 + 1, 0.5, NaN])('an opcode of %p is refused, and never wrapped', (opcode) => {
  const builder = new ProblemBuilder('odd');
  builder.startBlock();
  builder.addInstruction(opcode);
  expect(() => builder.build()).toThrow(`${opcode} is not a 32-bit integer`);
});

test('a block needs a terminator, and a function a block', () => {
  const builder = new ProblemBuilder('empty');
  expect(() => validateProblem(machine, builder.build())).toThrow('a function needs a block');
  builder.startBlock();
  expect(() => validateProblem(machine, builder.build())).toThrow('block 0 needs a terminator');
});

test('an argument that would have no effect is refused', () => {
  const builder = new ProblemBuilder('f');
  const value = builder.addValue(0, 8);
  expect(() => builder.addOperand(value, Role.Use, Constraint.Any, 3)).toThrow('`Any` takes no detail, but is given 3');
  expect(() => builder.homeInFrameObject(-1, builder.addFrameObject(8, 8))).toThrow('there is no value -1');
});
