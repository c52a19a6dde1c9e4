// Prints what the build found out about its compiler, and calls the shared library from two threads.
#include <pthread.h>
#include <stdio.h>

#include "tally.h"

static void *count(void *result) {
  *(long *)result = tally_add(2);
  return NULL;
}

int main(void) {
  long apart = 0;
  pthread_t thread;
  tally_add(40);
  if (pthread_create(&thread, NULL, count, &apart) != 0 || pthread_join(thread, NULL) != 0) return 1;
  printf("totals: %ld and %ld\n", tally_add(2), apart);
  printf("dialect: %s\n", DIALECT);
  printf("-Wshadow: %d, -femulated-tls: %d\n", TAKES_WARNING, TAKES_EMULATED_TLS);
  return 0;
}
