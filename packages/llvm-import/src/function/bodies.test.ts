import { toDefinition } from '@placement/ir';
import { readLlvm } from '../import-llvm.js';
import { read } from '../import.test-support.js';

const open = (text) => readLlvm({ file: 'a.ll', text });
const headerOf = (module, name) => module.symbols.find((symbol) => symbol.name === name);
const bodyOf = (module, name) => module.bodyOf(headerOf(module, name));

const SHARING = `
define double @first(double %x) !dbg !2 {
    #dbg_value(double %x, !6, !DIExpression(), !DILocation(line: 9, scope: !2))
  %y = call double @llvm.sin.f64(double %x), !dbg !4
  ret double %y
}
define ptr @second(float %x) !dbg !3 {
  %y = call float @"llvm.\\63os.f32"(float %x), !dbg !5
  ret ptr blockaddress(@third, %here)
}
define void @third() {
  br label %here
here:
  ret void
}
!llvm.dbg.cu = !{!0}
!0 = distinct !DICompileUnit(language: DW_LANG_C11, file: !1)
!1 = !DIFile(filename: "a.c", directory: "/")
!2 = distinct !DISubprogram(name: "first", file: !1, line: 1)
!3 = distinct !DISubprogram(name: "second", file: !1, line: 5)
!4 = !DILocation(line: 2, scope: !2)
!5 = !DILocation(line: 6, scope: !3)
!6 = !DILocalVariable(name: "x", scope: !2, type: !7)
!7 = !DIBasicType(name: "double", size: 64, encoding: DW_ATE_float)`;

test('the module is complete before any body is asked for, and no body changes it', () => {
  const module = open(SHARING);
  const before = structuredClone([module.symbols, module.debug]);
  expect(module.symbols.map(({ name }) => name)).toEqual(['first', 'second', 'third', 'sin', 'cosf']);
  expect(module.debug.locations.map(({ line }) => line)).toEqual([2, 9, 6]);
  for (const name of ['third', 'second', 'first', 'first']) bodyOf(module, name);
  expect([module.symbols, module.debug]).toEqual(before);
});

test.each(['first', 'second', 'third'])('@%s is the same alone as after all the others', (name) => {
  const other = open(SHARING);
  for (const each of ['third', 'second', 'first']) bodyOf(other, each);
  expect(toDefinition(bodyOf(open(SHARING), name))).toEqual(toDefinition(bodyOf(other, name)));
});

test('a body takes the header that it is asked for with', () => {
  const module = open(SHARING);
  expect(module.bodyOf({ ...headerOf(module, 'third'), section: 'own' }).header.section).toBe('own');
});

test('a fault in a body is found when that body is read, each time, and spoils no other', () => {
  const module = open(`%t = type { i8, wrong }
    define void @bad(ptr %p) { %x = load %t, ptr %p ret void }
    define void @lost() { call void @nowhere()
 ret void }
    define void @good() { ret void }`);
  for (let round = 0; round < 2; round++) {
    expect(() => bodyOf(module, 'bad')).toThrow('a.ll:1:17: the type or flag `wrong` is not supported');
    expect(() => bodyOf(module, 'lost')).toThrow('a.ll:3:37: @nowhere is not defined');
    expect(bodyOf(module, 'good').stepCount).toBe(1);
  }
});

test('a brace in a comment, a name or a type does not end a body', () => {
  const { symbols } = read(`define void @f(ptr %"}") { ; }
  %x = load { i8,
i8
}, ptr %"}"
; {
  ret void } define void @g() { ret void }`);
  expect(symbols.map(({ name, blocks }) => [name, blocks[0].instructions.length])).toEqual([
    ['f', 3],
    ['g', 0],
  ]);
});

const WIDE = 'define internal void @wide(<8 x i32> %v) {\n  ret void\n}';
const PLAIN = 'define internal void @wide() {\n  ret void\n}';
const CALLER = 'define void @caller() {\n  call void @wide(<8 x i32> undef)\n  ret void\n}';
const TAKER = 'define ptr @taker() {\n  ret ptr @wide\n}';

test.each([
  [
    'a missing brace',
    'define void @f() {\n  ret void\ndefine void @g() {\n  ret void\n}',
    '3:1: the instruction `define`',
  ],
  ['a brace too many', 'define void @f(ptr %p) {\n  store i8 } 1, ptr %p\n  ret void\n}', '2:12: expected a value'],
  ['a bad record', 'define void @f() !dbg !0 {\n  #dbg_value(i8 %x, !0, !0, !0)\n  ret void\n}', '2:17: %x is not'],
  [
    'a late type',
    'define void @f() {\n  alloca %t\n  ret void\n}\n%t = type { i8 }',
    '2:10: type %t is not defined before',
  ],
  [
    'a label that another body lacks',
    `${PLAIN}\n${TAKER.replace('@wide', 'blockaddress(@wide, %b)')}`,
    '5:31: @wide has no label %b',
  ],
  ['a private convention that escapes', [CALLER, WIDE, TAKER].join('\n'), '2:3: passing a <8 x i32> by value is not'],
  ['the same, where only a call has it', [TAKER, PLAIN, CALLER].join('\n'), '8:3: passing a <8 x i32> by value is not'],
])('%s is refused at its first place', (_, text, message) => {
  expect(() => read(text)).toThrow(`a.ll:${message}`);
});
