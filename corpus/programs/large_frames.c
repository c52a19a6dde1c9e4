/* Frames, allocas and arguments of about a page and of many, which are probed while arguments and results are live. */
#include "common.h"

static char *volatile escaped;

NOINLINE static u64 fill(char *bytes, size_t size, u64 seed) {
  escaped = bytes;
  memset(bytes, seed, size);
  return size + bytes[0] + bytes[size - 1];
}

#define FRAME(name, size, align)                                                 \
  NOINLINE u64 name(u64 a, u64 b, u64 c, u64 d, u64 e, u64 f, u64 g, double h) { \
    _Alignas(align) char bytes[size];                                            \
    u64 sum = fill(bytes, size, a) + (u64)escaped % align;                       \
    return sum + a + 2 * b + 3 * c + 4 * d + 5 * e + 6 * f + 7 * g + h;          \
  }
FRAME(under_a_page, 4000, 1)
FRAME(one_page, 4096, 16)
FRAME(many_pages, 300001, 64)
FRAME(aligned_to_pages, 100, 16384)

NOINLINE u64 growing(size_t size, int rounds) {
  u64 sum = 0;
  for (int round = 1; round <= rounds; round++) {
    char scoped[size * round];
    sum = sum * 3 + fill(scoped, sizeof scoped, round) + many_pages(1, 2, 3, 4, 5, 6, 7, 8) + scoped[0];
  }
  return sum;
}

typedef struct { char bytes[20000]; } Large;
NOINLINE int ends(int first, Large large, int last) {
  return large.bytes[first] * 100 + large.bytes[last];
}

int main(void) {
  u64 (*const volatile frames[])(u64, u64, u64, u64, u64, u64, u64, double) = {under_a_page, one_page, many_pages, aligned_to_pages};
  for (int i = 0; i < COUNT(frames); i++) printf("%llu\n", frames[i](1, 2, 3, 4, 5, 6, 7, 8));
  for (size_t size = 1; size < 100000; size *= 8) mix(growing(size, 3));
  show("growing");
  static Large large = {.bytes = {[0] = 3, [19999] = 4}};
  printf("%d\n", ends(OPAQUE(0), large, OPAQUE(19999)));
}
