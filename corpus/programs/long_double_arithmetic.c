/* long double's operations, compares and conversions, on values that each of its formats holds exactly. */
#include "common.h"
#include <fenv.h>
#include <math.h>

static const volatile long double VALUES[] = {0, -0.0L, 1, -1, 0.5L, -2.75L, 3, 0x1p20L, -0x1p-9L, 65535.5L, INFINITY, -INFINITY, NAN};

/* In two doubles, which have room for the 64 digits of the narrower format. */
static void mix_long(long double value) {
  double high = value;
  mix_real(high);
  if (isfinite(high)) mix_real(value - high);
}

NOINLINE static void pairs(long double a, long double b) {
  mix_long(a + b), mix_long(a - b), mix_long(a * b), mix_real((float)(a / b));
  mix_long((a - 2) * (b + 1) - a), mix_long(-fabsl(a - b) / 4), mix_long(a > b ? a : b);
  mix(a < b), mix(a <= b), mix(a > b), mix(a >= b), mix(a == b), mix(a != b);
  mix(isunordered(a, b)), mix(islessgreater(a, b)), mix(!(a < b)), mix(!(a >= b));
  if (a == b) mix(1);
  if (a != b * 2) mix(2);
  if (a < b) mix(3);
  if (!isnan(b)) mix_long(copysignl(a, b));
}

NOINLINE static void single(long double value) {
  mix_long(floorl(value)), mix_long(truncl(value)), mix_long(fmodl(value, 2)), mix_long(sqrtl(value * value));
  mix(isnan(value)), mix(!!isinf(value)), mix(isnormal(value)), mix_real((float)value);
  if (!isfinite(value)) return;
  mix(!!signbit(value)), mix((i64)value), mix(lrintl(value)), mix_wide((i128)(value * 0x1p70L));
  if (fabsl(value) < 100) mix((signed char)value), mix((int)value);
}

NOINLINE static void integers(u64 bits) {
  long double whole = OPAQUE((long double)bits), negative = OPAQUE((long double)(i64)bits);
  mix_long(whole), mix_long(negative), mix((u64)whole == bits), mix((i64)negative == (i64)bits);
  mix_long((int)bits), mix_long((unsigned)bits), mix_long((short)bits), mix_long((unsigned char)bits);
  mix((unsigned)OPAQUE((long double)(unsigned)bits));
  mix_long((u128)bits << 60), mix_wide((u128)(whole * 0x1p60L));
}

NOINLINE static void under_pressure(const long double *terms, int count) {
  FILL_REGISTERS
  long double even = 0, odd = 1;
  for (int i = 0; i < count; i++) {
    long double next = even * 2 + terms[i] * terms[count - 1 - i];
    even = odd;
    odd = next;
  }
  CHECK_REGISTERS
  mix_long(even), mix_long(odd);
}

int main(void) {
  for (int i = 0; i < COUNT(VALUES); i++)
    for (int j = 0; j < COUNT(VALUES); j++)
      pairs(VALUES[i], VALUES[j]);
  show("pairs");
  for (int i = 0; i < COUNT(VALUES); i++) single(VALUES[i]);
  show("single");
  EACH_EDGE(bits) integers(bits);
  show("integers");
  under_pressure((long double[]){1, 2.5L, -3, 4, 0.25L, 6, 7}, OPAQUE(7));
  show("pressure");
  /* A cast truncates in any rounding mode, and leaves the mode alone. */
  fesetround(FE_UPWARD);
  volatile long double half = 2.5L;
  volatile long cast = half, rounded = lrintl(half);
  fesetround(FE_TONEAREST);
  printf("%ld %ld %.1Lf\n", cast, rounded, OPAQUE(0x1p63L) + 1);
}
