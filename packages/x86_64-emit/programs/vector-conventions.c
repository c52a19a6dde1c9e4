/* Vectors cross between our code and clang's in each way that the psABI has, and survive in slots and in assembly. */
#include "check.h"
#include <emmintrin.h>
#include <stdarg.h>

typedef int v4 __attribute__((vector_size(16)));
typedef float f2 __attribute__((vector_size(8)));
typedef char c4 __attribute__((vector_size(4)));
typedef struct { v4 only; } Wrapped;
typedef struct { f2 pair; int count; } Mixed;
typedef struct { v4 one, other; } Two;

#define NINE(X) X(0), X(1), X(2), X(3), X(4), X(5), X(6), X(7), X(8)
#define PARAMETER(n) v4 x##n
#define ARGUMENT(n) first + n
#define FUNCTIONS(side)                                                                                                \
  DEFINE(v4, side##_many, (NINE(PARAMETER), float scale, long a, long b, long c, long d, long e, long f, char odd, v4 last), \
         return (x0 + 2 * x7 + 3 * x8) * (int)scale + last * odd + (int)f)                                             \
  DEFINE(f2, side##_narrow, (c4 bytes, f2 pair, __m64 words), return pair * (float)bytes[3] + (float)(words[0] >> 32)) \
  DEFINE(Mixed, side##_structs, (Wrapped w, Mixed m, Two t), return (Mixed){m.pair + (float)t.other[3], m.count + w.only[2]}) \
  DEFINE(v4, side##_variadic, (int count, ...), va_list list; va_start(list, count); v4 sum = {0};                     \
         while (count--) sum = 2 * sum + va_arg(list, v4) + (int)va_arg(list, double); va_end(list); return sum)       \
  DEFINE(__attribute__((ms_abi)) v4, side##_microsoft, (v4 a, int k, v4 b, double x, v4 c), return a * k - b + c * (int)x)

#define SAME(x, ...) ({ __typeof__(x) actual = (x), expected = {__VA_ARGS__}; memcmp(&actual, &expected, sizeof actual) == 0; })
#define WITH_DOUBLE(n) first + n, 1.0
#define CALL(side)                                                                                                     \
  v4 first = OPAQUE(((v4){1, 2, 3, 4}));                                                                               \
  CHECK(SAME(side##_many(NINE(ARGUMENT), 2, 0, 0, 0, 0, 0, 100, 3, first), 191, 206, 221, 236));                       \
  CHECK(SAME(side##_narrow((c4){0, 0, 0, 3}, (f2){1, 2}, _mm_set_pi32(10, 0)), 13, 16));                               \
  Mixed mixed = side##_structs((Wrapped){first}, (Mixed){{1, 2}, 30}, (Two){first, first * 2});                        \
  CHECK(SAME(mixed.pair, 9, 10) && mixed.count == 33);                                                                 \
  CHECK(SAME(side##_variadic(9, NINE(WITH_DOUBLE)), 1524, 2035, 2546, 3057));                                          \
  CHECK(SAME(side##_microsoft(first, 5, first + 1, 2, first), 5, 11, 17, 23))

#define DEFINE(Result, name, parameters, ...) Result name parameters;
FUNCTIONS(ours)
FUNCTIONS(peer)
#undef DEFINE
#define DEFINE(Result, name, parameters, ...) NOINLINE Result name parameters { __VA_ARGS__; }
void call_ours(void);
void call_misaligned(void (*function)(void));

#ifdef PEER
FUNCTIONS(peer)
void call_ours(void) { CALL(ours); }
__asm__(".text\n.globl call_misaligned\ncall_misaligned: call *%rdi\nret");
#else
FUNCTIONS(ours)

/* An instruction that read one of their slots as a vector would fault, were the slot not aligned. */
#define DEFINE_VECTOR(n) v4 vector##n = OPAQUE(((v4){n, 1, 2, 3})); float single##n = OPAQUE(n + 0.5f);
#define READ_VECTOR(n) sum = sum * 3 + vector##n; reals = _mm_unpacklo_ps(reals, _mm_set_ss(single##n)) + (__m128){single##n};
#define SPILL(name, ...)                                                                                               \
  __VA_ARGS__ NOINLINE void name(void) {                                                                               \
    EACH(DEFINE_VECTOR)                                                                                                \
    v4 sum = OPAQUE(((v4){0}));                                                                                        \
    __m128 reals = OPAQUE(((__m128){0}));                                                                              \
    EACH(READ_VECTOR)                                                                                                  \
    CHECK(sum[0] == 32285032 && sum[3] == 193710243 && reals[0] == 144.5f);                                            \
  }
SPILL(spill)
SPILL(spill_realigned, __attribute__((force_align_arg_pointer)))

int main(void) {
  CALL(peer);
  call_ours();
  spill();
  call_misaligned(spill_realigned);
  __asm__("paddd %1,%0" : "+x"(first) : "xm"(first + 1));
  CHECK(SAME(first, 3, 5, 7, 9));
  puts("done");
}
#endif
