// `long double` in calls between our code and gcc's: in registers, on the stack, in aggregates and after `...`.
#include "check.h"
#include <stdarg.h>

typedef long double Wide;
typedef long double _Complex Pair;
struct Four { Wide parts[4]; };
struct Five { Wide parts[5]; };
struct Mixed { Wide wide; int narrow; };
union Either { Wide wide; long words[2]; };
#define THIRD (1 / 3.0L)
#define DECLARE(side) \
  Wide side(ten)(Wide, Wide, Wide, Wide, Wide, Wide, Wide, Wide, float, Wide); \
  struct Four side(fours)(double, struct Four, struct Four, Wide); \
  struct Five side(others)(int, union Either, struct Mixed, struct Five); \
  Pair side(swap)(Pair); \
  Wide side(variadic)(int, ...); \
  void side(calls)(void);
DECLARE(OWN)
DECLARE(THEIRS)

Wide OWN(ten)(Wide a, Wide b, Wide c, Wide d, Wide e, Wide f, Wide g, Wide h, float i, Wide j) {
  CHECK(a == 1 && b == 2 && c == 3 && d == 4 && e == 5 && f == 6 && g == 0 && h == -THIRD && i == 9);
  return j;
}

struct Four OWN(fours)(double a, struct Four b, struct Four c, Wide d) {
  return (struct Four){{a, b.parts[3], c.parts[0] + c.parts[3], d}};
}

struct Five OWN(others)(int a, union Either b, struct Mixed c, struct Five d) {
  return (struct Five){{a, b.wide, c.wide, c.narrow, d.parts[4]}};
}

Pair OWN(swap)(Pair z) { return __builtin_complex(__imag__ z, __real__ z); }

Wide OWN(variadic)(int count, ...) {
  va_list list;
  va_start(list, count);
  Wide total = 0;
  while (count-- > 0) {
    total += va_arg(list, double);
    total += va_arg(list, Wide);
    total += va_arg(list, struct Four).parts[3];
  }
  va_end(list);
  return total;
}

void OWN(calls)(void) {
  Wide kept = seeds[0] / 18.0L;
  UNDER_PRESSURE(CHECK(THEIRS(ten)(1, 2, 3, 4, 5, 6, 0, -kept, 9, kept) == THIRD));
  struct Four four = {{1, 2, 3, THIRD}}, got = THEIRS(fours)(7, four, four, kept);
  CHECK(got.parts[0] == 7 && got.parts[1] == THIRD && got.parts[2] == 1 + THIRD && got.parts[3] == THIRD);
  struct Five five = THEIRS(others)(1, (union Either){kept}, (struct Mixed){-kept, 4}, (struct Five){{[4] = 5}});
  CHECK(five.parts[0] == 1 && five.parts[1] == THIRD && five.parts[2] == -THIRD && five.parts[3] + five.parts[4] == 9);
  CHECK(THEIRS(swap)(__builtin_complex(kept, 2.0L)) == __builtin_complex(2.0L, THIRD));
  four.parts[3] = 0x1p-100L;
  CHECK(THEIRS(variadic)(3, 1.0, 2.0L, four, 3.0, 4.0L, four, 5.0, 6.0L, four) == 21 + 0x3p-100L);
}

#ifdef PEER
int main(void) {
  our_calls();
  peer_calls();
  puts("done");
}
#endif
