/* long double as arguments and results: among others, variadic, in structs, complex, ignored and atomic. */
#include "common.h"
#include <complex.h>
#include <stdarg.h>

typedef struct { long double value; } Wrapped;
typedef struct { char tag; long double low, high; } Range;

NOINLINE long double many(int a, long double b, double c, long double d, long e, long f, long g, long h, long i, long j, long double k,
                          long double l, long double m, long double n, long double o, long double p, char q, long double r) {
  return ((((((a + b) * 2 + c) * 2 + d) * 2 + e + f + g + h + i + j + k) * 2 + l - m) * 2 + n - o) * 2 + p + q + r;
}

NOINLINE long double total(const char *kinds, ...) {
  va_list list;
  va_start(list, kinds);
  long double sum = 0;
  for (; *kinds; kinds++) sum = sum * 2 + (*kinds == 'L' ? va_arg(list, long double) : *kinds == 'd' ? va_arg(list, double) : va_arg(list, int));
  va_end(list);
  return sum;
}

NOINLINE Wrapped halved(int times, Wrapped given) {
  while (times--) given.value /= 2;
  return given;
}

NOINLINE Range widened(Range range, long double by) {
  return (Range){range.tag + 1, range.low - by, range.high + by};
}

NOINLINE long double complex turned(long double complex point) {
  return point * (2 + I);
}

static volatile int calls;
NOINLINE long double counted(void) {
  return ++calls;
}
NOINLINE long double passed_on(void) {
  return counted();
}
/* The x87 has room for eight results that nobody takes. */
NOINLINE void dropped(void) {
  counted();
}

static long double (*volatile pointer)(void) = passed_on;
static _Atomic long double shared = 1.5L;

int main(void) {
  printf("%.2Lf\n", many(1, 2.5L, 3, 4.25L, 5, 6, 7, 8, 9, 10, 11.5L, 12, 13, 14, 15, 16, 17, 18.75L));
  printf("%.2Lf\n", total("LiLdLiiiiiLiLLLLLL", 1.5L, 2, 3.0L, 4.0, 5.0L, 6, 7, 8, 9, 10, 11.0L, 12, 1.0L, 2.0L, 3.0L, 4.0L, 5.0L, 6.25L));
  printf("%.3Lf\n", halved(OPAQUE(3), (Wrapped){21}).value);
  Range range = widened((Range){'a', 1, 2}, OPAQUE(0.25L));
  printf("%c %.2Lf %.2Lf\n", range.tag, range.low, range.high);
  for (int i = 0; i < 20; i++) {
    dropped();
    pointer();
    mix_real(creall(turned(i)));
    mix_real(cimagl(turned(i)));
  }
  show("parts");
  long double complex point = turned(OPAQUE(3.0L) + 4 * I);
  printf("%.1Lf %.1Lf %.0Lf\n", creall(point), cimagl(point), pointer());
  shared = shared * 3;
  printf("%.2Lf %.2Lf\n", (long double)shared, strtold("12.25", 0));
}
