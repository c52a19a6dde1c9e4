// Prints the index of each function of `ours` that writes other bytes than its twin in `theirs`.
#include <stdint.h>
#include <stdio.h>
#include <string.h>

typedef void Function(const void *in, void *out);
extern Function *const ours[], *const theirs[];

enum { BYTES = 256, ROUNDS = 24 };

static uint32_t next(void) {
  static uint64_t state = 1;
  state = state * 6364136223846793005u + 1442695040888963407u;
  return state >> 32;
}

static union {
  uint8_t bytes[BYTES];
  float singles[BYTES / 4];
  double doubles[BYTES / 8];
} inputs[ROUNDS];

// Random bytes seldom make a small count, a limit, two equal lanes or a float of modest size.
static void fill(int round) {
  static const uint8_t limits[] = {0, 0, 0xff, 0xff, 0x80, 0x7f, 1};
  for (int at = 0; at < BYTES; at++) {
    float modest = ((int)(next() % 4096) - 2048) / 8.f;
    switch (round % 6) {
    case 0: inputs[round].bytes[at] = limits[next() % sizeof limits]; break;
    case 1: inputs[round].bytes[at] = next() % 80 - 16; break;
    case 2: inputs[round].singles[at / 4] = modest; break;
    case 3: inputs[round].doubles[at / 8] = modest; break;
    default: inputs[round].bytes[at] = next();
    }
  }
}

int main(void) {
  int index = 0;
  for (int round = 0; round < ROUNDS; round++) fill(round);
  for (; ours[index]; index++) {
    for (int round = 0; round < ROUNDS; round++) {
      _Alignas(16) uint8_t one[BYTES] = {0}, other[BYTES] = {0};
      ours[index](&inputs[round], one);
      theirs[index](&inputs[round], other);
      if (memcmp(one, other, BYTES) == 0) continue;
      printf("%d\n", index);
      break;
    }
  }
  printf("%d compared\n", index);
}
