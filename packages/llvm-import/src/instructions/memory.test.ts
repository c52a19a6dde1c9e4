import { parseModule, printModule } from '@placement/ir';
import { lines, read } from '../import.test-support.js';

const around = (statement: string): string => `define void @f(ptr %p, ptr %q) {\n${statement}\nret void\n}`;
const accessesOf = (statement: string): string[] =>
  lines(around(statement))
    .filter((line) => /load|store|mem/.test(line))
    .map((line) => line.replace(/%\w+/g, '%'));

describe.each([
  ['%r = load atomic i64, ptr %p acquire', 8],
  ['store atomic volatile float 1.0, ptr %p syncscope("singlethread") release', 4],
  ['%r = atomicrmw uinc_wrap ptr %p, i16 9 monotonic', 2],
  ['%r = cmpxchg ptr %p, i128 1, i128 2 seq_cst seq_cst', 16],
])('%s', (statement, size) => {
  const printed = (align: number) => printModule(read(around(`${statement}, align ${align}`)));

  test('is unaligned just where its alignment is less than its size', () => {
    expect([size / 2, size, 2 * size].map((align) => printed(align).includes('unaligned'))).toEqual([
      true,
      false,
      false,
    ]);
  });

  test('keeps that through the text format', () => {
    expect(printModule(parseModule({ file: 'a.pir', text: printed(1) }))).toBe(printed(1));
  });
});

test.each([
  ['<2 x i8>', 'v2i8', 'volatile'],
  ['<2 x ptr>', 'v2ptr', 'volatile aligned'],
  ['<8 x i32>', 'v8i32', 'volatile aligned'],
])('a volatile %s is one access', (type, whole, words) => {
  expect(accessesOf(`%v = load volatile ${type}, ptr %p\nstore volatile ${type} %v, ptr %q`)).toEqual([
    `%: ${whole} = load ${words} %`,
    'store volatile %, %',
  ]);
});

test.each([
  ['memmove.p0.p0.i64(ptr %p, ptr %q, i64 7, i1 true)', ['%: i56 = load volatile %', 'store volatile %, %']],
  ['memset.p0.i64(ptr %p, i8 1, i64 3, i1 true)', ['store volatile %, i24 65793']],
  ['memcpy.inline.p0.p0.i64(ptr %p, ptr %q, i64 100, i1 true)', ['memcpy_inline %, %, %']],
  ['memset.inline.p0.i64(ptr %p, i8 1, i64 100, i1 false)', ['memset_inline %, 1, 100']],
])('llvm.%s', (call, expected) => {
  expect(accessesOf(`call void @llvm.${call}`)).toEqual(expected);
});
