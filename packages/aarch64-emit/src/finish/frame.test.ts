import { instructionsOf, linesOf } from '../compiled.test-support.js';

const taking = (size) => `%p = reserve ${size}; call @g(%p); return`;

test.each([
  [1024, []],
  [1040, ['ldr xzr, [sp]']],
  [4080, ['ldr xzr, [sp]']],
  [4096, ['b.hi 1b', 'ldr xzr, [sp]']],
])('a caller with %i bytes is probed by %j', (size, probes) => {
  expect(instructionsOf('()', taking(size)).filter((line) => /^b\.hi|xzr/.test(line))).toEqual(probes);
});

test('a realigned stack pointer is rounded before it is probed, and `alloca` keeps it so', () => {
  expect(instructionsOf('() realign_stack 64', taking(16))).toContain('and sp, x16, #-64');
  expect(instructionsOf('() realign_stack 8192', taking(16))).toEqual(
    expect.arrayContaining(['and x16, x16, #-8192', 'mov sp, x16']),
  );
  const lines = instructionsOf('(%n: i64) realign_stack 64', '%p = alloca %n; call @g(%p); return');
  expect(lines.filter((line) => /^and .*#-64$/.test(line))).toHaveLength(2);
});

test.each([
  ['mark_branch_targets', 'bti c; ret'],
  ['mark_branch_targets unmarked_entry', 'ret'],
  ['mark_branch_targets sign_return calls', 'bti c; ret'],
  ['mark_branch_targets sign_return always second_key', 'pacibsp; autibsp; ret'],
])('a leaf with `%s` is `%s`', (properties, expected) => {
  expect(instructionsOf(`() ${properties}`, 'return').join('; ')).toBe(expected);
});

test('the guard may lie at any offset from a system register, and no register keeps it', () => {
  const guard = 'stack_guard sysreg register "sp_el0" offset 40000';
  const lines = linesOf(`${guard}\nfunction @f() stack_protector {\n${taking(16).replaceAll('; ', '\n')}\n}`);
  expect(lines.join('; ')).toMatch(
    /mrs (x\d+), sp_el0; add x16, \1, #36864; ldr \1, \[x16, #3136\]; str \1, \[sp, #\d+\]; mov \1, xzr/,
  );
});
