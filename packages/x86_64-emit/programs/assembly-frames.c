/* Inline assembly that takes the registers of the frame, or uses the stack. */
#include "check.h"

#define SPOIL "movq $-1,%%rbx; movq $-1,%%rbp; movq $-1,%%r12; movq $-1,%%r15; pcmpeqd %%xmm15,%%xmm15"
#define SPOILT "ebx", "rbp", "r12d", "r15", "ymm15", "ah", "st", "mm2", "cc"

NOINLINE static long spoils(long kept) {
  long cell = 5;
  asm volatile(SPOIL "; addq $1,%0" : "+m"(cell) : : SPOILT);
  return kept + cell;
}

NOINLINE static long spoils_frame_pointer(int count) {
  volatile long cells[count], cell = 5;
  cells[count - 1] = 7;
  asm volatile(SPOIL "; addq $1,%0" : "+m"(cell) : : SPOILT);
  register long lent asm("rbp") = count;
  asm volatile("leaq 100(%%rbp),%0" : "+r"(lent));
  return cells[count - 1] + cell + lent;
}

NOINLINE static long pushes(void) {
  volatile long cells[4] = {1, 2, 3, 4};
  asm volatile(".rept 16; pushq $0; .endr; addq $128,%%rsp" : : : "memory");
  return cells[0] + cells[1] + cells[2] + cells[3];
}

asm(".text; misalignment: leaq 8(%rsp),%rax; andl $15,%eax; ret");

NOINLINE static long calls(void) {
  long out;
  asm volatile("call misalignment" : "=a"(out));
  return out;
}

register u64 stack_pointer asm("rsp");

NOINLINE static int names_stack_pointer(void) {
  volatile char local = 1;
  u64 copy;
  asm volatile("movq %%rsp,%1" : "+r"(stack_pointer), "=r"(copy));
  return copy == stack_pointer && (u64)&local - copy < 256 && local;
}

NOINLINE static int jumps(int value) {
  FILL_REGISTERS
  asm goto("subl $1,%0; jz %l[zero]; js %l[negative]" : "+b"(value) : : "cc", "r12" : negative, zero);
  CHECK_REGISTERS
  return value;
zero:
  CHECK_REGISTERS
  return 100 + value;
negative:
  return value * 2;
}

NOINLINE long halved(long value) { return value / 2; }

/* It finds its return address on top of the stack, and calls with the alignment that it makes itself. */
__attribute__((naked)) static long bare(long value, void **from) {
  asm("movq (%rsp),%rax; movq %rax,(%rsi); pushq %rdi; call halved; popq %rdi");
  asm("leaq %c0(%%rax,%%rdi),%%rax; ret" : : "i"(100));
}

NOINLINE static void naked(void) {
  unsigned char *from;
  CHECK(bare(8, (void **)&from) == 112);
  CHECK(from[-5] == 0xe8);
}

int main(void) {
  naked();
  FILL_REGISTERS
  CHECK(spoils(OPAQUE(10)) == 16);
  CHECK(spoils_frame_pointer(OPAQUE(3)) == 116);
  CHECK(pushes() == 10);
  CHECK(calls() == 0);
  CHECK(names_stack_pointer());
  CHECK(jumps(OPAQUE(8)) == 7 && jumps(OPAQUE(1)) == 100 && jumps(OPAQUE(-4)) == -10);
  CHECK_REGISTERS
  puts("done");
}
