import { read } from '../import.test-support.js';

function blocksOf(body) {
  const { symbols } = read(`@a = external global ptr
    @b = external global ptr
    declare i32 @personality(...)
    define void @f(ptr %p) personality ptr @personality {
      ${body}
      ret void
    }`);
  return symbols.at(-1).blocks;
}

const withPad = (clauses) => `invoke void %p() to label %done unwind label %pad
  pad:
    %e = landingpad { ptr, i32 } ${clauses}
    resume { ptr, i32 } %e
  done:`;

test('a pad keeps its clauses in order, and `resume` takes its exception', () => {
  const clauses = 'cleanup\ncatch ptr @a\nfilter [2 x ptr] [ptr @b, ptr @a]\nfilter [0 x ptr] undef\ncatch ptr null';
  const [entry, pad] = blocksOf(withPad(clauses));
  expect(entry.terminator).toMatchObject({ kind: 'invoke', normal: 2, unwind: 1 });
  expect(pad.instructions[0].cleanup).toBe(true);
  expect(pad.instructions[0].clauses).toEqual([
    { kind: 'catch', type: 'a' },
    { kind: 'filter', types: ['b', 'a'] },
    { kind: 'filter', types: [] },
    { kind: 'catch', type: undefined },
  ]);
  expect(pad.terminator).toMatchObject({ kind: 'resume', exception: pad.instructions[0].results[0] });
});

test('a result that arrives in words is joined on the normal edge, and a phi follows that edge', () => {
  const [entry, detour, , join] = blocksOf(`%wide = invoke i128 %p() to label %join unwind label %pad
    pad:
      %e = landingpad { ptr, i32 } catch ptr null
      br label %join
    join:
      %r = phi i128 [ %wide, %0 ], [ 0, %pad ]`);
  expect([entry.terminator.normal, detour.terminator.target]).toEqual([1, 3]);
  expect(join.phis[0]).toMatchObject({ blocks: [1, 2], values: [detour.instructions.at(-1).result, { value: 0n }] });
});

test.each(['void @llvm.donothing()', 'i8 @llvm.ctpop.i8(i8 1)', 'void asm "nop", ""()'])(
  'an invoke of %s has no edge to its pad',
  (callee) => {
    const [entry, , pad] = blocksOf(`invoke ${callee} nounwind to label %next unwind label %pad
      next:
        invoke void %p() to label %done unwind label %pad
      pad:
        %which = phi i8 [ 1, %0 ], [ 2, %next ]
        %e = landingpad { ptr, i32 } cleanup
        br label %done
      done:`);
    expect(entry.terminator).toMatchObject({ kind: 'jump', target: 1 });
    expect(pad.phis).toMatchObject([{ blocks: [1], values: [{ value: 2n }] }]);
  },
);

test.each([
  [withPad('catch ptr getelementptr (i8, ptr @a, i64 1)'), "7:5: an exception's type is a symbol or `null`"],
  [withPad('cleanup').replace('{ ptr, i32 }', 'ptr'), '7:5: an exception of type ptr is not supported'],
])('a pad that the unwinder cannot serve is refused (%#)', (body, message) => {
  expect(() => blocksOf(body)).toThrow(message);
});
