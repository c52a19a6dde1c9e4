/* Twenty values that stay live around the statement under test, so that registers run out. */
#include <stdio.h>
#define APART __attribute__((noinline))
#define EACH(X) X(0) X(1) X(2) X(3) X(4) X(5) X(6) X(7) X(8) X(9) X(10) X(11) X(12) X(13) X(14) X(15) X(16) X(17) X(18) X(19)
#define DECLARE(n) unsigned long v##n = seed * (n + 3);
#define STIR(n) v##n = v##n * 5 + (sum ^ n);
#define GATHER(n) sum = sum * 31 + v##n;
static volatile unsigned long seed = 12345;
#define SHOW(call) printf(#call " %lx\n", (unsigned long)(call))
