/* Operands of inline assembly that don't simply fit a register: in memory if they like, tied, odd, wide or vectors. */
#include "common.h"

typedef int four __attribute__((vector_size(16)));
typedef short halves __attribute__((vector_size(8)));
typedef struct { short low, high; } pair;

#ifdef __x86_64__
#define INCREMENT "incl %0"
#define DOUBLE_LANES "paddd %0, %0"
#define DOUBLE_HALVES "paddw %0, %0"
#define VECTOR "x"
#define JUMP_IF_ZERO(value, label) "test " value ", " value "; jz " label
#define ADDRESS "lea %c1(%%rip), %0"
#define SYMBOL "i"
#else
#define INCREMENT "add %w0, %w0, #1"
#define DOUBLE_LANES "add %0.4s, %0.4s, %0.4s"
#define DOUBLE_HALVES "add %0.4h, %0.4h, %0.4h"
#define VECTOR "w"
#define JUMP_IF_ZERO(value, label) "cbz " value ", " label
#define ADDRESS "adr %0, %1"
#define SYMBOL "S"
#endif

static long target;

/* A vector of 16 bytes travels in a vector register. */
NOINLINE four doubled(four lanes) {
  __asm__(DOUBLE_LANES : "+" VECTOR(lanes));
  return lanes;
}

/* The outputs need work after the text, on each edge, and the edges meet again. */
NOINLINE int jumping(four lanes, long count, int *total) {
  int turns = 0;
again:
#if __clang_major__ == 16 /* It drops the outputs on the way to a label. */
  lanes *= 2;
  if (count == 0) goto done;
#else
  __asm__ goto(DOUBLE_LANES ";" JUMP_IF_ZERO("%1", "%l[done]") : "+" VECTOR(lanes) : "r"(count) : "cc" : done);
#endif
  *total += lanes[1];
  turns++;
  if (--count != 5) goto again;
done:
  return lanes[3] + turns;
}

int main(void) {
  int count = OPAQUE(4);
  pair both = {OPAQUE(-1), 7};
  __asm__(INCREMENT : "+rm"(count));
  __asm__(INCREMENT : "+r,r"(count));
  __asm__(INCREMENT : "+g"(both));
  printf("%d %d %d\n", count, both.low, both.high);

  four (*volatile through)(four) = doubled;
  four lanes = through((four){1, 2, 3, count});
  halves shorts = {OPAQUE(-3), 4, 5, 6};
  __asm__(DOUBLE_HALVES : "+" VECTOR(shorts));
  printf("%d %d %d %d\n", lanes[0], lanes[3], shorts[0], shorts[3]);

  int total = 0;
  int early = jumping(lanes, OPAQUE(7), &total), late = jumping(lanes, OPAQUE(2), &total);
  printf("%d %d %d\n", early, late, total);

  long *address;
  __asm__(ADDRESS : "=r"(address) : SYMBOL(&target));
  _Bool truth = OPAQUE(1);
  __asm__("nop" : "+r"(truth));
  printf("%d %d\n", address == &target, truth);

  u128 wide = (u128)OPAQUE(5) << 64 | 9;
#ifdef __x86_64__
  __asm__("xchg %%rax, %%rdx" : "+A"(wide));
#else
  __asm__("ext %0.16b, %0.16b, %0.16b, #8" : "+w"(wide));
#endif
  printf("%d %d\n", (int)(wide >> 64), (int)wide);
}
