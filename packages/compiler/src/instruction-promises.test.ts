/** What no output shows: that an operation calls nothing, is one access, or is the instruction that a handler expects. */
import { parseModule, type TargetName } from '@placement/ir';
import { compile } from './compile.js';

const HEAD = 'function @f(%p: ptr, %x: f64, %y: f32, %size: i64, %byte: i8)';
const ON_BOTH = [
  ...['fmin %x, %x', 'fmax %y, %y', 'fminimum %y, %y', 'fmaximum %x, %x', 'lrint %x', 'lrint %y', 'sqrt %x'],
  ...['copysign %x, %x', 'get_rounding'],
];
const ON_AARCH64 = [
  ...['floor', 'ceil', 'ftrunc', 'round', 'roundeven', 'rint', 'nearbyint', 'lround'].map((name) => `${name} %y`),
  ...['fma %x, %x, %x', 'atomic add seq_cst %p, i128 1'],
];
const CALL = /^\t(?:call|bl) /m;

describe.each(['release', 'debug'] as const)('under %s', (profile) => {
  function assemblyOf(target: TargetName, body: string): string {
    const text = `${HEAD} {\n${body}\nreturn\n}`;
    return compile(parseModule({ file: 'test.pir', text }), { target, profile }).assembly;
  }

  test.each([
    ['x86_64', ON_BOTH],
    ['aarch64', [...ON_BOTH, ...ON_AARCH64]],
  ] as const)('what clang expands in line on %s needs no library', (target, operations) => {
    const kept = operations.map((operation, index) => `%r${index} = ${operation}\nstore volatile %p, %r${index}`);
    const copies = ['memcpy_inline %p, %p, 5000', 'memcpy_inline %p, %p, %size', 'memset_inline %p, %byte, 9'];
    expect(assemblyOf(target, [...kept, ...copies, 'set_rounding 0'].join('\n'))).not.toMatch(CALL);
    expect(assemblyOf(target, 'memcpy %p, %p, 5000')).toMatch(CALL);
  });

  test.each([
    ['x86_64', /^\t(\w+) .*\(%(?!r[sb]p)\w+\)/gm, ['movups', 'movups']],
    ['aarch64', /^\t(\w+) .*\[x(?!29)\d+/gm, ['ldp', 'stp']],
  ] as const)('a volatile access to 16 bytes is one instruction on %s', (target, access, expected) => {
    const assembly = assemblyOf(target, '%v: i128 = load volatile %p\nstore volatile %p, %v');
    expect([...assembly.matchAll(access)].map(([, mnemonic]) => mnemonic)).toEqual(expected);
  });

  test.each([
    ['x86_64', ['int3', 'ud1l 12(%eax),%eax', 'ud2']],
    ['aarch64', [`brk #${0xf000}`, `brk #${0x550c}`, 'brk #1']],
  ] as const)("the traps on %s are clang's", (target, expected) => {
    expect(assemblyOf(target, 'debug_trap\ncoded_trap 12\ntrap').match(/(int3|ud\d|brk).*/g)).toEqual(expected);
  });

  test.each([
    ['x86_64', ['prefetcht0', 'prefetcht1', 'prefetcht2', 'prefetchnta']],
    ['aarch64', ['prfm pldl1keep', 'prfm pstl2keep', 'prfm pldl3keep', 'prfm pstl1strm']],
  ] as const)("the prefetches on %s are clang's", (target, expected) => {
    const body = 'prefetch %p, 0, 3\nprefetch %p, 1, 2\nprefetch %p, 0, 1\nprefetch %p, 1, 0';
    expect(assemblyOf(target, body).match(/prefetch\w+|prfm \w+/g)).toEqual(expected);
    expect(() => assemblyOf(target, 'prefetch %p, 0, 4')).toThrow(
      'test.pir:2:1: in @f, `prefetch` needs two constants',
    );
  });

  // x19 to x30, and d8 to d15, by their DWARF numbers.
  const span = (first: number, count: number) => Array.from({ length: count }, (_, at) => `${first + at}`);
  test.each([
    ['x86_64', ['%r12', '%r13', '%r14', '%r15', '%rbp', '%rbx']],
    ['aarch64', [...span(19, 12), ...span(72, 8)]],
  ] as const)('`save_registers` puts each callee-saved register of %s in the frame', (target, expected) => {
    const saved = assemblyOf(target, 'save_registers').matchAll(/\.cfi_offset ([%\w]+)/g);
    expect([...saved].map(([, register]) => register).sort()).toEqual(expected);
  });
});
