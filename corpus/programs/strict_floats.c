/* Under FENV_ACCESS each operation follows the rounding mode and raises its own exceptions: no fewer, and no others. */
#include "common.h"
#include <fenv.h>
#include <float.h>
#include <math.h>
#pragma STDC FENV_ACCESS ON

static int raised(void) {
  return !!fetestexcept(FE_INVALID) | !!fetestexcept(FE_DIVBYZERO) << 1 | !!fetestexcept(FE_OVERFLOW) << 2 |
         !!fetestexcept(FE_INEXACT) << 3;
}

#define OBSERVE(mixer, expression) \
  do { \
    feclearexcept(FE_ALL_EXCEPT); \
    volatile __typeof__(expression) result = (expression); \
    mix(raised()); \
    mixer(result); \
  } while (0)

static const volatile double reals[] = {0, 1, -2.5, 0.1, 3e9, 0x1p63, 0x1.8p63, DBL_MAX, INFINITY, NAN};

NOINLINE static void of_two(double x, double y) {
  OBSERVE(mix, x < y);
  OBSERVE(mix, x >= y);
  OBSERVE(mix, x == y);
  OBSERVE(mix, x != y);
  OBSERVE(mix, isless(x, y));
  OBSERVE(mix_real, x + y);
  OBSERVE(mix_real, x / y);
  OBSERVE(mix_real, fmin(x, y));
  OBSERVE(mix_real, fmax(x, y));
}

NOINLINE static void of_one(double x) {
  OBSERVE(mix_real, rint(x));
  OBSERVE(mix_real, nearbyint(x));
  OBSERVE(mix_real, trunc(x));
  OBSERVE(mix_real, (float)x);
  if (isless(x, 0x1p62)) OBSERVE(mix, lrint(x));
  if (isgreaterequal(x, 0) && isless(x, 0x1p64)) {
    OBSERVE(mix, (u64)x);
    OBSERVE(mix, (u64)(float)x);
  }
}

/* Nothing reads the first quotient, the second has constant inputs, and the third must not run. */
NOINLINE static void with_no_result(double zero, int never) {
  feclearexcept(FE_ALL_EXCEPT);
  double unread = 1 / zero;
  printf("unread %d", raised());
  feclearexcept(FE_ALL_EXCEPT);
  volatile double third = 1.0 / 3.0;
  printf(", constant %d", raised());
  feclearexcept(FE_ALL_EXCEPT);
  third = never ? zero / zero : zero;
  printf(", skipped %d\n", raised());
}

int main(void) {
  static const int modes[] = {FE_TOWARDZERO, FE_TONEAREST, FE_UPWARD, FE_DOWNWARD};
  for (int mode = 0; mode < COUNT(modes); mode++) {
    fesetround(modes[mode]);
    printf("FLT_ROUNDS %d\n", FLT_ROUNDS);
    for (int i = 0; i < COUNT(reals); i++) for (int j = 0; j < COUNT(reals); j++) of_two(reals[i], reals[j]);
    show("of two");
    for (int i = 0; i < COUNT(reals); i++) of_one(reals[i]);
    show("of one");
    EACH_EDGE(integer) {
      OBSERVE(mix_real, (double)integer);
      OBSERVE(mix_real, (float)integer);
    }
    show("from unsigned");
  }
  with_no_result(reals[0], OPAQUE(0));
}
