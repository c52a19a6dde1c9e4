import { faultOf } from '../corpus/trial.js';
import { stored } from '../system/cache.js';
import { run } from '../system/commands.js';
import { gccFor, peerObject, TARGETS } from '../system/toolchain.js';
import { abiProgram } from './program.js';

/** Callees that each break one rule, and what the guard must say. */
const BROKEN = {
  x86_64: [
    ['inc %r14; ret', 'CALLEE_SAVED_REGISTER_CHANGED'],
    ['ret $16', 'STACK_POINTER_MOVED'],
    ['call abi_probe; ret', 'STACK_MISALIGNED'],
  ],
  aarch64: [
    ['mov x27, 0; ret', 'CALLEE_SAVED_REGISTER_CHANGED'],
    ['fmov s15, s15; ret', 'CALLEE_SAVED_REGISTER_CHANGED'],
    ['sub sp, sp, 16; ret', 'STACK_POINTER_MOVED'],
    ['sub sp, sp, 8; b abi_probe', 'STACK_MISALIGNED'],
  ],
};

test('a seed always gives the same program, and another seed another', () => {
  expect(abiProgram(1, 8)).toEqual(abiProgram(1, 8));
  expect(abiProgram(1, 8).source).not.toBe(abiProgram(2, 8).source);
});

describe.each(TARGETS)('on %s', (target) => {
  function judge(source, expected) {
    const assembly = run([gccFor(target), '-w', '-Icorpus/abi', '-S', stored('unit/abi.c', source), '-o', '-']);
    const linkWith = [peerObject({ path: `corpus/abi/guard-${target}.S`, flags: [] }, target, 'gcc')];
    return faultOf(assembly, { input: '', linkWith, expected }, target);
  }

  test('gcc agrees with itself, and a spoilt argument is noticed', () => {
    const { source, expected } = abiProgram(3, 4);
    expect(judge(source, expected)).toBeUndefined();
    const spoilt = source.replace(/^.* result = f2\(/m, '__builtin_memset(&a0, 0x5a, sizeof a0); $&');
    expect(judge(spoilt, expected)).toContain('f2: not a0');
  });

  test.each(BROKEN[target])('the guard catches `%s`', (callee, fault) => {
    const source = `#include "guard.h"
      asm(".text; .globl broken; broken: ${callee}");
      void broken(void);
      int main(void) { GUARDED(broken)(); CHECK_GUARD(); }`;
    expect(judge(source, '')).toContain(fault);
  });
});
