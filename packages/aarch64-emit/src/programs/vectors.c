// Vectors and their aggregates, passed between our code and a peer's. Each side calls the other.
#include "check.h"
#include <arm_neon.h>
#include <stdarg.h>

#define BOTH(result, name, ...) result THEIRS(name)(__VA_ARGS__); result OWN(name)(__VA_ARGS__)

typedef struct { int32x4_t integers; float32x4_t floats; } Mixed;
typedef struct { uint8x8_t bytes; double scalar; } NotAlike;
typedef int Wide __attribute__((vector_size(32)));
typedef char Tiny __attribute__((vector_size(4)));

BOTH(int16x4_t, narrow, int16x4_t a, double between, int16x4_t b) { return a - b + (short)between; }
BOTH(Mixed, mixed, float first, Mixed m) { return (Mixed){m.integers + 1, m.floats * first}; }
BOTH(NotAlike, not_alike, NotAlike n) { return (NotAlike){n.bytes + 1, n.scalar * 2}; }
BOTH(uint8x8x3_t, three, uint8x8x3_t t) { return (uint8x8x3_t){{t.val[2], t.val[0], t.val[1]}}; }
BOTH(void, wide, Wide a, Wide *out) { *out = a + a; }
BOTH(int, tiny, Tiny a) { return a[0] + 10 * a[3]; }

// The second aggregate doesn't fit, so it and all after it go on the stack.
BOTH(int32x4_t, crowded, int32x4x4_t a, int32x4_t b, int32x4x4_t c, int32x2_t d, int32x4_t e, int32x2x3_t f) {
  return a.val[3] + 2 * b + 3 * c.val[0] + 4 * c.val[3] + 5 * e + vcombine_s32(d, f.val[2]);
}

BOTH(int, variadic, int count, ...) {
  va_list list;
  int sum = 0;
  va_start(list, count);
  while (count-- > 0) {
    sum += va_arg(list, int32x2_t)[1];
    sum += va_arg(list, int32x4x2_t).val[1][3];
    sum += va_arg(list, int32x4_t)[2];
  }
  va_end(list);
  return sum;
}

// It leaves the low halves of v8-v15 as they were, and no more.
BOTH(void, spoil, void) {
  __asm__ volatile(".irp n,8,9,10,11,12,13,14,15\n\tins v\\n\\().d[1], xzr\n\t.endr");
}

#ifdef __clang__
// A list of registers, in a function whose Machine is not that of its callee.
__attribute__((preserve_all, noinline)) static int woven(const int *memory) {
  int32x4x2_t read = vld2q_s32(memory);
  THEIRS(spoil)();
  return read.val[1][3];
}
#else
#define woven(memory) (memory)[7]
#endif

BOTH(void, check, int one) {
  int32x4_t v = {one, 2, 3, 4};
  int32x2_t h = {10, 20 * one};
  uint8x8_t b = vdup_n_u8(one);
  CHECK(THEIRS(narrow)((int16x4_t){1, 2, 3, 40}, 5, (int16x4_t){1, 1, 1, one})[3] == 44);
  Mixed m = THEIRS(mixed)(2, (Mixed){v, {1, 2, 3, 4}});
  CHECK(m.integers[3] == 5 && m.floats[3] == 8);
  NotAlike n = THEIRS(not_alike)((NotAlike){b, 4});
  CHECK(n.bytes[7] == 2 && n.scalar == 8);
  uint8x8x3_t t = THEIRS(three)((uint8x8x3_t){{b, b + 1, b + 2}});
  CHECK(t.val[0][7] == 3 && t.val[1][7] == 1 && t.val[2][7] == 2);
  Wide w;
  THEIRS(wide)((Wide){1, 2, 3, 4, 5, 6, 7, 8 * one}, &w);
  CHECK(w[0] == 2 && w[7] == 16);
  CHECK(THEIRS(tiny)((Tiny){one, 2, 3, 4}) == 41);
  int32x4x4_t four = {{v, v + 1, v + 2, v + 3}};
  int32x4_t sum = THEIRS(crowded)(four, v, four, h, v, (int32x2x3_t){{h, h, h + 1}});
  CHECK(sum[0] == 40 && sum[3] == 96);
  int32x4x2_t two = {{v, v + 1}};
  CHECK(THEIRS(variadic)(3, h, two, v, h, two, v, h, two, v) == 84);

  // Lists of registers, with values that live across a call.
  int memory[16];
  vst4q_s32(memory, four);
  int32x4x3_t read = vld3q_s32(memory);
  THEIRS(spoil)();
  CHECK(vaddvq_s32(read.val[0] + read.val[1] * 2 + read.val[2] * 3 + v) == 96);
  CHECK(woven(memory) + v[3] == 9);
}

#ifndef PEER
int main(int argc, char **argv) {
  our_check(argc);
  peer_check(argc);
  puts("done");
}
#endif
