// Under -ffixed-x15, -x18 and -x20, what the program keeps there is never disturbed.
#include "check.h"

register long first asm("x15"), second asm("x18"), third asm("x20");
register char *stack asm("sp");

APART static long sum(void) { return first + second + third; }
APART static void raise_third(void) { third += 100; }
APART __attribute__((preserve_most)) static void raise_first(void) { first += sum(); }

APART static long busy(void) {
  long total;
  UNDER_PRESSURE(raise_third(); raise_first(); total = sum());
  return total;
}

int main(void) {
  long before = third;
  first = 1, second = 2, third = 3;
  long total = busy(), after = third;
  asm volatile("add x20, x20, #1" : "+r"(third));
  long stepped = third;
  third = before;
  CHECK(total == 212 && after == 103 && stepped == 104);
  char here;
  CHECK((unsigned long)(&here - stack) < 4096);
  puts("done");
}
