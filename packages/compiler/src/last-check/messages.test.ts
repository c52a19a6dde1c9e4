import { parseModule } from '@placement/ir';
import { Flags, immediate, Line, Meaning, register } from '@placement/machine-ir';
import { checkFinished } from '@placement/machine-ir/internal';
import { compile } from '../compile.js';
import { subjectsOf } from './subjects.test-support.js';

jest.mock('@placement/machine-ir/internal', () => {
  const actual = jest.requireActual('@placement/machine-ir/internal');
  return { ...actual, checkFinished: jest.fn(actual.checkFinished) };
});

const PROGRAM = `
function @f(%a: i64, %b: i64) -> i64 {
  %cell = reserve 8
  %other = reserve 8
  %less = slt %a, %b
  branch %less, early, late
early:
  %got: i64 = call @g(%cell, %other)
  %sum = add %got, %a
  return %sum
late:
  %difference = sub %a, %b
  return %difference
}`;
const LEAF = 'function @f() {\n%p = reserve 8\nstore volatile %p, i64 1\nreturn\n}';

describe.each(['x86_64', 'aarch64'])('%s', (target) => {
  test.each(['debug', 'checked', 'release', 'O2', 'O3'] as const)('the check runs under %s', (profile) => {
    expect(subjectsOf(PROGRAM, { target, profile })).toHaveLength(1);
  });

  test('a fault stops the compile, at the function', () => {
    const { checkFinished: check } = jest.requireActual('@placement/machine-ir/internal');
    jest.mocked(checkFinished).mockImplementationOnce((subject) => {
      const lines = subject.finished.lines.filter(({ opcode }) => opcode.meaning !== Meaning.Call);
      check({ ...subject, finished: { ...subject.finished, lines } });
    });
    expect(() => compile(parseModule({ file: 'f.pir', text: PROGRAM }), { target })).toThrow(
      new RegExp(
        `^f\\.pir:2:\\d+: the last check finds a fault of the ${target} back end in function \`f\`, line \\d+ .*\`(call|bl) g`,
      ),
    );
  });

  test('a branch of the wrong sense', () => {
    const [subject] = subjectsOf(PROGRAM, { target });
    const lines = subject.finished.lines.map((line) =>
      line.restated(line.opcode.opposite?.() ?? line.opcode, line.args),
    );
    const finished = { ...subject.finished, lines };
    expect(() => checkFinished({ ...subject, finished })).toThrow(
      'where its condition holds, control should go to block',
    );
  });

  test('objects that overlap', () => {
    const [subject] = subjectsOf(LEAF, { target });
    const { selected, finished } = subject;
    selected.frame.addLocal(4, 4);
    const frame = {
      ...finished.frame,
      objectOffsets: [...finished.frame.objectOffsets, finished.frame.objectOffsets[0] + 4],
    };
    expect(() => checkFinished({ ...subject, finished: { ...finished, frame } })).toThrow(
      'object 0 and object 1 overlap',
    );
  });

  test('a stack pointer that is not aligned at a call', () => {
    const [subject] = subjectsOf(PROGRAM, { target });
    subject.selected.frame.outgoingAlign = 32;
    expect(() => checkFinished(subject)).toThrow('at its calls the stack pointer is not aligned to 32 bytes');
  });
});

test('the red zone is only for a function that may use it', () => {
  const [subject] = subjectsOf(LEAF, { target: 'x86_64' });
  expect(() => checkFinished({ ...subject, mayUseRedZone: false })).toThrow('object 0 lies outside the frame');
});

test('a line that does no more than set the flags may not come before their reader', () => {
  const [subject] = subjectsOf(
    'function @f(%a: i64) -> i64 {\n%c = eq %a, 5\n%r = select %c, i64 0, %a\nreturn %r\n}',
    {
      target: 'x86_64',
    },
  );
  const { lines } = subject.finished;
  const reader = lines.findIndex(({ opcode }) => opcode.flags === Flags.Read);
  const setter = lines.findLast(({ opcode }) => opcode.meaning === Meaning.Compare);
  const stray = new Line(setter.opcode, [setter.args[0], immediate(6)]);
  const finished = { ...subject.finished, lines: lines.toSpliced(reader, 0, stray) };
  expect(() => checkFinished({ ...subject, finished })).toThrow(
    /^function `f`, line \d+ \(`cmpq \$6,%\w+`\): it should do the work of `cmov/,
  );
});

test('a two-address line may not stand for a three-address one', () => {
  const [subject] = subjectsOf('function @f(%a: i64, %b: i64) -> i64 {\n%sum = add %a, %b\nreturn %sum\n}', {
    target: 'x86_64',
  });
  const add = subjectsOf(PROGRAM, { target: 'x86_64' })[0].finished.lines.find(
    ({ opcode }) => opcode.meaning === Meaning.Add,
  );
  const { lines } = subject.finished;
  const at = lines.findIndex(({ opcode }) => opcode.meaning === Meaning.Address);
  const [result, { id, index }] = lines[at].args;
  const finished = {
    ...subject.finished,
    lines: lines.with(at, lines[at].restated(add.opcode, [result, register(id), register(index)])),
  };
  expect(() => checkFinished({ ...subject, finished })).toThrow('it breaks a tie');
});
