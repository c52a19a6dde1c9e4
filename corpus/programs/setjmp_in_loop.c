/* After longjmp, a variable has the value that it had at setjmp, though the def of that value has since run again. */
#include "common.h"
#include <setjmp.h>

static jmp_buf back;
static int count;

NOINLINE static int next(void) { return count += 20; }
NOINLINE static void leap_above(int value, int limit) {
  if (value > limit) longjmp(back, 1);
}

#define KEEPS(name, Type, make, show)            \
  NOINLINE static Type name##_of(int n) {        \
    return make;                                 \
  }                                              \
  NOINLINE static void name(void) {              \
    Type kept;                                   \
    count = 0;                                   \
    do {                                         \
      Type fresh = name##_of(next());            \
      leap_above(count, 50);                     \
      kept = fresh;                              \
    } while (setjmp(back) == 0);                 \
    printf(#name " %lld\n", (i64)(show));        \
  }

typedef int Four __attribute__((vector_size(16)));
typedef short Two __attribute__((vector_size(4)));

KEEPS(boolean, _Bool, n == 40, kept)
KEEPS(byte, char, n, kept)
KEEPS(word, i64, n, kept)
KEEPS(pair, i128, (i128)n << 64 | 1, (kept >> 64) + (i64)kept)
KEEPS(real, double, n * 1.5, kept)
KEEPS(long_real, long double, n * 2.5L, kept)
KEEPS(four, Four, ((Four){n, 1, 2, n}), kept[0] + kept[3])
KEEPS(two, Two, ((Two){n, 1}), kept[0] + kept[1])

/* The loop's own counter is a phi. */
NOINLINE static void counter(int step) {
  int kept;
  for (int i = 0;; i += step) {
    leap_above(i, 50);
    kept = i;
    if (setjmp(back) != 0) break;
  }
  printf("counter %d\n", kept);
}

int main(void) {
  boolean(), byte(), word(), pair(), real(), long_real(), four(), two();
  counter(OPAQUE(7));
  return 0;
}
