import { BindingKind, Constraint, InstructionTrait, Machine, parseProblem, printProblem } from '../index.js';
import { ProblemBuilder, Role, validateProblem } from '../index.js';
import { everyFeature, machine, parse } from '../samples.test-support.js';

function expectRoundTrip(machine, problem) {
  validateProblem(machine, problem);
  const read = parseProblem(printProblem(machine, problem));
  expect(read.machine.data).toEqual(machine.data);
  expect(read.problems.map(({ columns }) => columns)).toEqual([problem.columns]);
}

test('each column comes back', () => expectRoundTrip(machine, parse(everyFeature)));

test('printed text is as a person would write it', () => {
  const text = `version 1

machine tiny {
  class int:8(r0, r1)
    saved(r1:4)
}

function twice {
  values %a:4, %b:4
entry:
  %a:r0 = parameters
  %b:tied(1) = add %a, %a:any [commutes, memory(1)]
  call %b:r0 -> entry
}
`;
  const file = parseProblem(text);
  expect(printProblem(file.machine, file.problems)).toBe(text);
});

const awkward = [
  'any',
  'call',
  'copy',
  'bind',
  'frequency',
  'function',
  '1',
  '-1',
  'r0..r3',
  'a b',
  '"',
  '\\\n#',
  'é->😀',
  '}',
];

test.each(awkward)('%j stays a name wherever it stands', (name) => {
  const registers = [{ name }];
  const odd = new Machine({
    name,
    classes: [
      { name: 'int', size: 8, registers: [{ name: 'r' }], order: ['r'] },
      { name, size: 8, registers, order: [name], subsets: [{ name, registers: [name] }] },
    ],
  });
  const builder = new ProblemBuilder(name, [name, name, 'unused']);
  const [first, , second] = [name, '', name].map((label) => builder.addValue(1, 8, 0, label));
  builder.nameVariable(1, name);
  for (const block of [0, 1]) {
    builder.startBlock(undefined, name);
    builder.addBinding(block, BindingKind.Value, first);
    builder.addInstruction(0);
    builder.addInstruction(block);
    builder.addOperand(first, Role.Use, Constraint.Fixed, 1);
    builder.addOperand(second, Role.Def, Constraint.Subset, 0);
    builder.addClobber(1);
    builder.addEdge(1 - block);
  }
  expectRoundTrip(odd, builder.build());
});

test('opcodes without names, and constants that are shared or unused, keep their ids', () => {
  const builder = new ProblemBuilder('');
  const value = builder.addValue(0, 8);
  builder.addConstant(5n);
  const shared = builder.addConstant(6n);
  builder.startBlock();
  builder.addBinding(7, BindingKind.Constant, shared);
  builder.addBinding(8, BindingKind.Constant, shared);
  builder.addInstruction(-3, InstructionTrait.Undefined);
  builder.addOperand(value, Role.Def, Constraint.Any);
  builder.addInstruction(40, InstructionTrait.Copy);
  builder.addCopyPair(value, value);
  builder.addInstruction(41, InstructionTrait.Call);
  expectRoundTrip(machine, builder.build());
});

test.each(['pushed', 'paired'])('saves that are %s stay so in text', (saves) => {
  const { machine, problems } = parseProblem(`machine m { class int(r0, r1) saved(r1) ${saves} } return`);
  expect(parseProblem(printProblem(machine, problems)).machine.classes[0].saves).toBe(saves);
});
