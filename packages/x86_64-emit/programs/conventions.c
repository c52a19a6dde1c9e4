/* Each convention as caller and as callee, against clang's code and against itself. */
#include "check.h"

#ifdef PEER
#define OWN(name) peer_##name
#else
#define OWN(name) own_##name
#endif
#define MOST __attribute__((preserve_most))
#define ALL __attribute__((preserve_all))
#define NOTHING __attribute__((preserve_none))
#define EVERY __attribute__((no_caller_saved_registers))
#define MS __attribute__((ms_abi))

typedef struct { long a, b, c; } Triple;
typedef struct { float x, y; } Point;

/* It changes all that C allows it to. */
__attribute__((visibility("hidden"))) void spoil(void);
#ifdef PEER
asm(".text; .globl spoil; spoil:\n"
    ".irp r,rax,rcx,rdx,rsi,rdi,r8,r9,r10,r11; movq $-1,%\\r; .endr\n"
    ".irp n,0,1,2,3,4,5,6,7,8,9,10,11,12,13,14,15; pcmpeqd %xmm\\n,%xmm\\n; .endr; ret");
#endif

static _Thread_local volatile long calls;
__attribute__((weak)) volatile long seen;

#define CALLEES(kind, KIND)                                                                                 \
  KIND void peer_##kind##_void(long), own_##kind##_void(long);                                              \
  KIND NOINLINE void OWN(kind##_void)(long value) { spoil(), seen = value, calls++; }                       \
  KIND long peer_##kind##_leaf(long, long), own_##kind##_leaf(long, long);                                  \
  KIND NOINLINE long OWN(kind##_leaf)(long a, long b) { volatile char page[9000]; page[a] = 1; return a / b + page[a]; } \
  KIND double peer_##kind##_many(MANY), own_##kind##_many(MANY);                                            \
  KIND NOINLINE double OWN(kind##_many)(MANY) {                                                             \
    FILL_REGISTERS own_##kind##_void(7); spoil(); CHECK_REGISTERS                                           \
    return a + 2 * b + 3 * c + 4 * d + 5 * e + 6 * f + 7 * g + 8 * h + 9 * i + 10 * j + 11 * k + 12 * l + 13 * m + 14 * n + 15 * o; \
  }
#define STRUCT_CALLEE(kind, KIND)                                      \
  KIND Triple peer_##kind##_structs(Triple, Point), own_##kind##_structs(Triple, Point);                    \
  KIND NOINLINE Triple OWN(kind##_structs)(Triple t, Point p) { spoil(); return (Triple){t.c, t.a + p.x, t.b + p.y}; }
#define MANY long a, double b, char c, float d, short e, double f, long g, long h, long i, long j, long k, long l, long m, long n, int o

CALLEES(most, MOST)
CALLEES(all, ALL)
CALLEES(nothing, NOTHING)
CALLEES(every, EVERY)
CALLEES(ms, MS)
STRUCT_CALLEE(most, MOST)
STRUCT_CALLEE(every, EVERY)
STRUCT_CALLEE(ms, MS)

#define CALL(side, kind)                                                                  \
  {                                                                                       \
    FILL_REGISTERS                                                                        \
    side##_##kind##_void(3);                                                              \
    CHECK(seen == 3);                                                                     \
    CHECK(side##_##kind##_leaf(OPAQUE(40), 5) == 9);                                      \
    CHECK(OPAQUE(&side##_##kind##_many)(1, 1, -1, 1, -1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 2) == 119); \
    CHECK_REGISTERS                                                                       \
  }
#define CALLER(kind) NOINLINE static void call_##kind(void) { CALL(own, kind) CALL(peer, kind) }
CALLER(most) CALLER(all) CALLER(nothing) CALLER(every) CALLER(ms)

MS double peer_sum(const char *, ...), own_sum(const char *, ...);
MS NOINLINE double OWN(sum)(const char *kinds, ...) {
  __builtin_ms_va_list list;
  __builtin_ms_va_start(list, kinds);
  double sum = 0;
  for (; *kinds; kinds++) sum = sum * 10 + (*kinds == 'd' ? __builtin_va_arg(list, double) : __builtin_va_arg(list, int));
  __builtin_ms_va_end(list);
  return sum;
}

MS long double peer_wide(long double, int, int, int, long double), own_wide(long double, int, int, int, long double);
MS NOINLINE long double OWN(wide)(long double a, int b, int c, int d, long double e) { return a / e + b + c + d; }

MS long peer_onwards(MS long (*)(long, long), long), own_onwards(MS long (*)(long, long), long);
MS NOINLINE long OWN(onwards)(MS long (*next)(long, long), long value) { spoil(); return next(value, 2); }

typedef NOTHING long Step(long, long, void *);
NOTHING long OWN(step)(long count, long sum, void *next) {
  if (count == 0) return sum;
  spoil();
  __attribute__((musttail)) return ((Step *)next)(count - 1, sum + count, next);
}

void peer_run(void);
void OWN(run)(void) {
  call_most(), call_all(), call_nothing(), call_every(), call_ms();
  FILL_REGISTERS
#define STRUCTS(function) ({ Triple t = function((Triple){1, 2, 3}, (Point){10, 20}); t.a == 3 && t.b == 11 && t.c == 22; })
  CHECK(STRUCTS(own_most_structs) && STRUCTS(own_every_structs) && STRUCTS(own_ms_structs));
  CHECK(STRUCTS(peer_most_structs) && STRUCTS(peer_every_structs) && STRUCTS(peer_ms_structs));
  CHECK(own_sum("didid", 1.0, 2, 3.0, 4, 5.0) == 12345 && peer_sum("idddi", 1, 2.0, 3.0, 4.0, 5) == 12345);
  CHECK(own_wide(1, 2, 3, 4, 8) == 9.125 && peer_wide(1, 2, 3, 4, 8) == 9.125);
  CHECK(own_onwards(peer_ms_leaf, 10) == 6 && peer_onwards(own_ms_leaf, 10) == 6);
  CHECK(OWN(step)(1000000, 0, OWN(step)) == 500000500000);
  CHECK_REGISTERS
}

#ifndef PEER
int main(void) {
  own_run(), peer_run();
  puts("done");
}
#endif
