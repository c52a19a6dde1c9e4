#include <stdio.h>

#define CHECK(condition) ((condition) ? 0 : printf("line %d: %s\n", __LINE__, #condition))
#define APART __attribute__((noinline))
#define FOUR(m, p) m(p##0) m(p##1) m(p##2) m(p##3)
#define SIXTEEN(m, p) FOUR(m, p##0) FOUR(m, p##1) FOUR(m, p##2) FOUR(m, p##3)

// More values than there are registers live across the statements, and must come out as they went in.
#define HOLD(n) long integer##n = seeds[0] + n; double real##n = seeds[0] * 0.5 + n; long other##n = seeds[1] ^ n;
#define HELD(n) CHECK(integer##n == 6 + n && real##n == 3 + n && other##n == (9 ^ n));
#define UNDER_PRESSURE(...) do { SIXTEEN(HOLD, 1) __VA_ARGS__; SIXTEEN(HELD, 1) } while (0)
static volatile long seeds[] = {6, 9};

// Some programs are compiled twice, by us and with -DPEER by another compiler, and each half calls the other.
#ifdef PEER
#define OWN(name) peer_##name
#define THEIRS(name) our_##name
#else
#define OWN(name) our_##name
#define THEIRS(name) peer_##name
#endif
