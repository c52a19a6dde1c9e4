import { read, straightLine } from '../import.test-support.js';

function signatureOf(header, target = 'x86_64') {
  const { signature } = read(`target triple = "${target}-linux-gnu"\ndefine ${header} {\nunreachable\n}`).symbols[0];
  const spell = ({ type, passing }) => [type, ...Object.values(passing)].join(' ').replace(' direct', '');
  return [signature.parameters.map(spell), signature.results.map(spell)];
}

test('attributes say how a scalar is passed', () => {
  expect(signatureOf('signext i8 @f(ptr sret(i8), i1 zeroext, ptr byval({ i64, i8 }) align 16, ptr align 4)')).toEqual([
    ['ptr resultAddress', 'i1 extended false', 'ptr stackCopy 16 16', 'ptr'],
    ['i8 extended true'],
  ]);
});

test('a wide integer is a pair of words, and a vector of 8 bytes stays whole', () => {
  expect(signatureOf('{ <2 x float>, i32 } @f(i128, i65, <8 x i8>)')).toEqual([
    ['i64 group 2 16', 'i64', 'i64 group 2 16', 'i64', 'v8i8'],
    ['v2f32', 'i32'],
  ]);
});

test('a wide float fills one register, and so does a vector of 16 bytes', () => {
  expect(signatureOf('{ x86_fp80, x86_fp80 } @f(fp128, <4 x i32>)')).toEqual([
    ['f128', 'v4i32'],
    ['f80', 'f80'],
  ]);
  expect(signatureOf('void @f([2 x fp128])', 'aarch64')).toEqual([['f128 group 2 16', 'f128'], []]);
});

test.each(['preserve_none', 'preserve_most', 'preserve_all', 'win64'])('%s is named on a header and a call', (name) => {
  const [f] = read(`define ${name}cc void @f(ptr %p) {\ncall ${name}cc void %p()\ncall void %p()\nret void\n}`).symbols;
  const conventions = [f, ...f.blocks[0].instructions].map(({ signature }) => signature.convention);
  expect(conventions).toEqual([name, name, undefined]);
});

test.each([
  ['x86_64', 3],
  ['aarch64', 6],
])('on %s, a variadic thunk passes on each argument register', (target, integers) => {
  const [thunk] = read(`target triple = "${target}-linux-gnu"
    define void @thunk(ptr sret(i64) %r, ptr %this, double %d, i32 %n, ...) {
      musttail call void (ptr, ptr, double, i32, ...) %this(ptr sret(i64) %r, ptr %this, double %d, i32 %n, ...), !dbg !0
      ret void
    }`).symbols;
  const rest = thunk.signature.parameters.slice(4).map(({ type }) => type);
  expect(rest).toEqual([...Array(integers).fill('i64'), ...Array(7).fill('f128')]);
  expect(thunk.blocks[0].instructions).toMatchObject([
    { arguments: thunk.parameters, mustTail: true, signature: { variadic: true } },
  ]);
});

test('an array stays together on AArch64', () => {
  expect(signatureOf('[4 x float] @f([2 x i64], [2 x double] alignstack(16))', 'aarch64')).toEqual([
    ['i64 group 2 8', 'i64', 'f64 group 2 16', 'f64'],
    ['f32', 'f32', 'f32', 'f32'],
  ]);
});

test('the words of a wide integer travel low first, and a signed one is extended', () => {
  const run = straightLine('define signext i70 @f(i70 %x) {\n%r = add i70 %x, 1\nret i70 %r\n}');
  expect(run([2n ** 64n - 1n, 31n])).toEqual([0n, 2n ** 64n - 32n]);
});

const callOf = (linkage, type, rest = '') => `
  define ${linkage} ${type} @inner() {
    ret ${type} zeroinitializer
  }
  define void @outer(ptr %p) {
    %r = tail call ${type} @inner()
    store ${type} %r, ptr %p
    ret void
  }
  ${rest}`;

test.each(['{ i64, i64, i64 }', '<8 x i32>'])('%s is returned through memory, within the module only', (type) => {
  const [inner, outer] = read(callOf('internal', type)).symbols;
  const [space, call] = outer.blocks[0].instructions;
  expect(inner.signature.results).toEqual([]);
  expect(call).toMatchObject({ arguments: [space.result], tail: false });
  for (const text of [callOf('', type), callOf('internal', type, '@escape = global ptr @inner')]) {
    expect(() => read(text)).toThrow(`${type} by value is not supported, except in direct calls of a static function`);
  }
});

test('a call is a tail call, or returns twice, only where LLVM says so', () => {
  const [f] = read(`define void @f(ptr %p) {
    tail call void %p()
    notail call void %p() #1
    tail call void %p(ptr byval(i64) %p)
    call void @setjmp()
    ret void
  }
  declare void @setjmp() #1
  attributes #1 = { returns_twice }`).symbols;
  expect(f.blocks[0].instructions.map(({ tail, returnsTwice }) => [tail, returnsTwice])).toEqual([
    [true, false],
    [false, true],
    [false, false],
    [false, true],
  ]);
});

test.each(['i32 sret(i64)', 'i32 byval(i64)', '<2 x i64> byval(i64)'])('%s is refused at its place', (parameter) => {
  expect(() => read(`define void @f(${parameter} %p) {\nret void\n}`)).toThrow(':1:16: `byval` and `sret` need a ptr');
  expect(() => read(`define void @f(ptr %g) {\ncall void %g(${parameter} undef)\nret void\n}`)).toThrow(
    ':2:14: `byval` and `sret` need a ptr',
  );
});
