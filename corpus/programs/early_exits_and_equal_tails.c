// Functions that may leave before they need a frame, in each shape, and tails that differ only in where they start.
#include <stdio.h>

#define APART __attribute__((noinline))
volatile long sink;

APART long work(long x) { return sink = x * 3 + 1; }

APART long guarded(const long *p, long n) {
  if (!p) return -1;
  if (n == 0) return *p;
  return work(*p) + work(n) * n + *p;
}

APART long loop_after_guard(long n, long step) {
  if (n <= 0) return step;
  long total = 0;
  do total += work(n) ^ step;
  while (--n);
  return total;
}

APART long two_slow_paths(long a, long b) {
  if (__builtin_expect(a < 0, 0)) return work(a) + 1;
  if (__builtin_expect(b < 0, 0)) return work(b) * 5;
  return a * b;
}

APART long search_then_call(const long *cells, long count, long wanted) {
  for (long at = 0; at < count; at++)
    if (cells[at] == wanted) return at;
  return work(wanted) - count;
}

APART double floats(double x, double y, int n) {
  if (n < 2) return x;
  return floats(y, x + y, n - 1) * 0.5 + y;
}

APART long from_the_stack(long a, long b, long c, long d, long e, long f, long g, long h, long i, long j) {
  if (a == b) return c;
  return work(j) + i + h + g + f + e + d;
}

APART long grows(long n) {
  if (n == 0) return 7;
  volatile char bytes[n];
  bytes[n - 1] = 3;
  return work(bytes[n - 1]) + n;
}

APART long cases(int which, long x) {
  switch (which) {
    case 0: sink = 10; if (work(x) & 1) sink = work(sink) + x; return sink + 1;
    case 1: work(1); sink = 20; if (work(x) & 1) sink = work(sink) + x; return sink + 1;
    case 2: sink = 30; if (work(x) & 1) sink = work(sink) - x; return sink + 1;
    case 5: sink = work(9); if (work(x) & 1) sink = work(sink) - x; return sink + 1;
    default: return x;
  }
}

int main(void) {
  static const long cells[] = {4, 8, 15, 16};
  // These stay in callee-saved registers, which no exit may spoil.
  long a = work(1), b = work(2), c = work(3), d = work(4);
  for (long n = -1; n < 7; n++) {
    a += guarded(n < 0 ? 0 : cells + (n & 3), n) + loop_after_guard(n, d);
    b += two_slow_paths(n, 3 - n) + search_then_call(cells, 4, n * 4);
    c += (long)(floats(1, 2, n) * 16) + from_the_stack(n, 2, 3, 4, 5, 6, 7, 8, 9, 10);
    d += grows(n + 1) + cases(n, a) + cases(n, a + 1);
    printf("%ld %ld %ld %ld\n", a, b, c, d);
  }
  return 0;
}
