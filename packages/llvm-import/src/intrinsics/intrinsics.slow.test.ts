import { float } from '@placement/ir';
import { lines, read, straightLine } from '../import.test-support.js';

/** A function that hands its parameters, and then `extra`, to the intrinsic. */
function wrapper(result, name, types, extra = '') {
  const parameters = types.map((type, index) => `${type} %p${index}`).join(', ');
  return `define ${result} @f(${parameters}) {
    %r = call ${result} @llvm.${name}(${parameters}${extra})
    ret ${result} %r
  }`;
}

const same = (bits) => bits;
/** The x87 stores the leading digit, between the exponent and the fraction. */
const withLeadingDigit = (bits) =>
  ((bits >> 63n) << 64n) | (BigInt(((bits >> 63n) & 0x7fffn) !== 0n) << 63n) | BigInt.asUintN(63, bits);

test.each([
  ['float', 32n, 23n, same, 1],
  ['double', 64n, 52n, same, 1],
  ['x86_fp80', 79n, 63n, withLeadingDigit, 7],
  ['fp128', 128n, 112n, same, 7],
])('is.fpclass is right for each mask, at both ends of each class of %s', (type, width, fraction, encode, stride) => {
  const [sign, normal] = [1n << (width - 1n), 1n << fraction];
  const infinity = sign - normal;
  const quiet = infinity + normal / 2n;
  const positive = [[0n], [1n, normal - 1n], [normal, infinity - 1n], [infinity]];
  const negated = (values) => values.map((bits) => bits + sign);
  const nans = [
    [infinity + 1n, quiet - 1n],
    [quiet, sign - 1n],
  ].map((values) => [...values, ...negated(values)]);
  const classes = [...nans, ...positive.map(negated).reverse(), ...positive];
  for (let mask = 0; mask < 1024; mask += stride) {
    const run = straightLine(wrapper('i1', 'is.fpclass', [type], `, i32 ${mask}`));
    const found = classes.map((values) => values.map((bits) => Number(run([encode(bits)])[0])));
    expect(found).toEqual(classes.map((values, bit) => values.map(() => (mask >> bit) & 1)));
  }
});

test.each([
  ['i8', 'scmp.i8.i32', ['i32', 'i32'], [0xffffffffn, 1n], 0xffn],
  ['i8', 'ucmp.i8.i32', ['i32', 'i32'], [0xffffffffn, 1n], 1n],
  ['i2', 'ucmp.i2.i32', ['i32', 'i32'], [5n, 5n], 0n],
  ['i8', 'ushl.sat.i8', ['i8', 'i8'], [0x41n, 2n], 0xffn],
  ['i8', 'sshl.sat.i8', ['i8', 'i8'], [0x21n, 2n], 0x7fn],
  ['i8', 'sshl.sat.i8', ['i8', 'i8'], [0xd0n, 2n], 0x80n],
  ['i8', 'sshl.sat.i8', ['i8', 'i8'], [0xffn, 2n], 0xfcn],
  ['ptr', 'ptrmask.p0.i64', ['ptr', 'i64'], [0x1237n, ~15n], 0x1230n],
  ['i64', 'expect.i64', ['i64', 'i64'], [4n, 1n], 4n],
  ['i16', 'vector.reduce.add.v4i16', ['<4 x i16>'], [0x0001_0020_0300_4000n], 0x4321n],
  ['<1 x i64>', 'vector.partial.reduce.add.v1i64.v2i64', ['<1 x i64>', '<2 x i64>'], [1n, (2n << 64n) | 4n], 7n],
  ['i32', 'experimental.cttz.elts.i32.v4i16', ['<4 x i16>'], [0x0001_0020_0000_0000n], 2n],
  ['i8', 'fptosi.sat.i8.f64', ['double'], [float('f64', 128).bits], 0x7fn],
  ['i8', 'fptosi.sat.i8.f64', ['double'], [float('f64', -Infinity).bits], 0x80n],
  ['i8', 'fptoui.sat.i8.f64', ['double'], [float('f64', NaN).bits], 0n],
])('%s @llvm.%s', (result, name, types, inputs, expected) => {
  expect(straightLine(wrapper(result, name, types))(inputs)).toEqual([expected]);
});

test('an x87 value whose leading digit contradicts its exponent is a NaN', () => {
  const isNan = straightLine(wrapper('i1', 'is.fpclass', ['x86_fp80'], ', i32 3'));
  expect([0x3fff_0000000000000001n, 0x0000_8000000000000000n].flatMap((bits) => isNan([bits]))).toEqual([1n, 1n]);
});

test.each([
  ['x86_64', 'x86_fp80', 'f80', ['sinl', '__powixf2']],
  ['x86_64', 'fp128', 'f128', ['sinf128', '__powitf2']],
  ['aarch64', 'fp128', 'f128', ['sinl', '__powitf2']],
])("on %s, %s calls the library's routines for its type", (target, type, suffix, names) => {
  const power = wrapper(type, `powi.${suffix}.i32`, [type, 'i32']).replace('@f', '@g');
  const { symbols } = read(
    `target triple = "${target}-linux-gnu"\n${wrapper(type, `sin.${suffix}`, [type])}\n${power}`,
  );
  expect(symbols.slice(2).map(({ name }) => name)).toEqual(names);
});

test("a processor's intrinsic is refused for the other target", () => {
  const text = wrapper('i64', 'x86.rdtsc', []);
  expect(lines(text).join()).toContain('rdtsc');
  expect(() => lines(text, 'aarch64')).toThrow('the intrinsic @llvm.x86.rdtsc is not supported');
});

test.each([
  ['x86_64', 'rsp', 'readRegister', 'writeRegister'],
  ['aarch64', 'x18', 'readRegister', 'writeRegister'],
  ['aarch64', 'tpidr_el0', 'mrs %, tpidr_el0', 'msr tpidr_el0, %'],
  ['aarch64', '1:3:13:0:2', 'mrs %, s3_3_c13_c0_2', 'msr s3_3_c13_c0_2, %'],
])('on %s, the register %s is read and written', (target, name, ...expected) => {
  const [f] = read(`target triple = "${target}-linux-gnu"
    define void @f() {
      %v = call i64 @llvm.read_register.i64(metadata !0)
      call void @llvm.write_register.i64(metadata !0, i64 %v)
      ret void
    }
    !0 = !{!"${name}"}`).symbols;
  const spell = ({ kind, code }) => code?.pieces.map((piece) => (piece.kind ? '%' : piece)).join('') ?? kind;
  expect(f.blocks[0].instructions.map(spell)).toEqual(expected);
});

test('load.relative adds a signed entry to the table', () => {
  const run = straightLine(wrapper('ptr', 'load.relative.i32', ['ptr', 'i32']));
  expect(run([4n, 4n], [0, 0, 0, 0, 0, 0, 0, 0, 0xfd, 0xff, 0xff, 0xff])).toEqual([1n]);
});

test('a libm intrinsic is a call for each lane, and declares its function once', () => {
  const module = read(wrapper('<2 x float>', 'sin.v2f32', ['<2 x float>']));
  const calls = module.symbols[0].blocks[0].instructions.filter(({ kind }) => kind === 'call');
  expect(calls.map(({ callee }) => callee.symbol)).toEqual(['sinf', 'sinf']);
  expect(module.symbols.map(({ name }) => name)).toEqual(['f', 'sinf']);
});

test('fmuladd rounds twice', () => {
  const text = wrapper('double', 'fmuladd.f64', ['double', 'double', 'double']);
  expect(lines(text).join('\n')).toMatch(/fmul %p0, %p1\n%r: f64 = fadd %\d+, %p2/);
});

test('a constrained operation is hidden on both sides', () => {
  const extra = ', metadata !"round.dynamic", metadata !"fpexcept.strict"';
  const [f] = read(wrapper('double', 'experimental.constrained.fdiv.f64', ['double', 'double'], extra)).symbols;
  expect(f.blocks[0].instructions.map((step) => step.name ?? step.operator)).toEqual([
    'opaque',
    'opaque',
    'fdiv',
    'opaque',
  ]);
});

test.each([
  ['double', 'trunc.f64', ['double'], '', ['ftrunc']],
  ['i1', 'fcmp.f64', ['double', 'double'], ', metadata !"olt"', ['folt']],
  ['i1', 'fcmps.f64', ['double', 'double'], ', metadata !"oeq"', ['foeq', 'raise_unordered']],
])('%s constrained.%s', (result, name, types, extra, expected) => {
  const [f] = read(
    wrapper(result, `experimental.constrained.${name}`, types, `${extra}, metadata !"fpexcept.strict"`),
  ).symbols;
  const operations = f.blocks[0].instructions.map((step) => step.name ?? step.predicate);
  expect(operations.filter((operation) => operation !== 'opaque')).toEqual(expected);
});

test('is.constant is true of a number, and false of a value', () => {
  expect(straightLine(wrapper('i1', 'is.constant.i32', [], 'i32 5'))([])).toEqual([1n]);
  expect(straightLine(wrapper('i1', 'is.constant.i32', ['i32']))([5n])).toEqual([0n]);
});

test("an exponent becomes C's int, or is refused", () => {
  expect(lines(wrapper('double', 'ldexp.f64.i8', ['double', 'i8'])).join('\n')).toContain('i32 = sext %p1');
  expect(() => read(wrapper('double', 'ldexp.f64.i64', ['double', 'i64']))).toThrow('type i64 is not supported');
});
