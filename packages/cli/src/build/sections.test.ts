import { sandbox, SUCCESS } from '../sandbox.test-support.js';

const PROGRAM = `int absent(int), spare_data = 1, spare_zeros[9], used_data = 40, used_zeros[9];
_Thread_local int spare_thread = 1, used_thread;
const int spare_constant = 1;
int (*const spare_pointer)(int) = absent;
int spare_function(int x) { return absent(x); }
__attribute__((noinline)) int rel(void) { static volatile int ro = 1; return ++ro; }
int main(int count, char **words) { return used_data + used_zeros[count]++ + used_thread++ + rel(); }
`;

test.each([
  ['x86_64', []],
  ['aarch64', ['qemu-aarch64', '-L', '/usr/aarch64-linux-gnu']],
])('with a section each, the linker drops what nothing uses on %s', (target, emulator) => {
  const box = sandbox({ 'a.c': PROGRAM });
  const line = `cc --target=${target} -g -ffunction-sections -fdata-sections a.c -Wl,--gc-sections`;
  expect(box.placement(line)).toMatchObject(SUCCESS);
  expect(box.run('env', [...emulator, './a.out']).status).toBe(42);
  const symbols = box.run('nm', ['a.out']).stdout;
  expect(symbols).toMatch(/ B used_zeros/);
  expect(symbols).not.toContain('spare');
});

test.each([
  ['-fno-zero-initialized-in-bss', 'D'],
  ['-fno-zero-initialized-in-bss -fzero-initialized-in-bss', 'B'],
])('`%s` puts zeros in a section of type %s', (flags, type) => {
  const box = sandbox({ 'a.pir': 'data @zero = i32 0' });
  expect(box.placement(`cc -c a.pir ${flags}`)).toMatchObject(SUCCESS);
  expect(box.run('nm', ['a.o']).stdout).toContain(` ${type} zero`);
});
