/* The scalar builtins of each processor, held against what portable C computes. */
#include "common.h"

#define CHECK(condition) ((condition) ? (void)0 : (void)printf("line %d fails\n", __LINE__))

static uint32_t portable_crc32c(uint32_t sum, u64 bytes, int count) {
  for (int bit = 0; bit < 8 * count; bit++) sum = (sum >> 1) ^ (0x82f63b78 & -((sum ^ (bytes >> bit)) & 1));
  return sum;
}

#ifdef __x86_64__
#include <cpuid.h>

typedef double two_doubles __attribute__((vector_size(16)));
typedef float four_floats __attribute__((vector_size(16)));

__attribute__((target("sse4.2"))) static void check_sums(uint32_t sum, u64 bytes) {
  CHECK(__builtin_ia32_crc32qi(sum, bytes) == portable_crc32c(sum, bytes, 1));
  CHECK(__builtin_ia32_crc32hi(sum, bytes) == portable_crc32c(sum, bytes, 2));
  CHECK(__builtin_ia32_crc32si(sum, bytes) == portable_crc32c(sum, bytes, 4));
  CHECK(__builtin_ia32_crc32di(sum, bytes) == portable_crc32c(sum, bytes, 8));
}

__attribute__((target("bmi,bmi2"))) static void check_bits(u64 bits) {
  CHECK(__builtin_ia32_pext_di(bits, 0xff00000000f0) == (((bits >> 36) & 0xff0) | ((bits >> 4) & 0xf)));
  CHECK(__builtin_ia32_pdep_si(bits, 0xf00f) == (((bits & 0xf0) << 8) | (bits & 0xf)));
  CHECK(__builtin_ia32_bzhi_di(bits, OPAQUE(36)) == (bits & 0xfffffffff));
  CHECK(__builtin_ia32_bextr_u32(bits, OPAQUE(0x0804)) == ((bits >> 4) & 0xff));
}

__attribute__((target("rdrnd"))) static void check_random(void) {
  u64 first = 0, second = 0;
  while (!__builtin_ia32_rdrand64_step(&first) || !__builtin_ia32_rdrand64_step(&second)) continue;
  CHECK(first != second);
}

static void check_processor(u64 bits) {
  unsigned a, b, c, d;
  CHECK(__get_cpuid(1, &a, &b, &c, &d) && !(c & bit_SSE4_2) == !__builtin_cpu_supports("sse4.2"));
  if (c & bit_SSE4_2) check_sums(bits >> 7, bits);
  if (c & bit_RDRND) check_random();
  if (__builtin_cpu_supports("bmi2")) check_bits(bits);

  u64 before = __builtin_ia32_rdtsc();
  __builtin_ia32_pause();
  __builtin_ia32_lfence(), __builtin_ia32_sfence(), __builtin_ia32_mfence(), __builtin_ia32_clflush(&before);
  CHECK(__builtin_readcyclecounter() != before);

  u64 low, high;
  CHECK(__builtin_ia32_addcarryx_u64(__builtin_ia32_addcarryx_u64(0, bits, -bits, &low), -1, 0, &high) == 1);
  CHECK(low == 0 && high == 0);
  CHECK(__builtin_ia32_subborrow_u64(OPAQUE(7), bits, bits, &low) == 1 && low == -1ull);

  CHECK(__builtin_ia32_cvtsd2si((two_doubles){OPAQUE(2.5), 9}) == 2);
  CHECK(__builtin_ia32_cvttss2si64((four_floats){OPAQUE(1e30f)}) == INT64_MIN);
  unsigned mode = __builtin_ia32_stmxcsr();
  __builtin_ia32_ldmxcsr(mode | 0x4000);
  CHECK(__builtin_ia32_cvtsd2si64((two_doubles){OPAQUE(2.5)}) == 3);
  __builtin_ia32_ldmxcsr(mode);
  CHECK((char *)__builtin_dwarf_cfa() == (char *)__builtin_frame_address(0) + 16);
}
#else
__attribute__((target("crc"))) static void check_sums(uint32_t sum, u64 bytes) {
  CHECK(__builtin_arm_crc32cb(sum, bytes) == portable_crc32c(sum, bytes, 1));
  CHECK(__builtin_arm_crc32ch(sum, bytes) == portable_crc32c(sum, bytes, 2));
  CHECK(__builtin_arm_crc32cw(sum, bytes) == portable_crc32c(sum, bytes, 4));
  CHECK(__builtin_arm_crc32cd(sum, bytes) == portable_crc32c(sum, bytes, 8));
}

static void check_processor(u64 bits) {
  check_sums(bits >> 7, bits);
  u64 before = __builtin_readcyclecounter();
  __builtin_arm_yield(), __builtin_arm_nop(), __builtin_arm_clrex();
  __builtin_arm_dmb(11), __builtin_arm_dsb(15), __builtin_arm_isb(15), __builtin_arm_prefetch(&before, 0, 0, 0, 1);
  CHECK(__builtin_arm_rsr64("cntvct_el0") >= before);
  CHECK((void *)__builtin_arm_rsr64("1:3:13:0:2") == __builtin_thread_pointer());

  u64 mode = __builtin_arm_rsr64("fpcr");
  __builtin_arm_wsr64("fpcr", mode | 1 << 22);
  CHECK(__builtin_flt_rounds() == 2);
  __builtin_arm_wsr64("fpcr", mode);
}
#endif

static _Thread_local char own;

int main(void) {
  check_processor(OPAQUE(0x0123456789abcdefull));
  CHECK(labs(&own - (char *)__builtin_thread_pointer()) < 4096);
  printf("%08x\n", portable_crc32c(0, OPAQUE(0x61), 1));
}
