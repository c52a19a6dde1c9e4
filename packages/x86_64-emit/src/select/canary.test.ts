import { assemblyOf, outputOf } from '../assemble.test-support.js';

const FUNCTION = `
  function @guarded(%change: ptr) stack_protector {
    %buffer = reserve 16 near_canary 3
    call %change(%buffer)
    return
  }`;

/** The guard changes during the second call alone. */
const mainFor = (guard: string): string => String.raw`
  #include <asm/prctl.h>
  #include <stdio.h>
  #include <stdlib.h>
  #include <sys/syscall.h>
  #include <unistd.h>
  long __stack_chk_guard = 1, mine = 2, segment[4];
  void guarded(void (*)(void));
  void __stack_chk_fail(void) { printf("caught"); exit(0); }
  static void keep(void) { printf("kept "); }
  static void change(void) { ++*(${guard}); }
  int main(void) { syscall(SYS_arch_prctl, ARCH_SET_GS, segment); guarded(keep); guarded(change); }`;

test.each([
  ['', '(volatile long __seg_fs *)40'],
  ['stack_guard tls register "gs" offset 16', '&segment[2]'],
  ['stack_guard global', '&__stack_chk_guard'],
  ['stack_guard global symbol "mine"', '&mine'],
])('the guard of %j is read at each end of the function', (setting, guard) => {
  expect(outputOf({ 'guarded.s': assemblyOf(setting + FUNCTION), 'main.c': mainFor(guard) })).toBe('kept caught');
});

test('a guard in a system register is refused', () => {
  expect(() => assemblyOf(`stack_guard sysreg register "sp_el0"${FUNCTION}`)).toThrow('guard by `sysreg`');
});
