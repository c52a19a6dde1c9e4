import { instructionsOf } from '../compiled.test-support.js';

const WORDS = '(%a: i64, %b: i64, %c: i64) -> i64';
const MIXED = '(%p: ptr, %i: i32, %x: i64) -> i64';

/** The allocator's choice of a temporary doesn't matter here. */
const withoutTemporaries = (lines: string[]) => lines.join('; ').replace(/\b([wx])(8|9|1[0-5])\b/g, '$1T');

test.each([
  [WORDS, '%m = mul %a, %b; %r = sub %c, %m', 'msub x0, x0, x1, x2'],
  [WORDS, '%s = ashr %b, 7; %r = add %s, %a', 'add x0, x0, x1, asr #7'],
  [WORDS, '%n = xor %b, -1; %r = and %n, %a', 'bic x0, x0, x1'],
  [WORDS, '%r = and %a, 0xff00ff00ff00ff', 'and x0, x0, #71777214294589695'],
  [WORDS, '%s = lshr %a, 9; %r = and %s, 31', 'ubfx x0, x0, #9, #5'],
  [WORDS, '%s = shl %a, 40; %r = ashr %s, 50', 'sbfx x0, x0, #10, #14'],
  [WORDS, '%n = and %b, 63; %r = shl %a, %n', 'lsl x0, x0, x1'],
  [WORDS, '%r = fshl %a, %a, 13', 'extr x0, x0, x0, #51'],
  [WORDS, '%r = smax %a, 0', 'bic x0, x0, x0, asr #63'],
  [WORDS, '%o = opaque %a; %r = add %o, %b', 'add x0, x0, x1'],
  [WORDS, '%r = add %a, -8192', 'sub x0, x0, #8192'],
  [WORDS, '%t = slt %a, -5; %n = add %b, 1; %r = select %t, %c, %n', 'cmn x0, #5; csinc x0, x2, x1, lt'],
  [
    WORDS,
    '%s = ult %a, %b; %t = eq %c, 3; %u = and %s, %t; %r: i64 = zext %u',
    'cmp x0, x1; ccmp x2, #3, #0, lo; cset w0, eq',
  ],
  [MIXED, '%w: i64 = sext %i; %r = add %x, %w', 'add x0, x2, w1, sxtw #0'],
  [MIXED, '%w: i64 = sext %i; %q = address %p + %w * 8; %r: i64 = load %q', 'ldr x0, [x0, w1, sxtw #3]'],
  [MIXED, '%q = address %p + -6; %h: i16 = load %q; %r: i64 = sext %h', 'ldrsh x0, [x0, #-6]'],
  [MIXED, '%w: i64 = zext %i; %r = mul %w, 1000', 'mov wT, #1000; umull x0, w1, wT'],
  [MIXED, '%n = add %i, 1; %r: i64 = zext %n', 'add w0, w1, #1'],
  [MIXED, '%r: i64 = zext %i', 'mov w0, w1'],
])('%s: %s', (signature, statements, expected) => {
  expect(withoutTemporaries(instructionsOf(signature, `${statements}; return %r`))).toBe(`${expected}; ret`);
});

test.each([
  ['%t = eq %a, 0', /^cbn?z x0,/],
  ['%t = slt %a, 0', /^tbn?z x0, #63,/],
  ['%m = and %a, 16; %t = ne %m, 0', /^tbn?z w0, #4,/],
])('a branch on `%s` needs no flags', (condition, expected) => {
  const statements = `${condition}; branch %t, yes, no; yes:; store volatile %p, %a; no:; return`;
  expect(instructionsOf('(%a: i64, %p: ptr)', statements)[0]).toMatch(expected);
});

describe('a pointer that a loop steps', () => {
  const loop = (body: string) =>
    instructionsOf(
      '(var %p: ptr, %out: ptr)',
      `jump top; top:; %c: i8 = load %p; ${body}; %p = address %p + 1; %t = ne %c, 0; branch %t, top, end; end:; return`,
    );

  test('is stepped by its access', () => {
    expect(withoutTemporaries(loop('store %out, %c'))).toMatch(/^ldrb wT, \[x0\], #1; strb wT, \[x1\]; cbnz/);
  });

  test.each(['store %out, %p', 'call @visit(%p)'])('is stepped apart from it where `%s` comes between', (body) => {
    expect(loop(body)).toContainEqual(expect.stringMatching(/^add (x\d+), \1, #1$/));
  });
});

test('an exclusive loop holds no other access', () => {
  const lines = instructionsOf('(%p: ptr, %v: i16) -> i16', '%r = atomic add acquire %p, %v; return %r');
  expect(lines.map((line) => line.split(' ')[0]).join(' ')).toContain('ldaxrh add stxrh cbnz');
});
