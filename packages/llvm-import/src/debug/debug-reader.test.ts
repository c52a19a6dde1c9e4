import { locationAt, printModule } from '@placement/ir';
import { read } from '../import.test-support.js';

const METADATA = `
!llvm.dbg.cu = !{!0}
!0 = distinct !DICompileUnit(language: DW_LANG_C99, file: !1, producer: "cc", emissionKind: FullDebug, globals: !{!30, !32})
!1 = !DIFile(filename: "caf\\C3\\A9.c", directory: "/project")
!2 = !DIBasicType(name: "int", size: 32, encoding: DW_ATE_signed)
!3 = distinct !DISubprogram(name: "f", file: !1, line: 4, type: !4, spFlags: DISPFlagLocalToUnit | DISPFlagDefinition, retainedNodes: !{!5, !6})
!4 = !DISubroutineType(types: !{null, !2, null})
!5 = !DILocalVariable(name: "n", arg: 1, scope: !3, file: !1, line: 4, type: !2)
!6 = !DILocalVariable(name: "node", scope: !8, file: !1, line: 5, type: !20)
!7 = !DILocation(line: 6, column: 2, scope: !3)
!8 = distinct !DILexicalBlock(scope: !3, file: !1, line: 5)
!9 = !DILocation(line: 9, scope: !10, inlinedAt: !7)
!10 = !DILexicalBlockFile(scope: !8, file: !DIFile(filename: "b.h", directory: "/other"), discriminator: 0)
!11 = distinct !DIAssignID()
!20 = distinct !DICompositeType(tag: DW_TAG_structure_type, name: "node", size: 128, elements: !{!21, !22})
!21 = !DIDerivedType(tag: DW_TAG_member, name: "next", baseType: !23, size: 64)
!22 = !DIDerivedType(tag: DW_TAG_member, name: "bits", baseType: !2, size: 3, offset: 66, flags: DIFlagBitField, extraData: i64 64)
!23 = !DIDerivedType(tag: DW_TAG_pointer_type, baseType: !20, size: 64)
!30 = !DIGlobalVariableExpression(var: !31, expr: !DIExpression())
!31 = distinct !DIGlobalVariable(name: "calls", scope: !3, file: !1, line: 5, type: !2, isLocal: true)
!32 = !DIGlobalVariableExpression(var: !33, expr: !DIExpression(DW_OP_constu, 12, DW_OP_stack_value))
!33 = distinct !DIGlobalVariable(name: "dozen", scope: !0, file: !1, line: 1, type: !2, isLocal: true)
`;

const textOf = (body) => `@f.calls = internal global i32 0, align 4, !dbg !30
@elsewhere = external global i32
define internal void @f(i32 %n, ptr %p, i8 %byte, i64 %long, <2 x i64> %pair) !dbg !3 {\n${body}\n  ret void\n}${METADATA}`;

/** The homes and bindings, as `.pir` spells them. */
function places(body) {
  return [...printModule(read(textOf(body))).matchAll(/debug (?:home|bind) .* = (.*)/g)].map(([, place]) => place);
}

test('the unit, types, scopes and globals are read', () => {
  const { debug, symbols } = read(textOf('%a = add i32 %n, 1, !dbg !9\n%b = add i32 %n, 2'));
  expect(debug).toMatchObject({ language: 'c99', directory: '/project', files: ['café.c', '/other/b.h'] });
  expect(debug.scopes).toMatchObject([
    { name: 'f', line: 4, external: false },
    { kind: 'block', parent: 0 },
  ]);
  expect(debug.types[debug.scopes[0].type]).toEqual({ kind: 'function', parameters: [1], variadic: true });
  const node = debug.variables[1].type;
  const [next, bits] = debug.types[node].members;
  expect([debug.types[next.type], bits]).toEqual([
    { kind: 'pointer', type: node },
    { name: 'bits', type: 1, bitOffset: 66, bits: 3 },
  ]);
  expect(debug.globals).toMatchObject([
    { name: 'calls', scope: 0, symbol: 'f.calls' },
    { name: 'dozen', constant: 12n },
  ]);
  const f = symbols.at(-1);
  const [inlined, unplaced] = f.blocks[0].instructions.slice(-2).map(({ position }) => locationAt(f.debug, position));
  expect(debug.locations[inlined]).toEqual({ file: 1, line: 9, column: 0, scope: 1, inlinedAt: 0 });
  expect(unplaced).toBeUndefined();
});

test.each([
  ['i32 %n', '', 'value(value: %n, addend: 0)'],
  ['i32 -3', '', 'value(value: i32 -3, addend: 0)'],
  ['i1 true', '', 'value(value: i64 1, addend: 0)'],
  ['i32 %n', 'DW_OP_plus_uconst, 4, DW_OP_constu, 9, DW_OP_minus, DW_OP_stack_value', 'value(value: %n, addend: -5)'],
  [
    'i64 %long',
    'DW_OP_LLVM_convert, 64, DW_ATE_signed, DW_OP_LLVM_convert, 32, DW_ATE_signed, DW_OP_stack_value',
    'value(value: %long, addend: 0)',
  ],
  ['ptr %p', 'DW_OP_plus_uconst, 8, DW_OP_deref', 'memory(address: %p, offsets: [8])'],
  ['i8 %byte', 'DW_OP_LLVM_fragment, 8, 8', 'value(value: %byte, addend: 0)'],
  ['i8 %byte', '', 'nothing()'],
  [
    'i8 %byte',
    'DW_OP_LLVM_convert, 8, DW_ATE_signed, DW_OP_LLVM_convert, 32, DW_ATE_signed, DW_OP_stack_value',
    'nothing()',
  ],
  ['i32 %n', 'DW_OP_constu, 2, DW_OP_mul, DW_OP_stack_value', 'nothing()'],
  ['ptr %p', 'DW_OP_deref, DW_OP_plus_uconst, 1, DW_OP_stack_value', 'nothing()'],
  ['!DIArgList(i32 %n, i32 %n)', 'DW_OP_LLVM_arg, 0, DW_OP_LLVM_arg, 1, DW_OP_plus, DW_OP_stack_value', 'nothing()'],
  ['i32 poison', '', 'nothing()'],
  ['!{}', '', 'nothing()'],
  ['ptr @elsewhere', '', 'nothing()'],
  ['i32 ptrtoint (ptr @f.calls to i32)', '', 'nothing()'],
  ['x86_fp80 0xK00000000000000000000', '', 'nothing()'],
  ['x86_fp80 0xK00000000000000000000', 'DW_OP_LLVM_fragment, 0, 80', 'value(value: f80 bits 0x0, addend: 0)'],
])('%s under (%s) is %s, as a record and as a call, and adds no code', (value, operations, place) => {
  const record = `#dbg_value(${value}, !5, !DIExpression(${operations}), !7)`;
  const call = `tail call void @llvm.dbg.value(metadata ${value}, metadata !5, metadata !DIExpression(${operations})), !dbg !7`;
  const code = (body) => printModule(read(textOf(body))).replace(/^ *debug .*\n/gm, '');
  for (const body of [record, call]) {
    expect(places(body)).toEqual([place]);
    expect(code(body)).toBe(code(''));
  }
});

test('a declaration gives a home, through pointers too', () => {
  const body = '#dbg_declare(ptr %p, !6, !DIExpression(DW_OP_deref, DW_OP_plus_uconst, 16), !7)';
  expect(places(body)).toEqual(['memory(address: %p, offsets: [0, 16])']);
});

test('a vector is one value', () => {
  const { bindings } = read(textOf('#dbg_value(<2 x i64> %pair, !6, !DIExpression(), !7)')).symbols.at(-1).debug;
  expect(bindings.map(({ piece, place }) => [piece?.bitOffset, place.kind])).toEqual([[undefined, 'value']]);
});

test('memory holds an assigned variable only where its store is still in place', () => {
  const store = 'store i32 %n, ptr %p, !DIAssignID !11\n';
  const assign = (address) => `#dbg_assign(i32 %n, !5, !DIExpression(), !11, ptr ${address}, !DIExpression(), !7)\n`;
  expect(places(store + assign('%p'))).toEqual(['memory(address: %p, offsets: [0])']);
  expect(places(assign('%p'))).toEqual(['nothing()']);
  expect(places(`${store}br label %later\nlater:\n${assign('%p')}`)).toEqual(['nothing()', 'nothing()']);
  expect(places(assign('poison'))).toEqual(['value(value: %n, addend: 0)']);
});

test.each([
  ['%a = add i32 %n, 1, !dbg !99', 'a.ll:4:1: !99 is not defined: is the file cut short?'],
  ['%a = add i32 %n, 1, !dbg !2', 'a.ll:4:1: this must refer to a DILocation'],
  ['#dbg_value(i32 %m, !5, !DIExpression(), !7)', 'a.ll:4:16: %m is not defined'],
])('%s is refused', (body, message) => {
  expect(() => read(textOf(body))).toThrow(message);
});

test('nodes that no unit lists are not read', () => {
  expect(read(textOf('').replace('!llvm.dbg.cu', '!llvm.ident'))).not.toHaveProperty('debug');
});
