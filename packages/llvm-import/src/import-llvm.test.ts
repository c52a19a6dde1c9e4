import { ModuleError, printModule } from '@placement/ir';
import fc from 'fast-check';
import { importLlvm } from './import-llvm.js';
import { read } from './import.test-support.js';

const SAMPLE = String.raw`; ModuleID = 'sample.c'
source_filename = "sample.c"
target datalayout = "e-m:e-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-pc-linux-gnu"

%struct.pair = type { i8, %struct.inner }
%struct.inner = type <{ i32, [2 x float] }>

@.str = private unnamed_addr constant [4 x i8] c"%d\0A\00", align 1
@pair = dso_local global %struct.pair { i8 1,
  %struct.inner <{ i32 -2, [2 x float] [float 1.5e+00, float 0x3FB99999A0000000] }> }, !dbg !3

define dso_local i32 @count(i32 noundef %0, ptr noundef captures(none) %1) local_unnamed_addr #0 !dbg !3 {
    #dbg_value(i32 %0, !3, !DIExpression(), !3)
  %3 = icmp samesign sgt i32 %0, 0
  br i1 %3, label %loop, label %done, !prof !4

loop:                                             ; preds = %2, %loop
  %i = phi i32 [ 0, %2 ], [ %next, %loop ]
  %field = getelementptr inbounds nuw %struct.pair, ptr %1, i32 %i, i32 1, i32 1
  %two = load <2 x float>, ptr %field, align 4, !tbaa !3
  %swapped = shufflevector <2 x float> %two, <2 x float> poison, <2 x i32> <i32 1, i32 0>
  store <2 x float> %swapped, ptr getelementptr inbounds (i8, ptr @pair, i64 5), align 1
  call void @llvm.dbg.value(metadata i32 %i, metadata !3, metadata !DIExpression()), !dbg !3
  %next = tail call i32 @llvm.smax.i32(i32 %i, i32 7)
  switch i32 %next, label %loop [
    i32 7, label %done
  ], !dbg !3

done:
  %4 = tail call i32 (ptr, ...) @printf(ptr noundef nonnull dereferenceable(1) @.str, i32 noundef %0) #0
  ret i32 %4
}

declare noundef i32 @printf(ptr nocapture noundef readonly, ...) #0
declare x86_fp80 @strtold(ptr, ptr)

attributes #0 = { nounwind memory(argmem: read) "target-cpu"="x86-64" }
!3 = distinct !DISubprogram(name: "count;{", flags: DIFlagPrototyped | DIFlagAllCallsDescribed)
!4 = !{!"branch_weights", !"expected", i32 3, i32 1}
`;

test.each([
  ['CRLF', SAMPLE.replaceAll('\n', '\r\n')],
  ['CR alone', SAMPLE.replaceAll('\n', '\r')],
  ['comments beyond ASCII', SAMPLE.replace('sample.c', 'é→𝄞').replace('preds', '𝄞𝄞')],
  ['tabs', SAMPLE.replace(/^ +/gm, '\t').replaceAll(', ', ',\t')],
  ['no final newline', SAMPLE.trimEnd()],
  ['a byte order mark', `\ufeff${SAMPLE}`],
])('a file with %s gives the same module', (_, text) => {
  expect(printModule(read(text))).toBe(printModule(read(SAMPLE)));
});

test.each(['\n', '\r\n', '\r'])('an error has its place where lines end in %j', (end) => {
  const text = ['; é𝄞', 'define void @f() { ; why', '', '  ret i32 0', '}'].join(end);
  expect(() => read(text)).toThrow('a.ll:4:7: expected type void');
});

test('values may be numbered with gaps of any size', () => {
  const body = '%5000 = add i8 %0, 1\n%4000000000 = add i8 %5000, %0\n%3 = add i8 %4000000000, %5000\nret i8 %3';
  const [{ locals, blocks }] = read(`define i8 @f(i8 %0) {\n${body}\n}`).symbols;
  expect(locals.map(({ name }) => name)).toEqual(['0', '5000', '4000000000', '3']);
  expect(blocks[0].instructions[2]).toMatchObject({ left: 2, right: 1 });
});

test('branch weights become a probability, and the triple a target', () => {
  const module = read(SAMPLE);
  expect(module.target).toBe('x86_64');
  expect(module.symbols.find(({ name }) => name === 'count').blocks[0].terminator.probability).toBe(0.75);
});

const inFunction = (line) => `define void @f(i32 %x, ptr %p) {\n  ${line}\n  ret void\n}`;

test.each([
  ['', '1:1: the file is empty: make LLVM IR text with `clang -S -emit-llvm`'],
  ['BC\ufffd\ufffd5\u0014', '1:1: this is LLVM bitcode: convert it with `llvm-dis`'],
  ['int main(void) {}', '1:1: expected a function, a global'],
  ['target triple = "arm64-apple-macosx"', '1:17: target arm64-apple-macosx is not supported'],
  ['@a = global i8 0\n@a = global i8 1', '2:1: @a is defined twice'],
  ['@a = global [2 x i8] c"abc"', '1:22: a string of 3 bytes is no [2 x i8]'],
  ['@a = global <4000000000 x i8> splat (i8 1)', '1:14: a vector has 1 to 65536 lanes'],
  ['@a = global i16 ptrtoint (ptr @a to i16)', '1:17: the linker cannot compute this initialiser'],
  ['@a = global ptr blockaddress(@a, %b)', '1:34: @a has no label %b'],
  ['%t = type { %t }\n@a = external global %t', '1:13: type %t contains itself'],
  [`@a = external global ${'[1 x '.repeat(100_000)}`, 'nest at most 256 deep'],
  ['define void @f() #2 {\n ret void\n}', '1:1: attribute group #2 is not defined'],
  ['define swiftcc void @f() {\n ret void\n}', '1:8: the attribute or convention `swiftcc` is not supported'],
  ['define void @f() {\n}', '2:1: the block before has no terminator'],
  [inFunction('%y = add i32 %z, 1'), '2:16: %z is not defined'],
  [inFunction('%x = add i32 1, 1'), '2:3: %x is defined twice'],
  [inFunction('%y = add i64 %x, 1'), '2:16: %x has type i32, but is used as i64'],
  [inFunction('%y = add i64 %z, 1\n%z = add i8 1, 1'), '2:16: %z has type i8, but is used as i64'],
  [inFunction('%y = fadd i32 %x, 1'), '2:3: `fadd` does not apply to i32'],
  [inFunction('%y = zext i32 %x to i8'), '2:3: `zext` cannot turn i32 into i8'],
  [inFunction('%y = store i32 %x, ptr %p'), '2:3: %y names an instruction that gives no value'],
  [inFunction('br label %nowhere'), '2:12: label %nowhere is not defined'],
  [inFunction('call void @g()'), '2:13: @g is not defined'],
  [inFunction('%y = load half, ptr %p'), '2:13: `_Float16` (half) is not supported'],
  [inFunction('%y = load { i8, bfloat }, ptr %p'), '2:13: `__bf16` (bfloat) is not supported'],
  [inFunction('%y = load i32, i32* %p'), '2:21: typed pointers are not supported'],
  [inFunction('%y = load [99999999 x i8], ptr %p'), '2:13: a value of type [99999999 x i8] has more than'],
  [
    inFunction('%y = call i64 @llvm.read_register.i64(metadata !{!"a; b"})'),
    '2:3: `a; b` is not the name of a register',
  ],
  [inFunction('musttail call void %p(ptr byval(i64) %p)'), '2:3: a `musttail` call that passes a value in memory'],
  [inFunction('store x86_fp80 0xK3FFF, ptr %p'), '2:18: expected a value of type x86_fp80'],
  [inFunction('call void @llvm.x86.sse2.pause()'), '2:13: the intrinsic @llvm.x86.sse2.pause is not supported'],
  [inFunction('%y = call i32 @llvm.smax.i32(i32 %x)'), '2:3: this intrinsic does not take (i32) and give i32'],
])('bad input %# is refused with its place', (text, message) => {
  const attempt = () => importLlvm({ file: 'a.ll', text });
  expect(attempt).toThrow(ModuleError);
  expect(attempt).toThrow(message);
});

function outcomeOf(text) {
  try {
    read(text);
    return 'read';
  } catch (error) {
    return error instanceof ModuleError && /^a\.ll:\d+:\d+: /.test(error.message) ? 'refused' : error.stack;
  }
}

test('a file that is cut short anywhere is read or refused, and never crashes', () => {
  const outcomes = new Set(Array.from(SAMPLE, (_, length) => outcomeOf(SAMPLE.slice(0, length))));
  expect(outcomes).toEqual(new Set(['read', 'refused']));
});

test('so is one with a word dropped or put in the place of another', () => {
  const words = SAMPLE.split(/(?<=[\s,(])/);
  const index = fc.nat(words.length - 1);
  const property = fc.property(index, fc.option(index), (at, from) => {
    expect(['read', 'refused']).toContain(outcomeOf(words.with(at, from === null ? '' : words[from]).join('')));
  });
  fc.assert(property, { seed: 1, numRuns: 1000 });
});
