// As a shared library whose pages are guarded: each way to arrive by an indirect branch, and to unwind a signed frame.
#include "check.h"
#include <setjmp.h>
#include <signal.h>

extern "C" void our_calls(), unmarked(), peer_throws(int), peer_catches(void (*)(int));

#ifdef PEER
static sigjmp_buf escape;
void peer_throws(int value) { throw value; }
void peer_catches(void (*function)(int)) {
  try { function(8); } catch (int value) { if (value == 8) return; }
  puts("not caught");
}

int main() {
  our_calls();
  signal(SIGILL, [](int) { siglongjmp(escape, 1); });
  if (sigsetjmp(escape, 1) == 0) unmarked(), puts("the marks are not enforced");
  puts("done");
}
#else
asm(".globl unmarked\n.type unmarked, %function\nunmarked: ret");

static volatile int trail;
struct Marker { int digit; ~Marker() { trail = trail * 10 + digit; } };
APART static void inner(int value) { Marker marker{1}; if (value == 0) return; peer_throws(value); }
APART static void middle(int value) { char large[9000]; asm("mov x29, #0" :: "r"(large) : "x29"); inner(value); }
APART static void outer(int value) { Marker marker{2}; char large[9000]; asm("" :: "r"(large)); middle(value); }
APART __attribute__((preserve_all)) static void keeping(int value) { outer(value); trail = 0; }

APART static int twice(int x) { return 2 * x; }
APART static int onward(int (*volatile *next)(int), int x) { trail = twice(x); return (*next)(x + 1); }

APART static void table(long index) {
  switch (index) {
    case 3: trail = twice(trail);
    case 4: trail = trail + 3;
    case 5: trail = trail ^ 8;
    case 6: trail = trail * 5;
    case 7: trail = trail - 1;
    case 8: trail = trail | 64;
    case 9: trail = trail + 7;
  }
}

APART static int computed(long index) {
  static void *const volatile places[] = {&&even, &&odd};
  goto *places[index & 1];
even: return twice(trail);
odd: return 1;
}

APART static void *caller() { return __builtin_return_address(0); }
APART static void *grand_caller() { return __builtin_return_address(1); }
APART static bool agrees() { return grand_caller() == __builtin_return_address(0); }
static jmp_buf again;
APART static void leap() { longjmp(again, 1); }

void our_calls() {
  UNDER_PRESSURE(try { outer(7); } catch (int value) { CHECK(value == 7 && trail == 12); });
  UNDER_PRESSURE(try { keeping(7); } catch (int value) { CHECK(value == 7 && trail == 1212); });
  peer_catches(outer);
  CHECK(trail == 121212);
  int (*volatile next)(int) = twice;
  CHECK(next(1) == 2 && onward(&next, 1) == 4);
  table(seeds[0]);
  CHECK(trail == 80 && computed(seeds[0]) == 160 && computed(seeds[1]) == 1);
  CHECK((unsigned long)caller() - (unsigned long)our_calls < 1 << 20 && agrees());
  if (setjmp(again) == 0) leap(), puts("no jump");
}
#endif
