// Other conventions, between our code and clang's in both directions.
#include "check.h"
#include <string.h>

struct Large { long words[5]; };
typedef char Bytes __attribute__((vector_size(4)));
typedef short Halves __attribute__((vector_size(4)));
#define PARAMETER(n) long p##n,
#define TERM(n) p##n * n +
#define NUMBER(n) n,
#define SQUARE(n) n * n +
#define MANY(m) SIXTEEN(m, 1) FOUR(m, 2) FOUR(m, 3)
#define DECLARE(side) \
  __attribute__((preserve_most)) long side(most)(long); \
  __attribute__((preserve_all)) long side(all)(long); \
  __attribute__((ms_abi)) long side(windows)(long); \
  __attribute__((preserve_none)) long side(none)(long); \
  __attribute__((preserve_none)) struct Large side(many)(long, __int128, MANY(PARAMETER) double); \
  Bytes side(bytes)(int); \
  Halves side(halves)(int); \
  void side(calls)(void);
DECLARE(OWN)
DECLARE(THEIRS)
void spoil(void);

APART Bytes OWN(bytes)(int x) { return (Bytes){x, x + 1, x + 2, x + 3}; }
APART Halves OWN(halves)(int x) { return (Halves){x, -x}; }
APART __attribute__((preserve_most)) long OWN(most)(long x) { spoil(); return x + 1; }
APART __attribute__((preserve_all)) long OWN(all)(long x) { UNDER_PRESSURE(spoil()); return x + 2; }
APART __attribute__((ms_abi)) long OWN(windows)(long x) { spoil(); return x + 3; }
APART __attribute__((preserve_none)) long OWN(none)(long x) { UNDER_PRESSURE(spoil()); return x + 4; }
APART __attribute__((preserve_none)) struct Large OWN(many)(long a, __int128 b, MANY(PARAMETER) double c) {
  return (struct Large){{a, b, b >> 64, MANY(TERM) 0, c}};
}

void OWN(calls)(void) {
  CHECK((int)THEIRS(bytes)(1) == 0x04030201);
  CHECK((unsigned)THEIRS(halves)(2) == 0xfffe0002);
  long double third = seeds[0] / 18.0L;
  UNDER_PRESSURE(CHECK(THEIRS(most)(1) == 2));
  UNDER_PRESSURE(CHECK(THEIRS(all)(1) == 3));
  UNDER_PRESSURE(CHECK(THEIRS(windows)(1) == 4));
  UNDER_PRESSURE(CHECK(THEIRS(none)(1) == 5));
  CHECK(third == 1 / 3.0L);
  struct Large result = THEIRS(many)(1, (__int128)3 << 64 | 2, MANY(NUMBER) 4), wanted = {{1, 2, 3, MANY(SQUARE) 0, 4}};
  CHECK(memcmp(&result, &wanted, sizeof wanted) == 0);
}

#ifdef PEER
asm(".globl spoil, watch\n"
    "spoil:\n"
    ".irp n, 0,1,2,3,4,5,6,7,8,9,10,11,12,13,14,15,16,17,18\n mov x\\n, #-1\n.endr\n"
    ".irp n, 0,1,2,3,4,5,6,7,16,17,18,19,20,21,22,23,24,25,26,27,28,29,30,31\n movi v\\n\\().2d, #-1\n.endr\n"
    ".irp n, 8,9,10,11,12,13,14,15\n mov v\\n\\().d[1], x0\n.endr\n"
    "ret\n"
    // Calls x0 with each register set to its number, and stores what they then hold at x1.
    "watch: stp x1, x30, [sp, #-80]!\n"
    ".irp n, 8,9,10,11,12,13,14,15\n str d\\n, [sp, #(\\n - 6) * 8]\n.endr\n"
    ".irp n, 9,10,11,12,13,14,15,18\n mov x\\n, #\\n\n.endr\n"
    ".irp n, 8,9,10,11,12,13,14,15,16,17,18,19,20,21,22,23,24,25,26,27,28,29,30,31\n movi v\\n\\().16b, #\\n\n.endr\n"
    "blr x0\n ldr x1, [sp]\n"
    ".irp n, 9,10,11,12,13,14,15,18\n strb w\\n, [x1, #\\n]\n.endr\n"
    ".irp n, 8,9,10,11,12,13,14,15,16,17,18,19,20,21,22,23,24,25,26,27,28,29,30,31\n"
    "umov w0, v\\n\\().b[15]\n strb w0, [x1, #32 + \\n]\n.endr\n"
    ".irp n, 8,9,10,11,12,13,14,15\n ldr d\\n, [sp, #(\\n - 6) * 8]\n.endr\n"
    "ldp x1, x30, [sp], #80\n ret");
void watch(void *callee, char *seen);

int main(void) {
  char seen[64];
  watch(our_most, seen);
  for (int n = 9; n <= 15; n++) CHECK(seen[n] == n);
  watch(our_all, seen);
  for (int n = 9; n <= 15; n++) CHECK(seen[n] == n);
  for (int n = 8; n <= 31; n++) CHECK(seen[32 + n] == n);
  watch(our_windows, seen);
  CHECK(seen[18] == 18);
  our_calls();
  peer_calls();
  puts("done");
}
#endif
