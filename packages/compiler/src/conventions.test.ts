import { InstructionTrait } from '@placement/contracts';
import { parseModule } from '@placement/ir';
import { compile, selectProblems } from './compile.js';

const read = (own: string, call: string) =>
  parseModule({
    file: 'a.pir',
    text: `declare @plain(i64)\ndeclare @most(i64) preserve_most
      function @f(%a: i64) -> i64 ${own} personality @p {
        ${call}
      fine:
        return %a
      pad:
        landing_pad cleanup
        return 0
      }`.replace(call.includes('invoke') ? '' : /pad:[^}]*/, ''),
  });

function callIn(module, target) {
  const [{ machine, problem }] = selectProblems(module, { target });
  const at = problem.columns.instructionTraits.findIndex((traits) => traits & InstructionTrait.ArgumentPoint);
  const clobbers = Array.from({ length: problem.clobberCount(at) }, (_, index) => problem.clobberOf(at, index));
  const isCall = problem.instructionIs(at, InstructionTrait.Call);
  return { isCall, clobbers: clobbers.map((id) => machine.registers[id].name) };
}

describe.each([
  { target: 'x86_64', kept: 'r9', lost: 'r11' },
  { target: 'aarch64', kept: 'x9', lost: 'x17' },
])('$target', ({ target, kept, lost }) => {
  test('a call of a callee that keeps more lists what it destroys', () => {
    const { isCall, clobbers } = callIn(read('', 'call @most(%a)'), target);
    expect([isCall, clobbers.includes(kept), clobbers.includes(lost)]).toEqual([false, false, true]);
  });

  test('a call of a callee that keeps less clobbers the difference', () => {
    const { isCall, clobbers } = callIn(read('preserve_most', 'call @plain(%a)'), target);
    expect([isCall, clobbers.includes(kept)]).toEqual([true, true]);
  });

  test('an unwinder keeps only what a plain callee does', () => {
    const { isCall, clobbers } = callIn(read('preserve_most', 'invoke @most(%a) to fine unwind pad'), target);
    expect([isCall, clobbers.includes(kept)]).toEqual([true, true]);
  });

  test('no tail call leaves for a callee that keeps less', () => {
    const text = 'declare @g()\nfunction @f() preserve_most {\ncall tail @g()\nreturn\n}';
    expect(compile(parseModule({ file: 'a.pir', text }), { target }).assembly).toMatch(/\t(call|bl) g/);
  });
});

test('a constant that a call loads by itself is a clobber too', () => {
  expect(callIn(read('preserve_most', 'call @most(5)'), 'x86_64').clobbers).toContain('rdi');
});
