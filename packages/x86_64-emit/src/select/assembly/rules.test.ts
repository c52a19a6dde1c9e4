import { assemblyOf, instructionsOf } from '../../assemble.test-support.js';

const inFunction = (body: string, header = ''): string =>
  `function @f(%x: i64, %real: f64, %wide: f80) ${header} {\n${body}\nreturn\n}`;

test.each([
  ['assembly volatile "" (in ["y"] %x)', 'lacks the constraint `y`'],
  ['assembly volatile "" (in ["constructor"] %x)', 'lacks the constraint `constructor`'],
  ['assembly volatile "" (in ["r"] %wide)', 'lacks the constraint `r` for the type f80'],
  ['assembly volatile "" (in ["t"] %x)', 'lacks the constraint `t` for the type i64'],
  ['assembly volatile "" (in ["I"] i32 32)', '`I` needs a constant within its range'],
  ['assembly volatile "" (in ["K"] i32 128)', '`K` needs a constant within its range'],
  ['assembly volatile "" (in ["{@ccz}"] %x)', 'can only be an output'],
  ['%flag: i8 = assembly volatile "" (out ["{@ccq}"])', 'lacks the constraint `{@ccq}`'],
  ['assembly volatile "" (in ["u"] %wide)', "on top of the x87's stack"],
  ['assembly volatile "" (in ["t"] %wide, in ["u"] %real) clobbers ["st(1)"]', "on top of the x87's stack"],
  ['assembly volatile "" (in ["{ah}"] i8 1, in ["r"] %x)', 'beside `{ah}`'],
  ['assembly volatile "" clobbers ["x0"]', 'clobbers `x0`'],
  ['assembly volatile "{0:h}" (in ["S"] %x)', 'the modifier `h`'],
  ['assembly volatile "{0:k}" (in ["x"] %real)', 'the modifier `k`'],
  ['assembly volatile dialect "motorola" ""', 'the dialect `motorola`'],
])('%s is refused at its place', (statement, reason) => {
  expect(() => assemblyOf(inFunction(statement))).toThrow(/^test\.pir:2:/);
  expect(() => assemblyOf(inFunction(statement))).toThrow(reason);
});

test('modifiers that clang never passes on are spelt as GCC spells them', () => {
  const statement = 'assembly volatile "inc{0:z} {0}; vmovaps {1:t},{1:g}" (in ["c"] i16 1, in ["{xmm3}"] %real)';
  expect(instructionsOf(inFunction(statement))).toContain('incw %cx; vmovaps %ymm3,%zmm3');
});

test('rbp is an ordinary register to a text, unless it may be the frame pointer', () => {
  const statement = 'assembly volatile "nop" clobbers ["rbp"]';
  expect(instructionsOf(inFunction(statement))).toEqual(['pushq %rbp', 'nop', 'popq %rbp', 'ret']);
  expect(instructionsOf(inFunction(statement, 'frame_pointer always')).slice(2, 7)).toEqual([
    ...['pushq %rbp', 'pushq %rbp', 'nop', 'popq %rbp', 'popq %rbp'],
  ]);
});
