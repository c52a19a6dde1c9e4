/* Each program prints the checks that fail, and then `done`. What stands under PEER is built by clang itself. */
#include <stdint.h>
#include <stdio.h>
#include <string.h>

#define NOINLINE __attribute__((noinline))
#define CHECK(condition) ((condition) ? 0 : printf("line %d: %s\n", __LINE__, #condition))
#define OPAQUE(value) ({ volatile __typeof__(value) hidden_ = (value); hidden_; })

typedef unsigned long u64;
typedef unsigned __int128 u128;

/* More values than there are registers, live across what stands between the two. */
#define EACH(X) X(0) X(1) X(2) X(3) X(4) X(5) X(6) X(7) X(8) X(9) X(10) X(11) X(12) X(13) X(14) X(15) X(16)
#define DEFINE_LIVE(n) u64 integer##n = OPAQUE(1000ul + n); double real##n = OPAQUE(0.5 + n);
#define READ_LIVE(n) &(integer##n == 1000 + n) & (real##n == 0.5 + n)
#define FILL_REGISTERS EACH(DEFINE_LIVE)
#define CHECK_REGISTERS CHECK(1 EACH(READ_LIVE));
