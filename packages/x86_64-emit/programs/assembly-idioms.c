/* Inline assembly as system headers and libraries use it. */
#include "check.h"
#include <cpuid.h>
#include <fenv.h>
#include <fpu_control.h>
#include <sys/io.h>
#include <sys/syscall.h>
#include <unistd.h>

/* It needs a privilege, so it is only assembled. */
void ports(unsigned short port, void *buffer) {
  outb(inb(0x60), port), outw_p(inw(port), 0x80), outl(inl(port), 0xcf8), insb(port, buffer, 4), outsl(port, buffer, 1);
}

NOINLINE static long system_call(long number, long a, long b, long c, long d) {
  register long fourth asm("r10") = d;
  asm volatile("syscall" : "+a"(number) : "D"(a), "S"(b), "d"(c), "r"(fourth) : "rcx", "r11", "memory");
  return number;
}

NOINLINE static void long_arithmetic(u64 a, u64 b) {
  u64 high, low, quotient, remainder, zeros;
  asm("mul{q} %3" : "=a"(low), "=d"(high) : "%0"(a), "rm"(b));
  CHECK(((u128)high << 64 | low) == (u128)a * b);
  asm("add{q} {%5,%1|%1,%5}\n\tadc{q} {%3,%0|%0,%3}" : "=r"(high), "=&r"(low) : "0"(high), "rme"(0ul), "%1"(low), "rme"(5ul));
  asm("div{q} %4" : "=a"(quotient), "=d"(remainder) : "0"(low), "1"(high), "rm"(b));
  CHECK(quotient == a && remainder == 5);
  asm("bsr{q} {%1,%0|%0,%1}" : "=r"(zeros) : "rm"(b));
  CHECK(zeros == 40);
}

/* A tracer's probe: the text of each operand goes into a note. */
NOINLINE static long probed(long value, short *pointer) {
  asm volatile("990: nop\n.pushsection .note.probes,\"?\",\"note\"\n.8byte 990b\n.asciz \"%n0@%1 %n2@%3 %4\"\n.popsection"
               : : "n"(8), "nor"(value), "n"(2), "nor"(*pointer), "nor"(12));
  return value + *pointer;
}

/* A request to a binary translator, which does nothing on a real processor. */
NOINLINE static u64 request(u64 otherwise) {
  volatile u64 arguments[6] = {0x1001};
  u64 answer;
  asm volatile("rolq $3,%%rdi; rolq $13,%%rdi; rolq $61,%%rdi; rolq $51,%%rdi; xchgq %%rbx,%%rbx"
               : "=d"(answer) : "a"(&arguments[0]), "0"(otherwise) : "cc", "memory");
  return answer;
}

NOINLINE static int counts_down(int count) {
  int rounds = 0;
  for (int i = 0; i < 2; i++) asm(".Lagain%=: inc{l} %0; dec{l} %1; jg .Lagain%=" : "+r"(rounds), "+r"(count));
  return rounds;
}

int main(void) {
  unsigned a, b, c, d;
  CHECK(__get_cpuid(1, &a, &b, &c, &d) && (d & bit_SSE2));
  CHECK(__get_cpuid_max(0, &b) > 1 && b != 0);
  CHECK(system_call(SYS_getpid, 0, 0, 0, 0) == getpid());
  long_arithmetic(OPAQUE(0xfedcba9876543210), OPAQUE(0x12345678901));
  CHECK(probed(OPAQUE(5), &(short){6}) == 11);
  CHECK(request(OPAQUE(9)) == 9);
  CHECK(counts_down(OPAQUE(3)) == 4);

  fpu_control_t word;
  unsigned control;
  fesetround(FE_UPWARD);
  _FPU_GETCW(word);
  asm volatile("stmxcsr %0" : "=m"(control));
  CHECK((word & 0xc00) == _FPU_RC_UP && (control >> 13 & 3) == 2);

  char text[8] = "", *to = text;
  const char *from = "copied";
  u64 count = 7;
  asm("rep movsb" : "+D"(to), "+S"(from), "+c"(count), "=m"(text) : : "memory");
  CHECK(strcmp(text, "copied") == 0 && to == text + 7 && count == 0);
  puts("done");
}
