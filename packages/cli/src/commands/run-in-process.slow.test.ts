import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { EXECUTABLE, HELLO, sandbox, SUCCESS } from '../sandbox.test-support.js';

const MAIN = `
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
extern int shared, twice(int);
__attribute__((weak)) int chosen(void) { return 0; }
static void leave(void) { puts("leave"); }
__attribute__((constructor(200))) static void second(void) { puts("second"); }
__attribute__((destructor)) static void end(void) { puts("end"); }
static char *volatile seen;
static int deep(int n) { char room[1000] = {1}; seen = room; return n ? deep(n - 1) + ((volatile char *)room)[0] : 0; }
int main(int count, char **words) {
  atexit(leave);
  printf("%s %d %d %s %d\\n", words[1], twice(shared), chosen(), getenv("WORD"), deep(atoi(words[2])));
  fputs("unbuffered\\n", stderr);
  if (count > 3) raise(atoi(words[3]));
  return 7;
}`;
const OTHER = `
int puts(const char *), shared = 21;
int chosen(void) { return 1; }
__attribute__((constructor(101))) static void first(void) { puts("first"); }`;

test('a program of several files and a library does just what it does under `run`', () => {
  const box = sandbox({ 'main.c': MAIN, 'other.c': OTHER, 'twice.c': 'int twice(int x) { return 2 * x; }' });
  expect(box.run('cc', ['-shared', 'twice.c', '-o', 'libtwice.so'])).toMatchObject(SUCCESS);
  const run = (how, words) =>
    box.shell(`WORD=w LD_LIBRARY_PATH=. placement run ${how} main.c other.c -L . -l twice -l m -- é ${words} 2>&1`);
  const stdout = 'unbuffered\nfirst\nsecond\né 42 1 w 6000\nleave\nend\n';
  for (const how of ['--jit', '']) expect(run(how, '6000')).toMatchObject({ status: 7, stdout });
  expect(run('--jit', '0 13').status).toBe(128 + 13);
  expect(run('--jit', '1000000').status).toBe(128 + 11);
});

test('C++ throws through such code, and its streams are flushed at the end', () => {
  const text = `#include <iostream>
  struct Loud { ~Loud() { std::cout << "gone "; } } loud;
  int main() { std::ios::sync_with_stdio(false); try { Loud inner; std::stoi("x"); } catch (const std::exception &) { std::cout << "caught "; } }`;
  expect(sandbox({ 'a.cpp': text }).placement('run --jit a.cpp')).toMatchObject({
    ...SUCCESS,
    stdout: 'gone caught gone ',
  });
});

const PROCESS = `
#include <err.h>
#include <errno.h>
#include <fcntl.h>
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>
static pthread_t first;
static void *late(void *unused) { pthread_join(first, 0); puts("late"); return 0; }
int main(void) {
  int error = errno, signal = 0;
  warnx("errno %d, non-blocking %d", error, (fcntl(1, F_GETFL) | fcntl(2, F_GETFL)) & O_NONBLOCK);
  system("echo child");
  sigset_t set;
  sigemptyset(&set), sigaddset(&set, SIGTERM), sigprocmask(SIG_BLOCK, &set, 0);
  kill(getpid(), SIGTERM), usleep(50000), sigwait(&set, &signal);
  printf("signal %d\\n", signal);
  __asm__ volatile("" ::: "memory");
  pthread_t thread;
  first = pthread_self();
  pthread_create(&thread, 0, late, 0);
  pthread_exit(0);
}`;
const LIBRARY = `
int puts(const char *), atexit(void (*)(void));
static void leave(void) { puts("library's handler"); }
__attribute__((constructor)) static void start(void) { atexit(leave); }
__attribute__((destructor)) static void end(void) { puts("library's end"); }`;

test("the program has a process of its own, with nothing of Node's in its streams, signals and exit", () => {
  const box = sandbox({ 'process.c': PROCESS, 'library.c': LIBRARY });
  expect(box.run('cc', ['-shared', 'library.c', '-o', 'library.so'])).toMatchObject(SUCCESS);
  // Once it has printed the homes, Node has set up the pipe.
  const { status, stdout } = box.shell('placement run --jit --homes process.c library.so 2>&1');
  expect([status, stdout.slice(stdout.indexOf('process: '))]).toEqual([
    0,
    "process: errno 0, non-blocking 0\nchild\nsignal 15\nlate\nlibrary's handler\nlibrary's end\n",
  ]);
});

test.each([
  ['SIGTERM', [15, null]],
  ['SIGKILL', [null, 'SIGKILL']],
])('%s to the command reaches the program', async (signal, ending) => {
  const main = 'call @signal(i32 15, @_exit)\n call @write(i32 1, "!", i64 1)\n call @sleep(i32 600)\n return 0';
  const box = sandbox({ 'a.pir': `declare @_exit\nfunction @main() -> i32 {\n ${main}\n}` });
  const command = spawn(process.execPath, [EXECUTABLE, 'run', '--jit', 'a.pir'], box.options);
  await once(command.stdout, 'data');
  command.kill(signal);
  // The streams close only when the program has ended too.
  expect(await once(command, 'close')).toEqual(ending);
});

test('it needs no other tool', () => {
  expect(sandbox({ 'a.pir': HELLO }).placement('run --jit a.pir', { env: { PATH: '' } })).toMatchObject({
    ...SUCCESS,
    stdout: 'héllo\n',
  });
});

test('an error gives the whole path of a C file that lies in another folder', () => {
  const box = sandbox({ 'far/a.c': '_Thread_local int mine;', 'near/nothing': '' });
  const { stderr } = box.placement(['run', '--jit', box.path('far/a.c')], { cwd: box.path('near') });
  expect(stderr.split(': ')[0]).toBe(`${box.path('far/a.c')}:1:1`);
});

test('fences, rdtsc, crc32 and a question to the processor need no assembler or linker', () => {
  const text = `__attribute__((target("sse4.2"))) int main(int one, char **words) {
    unsigned long before = __builtin_ia32_rdtsc(), all = -one;
    __builtin_cpu_init();
    if (!__builtin_cpu_supports("sse4.2")) return 1;
    __builtin_ia32_mfence();
    unsigned sum = __builtin_ia32_crc32di(all, 0x3837363534333231 * one);
    unsigned same = __builtin_ia32_crc32si((unsigned)all, 0x34333231 * one);
    same = __builtin_ia32_crc32qi(__builtin_ia32_crc32qi(__builtin_ia32_crc32hi(same, 0x3635), '7'), '8');
    __builtin_printf("%x %d %d", ~__builtin_ia32_crc32qi(sum, '9'), same == sum, __builtin_readcyclecounter() > before);
  }`;
  // CRC-32C's check value, of "123456789".
  expect(sandbox({ 'a.c': text }).placement('run --jit a.c')).toMatchObject({ ...SUCCESS, stdout: 'e3069283 1 1' });
});

test.each([
  ['a.pir a.s', /^a.s: --jit takes/],
  ['a.pir a.pir', /^a.pir:1:\d+: `main` is defined in another file too/],
  ['a.pir --target aarch64', /--jit runs code for x86_64 alone/],
  ['a.pir -l none', /^placement: cannot load the library `libnone.so`/],
  ['lost.c', /^lost.c: `lost` is defined nowhere/],
  ['local.c', /^local.c:.*`mine` is thread-local/],
  ['none.pir', /no file defines `main`/],
])('`run --jit %s` is refused', (words, message) => {
  const files = { 'lost.c': 'int lost(void); int main(void) { return lost(); }', 'local.c': '_Thread_local int mine;' };
  const { status, stderr } = sandbox({
    'a.pir': HELLO,
    'a.s': 'nop\n',
    'none.pir': 'data @x = i8 1',
    ...files,
  }).placement(`run --jit ${words}`);
  expect([status > 0, stderr]).toEqual([true, expect.stringMatching(message)]);
});
