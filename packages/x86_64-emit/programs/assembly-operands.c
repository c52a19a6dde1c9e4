/* Each constraint code and modifier of inline assembly. */
#include "check.h"

static long table[4] = {10, 20, 30, 40};
static long twice(long value) { return 2 * value; }

NOINLINE static void registers(void) {
  FILL_REGISTERS
  u64 value = OPAQUE(0x1122334455667788ul), out;
  asm("movzbl %b1,%k0" : "=r"(out) : "q"(value));
  CHECK(out == 0x88);
  asm("movzwl %w1,%k0" : "=R"(out) : "l"(value));
  CHECK(out == 0x7788);
  asm("movzbl %h1,%k0" : "=R"(out) : "Q"(value));
  CHECK(out == 0x77);
  unsigned short half = value;
  asm("xchgb %b0,%h0" : "+Q"(half));
  CHECK(half == 0x8877);
  unsigned char byte = value;
  asm("incb %0" : "+q"(byte));
  CHECK(byte == 0x89);
  asm("movq %q1,%0; movl %k0,%k0" : "=r"(out) : "r"((unsigned)value));
  CHECK(out == 0x55667788);
  asm("leaq (%%rax,%%rbx),%0; addq %%rcx,%0; addq %%rdx,%0; addq %%rsi,%0; addq %%rdi,%0"
      : "=&r"(out) : "a"(1ul), "b"(2ul), "c"(4ul), "d"(8ul), "S"(16ul), "D"(32ul));
  CHECK(out == 63);
  asm("movq %%%V1,%0" : "=r"(out) : "r"(value));
  CHECK(out == value);
  asm("movq %a1,%0" : "=r"(out) : "r"(&table[1]));
  CHECK(out == 20);
  u128 product;
  asm("mulq %2" : "=A"(product) : "a"(value), "r"(256ul));
  CHECK(product == (u128)value * 256);
  register unsigned char high asm("ch") = byte, next asm("dh");
  asm("movb %%ch,%%dh; incb %0" : "=r"(next) : "r"(high));
  CHECK(next == 0x8a && byte == 0x89);
  register unsigned char first asm("ah") = byte;
  asm("movzbl %%ah,%k0" : "=R"(out) : "r"(first));
  CHECK(out == 0x89);
  CHECK_REGISTERS
}

NOINLINE static void vectors(void) {
  double real = OPAQUE(1.5), sum;
  u64 bits;
  asm("addsd %2,%0" : "=x"(sum) : "0"(real), "xm"(2.0));
  CHECK(sum == 3.5);
  asm("movq %1,%0" : "=r"(bits) : "r"(real));
  CHECK(bits == 0x3ff8000000000000);
  asm("paddq %x0,%0" : "+v"(bits));
  CHECK(bits == 0x7ff0000000000000);
  asm("movsd %%xmm0,%0" : "=x"(sum) : "Yz"(real));
  CHECK(sum == 1.5);
  typedef int Lanes __attribute__((vector_size(16)));
  Lanes lanes = {1, 2, 3, OPAQUE(4)};
  asm("pshufd $0x1b,%0,%0" : "+x"(lanes));
  CHECK(lanes[0] == 4 && lanes[3] == 1);
}

NOINLINE static void constants(void) {
  long out = 1;
  asm("shlq %1,%0; shlq %2,%0; addq %3,%0; shlq %4,%0" : "+r"(out) : "I"(3), "J"(33), "K"(-128), "M"(1));
  CHECK(out == ((1l << 36) - 128) * 2);
  asm("movl %1,%k0; andl %2,%k0; addq %3,%0; addq %4,%0" : "=&r"(out) : "Z"(0xfffffff0u), "L"(0xffff), "N"(200), "O"(127));
  CHECK(out == 0xfff0 + 327);
  asm("movabsq %1,%0; addq %2,%0; addq $%n3,%0; leaq %c3(%0),%0" : "=&r"(out) : "n"(1l << 40), "e"(-5l), "i"(7));
  CHECK(out == (1l << 40) - 5);
  /* Too large for the constant codes, so each takes a register. */
  asm("movq %1,%0; addq %2,%0" : "=&r"(out) : "er"(1l << 40), "Ir"(32l));
  CHECK(out == (1l << 40) + 32);
  asm("movq %c1(%%rip),%0; addq %a2,%0" : "=&r"(out) : "i"(&table[2]), "i"(table));
  CHECK(out == 40);
  long *address;
  asm("movq %1,%0" : "=r"(address) : "g"(&table[3]));
  CHECK(*address == 40);
}

NOINLINE static void memory(int index) {
  long local[4] = {1, 2, 3, 4}, out;
  asm("movq %1,%0; addq %H1,%0" : "=&r"(out) : "o"(*(long(*)[2]) & local[index]));
  CHECK(out == 5);
  asm("addq %1,%0" : "+m"(local[index]) : "r"(5l));
  asm("movq %1,%0" : "=m"(table[index]) : "ir"(77l));
  CHECK(local[1] == 7 && table[1] == 77);
  asm("movq %1,%0" : "=rm"(out) : "r"(9l));
  CHECK(out == 9);
  asm("movq %a1,%0" : "=r"(out) : "p"(&local[3]) : "memory");
  CHECK(out == 4);
}

#define FLAG(name, a, b) ({ _Bool holds; asm("cmpl %2,%1" : "=@cc" #name(holds) : "r"(OPAQUE(a)), "r"(b)); holds; })
#define OPPOSITES(name, a, b, c, d) CHECK(FLAG(name, a, b) && !FLAG(name, c, d) && !FLAG(n##name, a, b) && FLAG(n##name, c, d))

NOINLINE static void flags(void) {
  OPPOSITES(a, -1, 1, 1, 1), OPPOSITES(ae, 1, 1, 1, -1), OPPOSITES(b, 1, -1, 1, 1), OPPOSITES(be, 1, 1, -1, 1);
  OPPOSITES(c, 1, -1, 1, 1), OPPOSITES(e, 1, 1, 1, 2), OPPOSITES(z, 1, 1, 1, 2), OPPOSITES(s, 1, 2, 2, 1);
  OPPOSITES(g, 1, -1, 1, 1), OPPOSITES(ge, 1, 1, -1, 1), OPPOSITES(l, -1, 1, 1, 1), OPPOSITES(le, 1, 1, 1, -1);
  OPPOSITES(o, INT32_MIN, 1, 0, 1), OPPOSITES(p, 3, 0, 1, 0);
  u64 sum = OPAQUE(-1ul), carry;
  int zero;
  asm("addq %3,%0" : "+r"(sum), "=@ccc"(carry), "=@ccz"(zero) : "r"(1ul));
  CHECK(sum == 0 && carry == 1 && zero == 1);
}

/* Enough rounds to fill the x87's stack, if anything stayed there. */
NOINLINE static void x87(void) {
  for (int round = 0; round < 10; round++) {
    long double eight = OPAQUE(8.0L), out, other;
    double narrow = OPAQUE(6.25);
    float single;
    asm("fsqrt" : "+t"(narrow));
    CHECK(narrow == 2.5);
    asm("fld1" : "=t"(single));
    CHECK(single == 1);
    asm("fyl2x" : "=t"(out) : "0"(eight), "u"(5.0L) : "st(1)");
    CHECK(out == 15);
    asm("fscale" : "=t"(out) : "0"(3.0L), "u"(eight));
    CHECK(out == 768);
    asm("fxtract" : "=t"(out), "=u"(other) : "0"(eight * 1.5L));
    CHECK(out == 1.5 && other == 3);
    asm("fld %1; fadd %%st(0),%%st" : "=&t"(out) : "f"(eight));
    CHECK(out == 16);
    long whole;
    asm("fistpll %0" : "=m"(whole) : "t"(eight) : "st");
    CHECK(whole == 8);
    _Bool above;
    asm("fucomi %2,%1" : "=@cca"(above) : "t"(eight), "f"(narrow));
    CHECK(above);
  }
}

NOINLINE static void calls(void) {
  FILL_REGISTERS
  long out, in = 21;
#define CALL_CLOBBERS "rcx", "rdx", "rsi", "r8", "r9", "r10", "r11", "memory"
  asm volatile("call %P2" : "=a"(out), "+D"(in) : "i"(twice) : CALL_CLOBBERS);
  CHECK(out == 42);
  asm volatile("call %A2" : "=a"(out), "=D"(in) : "r"(twice), "1"(4l) : CALL_CLOBBERS);
  CHECK(out == 8);
  CHECK_REGISTERS
}

#define MOST_REGISTERS "rbx", "rcx", "rdx", "rsi", "rdi", "r8", "r9", "r10", "r11", "r12", "r13", "r14", "r15"
#define MOST_VECTORS "xmm1", "xmm2", "xmm3", "xmm4", "xmm5", "xmm6", "xmm7", "xmm8", "xmm9", "xmm10", "xmm11", "xmm12", "xmm13", "xmm14", "xmm15"

/* The clobbers leave too few registers, so what allows memory must go there. */
NOINLINE static void crowded(long one, long two, double half) {
  long sum, kept = one, other = two;
  asm("movq %1,%0; addq %2,%0; addq %3,%0; addq %4,%0"
      : "=&a"(sum) : "g"(one), "rm"(two), "rm"(1l << 40), "g"(4l) : MOST_REGISTERS);
  CHECK(sum == (1l << 40) + 7);
  asm("addq %2,%0; subq %2,%1" : "+rm"(kept), "+g"(other) : "a"(10l) : MOST_REGISTERS);
  CHECK(kept == 11 && other == -8);
  double real = half;
  asm("addsd %1,%0; addsd %2,%0" : "+&x"(real) : "xm"(half), "xm"(2.0) : MOST_VECTORS);
  CHECK(real == 3);
}

int main(void) {
  crowded(OPAQUE(1), OPAQUE(2), OPAQUE(0.5));
  registers(), vectors(), constants(), memory(OPAQUE(1)), flags(), x87(), calls();
  puts("done");
}
