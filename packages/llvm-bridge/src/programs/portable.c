#include "pressure.h"
#include <setjmp.h>
#include <stdarg.h>
#include <string.h>

#if defined __x86_64__
#define JUMP_IF_ZERO "xor %k0, %k0; test %1, %1; jz %l2; inc %0"
#define ADD_TWICE "add %1, %0; add %1, %0"
#elif defined __aarch64__
#define JUMP_IF_ZERO "mov %0, 0; cbz %1, %l2; add %0, %0, 1"
#define ADD_TWICE "add %0, %0, %1; add %0, %0, %1"
#else
#define JUMP_IF_ZERO "li %0, 0; beqz %1, %l2; addi %0, %0, 1"
#define ADD_TWICE "add %0, %0, %1; add %0, %0, %1"
#endif

static jmp_buf back;
APART void touch(void *p) { __asm__ volatile("" : : "r"(p) : "memory"); }
APART void leap(unsigned long n) { longjmp(back, n | 1); }

APART unsigned long returns_twice(unsigned long sum) {
  EACH(DECLARE)
  if (setjmp(back) == 0) {
    unsigned long sum = seed;
    EACH(DECLARE) EACH(STIR) touch(0); EACH(GATHER)
    leap(sum);
  }
  EACH(GATHER)
  return sum;
}

/* The def of `kept` runs again between the last `setjmp` and the `longjmp`. */
APART unsigned long next(unsigned long *count) { return ++*count * seed; }
APART void leap_at(unsigned long n, unsigned long last) { if (n == last) leap(n); }
APART unsigned long returns_in_a_loop(unsigned long count) {
  unsigned long kept, last = (count + 3) * seed;
  do {
    unsigned long fresh = next(&count);
    leap_at(fresh, last);
    kept = fresh;
  } while (setjmp(back) == 0);
  return kept;
}

APART unsigned long assembly(unsigned long sum) {
  EACH(DECLARE)
  for (int i = 0; i < 9; i++) {
    unsigned long taken, same = sum;
    __asm__(ADD_TWICE : "+&r"(sum) : "r"(same) : "cc");
    if (i & 1) goto joined;
    __asm__ goto(JUMP_IF_ZERO : "=&r"(taken) : "r"(sum & 4) : "cc" : zero);
    sum += taken;
    touch(0);
  zero:
    sum += v3;
  joined:
    EACH(STIR)
  }
  EACH(GATHER)
  return sum;
}

APART unsigned long dispatch(unsigned long sum) {
  static const void *const labels[] = {&&add, &&call, &&pick};
  int fuel = 60;
  EACH(DECLARE)
  goto *labels[seed % 3];
add:
  sum += v1 + v7;
  goto *labels[--fuel > 0 ? fuel % 3 : 1];
call:
  touch(0);
  EACH(STIR)
  if (fuel > 0) goto *labels[--fuel % 3];
  EACH(GATHER)
  return sum;
pick:
  switch (sum % 16) {
#define CASE(n) case n: sum ^= v##n; if (n % 3) break;
    EACH(CASE)
  }
  goto *labels[sum >> 3 & 1];
}

/* Its small locals lie far from the stack pointer, where llc addresses them from one another. */
APART unsigned long far_locals(unsigned long sum) {
  volatile char first[3];
  volatile long second[3];
  volatile short third;
  volatile int fourth[5];
  char huge[70000];
  EACH(DECLARE)
  first[1] = sum, second[0] = v1, second[2] = v2, third = v3, fourth[4] = v4, fourth[0] = v5;
  touch(huge), touch((void *)first), touch((void *)second), touch((void *)&third), touch((void *)fourth);
  volatile int *volatile through = fourth;
  sum += first[1] + second[0] + second[2] + third + through[4] + through[0];
  EACH(GATHER)
  return sum;
}

APART unsigned long moving_stack(unsigned long sum, int length) {
  _Alignas(64) char aligned[64];
  char grown[length];
  EACH(DECLARE)
  memset(aligned, 3, 64), memset(grown, 5, length), touch(aligned), touch(grown);
  sum += aligned[63] + grown[length - 1] + (unsigned long)aligned % 64;
  EACH(GATHER)
  return sum;
}

APART double variadic(int count, ...) {
  va_list list;
  double sum = 0;
  va_start(list, count);
  while (count--) sum += va_arg(list, double), sum *= va_arg(list, long);
  va_end(list);
  return sum;
}

APART unsigned long stack_arguments(long a, int b, char c, long d, long e, long f, long g, short h, long i, int j, long k) {
  unsigned long sum = variadic(5, 1.5, a, 2.5, d, .5, e, 3., f, 4., g);
  EACH(DECLARE) touch(0); EACH(STIR) EACH(GATHER)
  return sum + b + c + h + i * j + k;
}

APART long double halve(long double x) { return x / 2; }
APART unsigned long long_doubles(int count) {
#define REAL(n) long double r##n = seed + n;
#define BLEND(n) r##n = r##n / 2 + total; total += r##n > 9000 ? r##n / 64 : (float)r##n;
  long double total = 1;
  EACH(REAL)
  while (count--) { EACH(BLEND) total = halve(total) / 1024; }
  return total * 1000;
}

APART unsigned long narrow(unsigned long sum) {
  EACH(DECLARE)
  for (int i = 0; i < 9; i++) {
    unsigned char byte = v2 >> 8, divisor = v4 | 1;
    sum += byte % divisor + (unsigned char)(v5 >> 8) + (unsigned)(v6 + v7) + ((unsigned)v8 << (v9 & 31));
    sum ^= (unsigned __int128)v10 * v11 >> 64 ^ (v12 < v13 ? 0 : v14 / (v15 | 1));
    EACH(STIR)
  }
  EACH(GATHER)
  return sum;
}

#ifndef __riscv
__attribute__((preserve_most))
#endif
APART void keeps_most(unsigned long *p) { printf("%lx\n", ++*p); }
static __thread unsigned long local = 7;
APART unsigned long other_masks(unsigned long sum) {
  double real = seed;
  EACH(DECLARE) keeps_most(&local); sum += local * real; EACH(GATHER)
  return sum;
}

int main(void) {
  SHOW(returns_twice(seed));
  SHOW(returns_in_a_loop(seed));
  SHOW(assembly(seed));
  SHOW(dispatch(seed));
  SHOW(far_locals(seed));
  SHOW(moving_stack(seed, seed % 100));
  SHOW(stack_arguments(seed, 2, 3, seed % 7, 5, 6, 7, 8, seed, 10, 11));
  SHOW(long_doubles(seed % 7));
  SHOW(narrow(seed));
  SHOW(other_masks(seed));
}
