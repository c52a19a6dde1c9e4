#include "tally.h"

static _Thread_local long total;

long tally_add(long amount) {
  return total += amount;
}
