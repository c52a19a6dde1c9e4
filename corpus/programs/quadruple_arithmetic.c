/* IEEE's 128-bit float, which is __float128 on x86_64 and long double on AArch64. */
#include "common.h"

#ifdef __x86_64__
typedef __float128 Quad;
#else
typedef long double Quad;
#endif
typedef struct { Quad value; } Wrapped;

static void mix_quad(Quad value) {
  if (value == value) mix_bytes(&value, sizeof value);
  else mix(1);
}

NOINLINE Quad many(Quad a, int b, Quad c, double d, Quad e, Quad f, Quad g, Quad h, Quad i, float j, Quad k, Wrapped l) {
  return (((a / b + c) / d + e - f) * g + h) / i + j - k * l.value;
}

NOINLINE Wrapped twice(Wrapped given) {
  return (Wrapped){given.value * 2};
}

NOINLINE static void pairs(Quad a, Quad b) {
  mix_quad(a + b), mix_quad(a - b), mix_quad(a * b), mix_quad(a / b), mix_quad(-a), mix_quad(a < b ? a : b);
  mix(a < b), mix(a <= b), mix(a > b), mix(a >= b), mix(a == b), mix(a != b), mix(__builtin_isunordered(a, b));
  mix_real(a / b), mix_real((float)a);
}

NOINLINE static void under_pressure(Quad start) {
  FILL_REGISTERS
  for (int i = 1; i < 9; i++) start = start / 7 + i;
  CHECK_REGISTERS
  mix_quad(start);
}

int main(void) {
  static const volatile double values[] = {0, -0.0, 1, -3, 0.1, 1e300, __builtin_inf(), __builtin_nan("")};
  for (int i = 0; i < COUNT(values); i++)
    for (int j = 0; j < COUNT(values); j++) pairs(values[i], values[j]);
  show("pairs");
  EACH_EDGE(bits) {
    Quad third = (Quad)(i64)bits / 3, large = (Quad)((u128)bits << 50);
    mix_quad(third), mix_quad(bits), mix((i64)third), mix((u64)OPAQUE((Quad)bits)), mix_wide(large / 7);
    mix_quad(OPAQUE((long double)OPAQUE((Quad)bits)));
  }
  show("conversions");
  mix_quad(many(OPAQUE(1), 3, 5, 7, 11, 13, 17, 19, 23, 29, 31, twice((Wrapped){OPAQUE(37)})));
  show("calls");
  under_pressure(OPAQUE(2));
  show("pressure");
}
