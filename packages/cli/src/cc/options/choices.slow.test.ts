import { HELLO, sandbox, SUCCESS } from '../../sandbox.test-support.js';

const PROGRAM = `int absent(int), spare_data = 1, spare_zeros[9], used_data = 40, used_zeros[9];
_Thread_local int spare_thread = 1, used_thread;
const int spare_constant = 1;
int (*const spare_pointer)(int) = absent;
#define SWITCH(f) switch (x) { case 2: f(5); case 3: f(9); case 4: f(1); case 5: f(7); case 6: f(2); case 7: f(8); }
int spare_function(int x) { SWITCH(absent) return x; }
int putchar(int);
__attribute__((noinline)) int with_table(int x) { SWITCH(putchar) return 0; }
__attribute__((noinline)) int rel(void) { static volatile int ro = 1; return ++ro; }
int main(int count, char **words) { return used_data + used_zeros[count]++ + used_thread++ + rel() + with_table(count); }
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

test('options for the code take effect on IR too, and the later of two counts', () => {
  const box = sandbox({ 'a.pir': HELLO });
  const assemblyUnder = (flags: string) => box.placement(`cc --target=x86_64 -S a.pir -o - ${flags}`).stdout;
  const [plain, asked] = [assemblyUnder('-O1'), assemblyUnder('-fno-omit-frame-pointer -fno-plt')];
  for (const mark of [/%rsp, ?%rbp/, /puts@GOTPCREL/])
    expect([mark.test(plain), mark.test(asked)]).toEqual([false, true]);
  expect(assemblyUnder('-fno-plt -fstack-protector-all -fplt -fno-stack-protector')).toBe(plain);
});

test.each([
  ['x86_64', '-fstack-protector-strong', /__stack_chk_fail/],
  ['x86_64', '-fcf-protection', /endbr64[^]*note.gnu.property/],
  ['aarch64', '-mbranch-protection=standard', /paciasp|hint #25/],
])('on %s, %s hardens IR too', (target, flag, mark) => {
  const box = sandbox({ 'a.pir': HELLO });
  const assemblyUnder = (flags: string) => box.placement(`cc --target=${target} -S a.pir -o - ${flags}`).stdout;
  expect([mark.test(assemblyUnder('-O1')), mark.test(assemblyUnder(flag))]).toEqual([false, true]);
});

test('a .pir file that reads its own exported data links into a shared library', () => {
  const box = sandbox({
    'a.pir': 'data @level = i32 1\nfunction @get() -> i32 {\n%x: i32 = load @level\nreturn %x\n}',
  });
  expect(box.placement('cc -shared a.pir -o a.so')).toMatchObject(SUCCESS);
});

test('-ffixed keeps registers of x86_64 out of the code, and is refused where it would not', () => {
  const box = sandbox({ 'a.c': 'int g(int);\nint f(int a, int b, int c) { return g(a) + g(b) * a + g(c) * b; }\n' });
  const compile = (flags: string) => box.placement(`cc -S a.c -o - ${flags}`);
  const taken = /%(?:[er]bx|r12)/;
  expect(compile('-O1').stdout).toMatch(taken);
  expect(compile('-ffixed-rbx -ffixed-r12')).toMatchObject({ ...SUCCESS, stdout: expect.not.stringMatching(taken) });
  for (const flags of ['-ffixed-rdi', '-ffixed-r12 --via llvm', '-ffixed-rbx --target=aarch64'])
    expect(compile(flags)).toMatchObject({ stdout: '', stderr: expect.stringMatching(/rdi|r12|rbx/) });
});

test('options for the frame pass over a naked function', () => {
  const ir = 'define void @f() naked {\n  call void asm sideeffect "ret", ""()\n  unreachable\n}\n';
  const compile = (flags: string) => sandbox({ 'a.ll': ir }).placement(`cc -S a.ll -o - ${flags}`);
  expect(compile('-fstack-protector-all -fno-omit-frame-pointer -mstackrealign')).toEqual({
    ...compile('-O1'),
    ...SUCCESS,
  });
});
