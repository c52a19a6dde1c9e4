/* Each thread has its own copy of a variable under each of the four models. */
#include "common.h"
#include <pthread.h>

#define MODEL(name) _Thread_local __attribute__((tls_model(name)))
MODEL("global-dynamic") u64 general[3] = {1, 2, 3};
static MODEL("local-dynamic") u64 local[3] = {4, 5, 6}, other = 7;
MODEL("initial-exec") u64 initial[3] = {8, 9, 10};
MODEL("local-exec") u64 own[3] = {11, 12, 13}, far[70000];

NOINLINE static void *update(void *step) {
  for (int i = 0; i < 3; i++) {
    general[i] += (u64)step + own[2];
    local[i] += general[1] + other++;
    initial[i] += local[2];
    own[i] += initial[1] + far[69999]++;
  }
  return (void *)(general[2] + 3 * local[1] + 5 * initial[2] + 7 * own[1] + far[69999]);
}

int main(void) {
  for (u64 step = 1; step < 4; step++) {
    pthread_t thread;
    void *result;
    pthread_create(&thread, 0, update, (void *)step);
    pthread_join(thread, &result);
    printf("%llu %llu\n", (u64)result, (u64)update((void *)step));
  }
}
