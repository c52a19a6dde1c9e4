// Runs on a stack that has one guard page, and below that more memory, into which a frame must never reach.
#include <setjmp.h>
#include <signal.h>
#include <stdio.h>
#include <sys/mman.h>
#include <ucontext.h>

enum { PAGE = 4096, STACK = 64 * PAGE };

static sigjmp_buf escape;
static char *volatile seen;
static volatile int size;

#define FRAME(name, bytes) \
  static void name(void) { \
    char room[bytes];      \
    seen = room;           \
    *seen = 1;             \
  }

FRAME(small, STACK / 2 + 24)
FRAME(large, STACK + 5 * PAGE + 24)
FRAME(varying, size)

static void stop(int number) {
  siglongjmp(escape, 1);
}

static const char *attempt(void (*body)(void)) {
  static ucontext_t inner, outer;
  char *memory = mmap(0, 2 * STACK, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  mprotect(memory + STACK - PAGE, PAGE, PROT_NONE);
  if (sigsetjmp(escape, 1)) return "stopped";
  getcontext(&inner);
  inner.uc_stack = (stack_t){.ss_sp = memory + STACK, .ss_size = STACK};
  inner.uc_link = &outer;
  makecontext(&inner, body, 0);
  swapcontext(&outer, &inner);
  return seen >= memory + STACK && seen < memory + STACK + STACK / 2 ? "fits" : "escaped";
}

int main(void) {
  static char spare[STACK];
  sigaltstack(&(stack_t){.ss_sp = spare, .ss_size = STACK}, 0);
  sigaction(SIGSEGV, &(struct sigaction){.sa_handler = stop, .sa_flags = SA_ONSTACK}, 0);
  printf("fixed: %s, ", attempt(small));
  printf("%s; ", attempt(large));
  size = STACK / 2 + 24;
  printf("varying: %s, ", attempt(varying));
  size = STACK + 5 * PAGE + 24;
  printf("%s\n", attempt(varying));
}
