import { allocate } from '@placement/allocate';
import { printProblem, ValueTrait } from '@placement/contracts';
import { contrarian } from '@placement/contrarian';
import { greedy } from '@placement/greedy';
import { BridgeError, llcArguments, readMachineIr } from './index.js';
import { allocateAll, irOf, llc, moduleOf } from './llc.test-support.js';

const fromC = (target, source, ...flags) => moduleOf(target, irOf(target, source, ...flags));
const TWO = 'long g(long); long first(long x) { return g(x) + x; } long second(long x) { return g(x) * x; }';

test('copies to and from physical registers become fixed operands', () => {
  const [{ machine, problem }] = fromC('x86_64', TWO).functions;
  expect(printProblem(machine, problem)).toMatch(/CALL64pcrel32 %v0:rdi, %v\d+:def:rax/);
});

test("a block's frequency follows from LLVM's probabilities, in a loop with two entries too", () => {
  const ir = `
    declare i1 @g()
    define void @f(i1 %c) {
      br i1 %c, label %a, label %b, !prof !0
    a:
      %x = call i1 @g()
      br i1 %x, label %b, label %done, !prof !1
    b:
      %y = call i1 @g()
      br label %a
    done:
      ret void
    }
    !0 = !{!"branch_weights", i32 1, i32 99}
    !1 = !{!"branch_weights", i32 19, i32 1}`;
  const { blockFrequency } = moduleOf('riscv64', ir).functions[0].problem.columns;
  expect(Math.max(...blockFrequency)).toBeCloseTo(20, 0);
  expect(blockFrequency.at(-1)).toBeCloseTo(1, 1);
});

test('a Machine has overlap only for tuples, and lacks what the function reserves', () => {
  const source = `
    #include <arm_neon.h>
    int leaf(int x) { return x + 1; }
    void tuple(uint8_t *p) { vst2q_u8(p + 64, vld2q_u8(p)); }
    void g(void *); void grows(int n) { char bytes[n]; g(bytes); }`;
  const machines = fromC('aarch64', source, '-ffixed-x20').functions.map(({ machine }) => machine);
  expect(machines.map(({ hasOverlap }) => hasOverlap)).toEqual([false, true, false]);
  const reservedOf = ({ registers }) => registers.filter(({ allocatable }) => !allocatable).map(({ name }) => name);
  expect(machines.map(reservedOf)).toEqual([['x20'], ['x20'], ['x19', 'x20', 'x29']]);
});

test('only what lives across setjmp is bound to memory', () => {
  const source = `
    #include <setjmp.h>
    long g(long); long f(jmp_buf back, long kept) { if (setjmp(back)) return kept; long x = g(0); return g(x) + x; }`;
  const [{ problem }] = fromC('x86_64', source).functions;
  expect(problem.columns.valueTraits.filter((traits) => traits === ValueTrait.MemoryBound)).toHaveLength(1);
});

test.each([
  ['by name', '-fplt', 1],
  // The address of the GOT lives across the first call too.
  ['through a register, as any such call may be', '-fno-plt -mcmodel=large', 3],
])('values wait in memory where setjmp is called %s', (_, flags, count) => {
  const source = `
    #include <setjmp.h>
    long f(long kept, void (*g)(void)) { g(); return setjmp((void *)8) + kept; }`;
  const [{ problem }] = fromC('x86_64', source, ...flags.split(' ')).functions;
  expect(problem.columns.valueTraits.filter((traits) => traits === ValueTrait.MemoryBound)).toHaveLength(count);
});

test('an argument on the stack is loaded again, unless a tail call may store over it', () => {
  const parameters = 'long a, long b, long c, long d, long e, long f, long g, long h, long i, long j';
  const call = 'next(a, b, c, d, e, f, g, h, j, i)';
  const source = `long next(${parameters}); long calls(${parameters}) { return -${call}; } long jumps(${parameters}) { return ${call}; }`;
  const repeatable = fromC('aarch64', source).functions.map(
    ({ problem }) => problem.columns.valueTraits.filter((traits) => traits === ValueTrait.Rematerialisable).length,
  );
  expect(repeatable).toEqual([2, 0]);
});

test('spills are folded on x86_64, and llc comments on them as on its own', () => {
  const names = [...'abcdefghijkl'];
  const source = `long g(long); long f(void) { ${names.map((name) => `long ${name}_ = g(1);`).join('')}
    return ${names.map((name) => `${name}_`).join(' ^ ')}; }`;
  const assembly = llc('x86_64', 'finish', allocateAll(fromC('x86_64', source), greedy));
  expect(assembly).toMatch(/movq\t%rax, \d*\(%rsp\) +# 8-byte Spill/);
  expect(assembly).toMatch(/xorq\t\d*\(%rsp\), %\w+ +# 8-byte Folded Reload/);
});

test.each(['greedy', 'basic', 'pbqp'])("LLVM's %s allocates the functions that have no result", (stage) => {
  const module = fromC('aarch64', TWO);
  const [{ machine, problem }] = module.functions;
  const text = module.write([allocate(machine, problem, { allocator: contrarian })]);
  expect([...text.matchAll(/^noVRegs: +(\w+)/gm)].map(([, flag]) => flag)).toEqual(['true', 'false']);
  expect(llc('aarch64', stage, text)).toMatch(/^second:[^]*\tmul\tx0, x0, x19/m);
});

test('locals keep the distances at which llc may have addressed them', () => {
  const source = `void g(void *, void *, void *, void *);
    void f(void) { char a[3]; long b[3]; short c; char d[70000]; g(a, b, &c, d); g(d, &c, b, a); }`;
  const shifts = (text) => {
    const laidOut = llc('aarch64', 'greedy', text, '-stop-after=prologepilog');
    const objects = [...laidOut.matchAll(/ offset: (-\d+)[^}]*local-offset: (-\d+)/g)];
    expect(objects).toHaveLength(4);
    return new Set(objects.map(([, offset, local]) => offset - local)).size;
  };
  const selected = llc('aarch64', 'select', irOf('aarch64', source));
  expect(shifts(selected)).toBeGreaterThan(1);
  expect(shifts(readMachineIr(selected, 'aarch64').write([]))).toBe(1);
});

test('llc reads back what it could not: a hint with no number, and a product that only sets flags', () => {
  const ir = `
    declare { i8, i1 } @llvm.umul.with.overflow.i8(i8, i8)
    define i1 @f(i8 %x, i8 %y) {
      %product = call { i8, i1 } @llvm.umul.with.overflow.i8(i8 %x, i8 %y)
      %overflows = extractvalue { i8, i1 } %product, 1
      ret i1 %overflows
    }
    define i8 @g(ptr %p) {
      %x = load i8, ptr %p, !range !0, !noundef !1
      ret i8 %x
    }
    !0 = !{i8 0, i8 9}
    !1 = !{}`;
  const selected = llc('x86_64', 'select', ir).replace(/!range !\d+/g, (hint, at, text) =>
    at > text.indexOf('body:') ? '!range <0x55aa>' : hint,
  );
  expect(selected).toContain('<0x55aa>');
  expect(selected).toMatch(/MUL8r [^,]*, implicit-def \$eflags/);
  const module = readMachineIr(selected, 'x86_64');
  expect(llc('x86_64', 'greedy', module.write([]))).toContain('mulb');
  expect(llc('x86_64', 'finish', allocateAll(module, greedy))).toContain('mulb');
});

test.each(['länge', 'a b, c', "it's (#1)", 'say \\22%1\\22 \\5C', 'two\\0Alines', '1', 'a tailcc @x', '😀'])(
  'a local, a block, a type and a function may be named %s',
  (name) => {
    const ir = `
      %"type ${name}" = type { i64, i64 }
      %struct.acc = type { i64 }
      declare void @g(ptr)
      define %struct.acc @plain() { ret %struct.acc zeroinitializer }
      define %"type ${name}" @"${name}"(i1 %c) sspreq {
        %"${name}" = alloca %"type ${name}"
        br i1 %c, label %"${name}.then", label %done
      "${name}.then":
        call void @g(ptr %"${name}")
        br label %done
      done:
        %value = load %"type ${name}", ptr %"${name}"
        ret %"type ${name}" %value
      }`;
    expect(llc('aarch64', 'finish', allocateAll(moduleOf('aarch64', ir), greedy))).toMatch(
      /bl\tg\n[^]*ldp\tx0, x1, \[sp/,
    );
  },
);

test('an array lies next to the canary', () => {
  const source = 'void g(void *, void *); void f(void) { long x; char bytes[40]; long y; g(&x, bytes); g(&y, &x); }';
  const text = allocateAll(fromC('x86_64', source, '-fstack-protector'), greedy);
  const laidOut = llc('x86_64', 'finish', text, '-stop-after=prologepilog');
  const objects = [...laidOut.matchAll(/type: default, offset: (-\d+), size: (\d+)/g)];
  expect(objects.sort((one, other) => other[1] - one[1]).map(([, , size]) => Number(size))).toEqual([8, 40, 8, 8]);
});

test.each(['x86_64', 'aarch64'])(
  'on %s a larger struct lies beyond the arrays, and beyond a struct that holds one',
  (target) => {
    const source = `struct name { char letters[12]; }; struct person { struct name name; }; struct hooks { void *a, *b, *c; };
    void g(void *, void *, void *); void f(void) { struct hooks h; char bytes[4]; struct person p; g(&h, bytes, &p); }`;
    const text = allocateAll(fromC(target, source, '-fstack-protector-strong'), greedy);
    const objects = [
      ...llc(target, 'finish', text, '-stop-after=prologepilog').matchAll(
        /type: default, offset: (-\d+), size: (\d+)/g,
      ),
    ];
    expect(objects.sort((one, other) => other[1] - one[1]).map(([, , size]) => Number(size))).toEqual([8, 12, 4, 24]);
  },
);

test('with debug information, locals that share a stack object come back', () => {
  const source = 'void g(void *); void f(void) { { char one[64]; g(one); } { char other[64]; g(other); } }';
  const module = fromC('x86_64', source, '-g');
  for (const [stage, text] of [
    ['finish', allocateAll(module, greedy)],
    ['greedy', module.write([])],
  ] as const)
    expect(llc('x86_64', stage, text)).toMatch(/subq\t\$(?:64|72), %rsp[^]*DW_AT_location/);
});

test('a variable follows its value into a slot, and debug information changes no instruction', () => {
  const source =
    'void g(void); long f(long x) { x *= 3; g(); __asm__ volatile("" ::: "rbx", "rbp", "r12", "r13", "r14", "r15"); g(); return x; }';
  const texts = [[], ['-g']].map((flags) => allocateAll(fromC('x86_64', source, ...flags), greedy));
  const [plain, debug] = texts.map((text) => llc('x86_64', 'finish', text));
  const code = (assembly) => assembly.match(/^\t[a-z].*/gm);
  expect(code(debug)).toEqual(code(plain));
  expect(texts[1].slice(texts[1].indexOf('\nname:'))).not.toContain('!DIExpression');
  const [, offset] = /, (\d*)\(%rsp\) +# 8-byte Spill/.exec(debug);
  expect(debug).toContain('DEBUG_VALUE: f:x <- $rdi');
  expect(debug).toContain(`DEBUG_VALUE: f:x <- ${offset === '' ? '' : `[DW_OP_plus_uconst ${offset}] `}[$rsp+0]`);
});

test.each([
  [
    'x86_64',
    'void g(int *); void f(void) { int x __attribute__((cleanup(g))); g(&x); }',
    '-fexceptions',
    'it has landing pads',
    true,
  ],
  ['x86_64', 'long f(void) { return __builtin_ia32_readeflags_u64(); }', '', 'it pushes or pops the flags', true],
  ['x86_64', 'long f(long x) { __asm__("" : "+y"(x)); return x; }', '', 'registers of class `vr64`', false],
  ['riscv64', 'void f(int *p, int n) { while (n--) *p++ += 3; }', '-march=rv64gcv', 'it uses RVV registers', true],
  ['aarch64', '#include <arm_sve.h>\nsvint8_t f(svint8_t x) { return x + x; }', '-march=armv8-a+sve', 'SVE', true],
  [
    'aarch64',
    `void g(int); void f(int n) { __asm__(""); switch (n) { ${[...Array(20).keys()].map((n) => `case ${n}: g(${n});`).join('')} } }`,
    '',
    'it has both a jump table and inline assembly',
    true,
  ],
])('on %s it refuses by cause: %#', (target, source, flag, cause, needsWholeRun) => {
  const module = fromC(target, source, flag || '-fPIC');
  expect(module.functions).toEqual([
    { kind: 'refused', name: 'f', cause: expect.stringContaining(cause), needsWholeRun },
  ]);
  if (needsWholeRun) expect(() => module.write([])).toThrow(cause);
  else expect(llc(target, 'greedy', module.write([]))).toContain('%mm0');
});

test('a function whose name is not UTF-8 is refused by that name', () => {
  const names = ['f\\FF\\FE', 'caf\\C3\\A9', 'g\\\\FF%'];
  const ir = names.map((name) => `define void @"${name}"() {\nret void\n}`).join('\n');
  expect(moduleOf('x86_64', ir).functions).toMatchObject([
    { kind: 'refused', name: names[0], cause: expect.stringContaining('not UTF-8'), needsWholeRun: true },
    { kind: 'carried', name: 'café' },
    { kind: 'carried' },
  ]);
});

test('text and results that do not fit are refused', () => {
  const ir = irOf('x86_64', TWO);
  const text = llc('x86_64', 'select', ir);
  expect(() => readMachineIr(ir, 'x86_64')).toThrow('this is no machine IR');
  expect(() => readMachineIr(text.slice(0, -40), 'x86_64')).toThrow('cut short');
  expect(() => readMachineIr(text, 'aarch64')).toThrow('is for `x86_64-unknown-linux-gnu`');
  expect(() => llcArguments('mips', 'select')).toThrow(BridgeError);
  const module = readMachineIr(text.replaceAll('\n', '\r\n'), 'x86_64');
  expect(module.write([])).toBe(readMachineIr(text, 'x86_64').write([]));
  const { machine, problem } = module.functions[1];
  expect(() => module.write([allocate(machine, problem, { allocator: greedy })])).toThrow(
    'stands in the place of `first`',
  );
});
