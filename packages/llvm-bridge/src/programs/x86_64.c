#include "pressure.h"
#include <immintrin.h>

static int data[256];

APART unsigned long fixed_assembly(unsigned long sum) {
  EACH(DECLARE)
  for (int i = 0; i < 5; i++) {
    unsigned long low = v1, high, odd;
    __asm__("mul %2" : "+a"(low), "=d"(high) : "r"(v2) : "cc");
    __asm__("mov %1, %%rbx; mov %%bh, %b0" : "+Q"(high) : "r"(v3) : "rbx", "rsi", "xmm3");
    __asm__ goto("mov %1, %0; test $1, %0; jz %l2" : "=&c"(odd) : "r"(low) : "cc" : even);
    sum ^= 9;
  even:
    sum += low + high + odd;
    EACH(STIR)
  }
  long double root = sum >> 40;
  __asm__("fsqrt" : "+t"(root));
  EACH(GATHER)
  return sum + (long)root;
}

#define LOAD(n) Vector w##n = *(Vector *)(data + n * 3);
#define MIX(n) w##n = (w##n * 3 + total) ^ w0; total += w##n;

__attribute__((target("avx2"))) APART unsigned long wide(void) {
  typedef unsigned Vector __attribute__((vector_size(32), aligned(4)));
  Vector total = {1};
  EACH(LOAD)
  for (int i = seed % 7; i; i--) {
    EACH(MIX)
    total += (Vector)_mm256_i32gather_epi32(data, (__m256i)(total & 127), 4);
    total ^= (Vector)_mm256_zextsi128_si256(_mm_add_epi32(_mm256_castsi256_si128((__m256i)w3), _mm_set1_epi32(i)));
    printf("%x\n", total[5]);
  }
  return total[0] + total[7];
}

/* Not every processor can run this one. */
__attribute__((target("avx512f,avx512bw,avx512vl"))) APART unsigned long masked(void) {
  typedef unsigned Vector __attribute__((vector_size(64), aligned(4)));
#define TEST(n) __mmask16 k##n = _mm512_cmplt_epi32_mask((__m512i)w##n, (__m512i)total); __m128i x##n = _mm_set1_epi32(w##n[1]);
#define PICK(n) total = (Vector)_mm512_mask_add_epi32((__m512i)total, k##n, (__m512i)w##n, (__m512i)total); x##n += x0; total[0] += x##n[1];
  Vector total = {1};
  EACH(LOAD) EACH(TEST)
  for (int i = seed % 7; i; i--) { EACH(MIX) EACH(PICK) printf("%x\n", total[9]); }
  return total[0] + total[15];
}

int main(void) {
  for (int i = 0; i < 256; i++) data[i] = i * i * seed;
  SHOW(fixed_assembly(seed));
  if (__builtin_cpu_supports("avx2")) SHOW(wide());
  if (__builtin_cpu_supports("avx512bw") && __builtin_cpu_supports("avx512vl")) SHOW(masked());
}
