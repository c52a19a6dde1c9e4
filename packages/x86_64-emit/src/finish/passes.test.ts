import { instructionsOf } from '../assemble.test-support.js';

/** The body's statements are separated by `|`. */
const finished = (signature: string, body: string): string[] =>
  instructionsOf(`function @f${signature} {\n${body.replaceAll('|', '\n')}\n}`);

test.each([
  ['0', 'xorl %eax,%eax'],
  ['1', 'movl $1,%eax'],
  ['4294967295', 'movl $4294967295,%eax'],
  ['4294967296', 'movq $4294967296,%rax'],
  ['-1', 'movq $-1,%rax'],
  ['-4294967296', 'movq $-4294967296,%rax'],
])('the constant %s takes the shortest form that fills the register', (constant, line) => {
  expect(finished('() -> i64', `return ${constant}`)).toEqual([line, 'ret']);
});

test('a zero between an addition and the branch on its overflow leaves the flags alone', () => {
  const body = `entry: | %s, %o = sadd_overflow %a, %b | branch %o, join, more probability 0.6
    more: | store volatile %p, %s | jump join | join: | %r = phi [entry: 0, more: %s] | store volatile %p, %r | return`;
  expect(finished('(%a: i32, %b: i32, %p: ptr)', body).slice(0, 3)).toEqual([
    expect.stringMatching(/^addl/),
    expect.stringMatching(/^movl \$0,/),
    expect.stringMatching(/^jn?o /),
  ]);
});

test('a register tests itself, and memory is compared with zero', () => {
  expect(finished('(%x: i32) -> i1', '%c = sgt %x, 0 | return %c')[0]).toBe('testl %edi,%edi');
  expect(finished('(%p: ptr) -> i1', '%x: i32 = load %p | %c = sgt %x, 0 | return %c')[0]).toBe('cmpl $0,(%rdi)');
});

test('a compare is repeated once something else has set the flags', () => {
  const body = '%c = slt %a, %b | %low = select %c, %a, %b | %x = xor %low, 5 | %y = select %c, %x, %a | return %y';
  const lines = finished('(%a: i64, %b: i64) -> i64', body).filter((line) => /^(cmp|xor)/.test(line));
  expect(lines.map((line) => line.split(' ')[0])).toEqual(['cmpq', 'xorq', 'cmpq']);
});
