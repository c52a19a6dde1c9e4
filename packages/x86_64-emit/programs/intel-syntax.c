/* Under -masm=intel, as in Rust's asm!, each kind of operand is spelt in Intel's syntax. */
#include "check.h"

static long cell = 4;
static long twice(long value) { return 2 * value; }
register u64 stack_pointer asm("rsp");

NOINLINE static long operands(long *cells, long index) {
  long out, local = 1000;
  asm("{att|mov %0,%1; add %0,%2; add %0,%3; add %b0,%4; add %0,%5; add %0,%a6}"
      : "=&r"(out) : "m"(cells[index - 1]), "m"(cell), "i"(100), "q"((char)index), "m"(local), "i"(&cell));
  return out;
}

NOINLINE static int is_odd(int value) {
  asm goto("test %0,1; jnz %l[odd]" : : "r"(value) : "cc" : odd);
  return 0;
odd:
  return 1;
}

int main(void) {
  CHECK(operands((long[]){10, 20}, OPAQUE(2)) == 1130);
  CHECK(is_odd(OPAQUE(3)) && !is_odd(OPAQUE(4)));
  long out, in = 21;
  asm volatile("call %c3" : "=a"(out), "+D"(in), "+r"(stack_pointer) : "i"(twice) : "rcx", "rdx", "rsi", "r8", "r9", "r10", "r11");
  CHECK(out == 42);
  _Bool less;
  double real = OPAQUE(4.0);
  asm("fsqrt; cmp %2,%3" : "+t"(real), "=@ccl"(less) : "r"(out), "i"(43));
  CHECK(real == 2 && less);
  puts("done");
}
