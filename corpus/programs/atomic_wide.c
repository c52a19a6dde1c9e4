/* Atomic operations on 16 bytes: their results, carries between the halves, threads, and a rival that takes no lock. */
#include "common.h"
#include <pthread.h>
#include <signal.h>
#include <sys/mman.h>

#define ORDER __ATOMIC_SEQ_CST
#define BOTH_HALVES (((u128)1 << 64) + 1)
#define ROUNDS 5000

static u128 cell, *volatile guarded;

NOINLINE static void apply_each(u128 start, u128 input) {
  FILL_REGISTERS
  __atomic_store_n(&cell, start, __ATOMIC_RELEASE);
  mix_wide(__atomic_fetch_add(&cell, input, __ATOMIC_RELAXED));
  mix_wide(__atomic_fetch_nand(&cell, start, ORDER));
  mix_wide(__atomic_sub_fetch(&cell, input, __ATOMIC_ACQUIRE));
  mix_wide(__atomic_exchange_n(&cell, start, __ATOMIC_ACQ_REL));
  for (int bit = 0; bit < 3; bit++) {
    u128 expected = start ^ (bit == 2 ? 0 : (u128)1 << 64 * bit);
    mix(__atomic_compare_exchange_n(&cell, &expected, input, 0, ORDER, __ATOMIC_RELAXED));
    mix_wide(expected);
  }
  mix_wide(__atomic_load_n(&cell, __ATOMIC_ACQUIRE));
  CHECK_REGISTERS
}

/* Gives non-null if it ever saw the halves differ. */
static void *count(void *torn) {
  for (int round = 0; round < ROUNDS; round++) {
    __atomic_fetch_add(&cell, BOTH_HALVES, ORDER);
    u128 seen = __atomic_load_n(&cell, ORDER);
    if ((u64)seen != (u64)(seen >> 64)) torn = &cell;
  }
  return torn;
}

/* It runs between the read and the write of an add, whose first write faults. */
static void rival(int number) {
  mprotect(guarded, sizeof *guarded, PROT_READ | PROT_WRITE);
  *guarded += 100;
}

int main(void) {
  for (int i = 0; i < EDGES; i++) {
    u128 start = (u128)edge(i) << 64;
    start |= edge(EDGES - 1 - i);
    apply_each(start, start * 3 + i);
  }
  show("operations");

  pthread_t other;
  void *torn;
  cell = 0;
  pthread_create(&other, NULL, count, NULL);
  int was_torn = count(NULL) != NULL;
  pthread_join(other, &torn);
  printf("threads %d %d, torn %d\n", (int)(cell >> 64), (int)cell, was_torn || torn);

  guarded = mmap(NULL, sizeof *guarded, PROT_READ, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  signal(SIGSEGV, rival);
  __atomic_fetch_add(guarded, 1, ORDER);
  printf("rival %d\n", (int)*guarded);
}
