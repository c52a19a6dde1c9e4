#include "pressure.h"
#include <arm_neon.h>

static uint8_t data[512];

APART unsigned long tuples(void) {
#define LOAD(n) uint8x16x2_t t##n = vld2q_u8(data + n * 7);
#define LOOK_UP(n) total += vqtbl2q_u8(t##n, total & 31); t##n.val[n & 1] += total;
  uint8x16_t total = vld1q_u8(data);
  uint8x16x4_t four = vld4q_u8(data + 3);
  uint8x8x3_t three = vld3_u8(data + 5);
  EACH(LOAD)
  for (int i = seed % 7; i; i--) {
    EACH(LOOK_UP)
    four = vld4q_lane_u8(data + i, four, 3);
    three.val[1] += vget_high_u8(total);
    printf("%x\n", total[i]);
    vst3_u8(data + 256, three);
    vst3q_u8(data + 300, ((uint8x16x3_t){{four.val[0], four.val[1], four.val[2]}}));
    total += vqtbl4q_u8(four, total & 63) + vld1q_u8(data + 260) + vld1q_u8(data + 320);
    total += (uint8x16_t)vmulq_laneq_u16((uint16x8_t)total, (uint16x8_t)t7.val[1], 2);
  }
  return vaddvq_u64((uint64x2_t)total);
}

__attribute__((target("lse"))) APART unsigned long pairs(unsigned long sum) {
  static unsigned __int128 cell = 5;
  EACH(DECLARE)
  for (int i = 0; i < 4; i++) {
    unsigned __int128 old = __sync_val_compare_and_swap(&cell, cell, (unsigned __int128)v1 << 64 | v2);
    printf("%lx\n", v3);
    sum += old + (old >> 64);
    EACH(STIR)
  }
  EACH(GATHER)
  return sum;
}

int main(void) {
  for (int i = 0; i < 512; i++) data[i] = i * i * seed >> 3;
  SHOW(tuples());
  SHOW(pairs(seed));
}
