import { bytesOf } from '@placement/ir';
import { read } from '../import.test-support.js';

function hexOf(item) {
  if (item.kind === 'zeros') return '00'.repeat(item.size);
  const bits = item.value ?? item.bits;
  const bytes = item.bytes ?? Array.from({ length: bytesOf(item.type) }, (_, at) => (bits >> BigInt(8 * at)) & 255n);
  return Array.from(bytes, (byte) => byte.toString(16).padStart(2, '0')).join('');
}

test.each([
  ['{ i8, i32, i8 } { i8 1, i32 -2, i8 undef }', '01000000 feffffff 00000000'],
  ['<{ i8, i16 }> <{ i8 1, i16 2 }>', '01 0200'],
  ['[2 x i17] [i17 -1, i17 2]', 'ffff0100 02000000'],
  ['i128 -18446744073709551615', '0100000000000000 ffffffffffffffff'],
  ['<3 x i16> splat (i16 7)', '0700 0700 0700 0000'],
  ['<4 x i1> <i1 true, i1 false, i1 true, i1 true>', '0d'],
  ['[2 x float] [float -0.0, float 0xFFF4000020000000]', '00000080 0100a0ff'],
  ['x86_fp80 0xK3FFF8000000000000001', '0100000000000080 ff3f 000000000000'],
  ['fp128 0xL00000000000000013FFF000000000000', '0100000000000000 000000000000ff3f'],
  [String.raw`[6 x i8] c"\\é;\FF\00"`, '5c c3a9 3b ff 00'],
  ['i64 ptrtoint (ptr getelementptr ({ i8, [4 x i16] }, ptr null, i32 0, i32 1, i32 3) to i64)', '0800000000000000'],
])('the bytes of %s', (initialiser, expected) => {
  expect(read(`@g = global ${initialiser}`).symbols[0].items.map(hexOf).join('')).toBe(expected.replaceAll(' ', ''));
});

test('an i128 is aligned as the data layout says', () => {
  const alignIn = (layout) => read(`target datalayout = "${layout}"\n@g = global i128 0`).symbols[0].align;
  expect([alignIn('e-i64:64'), alignIn('e-i64:64-i128:128')]).toEqual([8, 16]);
});

test('an entry of a relative table is a distance', () => {
  const entry =
    'trunc (i64 sub (i64 ptrtoint (ptr getelementptr (i16, ptr @b, i64 3) to i64), ' +
    'i64 ptrtoint (ptr @a to i64)) to i32)';
  expect(read(`@a = constant i32 ${entry}\n@b = external global i8`).symbols[0].items).toMatchObject([
    { kind: 'distance', type: 'i32', to: { symbol: 'b', offset: 6 }, from: { symbol: 'a', offset: 0 } },
  ]);
});

test('symbols keep their names, linkage and visibility', () => {
  const { symbols } = read(String.raw`$once = comdat any
    @0 = private constant i8 0
    @"\01caf\C3\A9 %" = common dso_local global i8 0
    @once = linkonce_odr hidden global i8 0, section "s", comdat, align 4
    @maybe = extern_weak global i8
    @other = weak alias i8, getelementptr (i8, ptr @once, i64 1)
    @llvm.used = appending global [1 x ptr] [ptr @once], section "llvm.metadata"
    define available_externally fp128 @inline(fp128 %x) {
      ret fp128 %x
    }`);
  expect(symbols).toMatchObject([
    { name: '__unnamed_0', linkage: 'private', readOnly: true, preemptible: false },
    { name: 'café %', linkage: 'common', preemptible: false },
    { name: 'once', linkage: 'weak', visibility: 'hidden', section: 's', align: 4, preemptible: false },
    { name: 'maybe', kind: 'declaration', linkage: 'weak', preemptible: true },
    { name: 'other', kind: 'alias', target: { symbol: 'once', offset: 1 } },
    { name: 'inline', kind: 'declaration', linkage: 'external' },
  ]);
});

test('an indirect function, and an alias of one, are declared, and assembly defines them', () => {
  const { symbols, assembly } = read(`@other = weak_odr alias void (), ptr @f
    @f = dso_local ifunc void (), ptr @choose
    define private ptr @choose() {
      ret ptr null
    }`);
  expect(symbols).toMatchObject([
    { kind: 'declaration', linkage: 'weak', preemptible: true },
    { kind: 'declaration', linkage: 'external', preemptible: true },
    { name: 'choose', linkage: 'internal' },
  ]);
  expect(assembly[0].match(/\.(?:globl|set).*/g)).toEqual(['.set other,choose', '.globl f', '.set f,choose']);
  expect(() => read('@f = ifunc void (), ptr @g\ndeclare ptr @g()')).toThrow(
    "1:1: an `ifunc`'s resolver is a function",
  );
});

test('constructors and destructors keep their priorities', () => {
  const list = (priority) =>
    `appending global [1 x { i32, ptr, ptr }] [{ i32, ptr, ptr } { i32 ${priority}, ptr @f, ptr null }]`;
  expect(read(`@llvm.global_ctors = ${list(0)}\n@llvm.global_dtors = ${list(65535)}\ndeclare void @f()`)).toMatchObject(
    {
      constructors: [{ function: 'f', priority: 0 }],
      destructors: [{ function: 'f', priority: 65535 }],
    },
  );
});
