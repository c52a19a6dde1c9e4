import { parseModule, printModule } from '@placement/ir';
import { importLlvm } from '../import-llvm.js';
import { lines, read } from '../import.test-support.js';

const BODY = '{\n  ret void\n}';
const withGroup = (attributes) => `define void @f() #0 ${BODY}\nattributes #0 = { nounwind ${attributes} }`;
const withLine = (line) => `define void @f(ptr %p) {\n  ${line}\n  ret void\n}`;
const withFlag = (name, value) => `!llvm.module.flags = !{!0}\n!0 = !{i32 1, !"${name}", ${value}}`;
const withFeatures = (features) => withGroup(`"target-features"="${features}"`);

test.each([
  ['novel', '1:1', withGroup('novel')],
  ['novel', '1:1', withGroup('novel(1, 2)')],
  ['a novel', '1:1', withGroup('"a novel"="yes"')],
  ['novel', '1:1', `define void @f() "novel" ${BODY}`],
  ['novel', '1:1', 'declare void @f() novel'],
  ['novel', '1:1', 'declare void @llvm.trap() #0\nattributes #0 = { novel }'],
  ['novel', '1:8', `define novel void @f() ${BODY}`],
  ['novel', '1:9', 'declare novel void @f()'],
  ['novel', '1:20', `define void @f(ptr novel(8) %p) ${BODY}`],
  ['novel', '1:20', `define void @f(ptr "novel"="1" %p) ${BODY}`],
  ['novel', '1:29', 'declare void @f(ptr nonnull novel)'],
  ['novel', '2:20', withLine('call void %p(ptr novel null)')],
  ['novel', '2:18', `${withLine('call void %p() #0')}\nattributes #0 = { novel }`],
  ['novel', '2:26', withLine('call void @llvm.trap() novel')],
  ['novel', '2:25', withLine('%v = load i8, ptr %p, !novel !{}')],
  ['novel', '1:18', `define void @f() !novel !0 ${BODY}`],
  ['novel', '1:9', 'declare !novel !0 void @f()'],
  ['novel', '1:6', '@g = novel global i8 0'],
  ['novel', '1:19', '@g = global i8 0, novel "x"'],
  ['novel', '1:19', '@g = global i8 0, !novel !0'],
  ['novel', '1:1', '@g = global i8 0 #0\nattributes #0 = { "novel" }'],
  ['novel', '1:1', '!novel = !{}'],
  ['novel', '2:6', withFlag('novel', 'i32 1')],
  ['+novel', '1:1', withFeatures('+sse2,+novel')],
  ['z7', '1:21', 'target datalayout = "e-z7"'],
  ['frame-pointer', '1:1', withGroup('"frame-pointer"="sometimes"')],
  ['thread_local', '1:19', '@g = thread_local(novel) global i8 0'],
])('%s is in no list, so it is refused at %s unless it is vouched for (%#)', (name, place, text) => {
  const attempt = (ignoreAttributes) => () => importLlvm({ file: 'a.ll', text, ignoreAttributes });
  expect(attempt(['other'])).toThrow(new RegExp(`^a.ll:${place}: .* is not supported`));
  expect(attempt([])).toThrow(`--ignore-attribute ${name.includes(' ') ? `'${name}'` : name}\``);
  expect(attempt([name])).not.toThrow();
});

test.each([
  ...['noimplicitfloat', 'safestack', 'shadowcallstack'].map((word) => [word, withGroup(word)]),
  ...['branch-protection-pauth-lr', 'split-stack'].map((name) => [name, withGroup(`"${name}"`)]),
  ...['-sse', '-neon', '+reserve-lr-for-ra', '+call-saved-x9', '+strict-align'].map((name) => [
    name,
    withFeatures(`+sse,+neon,${name}`),
  ]),
  ['probe-stack', withGroup('"probe-stack"="__probe"')],
  ['stack-probe-size', withGroup('"stack-probe-size"="1024"')],
  ['no_caller_saved_registers', `define win64cc void @f() "no_caller_saved_registers" ${BODY}`],
  ['zero-call-used-regs', withGroup('"zero-call-used-regs"="used"')],
  ['trap-func-name', withLine('call void @llvm.trap() "trap-func-name"="stop"')],
  ['aarch64_inout_za', 'declare void @f() "aarch64_inout_za"'],
  ['swiftcc', withLine('call swiftcc void %p()')],
  ['cc', withLine('call cc 10 void %p()')],
  ['nest', withLine('call void %p(ptr nest %p)')],
  ['deopt', withLine('call void %p() [ "deopt"(i32 1) ]')],
  ['novel', withLine('%v = add novel i8 1, 1')],
  ['coldcc', `define coldcc void @f() ${BODY}`],
  ['coldcc', withLine('call coldcc void %p()')],
  ['coldcc', `define internal coldcc void @f() ${BODY}\n@g = global ptr @f`],
  ['gc', `define void @f() gc "shadow-stack" ${BODY}`],
  ['partition', `define void @f() partition "p" ${BODY}`],
  ['partition', '@g = global i8 0\n@a = alias i8, ptr @g, partition "p"'],
  ['kcfi_type', `define void @f() !kcfi_type !0 ${BODY}`],
  ['addrspace', '@g = addrspace(256) global i8 0'],
  ['code_model', '@g = global i8 0, code_model "large"'],
  ['sanitize_memtag', '@g = global i8 0, sanitize_memtag'],
  ['appending', '@g = appending global [1 x i8] [i8 1]'],
  ['comdat', '$c = comdat largest'],
  ['kcfi', withFlag('kcfi', 'i32 1')],
  ['Code Model', withFlag('Code Model', 'i32 4')],
  ['llvm.dependent-libraries', '!llvm.dependent-libraries = !{!0}\n!0 = !{!"m"}'],
  ...['E', 'p:32:32', 'p:64:64:64:32', 'i64:32', 'S64'].map((part) => [part, `target datalayout = "${part}"`]),
  ['cleanupret', withLine('cleanupret from %p unwind to caller')],
])('%s is refused by name, even if it is vouched for (%#)', (name, text) => {
  const attempt = () => importLlvm({ file: 'a.ll', text, ignoreAttributes: [name] });
  expect(attempt).toThrow(/^a\.ll:\d+:\d+: .* not supported/);
  expect(attempt).toThrow(`\`${name}\``);
});

test.each([
  withFeatures('-sse,+sse,-avx,-novel,+avx512f'),
  withGroup('"sign-return-address"="none" "zero-call-used-regs"="skip" "frame-pointer"="none"'),
  `define dllexport fastcc void @f() local_unnamed_addr personality ptr null ${BODY}`,
  `define void @f()\n  nounwind\n  ${BODY}`,
  `${withGroup('')}\nattributes #1 = { safestack }`,
  `${withGroup('')}\n${withFlag('branch-target-enforcement', 'i32 0')}\n!llvm.linker.options = !{}`,
  `target datalayout = "e-p:64:64:64-i8:8:32-a:0:64-ni:10"\n${withGroup('')}`,
])('what asks for nothing changes nothing (%#)', (text) => {
  expect(lines(text)).toEqual(lines(`define void @f() ${BODY}`));
});

test('the features that spare a library call reach the portable IR, and survive its text', () => {
  const text = printModule(read(withFeatures('+avx,+avx2,+cx16,+fma,+popcnt,+sse4.1,-fma')));
  expect(parseModule({ file: 'a.pir', text }).symbols[0].features).toEqual(['avx', 'cx16', 'sse4.1']);
});

test("what binds only a function's body is no concern of its callers", () => {
  const text = `${withLine('call void @g() #0')}\ndeclare void @g() #0\nattributes #0 = { safestack "target-features"="-sse" }`;
  expect(lines(text)).toContain('call fixed @g()');
});

test('`coldcc` is allowed where no other compiler sees it, and on AArch64, where it is as C', () => {
  const text = `define internal coldcc void @g() ${BODY}\n${withLine('call coldcc void @g()')}`;
  expect(lines(text)).toContain('call @g()');
  expect(lines(text.replace('internal', ''), 'aarch64')).toContain('call @g()');
});

test('`nonlazybind` and `!associated` concern one symbol each, and survive the text', () => {
  const text = `@note = internal global i8 1, !associated !0
    @orphan = internal global i8 1, !associated !1
    @guest = internal global i8 1, !associated !2
    declare void @early() nonlazybind
    declare void @late()
    define internal void @f() !associated !3 {
      ret void
    }
    !0 = !{ptr @f}
    !1 = !{ptr null}
    !2 = !{ptr @late}
    !3 = !{ptr @orphan}`;
  expect(lines(text).slice(0, 6)).toEqual([
    'internal data @note align 1 associated @f = i8 1',
    'internal data @orphan align 1 = i8 1',
    'internal data @guest align 1 retained = i8 1',
    'eager declare @early',
    'declare @late',
    'internal function @f() associated @orphan {',
  ]);
  const printed = printModule(read(text));
  expect(printModule(parseModule({ file: 'a.pir', text: printed }))).toBe(printed);
});

test('each property that is honoured reaches the portable IR, and survives its text', () => {
  const text = `$key = comdat any
    $"two words" = comdat nodeduplicate
    @key = linkonce_odr global i8 0, comdat
    @kept = internal thread_local(initialexec) global i8 1, comdat($"two words")
    @blank = dso_local global i8 0 #1
    @note = private constant i8 0, section "llvm.metadata"
    @llvm.used = appending global [1 x ptr] [ptr @kept], section "llvm.metadata"
    @llvm.global_ctors = appending global [1 x { i32, ptr, ptr }] [{ i32, ptr, ptr } { i32 7, ptr @f, ptr @key }]
    define internal void @f() #0 comdat($key) prefix i32 1 prologue i8 144 !func_sanitize !0 {
      tail call void @f()
      ret void
    }
    attributes #0 = { nonlazybind noredzone "frame-pointer"="non-leaf" "probe-stack"="inline-asm"
      "no-jump-tables"="true" "disable-tail-calls"="true" "implicit-section-name"="code" }
    attributes #1 = { "bss-section"="zeros" "data-section"="other" }
    !0 = !{i32 2, i32 3}`;
  expect(lines(text)).toEqual([
    'shared',
    'weak preemptible data @key align 1 comdat "key" = zeros 1',
    'internal thread_local initial_exec data @kept align 1 group "two words" retained = i8 1',
    'data @blank section "zeros" align 1 zero_filled = zeros 1',
    'internal function @f() section "code" comdat "key" frame_pointer calls no_red_zone no_jump_tables ' +
      'prefix [i32 1, i32 2, i32 3] prologue [i8 -112] {',
    '"0":',
    'call @f()',
    'return',
    '}',
    'constructor @f priority 7 comdat "key"',
  ]);
  const printed = printModule(read(text));
  expect(printModule(parseModule({ file: 'a.pir', text: printed }))).toBe(printed);
});

test('a call of a function that must not be called is an error, unless it is dead', () => {
  const textWith = (condition) =>
    `${withLine(`br i1 ${condition}, label %a, label %b\na:\ncall void @g()\nbr label %b\nb:`)}
    declare void @g() "dontcall-error"="too large"`;
  expect(() => read(textWith('true'))).toThrow('a.ll:4:1: @g must not be called: too large');
  expect(() => read(textWith('false'))).not.toThrow();
});
