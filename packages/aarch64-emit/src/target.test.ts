import { readFileSync } from 'node:fs';
import { instructionsOf, linesOf } from './compiled.test-support.js';

const program = (name: string) =>
  readFileSync(new URL(`../../../corpus/programs/${name}.pir`, import.meta.url), 'utf8');

test('the fourteen-float kernel keeps eight locals in d8 to d15 over its call', () => {
  const lines = linesOf(program('fourteen_floats'));
  const afterCall = lines.slice(lines.findIndex((line) => line.startsWith('bl ')));
  // A register counts if an addition reads it before anything after the call has written it.
  const written = new Set<string>();
  const kept = new Set<string>();
  for (const line of afterCall) {
    const registers = line.match(/\bd\d+\b/g) ?? [];
    const defs = line.startsWith('ldp') ? 2 : 1;
    if (line.startsWith('fadd')) for (const input of registers.slice(1)) if (!written.has(input)) kept.add(input);
    for (const register of registers.slice(0, defs)) written.add(register);
  }
  expect(kept).toEqual(new Set(['d8', 'd9', 'd10', 'd11', 'd12', 'd13', 'd14', 'd15']));
});

test("the recurrence's loop has no fmov, spill or reload", () => {
  const lines = linesOf(program('recurrence'));
  const end = lines.findIndex((line) => line.startsWith('cbnz'));
  const loop = lines.slice(lines.indexOf(`${lines[end].split(' ').at(-1)}:`) + 1, end);
  const mnemonics = loop.map((line) => line.split(' ')[0]).sort();
  expect(mnemonics).toEqual([...Array(7).fill('fadd'), ...Array(7).fill('fsub'), 'sub']);
});

test('a leaf has no frame, and a tail call needs none', () => {
  expect(instructionsOf('(%f: ptr, %a: i64) -> i64', '%r: i64 = call tail %f(%a); return %r')).toEqual([
    'mov x17, x0',
    'mov x0, x1',
    'br x17',
  ]);
});

test('an `alloca` lies above the stack arguments of a call before it, and a dead one costs no frame', () => {
  const call = `call @g(${Array(11).fill('%n').join(', ')})`;
  expect(instructionsOf('(%n: i64) -> ptr', `${call}; %p = alloca %n; return %p`)).toContain('add x0, sp, #32');
  expect(instructionsOf('(%n: i64)', '%p = alloca %n; call tail @g(); return').join('; ')).not.toContain('sp');
});

test('callee-saved registers are saved in pairs, and only the low halves of the vector ones', () => {
  // Read in a loop, the values are worth their saves.
  const uses = 'store volatile %p, %a; store volatile %p, %b; store volatile %p, %x; store volatile %p, %y';
  const statements = `jump top; top:; %more: i1 = call @g(); ${uses}; branch %more, top, end; end:; return %x`;
  const lines = instructionsOf('(%a: i64, %b: i64, %p: ptr, %x: f64, %y: f64) -> f64', statements);
  expect(lines.slice(0, 5)).toEqual([
    'stp x29, x30, [sp, #-64]!',
    'stp x19, x20, [sp, #16]',
    'str x21, [sp, #32]',
    'stp d8, d9, [sp, #40]',
    'mov x29, sp',
  ]);
});

test('the address of a result travels in x8, and takes no argument register', () => {
  expect(instructionsOf('(%out: ptr result_address, %a: i64)', 'store %out, %a; return')).toEqual([
    'str x0, [x8]',
    'ret',
  ]);
});

test.each([
  [
    '(%a: i64) -> i64, i64, i64, i64, i64, i64, i64, i64, i64',
    `return ${Array(9).fill('%a').join(', ')}`,
    /at most eight/,
  ],
  ['(%p: ptr)', 'call @g(%p stack_copy(64, 32)); return', /at most 16 bytes/],
])('what AAPCS64 cannot carry is refused at its place: %s', (signature, statements, reason) => {
  expect(() => instructionsOf(signature, statements)).toThrow(reason);
  expect(() => instructionsOf(signature, statements)).toThrow(/^test\.pir:2:1: /);
});

test.each([
  ['(%a: i64, %b: i64) reserved_registers ["x1"]', 'return', 'an argument needs `x1`, which is reserved'],
  ['() reserved_registers ["x16"]', 'return', "`x16` can't be reserved"],
  ['() reserved_registers ["rbx"]', 'return', 'no register `rbx`'],
  ['()', 'write_register "x20", i64 1; return', 'as by -ffixed-x20'],
  ['()', 'write_register "fp", i64 1; return', "`fp` can't be written"],
  ['(%a: i64, ...) win64', 'return', 'variadic `ms_abi`'],
  ['() preserve_every', 'return', 'preserve_every'],
])('%s with `%s` is refused by name', (signature, statements, reason) => {
  expect(() => instructionsOf(signature, statements)).toThrow(reason);
  expect(() => instructionsOf(signature, statements)).toThrow(/^test\.pir:[12]:\d+: /);
});
