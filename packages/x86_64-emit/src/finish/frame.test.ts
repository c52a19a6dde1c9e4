import { contrarian } from '@placement/contrarian';
import { linearScan } from '@placement/linear-scan';
import { assemblyOf, instructionsOf, outputOf } from '../assemble.test-support.js';

test('a leaf keeps a small frame below the stack pointer', () => {
  const text = 'function @f() {\n%p = reserve 8\nstore volatile %p, i64 1\nreturn\n}';
  expect(instructionsOf(text)).toEqual(['movq $1,-8(%rsp)', 'ret']);
});

test.each([
  [400, ['subq $280,%rsp', 'movq $1,-128(%rsp)']],
  [4080, ['subq $3960,%rsp', 'movq $1,-128(%rsp)']],
  [4096, ['subq $4096,%rsp', 'subq $8,%rsp', 'movq $1,(%rsp)']],
  [4400, ['subq $4096,%rsp', 'subq $184,%rsp', 'movq $1,-128(%rsp)']],
])('a leaf with %d bytes uses the red zone only within a page of what it has touched', (size, expected) => {
  const text = `function @f() {\n%p = reserve ${size}\nstore volatile %p, i64 1\nreturn\n}`;
  expect(assemblyOf(text).match(/(?:subq|movq) .*/g)).toEqual(expected);
});

test('a frame of 2 GB is refused at its function', () => {
  const text = '\nfunction @f() {\n%p = reserve 2147483648\ncall @use(%p)\nreturn\n}';
  expect(() => assemblyOf(text)).toThrow(/^test\.pir:2:\d+: the frame of `f` takes 2147483648 bytes/);
});

const SHAPES = `
  function @leaf(%x: i64) -> i64 {
    %p = reserve 400
    store volatile %p, %x
    return %x
  }
  function @exits(%x: i64) -> i64 {
    %a = call @leaf(%x)
    %b = call @leaf(%a)
    %odd: i1 = trunc %x
    branch %odd, early, late
  early:
    %sum = add %a, %b
    %c = call tail @leaf(%sum)
    return %c
  late:
    %d = call @leaf(%b)
    %e = add %d, %a
    return %e
  }
  function @aligned(%copy: ptr stack_copy(64, 64)) -> i64 {
    %bits: i64 = bitcast %copy
    %low = and %bits, 63
    return %low
  }
  function @paged(%x: i64) -> i64 preserve_every {
    %p = reserve 9000
    store volatile %p, %x
    %y = call @leaf(%x)
    return %y
  }
  function @lends(%x: i64) -> i64 win64 realign_stack 8192 {
    assembly volatile "xorl %ebp,%ebp; xorl %ebx,%ebx" clobbers ["rbp", "rbx"]
    %y = call @paged(%x)
    return %y
  }
  function @traced(%x: i64) -> i64 {
    %p = alloca 64 align 16
    %lent = call @lends(1)
    %one = call @exits(%lent)
    %two = call @exits(%x)
    %misalignment = call @aligned(%p)
    %both = add %one, %two
    %all = add %both, %misalignment
    return %all
  }
`;

/** Steps through `traced`, and at each instruction unwinds to the caller, whose registers hold known values. */
const STEPPER = String.raw`
  #define _GNU_SOURCE
  #include <signal.h>
  #include <stdio.h>
  #include <ucontext.h>
  #include <unwind.h>
  extern char resumed[];
  long trace(long);
  static int steps, sound;
  static _Unwind_Reason_Code visit(struct _Unwind_Context *frame, void *unused) {
    if (_Unwind_GetIP(frame) != (_Unwind_Ptr)resumed) return _URC_NO_REASON;
    static const int saved[] = {3, 6, 12, 13, 14, 15};
    for (int i = 0; i < 6; i++) if (_Unwind_GetGR(frame, saved[i]) != saved[i]) return _URC_END_OF_STACK;
    sound++;
    return _URC_END_OF_STACK;
  }
  static void step(int signal, siginfo_t *info, void *context) {
    greg_t *registers = ((ucontext_t *)context)->uc_mcontext.gregs;
    if (registers[REG_RIP] == (greg_t)resumed) registers[REG_EFL] &= ~0x100;
    steps++;
    _Unwind_Backtrace(visit, 0);
  }
  asm(".text; trace: push %rbx; push %rbp; push %r12; push %r13; push %r14; push %r15; push %rax;"
      "mov $3,%ebx; mov $6,%ebp; mov $12,%r12d; mov $13,%r13d; mov $14,%r14d; mov $15,%r15d;"
      "pushf; orl $0x100,(%rsp); popf; call traced;"
      "resumed: pop %rcx; pop %r15; pop %r14; pop %r13; pop %r12; pop %rbp; pop %rbx; ret");
  int main(void) {
    sigaction(SIGTRAP, &(struct sigaction){.sa_sigaction = step, .sa_flags = SA_SIGINFO}, 0);
    long result = trace(20);
    printf("%ld %d %d", result, steps, sound);
  }
`;

test.each([linearScan, contrarian])(
  'the call-frame information is right at each instruction under $name',
  (allocator) => {
    const output = outputOf({ 'shapes.s': assemblyOf(SHAPES, allocator), 'stepper.c': STEPPER });
    const [result, steps, sound] = output.split(' ').map(Number);
    expect(result).toBe(42);
    expect(steps).toBeGreaterThan(50);
    expect(sound).toBe(steps);
  },
);

test('a caller that has AVX gets the upper halves of its registers back', () => {
  const text = 'function @f() preserve_all features ["avx"] {\ncall @g()\nreturn\n}';
  expect(instructionsOf(text).filter((line) => /^vmovups .*%ymm/.test(line))).toHaveLength(32);
});
