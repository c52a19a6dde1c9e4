/* Prints a hash of what each intrinsic of mmintrin.h, xmmintrin.h and emmintrin.h gives, on edge cases and random bits. */
#include "check.h"
#include <emmintrin.h>

typedef union {
  __m128i si; __m128 ps; __m128d pd; __m64 pi;
  unsigned char u8[16]; unsigned short u16[8]; int i32[4]; long long i64[2]; float f32[4]; double f64[2];
} Lanes;

/* In a case, `a` arrives in a register and `b` in memory. `out` takes what it gives or stores. */
#define PS ((__m128)a)
#define PD ((__m128d)a)
#define PI ((__m64)a[0])
#define GIVES(field, name, ...) CASE(name, field, out->field = _mm_##name(__VA_ARGS__))
#define INTEGER(name, ...) CASE(name, si, out->i64[0] = _mm_##name(__VA_ARGS__))
#define STORES(name, pointer, ...) CASE(name, si, _mm_##name((void *)(pointer), __VA_ARGS__))

#define SI2(name) GIVES(si, name, a, b->si)
#define PI2(name) GIVES(pi, name, PI, b->pi)
#define FLOATS2(stem) GIVES(ps, stem##_ps, PS, b->ps) GIVES(ps, stem##_ss, PS, b->ps) DOUBLES2(stem)
#define DOUBLES2(stem) GIVES(pd, stem##_pd, PD, b->pd) GIVES(pd, stem##_sd, PD, b->pd)
#define PACKED2(stem) GIVES(ps, stem##_ps, PS, b->ps) GIVES(pd, stem##_pd, PD, b->pd)
#define BOTH2(stem, lanes) SI2(stem##_e##lanes) PI2(stem##_##lanes)
#define NARROW2(stem) BOTH2(stem, pi8) BOTH2(stem, pi16) BOTH2(stem, pi32)
#define SATURATING2(stem) BOTH2(stem, pi8) BOTH2(stem, pi16) BOTH2(stem, pu8) BOTH2(stem, pu16)
#define FLAGS2(stem)                                                                                                   \
  INTEGER(comi##stem##_ss, PS, b->ps) INTEGER(comi##stem##_sd, PD, b->pd)                                              \
  INTEGER(ucomi##stem##_ss, PS, b->ps) INTEGER(ucomi##stem##_sd, PD, b->pd)
#define SHIFT_OF(field, value, stem, lanes)                                                                            \
  GIVES(field, stem##_##lanes, value, b->field) GIVES(field, stem##i_##lanes, value, b->i32[0])                        \
  CASE(stem##i_##lanes##_by_5, si, out->field = _mm_##stem##i_##lanes(value, 5))                                       \
  CASE(stem##i_##lanes##_by_300, si, out->field = _mm_##stem##i_##lanes(value, 300))
#define SHIFTS(stem) SHIFT_OF(si, a, stem, epi16) SHIFT_OF(si, a, stem, epi32) SHIFT_OF(pi, PI, stem, pi16) SHIFT_OF(pi, PI, stem, pi32)
#define LONG_SHIFTS(stem) SHIFT_OF(si, a, stem, epi64) SHIFT_OF(pi, PI, stem, si64)
#define TO_INTEGERS(stem) INTEGER(stem##ss_si32, PS) INTEGER(stem##ss_si64, b->ps) INTEGER(stem##sd_si32, b->pd) INTEGER(stem##sd_si64, PD) \
  GIVES(si, stem##ps_epi32, b->ps) GIVES(si, stem##pd_epi32, PD) GIVES(pi, stem##ps_pi32, PS) GIVES(pi, stem##pd_pi32, b->pd) \
  INTEGER(stem##_ss2si, PS) GIVES(pi, stem##_ps2pi, b->ps)
#define MEMORY(type, lane)                                                                                             \
  GIVES(type, load_##type, b->lane) GIVES(type, loadu_##type, b->lane + 1) GIVES(type, load1_##type, b->lane)          \
  GIVES(type, load_##type##1, b->lane) GIVES(type, loadr_##type, b->lane) GIVES(type, set1_##type, b->lane[1])         \
  GIVES(type, set_##type##1, b->lane[1]) GIVES(type, setzero_##type) STORES(store_##type, out, b->type)                \
  STORES(storeu_##type, out->u8 + 1, b->type) STORES(store1_##type, out, b->type) STORES(store_##type##1, out, b->type) \
  STORES(storer_##type, out, b->type) STORES(stream_##type, out, b->type)
#define FOUR(lanes, first) b->lanes[first + 2], b->lanes[first], 7, b[1].lanes[first + 1]
#define SETS(stem)                                                                                                     \
  GIVES(si, stem##_epi8, FOUR(u8, 0), FOUR(u8, 3), FOUR(u8, 9), FOUR(u8, 6)) GIVES(si, stem##_epi16, FOUR(u16, 0), FOUR(u16, 4)) \
  GIVES(si, stem##_epi32, FOUR(i32, 0)) GIVES(si, stem##_epi64, PI, b->pi) GIVES(ps, stem##_ps, FOUR(f32, 1))          \
  GIVES(pd, stem##_pd, b->f64[0], b[1].f64[1]) GIVES(pi, stem##_pi8, FOUR(u8, 0), FOUR(u8, 5))                         \
  GIVES(pi, stem##_pi16, FOUR(u16, 0)) GIVES(pi, stem##_pi32, b->i32[3], b->i32[0])

#define CASES                                                                                                          \
  FLOATS2(add) FLOATS2(sub) FLOATS2(mul) FLOATS2(div) FLOATS2(min) FLOATS2(max)                                        \
  FLOATS2(cmpeq) FLOATS2(cmplt) FLOATS2(cmple) FLOATS2(cmpgt) FLOATS2(cmpge) FLOATS2(cmpord)                           \
  FLOATS2(cmpneq) FLOATS2(cmpnlt) FLOATS2(cmpnle) FLOATS2(cmpngt) FLOATS2(cmpnge) FLOATS2(cmpunord)                    \
  FLAGS2(eq) FLAGS2(neq) FLAGS2(lt) FLAGS2(le) FLAGS2(gt) FLAGS2(ge)                                                   \
  PACKED2(and) PACKED2(andnot) PACKED2(or) PACKED2(xor) PACKED2(unpacklo) PACKED2(unpackhi)                            \
  GIVES(ps, sqrt_ps, PS) GIVES(ps, sqrt_ss, b->ps) GIVES(pd, sqrt_pd, b->pd) GIVES(pd, sqrt_sd, PD, b->pd)             \
  GIVES(ps, rcp_ps, b->ps) GIVES(ps, rcp_ss, PS) GIVES(ps, rsqrt_ps, PS) GIVES(ps, rsqrt_ss, b->ps)                    \
  NARROW2(add) NARROW2(sub) NARROW2(cmpeq) NARROW2(cmpgt) NARROW2(unpacklo) NARROW2(unpackhi)                          \
  SI2(cmplt_epi8) SI2(cmplt_epi16) SI2(cmplt_epi32) SI2(unpacklo_epi64) SI2(unpackhi_epi64)                            \
  SI2(add_epi64) SI2(sub_epi64) PI2(add_si64) PI2(sub_si64) SATURATING2(adds) SATURATING2(subs)                        \
  BOTH2(avg, pu8) BOTH2(avg, pu16) BOTH2(madd, pi16) BOTH2(max, pi16) BOTH2(max, pu8) BOTH2(min, pi16) BOTH2(min, pu8) \
  BOTH2(mulhi, pi16) BOTH2(mulhi, pu16) BOTH2(mullo, pi16) SI2(mul_epu32) PI2(mul_su32) BOTH2(sad, pu8)                \
  BOTH2(packs, pi16) BOTH2(packs, pi32) SI2(packus_epi16) PI2(packs_pu16)                                              \
  SI2(and_si128) SI2(andnot_si128) SI2(or_si128) SI2(xor_si128) PI2(and_si64) PI2(andnot_si64) PI2(or_si64) PI2(xor_si64) \
  SHIFTS(sll) SHIFTS(srl) SHIFTS(sra) LONG_SHIFTS(sll) LONG_SHIFTS(srl)                                                \
  GIVES(si, slli_si128, a, 3) GIVES(si, srli_si128, a, 9) GIVES(si, bslli_si128, b->si, 12) GIVES(si, bsrli_si128, a, 2) \
  TO_INTEGERS(cvt) TO_INTEGERS(cvtt) GIVES(pi, cvtps_pi16, PS) GIVES(pi, cvtps_pi8, PS)                                \
  GIVES(ps, cvtsi32_ss, PS, b->i32[0]) GIVES(ps, cvt_si2ss, PS, b->i32[1]) GIVES(ps, cvtsi64_ss, PS, b->i64[0])        \
  GIVES(pd, cvtsi32_sd, PD, b->i32[0]) GIVES(pd, cvtsi64_sd, PD, b->i64[0]) GIVES(ps, cvtpi32_ps, PS, b->pi)           \
  GIVES(ps, cvt_pi2ps, PS, b->pi) GIVES(ps, cvtpi16_ps, PI) GIVES(ps, cvtpu16_ps, PI) GIVES(ps, cvtpi8_ps, PI)         \
  GIVES(ps, cvtpu8_ps, PI) GIVES(ps, cvtpi32x2_ps, PI, b->pi) GIVES(pd, cvtpi32_pd, b->pi)                             \
  GIVES(ps, cvtepi32_ps, a) GIVES(pd, cvtepi32_pd, b->si) GIVES(ps, cvtpd_ps, PD) GIVES(pd, cvtps_pd, b->ps)           \
  GIVES(ps, cvtsd_ss, PS, b->pd) GIVES(pd, cvtss_sd, PD, b->ps)                                                        \
  CASE(cvtss_f32, si, out->f32[0] = _mm_cvtss_f32(PS)) CASE(cvtsd_f64, si, out->f64[0] = _mm_cvtsd_f64(PD))            \
  GIVES(si, cvtsi32_si128, b->i32[0]) GIVES(si, cvtsi64_si128, a[1]) INTEGER(cvtsi128_si32, a) INTEGER(cvtsi128_si64, a) \
  GIVES(pi, cvtsi32_si64, b->i32[0]) INTEGER(cvtsi64_si32, PI) GIVES(pi, cvtsi64_m64, a[1]) INTEGER(cvtm64_si64, PI)   \
  GIVES(ps, castpd_ps, PD) GIVES(si, castpd_si128, PD) GIVES(pd, castps_pd, PS) GIVES(si, castps_si128, PS)            \
  GIVES(ps, castsi128_ps, a) GIVES(pd, castsi128_pd, a) GIVES(pi, movepi64_pi64, a) GIVES(si, movpi64_epi64, PI)       \
  INTEGER(movemask_ps, PS) INTEGER(movemask_pd, PD) INTEGER(movemask_epi8, a) INTEGER(movemask_pi8, PI)                \
  INTEGER(extract_epi16, a, 5) INTEGER(extract_pi16, PI, 3)                                                            \
  GIVES(si, insert_epi16, a, b->u16[1], 6) GIVES(pi, insert_pi16, PI, b->i32[1], 2)                                    \
  GIVES(si, shuffle_epi32, b->si, 0x72) GIVES(si, shufflelo_epi16, a, 0x1b) GIVES(si, shufflehi_epi16, a, 0x8d)        \
  GIVES(pi, shuffle_pi16, PI, 0x39) GIVES(ps, shuffle_ps, PS, b->ps, 0x63) GIVES(pd, shuffle_pd, PD, b->pd, 1)         \
  GIVES(ps, move_ss, PS, b->ps) GIVES(pd, move_sd, PD, b->pd) GIVES(si, move_epi64, a)                                 \
  GIVES(ps, movehl_ps, PS, b->ps) GIVES(ps, movelh_ps, PS, b->ps)                                                      \
  MEMORY(ps, f32) MEMORY(pd, f64) GIVES(ps, load_ss, b->f32) GIVES(pd, load_sd, b->f64)                                \
  GIVES(ps, loadh_pi, PS, &b->pi) GIVES(ps, loadl_pi, PS, &b->pi) GIVES(pd, loadh_pd, PD, b->f64) GIVES(pd, loadl_pd, PD, b->f64) \
  GIVES(si, load_si128, &b->si) GIVES(si, loadu_si128, (void *)(b->u8 + 3)) GIVES(si, loadl_epi64, &b->si)             \
  GIVES(si, loadu_si16, b->u8 + 1) GIVES(si, loadu_si32, b->u8 + 1) GIVES(si, loadu_si64, b->u8 + 1)                   \
  STORES(store_ss, out, PS) STORES(store_sd, out, PD) STORES(storeh_pi, out, PS) STORES(storel_pi, out, PS)            \
  STORES(storeh_pd, out, PD) STORES(storel_pd, out, PD) STORES(store_si128, out, a) STORES(storeu_si128, out->u8 + 1, a) \
  STORES(storel_epi64, out, a) STORES(storeu_si16, out->u8 + 1, a) STORES(storeu_si32, out->u8 + 1, a)                 \
  STORES(storeu_si64, out->u8 + 1, a) STORES(stream_si128, out, a) STORES(stream_pi, out, PI)                          \
  STORES(stream_si32, out, b->i32[0]) STORES(stream_si64, out, a[1])                                                   \
  CASE(maskmoveu_si128, si, _mm_maskmoveu_si128(a, b->si, (char *)out + 1))                                            \
  CASE(maskmove_si64, si, _mm_maskmove_si64(PI, b->pi, (char *)out + 11))                                              \
  SETS(set) SETS(setr) GIVES(si, set_epi64x, b->i64[0], a[1]) GIVES(ps, set_ss, b->f32[1]) GIVES(pd, set_sd, PD[1])    \
  GIVES(si, set1_epi8, b->u8[3]) GIVES(si, set1_epi16, b->u16[3]) GIVES(si, set1_epi32, b->i32[3])                     \
  GIVES(si, set1_epi64, PI) GIVES(si, set1_epi64x, b->i64[1]) GIVES(si, setzero_si128) GIVES(pi, setzero_si64)         \
  GIVES(pi, set1_pi8, b->u8[3]) GIVES(pi, set1_pi16, b->u16[3]) GIVES(pi, set1_pi32, b->i32[3])                        \
  CASE(undefined, si, out->f64[0] = _mm_move_sd(_mm_undefined_pd(), PD)[0]; out->f32[2] = _mm_move_ss(_mm_undefined_ps(), PS)[0]; \
       out[1].i64[0] = _mm_unpacklo_epi64(a, _mm_undefined_si128())[0])                                                \
  CASE(transpose, si, __m128 r0 = PS, r1 = b->ps, r2 = b[1].ps, r3 = (__m128)~a; _MM_TRANSPOSE4_PS(r0, r1, r2, r3);    \
       out[0].ps = _mm_xor_ps(r0, r3); out[1].ps = _mm_andnot_ps(r1, r2))                                              \
  CASE(fences, si, out->si = a; _mm_sfence(); _mm_clflush(out); _mm_mfence(); _mm_prefetch((void *)b, _MM_HINT_T1);    \
       _mm_lfence(); _mm_pause(); out->i32[1]++)                                                                       \
  CASE(control, si, unsigned saved = _mm_getcsr(); _MM_SET_ROUNDING_MODE(_MM_ROUND_UP); out[1].i32[0] = _MM_GET_ROUNDING_MODE(); \
       *(volatile __m128i *)out = _mm_cvtps_epi32(*(volatile __m128 *)b); _mm_setcsr(saved))

#define CASE(name, field, ...) NOINLINE void case_##name(__m128i a, const Lanes *b, Lanes *out) { __VA_ARGS__; _mm_empty(); }
CASES
#undef CASE
#define CASE(name, field, ...) {#name, #field, case_##name},
static const struct { const char *name, *field; void (*run)(__m128i, const Lanes *, Lanes *); } cases[] = {CASES};

static u64 state = 1;
static u64 next(void) { return (state = state * 6364136223846793005 + 1442695040888963407) >> 32; }

/* Few values, so that lanes are often equal. */
static void fill(Lanes *lanes, int kind) {
  static const double reals[] = {0.0, -0.0, 1.5, -2.5, 300.25, -40000.75, 3e9, -1e19, 1 / 0.0, __builtin_nan("")};
  static const unsigned short words[] = {0, 1, 0x7f, 0x80, 0xff, 0x7fff, 0x8000, 0xff80, 0xffff};
  for (int n = 0; n < 8; n++) lanes->u16[n] = kind == 0 ? words[next() % 9] : next();
  for (int n = 0; n < 4 && kind == 1; n++) lanes->f32[n] = reals[next() % 10];
  for (int n = 0; n < 2 && kind == 2; n++) lanes->f64[n] = reals[next() % 10];
  if (kind == 3) lanes->i64[0] = next() % 70;
}

/* Which NaN comes of two depends on the order of a sum, which is the compiler's to choose. A mask is a NaN too. */
static void unifyNans(Lanes *lanes, const char *field) {
  for (int n = 0; n < 4 && strcmp(field, "ps") == 0; n++) if (lanes->f32[n] != lanes->f32[n]) lanes->i32[n] = -1;
  for (int n = 0; n < 2 && strcmp(field, "pd") == 0; n++) if (lanes->f64[n] != lanes->f64[n]) lanes->i64[n] = -1;
}

int main(void) {
  static Lanes inputs[400][3];
  for (int n = 0; n < 1200; n++) fill(&inputs[n / 3][n % 3], n < 900 ? n / 3 % 5 : next() % 5);
  for (unsigned index = 0; index < sizeof cases / sizeof *cases; index++) {
    u64 hash = 0;
    for (int round = 0; round < 400; round++) {
      Lanes out[2];
      memset(out, 0x55, sizeof out);
      cases[index].run(inputs[round][0].si, inputs[round] + 1, out);
      unifyNans(out, cases[index].field);
      for (unsigned n = 0; n < sizeof out; n++) hash = (hash ^ ((unsigned char *)out)[n]) * 1099511628211 + 1;
    }
    printf("%s %lx\n", cases[index].name, hash);
  }
}
