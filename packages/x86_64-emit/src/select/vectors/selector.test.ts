import { linearScan } from '@placement/linear-scan';
import { importLlvm } from '@placement/llvm-import';
import { compileModule } from '../../assemble.test-support.js';

const SHORT = { B: '<16 x i8>', W: '<8 x i16>', D: '<4 x i32>', Q: '<2 x i64>', F: '<4 x float>', WIDE: '<8 x i32>' };

/** Of a function of `%a`, `%b` and `%p` that returns `%r`. `|` parts the statements. Copies are the allocator's affair. */
function mnemonics(type: string, body: string, declarations = ''): string[] {
  const text = `target triple = "x86_64-unknown-linux-gnu"
    define ${type} @f(${type} %a, ${type} %b, ptr %p) {\n${body.replaceAll('|', '\n')}\nret ${type} %r\n}\n${declarations}`;
  const module = importLlvm({ file: 'test.ll', text: text.replace(/\b(?:[BWDQF]|WIDE)\b/g, (name) => SHORT[name]) });
  const lines = [...compileModule(module, linearScan).matchAll(/^\t([a-z].*)$/gm)].map((match) => match[1]);
  return lines.filter((line) => !/^ret|^movaps %\w+,%\w+$/.test(line)).map((line) => line.split(' ')[0]);
}

test('only a load that is aligned to 16 becomes a memory operand', () => {
  expect(mnemonics('D', '%x = load D, ptr %p, align 16 | %r = add D %x, %a')).toEqual(['paddd']);
  expect(mnemonics('D', '%x = load D, ptr %p, align 8 | %r = add D %x, %a')).toEqual(['movups', 'paddd']);
});

test('a load is not repeated, unless a store may have changed the memory', () => {
  const twice = (between: string) =>
    `%x = load D, ptr %p, align 4 | ${between} | %y = load D, ptr %p, align 4 | %r = add D %x, %y`;
  expect(mnemonics('D', twice(''))).toEqual(['movups', 'paddd']);
  expect(mnemonics('D', twice('store i8 1, ptr %p'))).toEqual(['movups', 'movb', 'movups', 'paddd']);
});

test('factors that are known to be narrow take one product', () => {
  const longs = '%x = and Q %a, splat (i64 4294967295) | %y = lshr Q %b, splat (i64 32) | %r = mul Q %x, %y';
  expect(mnemonics('Q', longs)).toEqual(['psrlq', 'pmuludq']);
  expect(mnemonics('Q', '%r = mul Q %a, splat (i64 47244640256)')).toEqual(['pmuludq', 'psllq']);
  expect(mnemonics('D', '%x = ashr D %a, splat (i32 16) | %r = mul D %x, splat (i32 1000)')).toEqual([
    'psrad',
    'pmaddwd',
  ]);
});

test('what C widens and narrows again is done in place', () => {
  const widened = (kind: string) => `%x = ${kind} W %a to WIDE | %y = ${kind} W %b to WIDE`;
  const high = '%m = mul WIDE %x, %y | %h = lshr WIDE %m, splat (i32 16) | %r = trunc WIDE %h to W';
  expect(mnemonics('W', `${widened('sext')} | ${high}`)).toEqual(['pmulhw']);
  const mean =
    '%s = add WIDE %x, splat (i32 1) | %t = add WIDE %s, %y | %h = lshr WIDE %t, splat (i32 1) | %r = trunc WIDE %h to W';
  expect(mnemonics('W', `${widened('zext')} | ${mean}`)).toEqual(['pavgw']);
});

test('a product that is taken away needs no change of sign', () => {
  const body = '%n = fneg F %a | %r = call F @llvm.fmuladd.v4f32(F %n, F %b, F %a)';
  expect(mnemonics('F', body, 'declare F @llvm.fmuladd.v4f32(F, F, F)')).toEqual(['mulps', 'subps']);
  const added = '%n = fneg F %a | %m = fmul F %n, %a | %r = call F @llvm.fmuladd.v4f32(F %a, F %b, F %m)';
  expect(mnemonics('F', added, 'declare F @llvm.fmuladd.v4f32(F, F, F)')).toEqual(['mulps', 'mulps', 'subps']);
});

test('an intrinsic beyond SSE2 is refused by name, with the way out', () => {
  const call =
    (name: string, rest = '', type = '') =>
    () =>
      mnemonics('F', `%r = call F @llvm.x86.${name}(F %a, F %b${rest})`, `declare F @llvm.x86.${name}(F, F${type})`);
  expect(call('sse3.hadd.ps')).toThrow(/^test\.ll:3:.*x86\.sse3\.hadd\.ps.*--via llvm/);
  expect(call('sse.cmp.ss', ', i8 13', ', i8')).toThrow(/^test\.ll:3:.*`cmpss` needs AVX.*--via llvm/);
  expect(call('sse.rcp.ps')).toThrow(/^test\.ll:3:.*x86\.sse\.rcp\.ps/);
});
