// Inline assembly: each kind of constraint and modifier, and the registers that the back end keeps for itself.
#include "check.h"
#include <string.h>

typedef unsigned Words __attribute__((vector_size(16)));
typedef unsigned char Bytes __attribute__((vector_size(8)));
long table[2] = {11, 22};

APART static void constants(long x) {
  long r;
  int w;
  asm("add %0, %1, %2" : "=r"(r) : "r"(x), "I"(0x5000)); CHECK(r == 0x5006);
  asm("sub %0, %1, %n2" : "=r"(r) : "r"(x), "J"(-4)); CHECK(r == 2);
  asm("orr %w0, %w1, %2" : "=r"(w) : "r"((int)x), "K"(0xf0f0f0f0)); CHECK(w == (int)0xf0f0f0f6);
  asm("orr %0, %1, %2" : "=r"(r) : "r"(x), "L"(~0xffL)); CHECK(r == (~0xffL | 6));
  asm("mov %w0, %1" : "=r"(w) : "M"(0xffff1234)); CHECK(w == (int)0xffff1234);
  asm("mov %0, #%c1" : "=r"(r) : "N"(0x1234L << 48)); CHECK(r == 0x1234L << 48);
  asm("add %0, %1, %2" : "=r"(r) : "r"(x), "Ir"(0x12345L)); CHECK(r == 0x1234b);
  asm("orr %w0, %w1, %w2" : "=r"(w) : "r"(5), "rZ"(0)); CHECK(w == 5);
  asm("orr %0, %1, %x2" : "=r"(r) : "z"(0L), "r"(x)); CHECK(r == 6);
  asm("adrp %0, %1\n\tldr %0, [%0, :lo12:%1]" : "=r"(r) : "S"(&table[1])); CHECK(r == 22);
}

APART static void floats(double d, float f) {
  asm("fadd %d0, %d0, %d0" : "+w"(d)); CHECK(d == 3);
  asm("fmul %s0, %s1, %1.s[0]" : "=y"(f) : "x"(f)); CHECK(f == 6.25);
  long bits;
  asm("mov %0, %1" : "=r"(bits) : "r"(d)); CHECK(bits == 0x4008L << 48);
  int count;
  asm("cnt %0.8b, %1.8b\n\taddv %b0, %0.8b" : "=w"(count) : "w"(seeds[1])); CHECK(count == 2);
  asm("fcvt %h0, %s0\n\tfcvt %s0, %h0" : "+w"(f)); CHECK(f == 6.25);
  Words words = {1, 2, 3, (unsigned)seeds[0]};
  asm("add %0.4s, %0.4s, %0.4s" : "+w"(words)); CHECK(words[0] == 2 && words[3] == 12);
  Bytes bytes = {1, 2, 3, 4, 5, 6, 7, 8};
  asm("rev64 %0.8b, %0.8b" : "+w"(bytes)); CHECK(bytes[0] == 8 && bytes[7] == 1);
  long double wide = d, copy;
  asm("str %q1, %0" : "=Q"(copy) : "w"(wide)); CHECK(copy == 3);
}

APART static void memory(long *cell) {
  long old, far[9000];
  int failed;
  asm volatile("1: ldxr %0, %2\n\tadd %0, %0, #1\n\tstxr %w1, %0, %2\n\tcbnz %w1, 1b"
               : "=&r"(old), "=&r"(failed), "+Q"(*cell));
  CHECK(old == 23 && *cell == 23);
  asm("str %1, %0" : "=m"(far[8999]) : "r"(old)); CHECK(far[8999] == 23);
  asm("ldr %0, %a1" : "=r"(old) : "r"(table) : "memory"); CHECK(old == 11);
}

#define FLAG(name, holds) { int r; asm("cmp %1, %2" : "=@cc" #name(r) : "r"(a), "r"(b)); CHECK(r == (holds)); }
APART static void flags(long a, long b) {
  unsigned long c = a, d = b;
  long difference;
  int overflows = __builtin_sub_overflow(a, b, &difference);
  FLAG(eq, a == b) FLAG(ne, a != b) FLAG(lt, a < b) FLAG(le, a <= b) FLAG(gt, a > b) FLAG(ge, a >= b)
  FLAG(cs, c >= d) FLAG(hs, c >= d) FLAG(cc, c < d) FLAG(lo, c < d) FLAG(hi, c > d) FLAG(ls, c <= d)
  FLAG(mi, difference < 0) FLAG(pl, difference >= 0) FLAG(vs, overflows) FLAG(vc, !overflows)
}

APART static long named(long x) {
  register long a asm("x16") = x, b asm("x17") = 2, c asm("x18") = 3, d asm("x30") = 4, e asm("x19") = 5;
  register double f asm("d8") = 6;
  asm("add x16, x16, x17; add x18, x18, x19; fcvtzs x17, d8; add x30, x30, x17"
      : "+r"(a), "+r"(b), "+r"(c), "+r"(d) : "r"(e), "w"(f));
  return a * 10000 + c * 100 + d;
}

APART static long frame_pointer(long x) {
  register long fp asm("x29") = x;
  asm("add x29, x29, #1" : "+r"(fp));
  return fp + (__builtin_return_address(0) == 0);
}

APART static long stack_pointer(void) {
  register long sp asm("sp");
  asm volatile("" : "=r"(sp));
  return sp;
}

#define SPOIL(n) "mov x" #n ", #-1\n\tmovi v" #n ".2d, #-1\n\t"
#define NAMES(n) "x" #n, "v" #n,
#define TEN(m, p) m(p##0) m(p##1) m(p##2) m(p##3) m(p##4) m(p##5) m(p##6) m(p##7) m(p##8) m(p##9)
#define ALL(m) TEN(m, ) TEN(m, 1) TEN(m, 2) m(30)
APART static void spoils_link(void) { asm volatile("bl 1f\n1:" ::: "lr"); }
APART static void spoils_all(void) { asm volatile(ALL(SPOIL) ::: ALL(NAMES) "cc"); }
APART static void spoils_all_under_pressure(void) {
  volatile char large[5000];
  large[0] = 1;
  UNDER_PRESSURE(asm volatile(ALL(SPOIL) ::: ALL(NAMES) "memory"));
  CHECK(large[0] == 1);
}

APART static int jumps(int x) {
  asm goto("subs %w0, %w0, #1; b.eq %l[zero]; tbnz %w0, #31, %l[negative]" : "+r"(x) :: "cc" : zero, negative);
  return x;
zero:
  return 100;
negative:
  return x * 2;
}

// Neither a `tbz` nor a `cbz` reaches across the text.
APART static long across(long x, volatile long *port) {
  if (x & 4) asm volatile("b 1f; .skip 40000; 1: add %0, %0, #1" : "+r"(x));
  while (*port) asm volatile("b 1f; .skip 1100000; 1: str xzr, %0" : "=m"(*port));
  return x;
}

// The text reads the pointer, so its step may not join the load before it.
APART static long steps(const long *p, const long *end) {
  long total = 0;
  for (; p != end; p++) {
    total += *p;
    asm volatile("ldr x16, [%1]; add %0, %0, x16" : "+r"(total) : "r"(p) : "x16");
  }
  return total;
}

__attribute__((target("arch=armv8.3-a+crc"))) APART static unsigned extensions(unsigned *cell) {
  unsigned r;
  asm volatile("ldadd %w2, %w0, %1; crc32b %w0, %w0, wzr; fjcvtzs wzr, d0" : "=r"(r), "+Q"(*cell) : "r"(2) : "cc");
  return r;
}

int main(void) {
  constants(seeds[0]);
  floats(seeds[0] / 4.0, (seeds[1] + 1) / 4.0f);
  memory(&table[1]);
  static volatile long values[] = {0, 1, -1, 0x7fffffffffffffff};
  for (int i = 0; i < 16; i++) flags(values[i / 4], values[i % 4]);
  UNDER_PRESSURE(CHECK(named(seeds[0]) == 80810); spoils_link(); spoils_all());
  spoils_all_under_pressure();
  CHECK(frame_pointer(seeds[0]) == 7);
  char here;
  CHECK((unsigned long)((long)&here - stack_pointer()) < 20000);
  CHECK(jumps(seeds[0]) == 5 && jumps(values[1]) == 100 && jumps(values[2]) == -4);
  volatile long port = 1;
  CHECK(across(seeds[0], &port) == 7 && across(seeds[1], &port) == 9 && port == 0);
  CHECK(steps(table, table + seeds[0] / 3) == 68);
  unsigned cell = 1;
  CHECK(extensions(&cell) == 0x77073096 && cell == 3);
  puts("done");
}
