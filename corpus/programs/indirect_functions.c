/* Functions that a resolver chooses when the program is loaded: called, jumped to, and through pointers. */
#include "common.h"

static int twice(int value) {
  return 2 * value;
}

static int thrice(int value) {
  return 3 * value;
}

void *choose_twice(void) {
  return twice;
}

void *choose_thrice(void) {
  return thrice;
}

int exported(int) __attribute__((ifunc("choose_twice")));
__attribute__((visibility("hidden"))) int hidden(int) __attribute__((ifunc("choose_thrice")));
static int own(int) __attribute__((ifunc("choose_thrice")));

int (*volatile table[])(int) = {exported, hidden, own};

#ifdef __x86_64__
__attribute__((target_clones("avx2", "sse4.2", "default")))
#endif
int total(const int *values, int count) {
  int sum = 0;
  while (count-- > 0) sum += values[count];
  return sum;
}

NOINLINE int last(int value) {
  return own(value + 1);
}

int main(void) {
  int values[] = {exported(1), hidden(10), own(100), table[0](1000), table[1](10000), OPAQUE(&own)(100000), last(-2)};
  printf("%d\n", total(values, COUNT(values)));
  printf("%d %d %d\n", table[0] == exported, table[1] == hidden, table[2] == own);
}
