// No frame steps over a guard of one page, and the protector catches a write past an array.
#include "check.h"
#include <setjmp.h>
#include <signal.h>
#include <sys/mman.h>
#include <ucontext.h>

enum { PAGE = 4096, GUARD = 32, PAGES = 40 };
static sigjmp_buf escape;
static char *volatile escaped;
static char spare[1 << 16];

static void on_fault(int number) { siglongjmp(escape, 1); }
void __stack_chk_fail(void) { siglongjmp(escape, 2); }

APART static void touch(char *bytes) { *(escaped = bytes) = 1; }
APART static void fixed(void) { char bytes[20 * PAGE]; touch(bytes); }
APART static void dynamic(void) { touch(__builtin_alloca(seeds[0] * 3 * PAGE)); }
APART __attribute__((no_stack_protector)) static void leaf(void) { volatile char bytes[4000]; bytes[0] = 1; }
APART static void nearly_a_page(void) { char bytes[4000]; escaped = bytes; leaf(); escaped = 0; }

// Runs it with this much stack above the guard, and mapped memory below.
static int meets_guard(void (*function)(void), int room) {
  char *area = mmap(0, PAGES * PAGE, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  mprotect(area + GUARD * PAGE, PAGE, PROT_NONE);
  static ucontext_t here, there;
  getcontext(&there);
  there.uc_stack = (stack_t){.ss_sp = area + (GUARD + 1) * PAGE, .ss_size = room};
  there.uc_link = &here;
  makecontext(&there, function, 0);
  if (sigsetjmp(escape, 1) == 0) return swapcontext(&here, &there);
  return 1;
}

APART static void fill(volatile char *bytes, long count) { while (count-- > 0) *bytes++ = 'x'; }
APART static int near(long count) { char bytes[16]; fill(bytes, count); return bytes[0]; }
APART static int far(long count) { char bytes[80000]; fill(bytes + 79984, count); return bytes[79984]; }

static int is_caught(int (*function)(long), long count) {
  return sigsetjmp(escape, 1) == 2 ? 1 : function(count) - 'x';
}

int main(void) {
  sigaltstack(&(stack_t){.ss_sp = spare, .ss_size = sizeof spare}, 0);
  sigaction(SIGSEGV, &(struct sigaction){.sa_handler = on_fault, .sa_flags = SA_ONSTACK}, 0);
  CHECK(meets_guard(fixed, 2 * PAGE) && meets_guard(dynamic, 2 * PAGE) && meets_guard(nearly_a_page, 512));
  CHECK(!meets_guard(nearly_a_page, 3 * PAGE));
  CHECK(!is_caught(near, 16) && is_caught(near, 40) && !is_caught(far, 16) && is_caught(far, 40));
  puts("done");
}
