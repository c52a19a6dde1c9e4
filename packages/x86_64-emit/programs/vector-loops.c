/* Loops and straight code that clang vectorises. It prints a hash of what each leaves in memory. */
#include "check.h"

#define N 1021
typedef uint8_t u8; typedef int8_t s8; typedef uint16_t u16; typedef int16_t s16; typedef uint32_t u32; typedef int32_t s32; typedef int64_t s64;
#define CLAMP(x, least, most) ((x) < (least) ? (least) : (x) > (most) ? (most) : (x))
#define ABS(x) ((x) < 0 ? -(x) : (x))

#define LOOP(name, Out, In, ...) KERNEL(name, Out, In, for (int i = 0; i < n; i++) { __VA_ARGS__; })
#define MAP(name, Out, In, ...) LOOP(name, Out, In, out[i] = (__VA_ARGS__))
#define FOLD(name, Out, In, ...) KERNEL(name, Out, In, Out s = 0; for (int i = 0; i < n; i++) s = (__VA_ARGS__); *out = s)

#define KERNELS                                                                                                        \
  MAP(saxpy, float, float, a[i] * (float)k + b[i])                                                                     \
  MAP(stencil, double, double, (a[i] + a[i + 1] + a[i + 2]) * 0.25 - b[i])                                             \
  MAP(leaky, float, float, a[i] > 0 ? a[i] : a[i] * b[i])                                                              \
  MAP(clamp_floats, float, float, CLAMP(a[i], -9.f, 30.f))                                                             \
  MAP(widen_floats, double, float, a[i] + (double)b[i])                                                                \
  MAP(narrow_doubles, float, double, a[i] * b[i])                                                                      \
  MAP(to_samples, s16, float, CLAMP((int)(a[i] * 900), -32768, 32767))                                                 \
  MAP(from_samples, float, s16, a[i] * (1 / 32768.f))                                                                  \
  MAP(to_pixels, u8, float, CLAMP((int)(a[i] * 4), 0, 255))                                                            \
  MAP(from_pixels, float, u8, a[i] / 255.f)                                                                            \
  MAP(from_unsigned, float, u32, a[i])                                                                                 \
  MAP(ints_to_doubles, double, s32, a[i])                                                                              \
  MAP(average, u8, u8, (a[i] + b[i] + 1) >> 1)                                                                         \
  MAP(average_words, u16, u16, (a[i] + b[i] + 1) >> 1)                                                                 \
  MAP(average_down, u8, u8, (a[i] + b[i]) >> 1)                                                                        \
  MAP(blend, u8, u8, (a[i] * (u8)k + b[i] * (255 - (u8)k)) / 255)                                                      \
  MAP(brighten, u8, u8, CLAMP(a[i] + b[i], 0, 255))                                                                    \
  MAP(contrast, u8, u8, CLAMP((a[i] - 128) * 3 / 2 + 128, 0, 255))                                                     \
  MAP(distance, u8, u8, ABS(a[i] - b[i]))                                                                              \
  MAP(threshold, u8, u8, a[i] >= (u8)k ? 255 : 0)                                                                      \
  MAP(upper_case, u8, u8, a[i] >= 'a' && a[i] <= 'z' ? a[i] - 32 : a[i])                                               \
  MAP(grey, u8, u8, (77 * a[4 * i] + 150 * a[4 * i + 1] + 29 * a[4 * i + 2]) >> 8)                                     \
  MAP(halve, u8, u8, (a[2 * i] + a[2 * i + 1]) >> 1)                                                                   \
  MAP(mix, s16, s16, CLAMP(a[i] + b[i], -32768, 32767))                                                                \
  MAP(fixed_point, s16, s16, (a[i] * b[i]) >> 16)                                                                      \
  MAP(fixed_unsigned, u16, u16, ((u32)a[i] * b[i]) >> 16)                                                              \
  MAP(fixed_point_15, s16, s16, (a[i] * b[i] + 0x4000) >> 15)                                                          \
  MAP(filter, s32, s16, a[i] * 3 - a[i + 1] * 71 + a[i + 2] * 1200)                                                    \
  MAP(pair_products, s32, s16, (u32)(a[2 * i] * b[2 * i]) + a[2 * i + 1] * b[2 * i + 1])                               \
  MAP(swap_bytes, u32, u32, __builtin_bswap32(a[i]))                                                                   \
  MAP(scramble, u32, u32, (a[i] ^ a[i] >> 15) * 0x2c1b3c6d + (b[i] << 7 | b[i] >> 25))                                 \
  MAP(scramble_longs, u64, u64, (a[i] ^ a[i] >> 31) + (b[i] << 9))                                                     \
  MAP(divide, s32, s32, a[i] / 7 + b[i] % 10)                                                                          \
  MAP(divide_words, s16, s16, a[i] / 10)                                                                               \
  MAP(shift_by, u32, u32, a[i] >> (k & 31) | 1u << (b[i] & 31))                                                        \
  MAP(count_bits, u32, u32, __builtin_popcount(a[i]))                                                                  \
  MAP(ramp, s32, s32, i * k + 5)                                                                                       \
  MAP(reverse, s32, s32, a[n - i])                                                                                     \
  MAP(reverse_words, s16, s16, a[n - i])                                                                               \
  MAP(extend, s64, s32, a[i])                                                                                          \
  MAP(extend_bytes, s32, s8, a[i])                                                                                     \
  MAP(pack_565, u16, u32, (a[i] >> 8 & 0xf800) | (a[i] >> 5 & 0x7e0) | (a[i] >> 3 & 31))                               \
  MAP(truncate_ints, u8, u32, a[i])                                                                                    \
  LOOP(interleave, s16, s16, out[2 * i] = a[i]; out[2 * i + 1] = b[i])                                                 \
  LOOP(complex_product, float, float, out[2 * i] = a[2 * i] * b[2 * i] - a[2 * i + 1] * b[2 * i + 1];                  \
       out[2 * i + 1] = a[2 * i] * b[2 * i + 1] + a[2 * i + 1] * b[2 * i])                                             \
  LOOP(transform, float, float, for (int j = 0; j < 4; j++)                                                            \
       out[4 * i + j] = b[j] * a[4 * i] + b[4 + j] * a[4 * i + 1] + b[8 + j] * a[4 * i + 2] + b[12 + j] * a[4 * i + 3]) \
  LOOP(cross, double, double, for (int j = 0; j < 3; j++)                                                              \
       out[3 * i + j] = a[3 * i + (j + 1) % 3] * b[3 * i + (j + 2) % 3] - a[3 * i + (j + 2) % 3] * b[3 * i + (j + 1) % 3]) \
  LOOP(some, s32, s32, if (a[i] > b[i]) out[i] = a[i] - b[i])                                                          \
  FOLD(sum, u32, u32, s + a[i])                                                                                        \
  FOLD(sum_bytes, u32, u8, s + a[i])                                                                                   \
  FOLD(sum_longs, s64, s32, s + a[i])                                                                                  \
  FOLD(sum_distances, s32, u8, s + __builtin_abs(a[i] - b[i]))                                                         \
  FOLD(sum_squares, s32, u8, s + (a[i] - b[i]) * (a[i] - b[i]))                                                        \
  FOLD(dot_words, u32, s16, s + a[i] * b[i])                                                                           \
  FOLD(dot_bytes, s32, s8, s + a[i] * b[i])                                                                            \
  FOLD(dot_longs, u64, u32, s + (u64)a[i] * b[i])                                                                      \
  FOLD(largest, s32, s32, a[i] > s ? a[i] : s)                                                                         \
  FOLD(largest_byte, u8, u8, a[i] > s ? a[i] : s)                                                                      \
  FOLD(count_lines, s32, u8, s + (a[i] == '\n'))                                                                       \
  FOLD(count_less, s64, s64, s + (a[i] < b[i]))                                                                        \
  FOLD(any_negative, s32, s32, s | (a[i] < -k))

#define KERNEL(name, Out, In, ...) NOINLINE void name(Out *restrict out, const In *restrict a, const In *restrict b, int n, int k) { __VA_ARGS__; }
KERNELS
#undef KERNEL

#define KERNEL(name, Out, In, ...) {#name, (void *)name, _Generic((In)0, float: floats, double: doubles, default: bits)},
static u64 bits[8 * N], result[4 * N];
static float floats[16 * N];
static double doubles[8 * N];
static const struct { const char *name; void (*run)(void *, const void *, const void *, int, int); const void *input; } kernels[] = {KERNELS};

int main(void) {
  u64 state = 1;
  for (int i = 0; i < 8 * N; i++) {
    state = state * 6364136223846793005 + 1442695040888963407;
    bits[i] = state ^ state >> 29;
    floats[2 * i] = doubles[i] = (s16)(state >> 40) / 333.0;
    floats[2 * i + 1] = (s8)(state >> 56);
  }
  for (unsigned index = 0; index < sizeof kernels / sizeof *kernels; index++) {
    memset(result, 0, sizeof result);
    kernels[index].run(result, kernels[index].input, (const u64 *)kernels[index].input + 4 * N, N, 77);
    u64 hash = 0;
    for (int i = 0; i < 4 * N; i++) hash = ((hash ^ result[i]) * 1099511628211) ^ hash >> 31;
    printf("%s %lx\n", kernels[index].name, hash);
  }
}
