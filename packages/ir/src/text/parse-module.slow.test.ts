import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { ModuleError } from '../errors.js';
import { EVERY_FORM, functionIn, read } from '../every-form.test-support.js';
import { float, integer, symbolAddress } from '../operands.js';
import { printModule } from './print-module.js';

const instructionsOf = (body: string, rest = '') =>
  functionIn(`function @f(%byte: i8, %real: f32, %p: ptr) {\n${body}\nreturn\n}\n${rest}`).blocks[0].instructions;

test("the manual's examples are valid", () => {
  const manual = readFileSync(join(__dirname, '../../../../docs/language/pir.md'), 'utf8');
  const examples = [...manual.matchAll(/```pir\n(.*?)```/gs)];
  expect(examples.length).toBeGreaterThan(1);
  for (const [, text] of examples) expect(read(text).symbols.length).toBeGreaterThan(0);
});

test('a number takes its type from the result, the other operand or the signature', () => {
  const body = '%a = sub 200, %byte\n%b = fmul %real, 2\n%c: i16 = copy -1\ncall @later(3)\n%d = add 1, 2';
  expect(instructionsOf(body, 'function @later(%x: f64) { return }')).toMatchObject([
    { left: integer('i8', -56) },
    { right: float('f32', 2) },
    { value: integer('i16', -1) },
    { arguments: [float('f64', 3)] },
    { left: integer('i64', 1) },
  ]);
});

test('a callee without a signature is declared by the call, and called as variadic', () => {
  expect(
    instructionsOf('call @printf(%p, 1.5)\ncall @puts(%p)\ncall %p()\ncall @_setjmp(%p)', 'declare @puts(ptr) -> i32'),
  ).toMatchObject([
    { signature: { variadic: true, parameters: [{ type: 'ptr' }, { type: 'f64' }], results: [] }, returnsTwice: false },
    { signature: { variadic: false, results: [{ type: 'i32' }] } },
    { signature: { variadic: false } },
    { returnsTwice: true },
  ]);
});

test('equal strings share one constant, which holds UTF-8 and a zero and takes no name in use', () => {
  const module = read('function @f() {\ncall @g("é\\xff", "é\\xff")\nreturn\n}\ndata @string.0 = i8 0');
  expect(module.symbols[0]).toMatchObject({
    blocks: [{ instructions: [{ arguments: [symbolAddress('string.1'), symbolAddress('string.1')] }] }],
  });
  expect(module.symbols.find((symbol) => symbol.name === 'string.1')).toMatchObject({
    linkage: 'private',
    items: [{ bytes: Uint8Array.of(0xc3, 0xa9, 0xff, 0) }],
  });
});

test('a block without a terminator jumps to the next', () => {
  const { blocks } = functionIn('function @f() {\nfirst:\nsecond: barrier\nthird: return\n}');
  expect(blocks.map((block) => block.terminator)).toMatchObject([{ target: 1 }, { target: 2 }, { kind: 'return' }]);
});

test.each([
  ['CRLF', EVERY_FORM.replaceAll('\n', '\r\n')],
  ['a byte-order mark', `\ufeff${EVERY_FORM}`],
  ['tabs', EVERY_FORM.replaceAll('  ', '\t').replaceAll(' = ', '\t=\t')],
  ['blank lines and comments', EVERY_FORM.replaceAll('\n', ' // é "\n\n; {\n')],
  ['no final newline', EVERY_FORM.trimEnd()],
  ['no version', EVERY_FORM.replace('version 1', '')],
])('a file with %s reads the same', (_, text) => {
  expect(printModule(read(text))).toBe(EVERY_FORM);
});

test.each([
  ['version 2', '1:9: this file has format version 2, but this release reads version 1'],
  ['define i32 @main()', '1:1: expected one of function, data'],
  ['data @d = 7', '1:11: write the type of each number'],
  ['data @d = i8 256', '1:14: 256 does not fit in i8'],
  ['data @d = i8 -129', '1:14: -129 does not fit in i8'],
  ['data @d = f32 1e39', '1:15: 1e39 does not fit in f32'],
  ['data @d = i32 1.5', '1:15: 1.5 is no whole number'],
  ['data @d = i32 12ab', '1:15: this number is malformed'],
  ['data @d = "a\\q"', '1:13: `\\q` is no escape'],
  ['data @d = "abc\n"', '1:11: this string has no closing quote'],
  ['data @d = @e', '1:11: @e is not defined'],
  ['data @d = i8 0\ndata @d = i8 0', '2:1: @d is defined twice'],
  ['data @d = i8 0 }', '1:16: expected'],
  ['function @f() {\nreturn\n', '1:15: this `{` has no closing `}`'],
  ['function @f() {\n}', '2:1: the last block must end'],
  ['function @f() {\njump nowhere\n}', '2:6: no block has the label nowhere'],
  ['function @f() {\na:\na: return\n}', '3:1: the label a stands twice'],
  ['function @f() {\nreturn\nbarrier\n}', '3:1: nothing can reach this line'],
  ['function @f() {\n%x = frob 1\n}', '2:6: `frob` is not an instruction'],
  [
    'function @f() {\n%x = copy 1\n%x = copy 2\n}',
    '3:1: %x already has a value; to assign it again, declare it with `var %x: i64`',
  ],
  ['function @f() {\n%x = add %y, 1\nreturn\n}', '2:10: %y is never defined'],
  ['function @f() {\n%x = load null\n}', '2:1: write the type of %x'],
  ['function @f() {\nstore null, 1\n}', '2:13: write the type of what is stored'],
  ['function @f() {\ncall @f(1)\n}', '2:1: the callee takes 0 arguments, but the call gives 1'],
  ['function @f() {\n%x = call @f()\n}', '2:1: this gives 0 results, but the line names 1'],
  ['function @f(%a: i8, %a: i8) {\nreturn\n}', '1:21: %a has already appeared'],
  ['function @f() {\n%x: i8 signext = copy 1\nreturn\n}', '2:1: only the result of a call says how it is passed'],
])('%j is refused at its place', (text, message) => {
  expect(() => read(text)).toThrow(`a.pir:${message}`);
});

test('a mutated file gives an error with its place, or a module that round-trips', () => {
  const tokens = EVERY_FORM.split(/(\s+|[,:()[\]])/).filter((token) => token !== '');
  const edit = fc.tuple(
    fc.nat(tokens.length - 1),
    fc.oneof(fc.constant(''), fc.constantFrom(...tokens), fc.string({ maxLength: 2 })),
  );
  let accepted = 0;
  const property = fc.property(fc.array(edit, { minLength: 1, maxLength: 2 }), (edits) => {
    const text = edits.reduce((mutated, [index, token]) => mutated.with(index, token), tokens).join('');
    let printed;
    try {
      printed = printModule(read(text));
    } catch (error) {
      expect(error).toBeInstanceOf(ModuleError);
      expect(String(error)).toMatch(/^ModuleError: a\.pir:\d+:\d+: /);
      return;
    }
    accepted++;
    expect(printModule(read(printed))).toBe(printed);
  });
  fc.assert(property, { seed: 3, numRuns: 2000 });
  expect(accepted).toBeGreaterThan(20);
});
