import { assemblyOf, instructionsOf } from '../assemble.test-support.js';

/** The body's statements are separated by `|`. */
function moduleOf(signature: string, body: string): string {
  const symbols = 'declare @callee(i32, ptr) -> i64\ninternal data @cell = i32 0';
  return `${symbols}\nfunction @f${signature} {\n${body.replaceAll('|', '\n')}\n}`;
}

/** Plain moves are the allocator's affair, and the return is always there. */
function selected(signature: string, body: string): string[] {
  const lines = instructionsOf(moduleOf(signature, body));
  return lines.filter((line) => line !== 'ret' && !/^mov(q|aps) %\w+,%\w+$/.test(line));
}

const mnemonics = (signature: string, body: string): string[] =>
  selected(signature, body).map((line) => line.split(' ')[0]);

test('an address, its index and its offset fold into the load', () => {
  const body = '%j = add %i, 2 | %a = address %p + %j * 4 + 1 | %x: i32 = load %a | return %x';
  expect(selected('(%p: ptr, %i: i64) -> i32', body)).toEqual(['movl 9(%rdi,%rsi,4),%eax']);
});

test('an offset folds across blocks', () => {
  const body =
    '%a = address %p + 8 | branch %c, one, two | one: | store %a, i8 1 | return | two: | store %a, i8 2 | return';
  expect(selected('(%p: ptr, %c: i1)', body).filter((line) => /8\(/.test(line))).toEqual([
    expect.stringMatching(/^movb \$\d,8\(%rdi\)/),
    expect.stringMatching(/^movb \$\d,8\(%rdi\)/),
  ]);
});

test('a load folds into its user, but never past a store or when it is volatile', () => {
  const signature = '(%p: ptr, %q: ptr, %y: i64) -> i64';
  expect(mnemonics(signature, '%x: i64 = load %p | %z = xor %x, %y | return %z')).toEqual(['xorq']);
  expect(mnemonics(signature, '%x: i64 = load %p | store %q, i8 0 | %z = xor %x, %y | return %z')).toEqual([
    'movq',
    'movb',
    'xorq',
  ]);
  expect(mnemonics(signature, '%x: i64 = load volatile %p | %z = xor %x, %y | return %z')).toEqual(['movq', 'xorq']);
});

test('a load, an operation and a store to the same place are one instruction', () => {
  expect(selected('()', '%x: i32 = load @cell | %y = or %x, 4 | store @cell, %y | return')).toEqual([
    'orl $4,cell(%rip)',
  ]);
});

test('a sum of three terms is one lea', () => {
  expect(selected('(%a: i32, %b: i32) -> i32', '%s = shl %b, 2 | %t = add %a, %s | return %t')).toEqual([
    'leal (%rdi,%rsi,4),%eax',
  ]);
});

test('a branch reads the flags that the arithmetic before it set', () => {
  const body = `jump loop | loop: | %i = phi [0: %n, loop: %j] | store volatile @cell, %i | %j = add %i, -1
    %more = ne %j, 0 | branch %more, loop, done | done: | return`;
  expect(mnemonics('(%n: i32)', `0: | ${body}`)).toEqual(['movl', 'decl', 'jne']);
});

test('two selects share one compare', () => {
  const body = '%c = slt %a, %b | %low = select %c, %a, %b | %high = select %c, %b, %a | return %low, %high';
  expect(mnemonics('(%a: i64, %b: i64) -> i64, i64', body)).toEqual([
    'cmpq',
    expect.stringMatching(/^cmov/),
    expect.stringMatching(/^cmov/),
  ]);
});

test('a select between floats takes no branch', () => {
  const floats = '(%a: f64, %b: f64, %x: f32, %y: f32, %n: i32) -> f64';
  const by = (condition: string, other = '%b') =>
    mnemonics(floats, `%c = ${condition} | %r = select %c, %a, ${other} | return %r`);
  expect(by('foge %b, %a')).toEqual(['cmplesd', 'andps', 'andnps', 'orps']);
  expect(by('fult %x, %y', '0.0')).toEqual(['cmpnless', 'unpcklps', 'andps']);
  expect(by('slt %n, 5')).toEqual(['cmpl', expect.stringMatching(/^cmov/)]);
});

test('a conversion or a square root waits for no earlier value of its register', () => {
  expect(selected('(%n: i64) -> f64', '%x: f64 = sitofp %n | return %x')).toEqual([
    'xorps %xmm0,%xmm0',
    'cvtsi2sdq %rdi,%xmm0',
  ]);
  const body = '%x: f32 = load %p | %y: f64 = fpext %x | %z = sqrt %y | return %z';
  expect(selected('(%p: ptr) -> f64', body)).toEqual([
    'movss (%rdi),%xmm0',
    'cvtss2sd %xmm0,%xmm0',
    'sqrtsd %xmm0,%xmm0',
  ]);
});

test('a branch on overflow needs no test', () => {
  const body =
    '%s, %o = sadd_overflow %a, %b | branch %o, bad, good probability 0.01 | bad: | unreachable | good: | return %s';
  expect(mnemonics('(%a: i32, %b: i32) -> i32', body)).toEqual(['addl', 'jo', 'ud2']);
});

test('a zero extension costs nothing after 32-bit arithmetic, and an instruction after a truncation', () => {
  expect(mnemonics('(%a: i32, %b: i32) -> i64', '%x = xor %a, %b | %w: i64 = zext %x | return %w')).toEqual(['xorl']);
  expect(mnemonics('(%a: i64) -> i64', '%x: i16 = trunc %a | %w: i64 = zext %x | return %w')).toEqual(['movzwl']);
});

test('a masked count and a rotation are the hardware’s own', () => {
  expect(mnemonics('(%a: i64, %n: i64) -> i64', '%m = and %n, 63 | %x = lshr %a, %m | return %x')).toEqual(['shrq']);
  expect(mnemonics('(%a: i32) -> i32', '%x = fshl %a, %a, 7 | return %x')).toEqual(['roll']);
});

test('division by a constant has no div', () => {
  expect(mnemonics('(%a: i64) -> i64', '%x = udiv %a, 10 | return %x')).toEqual(expect.not.arrayContaining(['divq']));
  expect(mnemonics('(%a: i64, %b: i64) -> i64', '%x = udiv %a, %b | return %x')).toContain('divq');
});

test('a small copy is two overlapping moves each way', () => {
  expect(selected('(%to: ptr, %from: ptr)', 'memcpy %to, %from, 28 | return')).toEqual([
    'movups (%rsi),%xmm0',
    'movups %xmm0,(%rdi)',
    'movups 12(%rsi),%xmm0',
    'movups %xmm0,12(%rdi)',
  ]);
});

test('a tail call is a jump, and loads its constants itself', () => {
  expect(selected('() -> i64', '%r = call tail @callee(0, @cell) | return %r')).toEqual([
    'xorl %edi,%edi',
    'leaq cell(%rip),%rsi',
    'jmp callee@PLT',
  ]);
});

test('a table’s address is loaded once for a block, and before a loop', () => {
  const twice =
    '%a = address @cell + %i * 4 | store %a, i32 1 | %b = address @cell + %j * 4 | store %b, i32 2 | return';
  expect(mnemonics('(%i: i64, %j: i64)', twice)).toEqual(['leaq', 'movl', 'movl']);
  const loop = `0: | jump loop | loop: | %i = phi [0: %n, loop: %j] | %a = address @cell + %i * 4 | store %a, i32 1
    %j = add %i, -1 | %more = ne %j, 0 | branch %more, loop, done | done: | return`;
  expect(assemblyOf(moduleOf('(%n: i64)', loop))).toMatch(/leaq cell.*\n\t\.p2align.*\n(\.L\w+):\n[^]*jne \1\n/);
});

test('a pointer that steps before its last use needs no second register', () => {
  const loop = `0: | jump loop | loop: | %p = phi [0: %start, loop: %q] | %q = address %p + 1 | store %p, i8 7
    %more = ne %q, %end | branch %more, loop, done | done: | return`;
  expect(selected('(%start: ptr, %end: ptr)', loop).slice(0, 2)).toEqual(['movb $7,(%rdi)', 'incq %rdi']);
});

test('more results than the registers hold are refused at their place', () => {
  expect(() => selected('() -> i64, i64, i64, i64', 'return 1, 2, 3, 4')).toThrow(
    /^test\.pir:4:1: x86_64 returns at most 3/,
  );
});

test('a count that goes down in memory leaves the flags for its branch, unless its value is wanted again', () => {
  const body = (last: string) => `%n: i32 = load %p | %m = add %n, -1 | store %p, %m | %none = eq %m, 0
    branch %none, free, keep | free: | return 7 | keep: | return ${last}`;
  expect(selected('(%p: ptr) -> i32', body('1')).slice(0, 2)).toEqual(['decl (%rdi)', expect.stringMatching(/^jn?e /)]);
  expect(selected('(%p: ptr) -> i32', body('%m'))[0]).toMatch(/^movl \(%rdi\)/);
});

test.each([
  [8, 'testb $8,(%rdi)'],
  [0x8000, 'testb $128,1(%rdi)'],
  [0x180, 'testl $384,(%rdi)'],
])('a test of the mask %d reads no more bytes than it must', (mask, expected) => {
  const body = `%x: i64 = load %p | %y = and %x, ${mask} | %set = ne %y, 0 | return %set`;
  expect(selected('(%p: ptr) -> i1', body)[0]).toBe(expected);
});

test('a field of bits comes out of its word already scaled', () => {
  const body = '%s = lshr %w, 16 | %f = and %s, 255 | %i: i64 = zext %f | %a = address %p + %i * 16 | %x: i8 = load %a';
  expect(selected('(%p: ptr, %w: i32) -> i8', `${body} | return %x`).slice(0, 2)).toEqual([
    'shrl $12,%esi',
    'andl $4080,%esi',
  ]);
});

test('a sum of one whose carry is read is no inc', () => {
  const body = '%s, %carry = uadd_overflow %a, 1 | store @cell, %s | return %carry';
  expect(mnemonics('(%a: i32) -> i1', body).slice(0, 2)).toEqual(['addl', 'setb']);
});
