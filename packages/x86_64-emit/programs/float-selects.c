/* A select between floats gives the very bits that a branch would, under each predicate and for each mix of widths. */
#include "check.h"

#define ARM(X, name, test) X(name##_both, test, a, b) X(name##_zero_else, test, a, 0) X(name##_zero_if, test, 0, b) X(name##_given, test, 2.5f, -0.0f)
#define TESTS(X)                                                                                                       \
  ARM(X, oeq, x == y) ARM(X, une, x != y) ARM(X, olt, x < y) ARM(X, ole, x <= y) ARM(X, ogt, x > y) ARM(X, oge, x >= y) \
  ARM(X, one, __builtin_islessgreater(x, y)) ARM(X, uno, __builtin_isunordered(x, y)) ARM(X, bits, (n & 1) == 0)

#define DEFINE(Compared, Chosen, name, test, whenTrue, whenFalse)                                                      \
  NOINLINE Chosen name(Compared x, Compared y, Chosen a, Chosen b, int n) { return (test) ? whenTrue : whenFalse; }    \
  NOINLINE int name##_agrees(Compared x, Compared y, int n) {                                                          \
    Chosen a = OPAQUE((Chosen)-1 / 3), b = OPAQUE((Chosen)__builtin_nan("5"));                                         \
    volatile Chosen arms[2] = {whenFalse, whenTrue};                                                                   \
    Chosen expected = arms[OPAQUE((int)(test))], actual = name(x, y, a, b, n);                                         \
    return memcmp(&expected, &actual, sizeof actual) == 0;                                                             \
  }
#define DEFINE_ALL(name, ...)                                                                                          \
  DEFINE(float, float, name##_ff, __VA_ARGS__) DEFINE(float, double, name##_fd, __VA_ARGS__)                           \
  DEFINE(double, float, name##_df, __VA_ARGS__) DEFINE(double, double, name##_dd, __VA_ARGS__)
TESTS(DEFINE_ALL)

#define CHECK_ALL(name, ...)                                                                                           \
  CHECK(name##_ff_agrees(x, y, n) & name##_fd_agrees(x, y, n) & name##_df_agrees(x, y, n) & name##_dd_agrees(x, y, n));

int main(void) {
  static volatile double samples[] = {0.0, -0.0, 1, -2, __builtin_nan("")};
  for (int n = 0; n < 25; n++) {
    double x = samples[n / 5], y = samples[n % 5];
    TESTS(CHECK_ALL)
  }
  puts("done");
}
