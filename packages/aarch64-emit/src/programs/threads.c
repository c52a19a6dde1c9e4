// Each model of thread-local data finds each thread's own copy.
#include "check.h"
#include <pthread.h>

#define MODEL(name) __thread __attribute__((tls_model(name))) volatile
MODEL("global-dynamic") long general = 1;
MODEL("local-dynamic") long local = 2;
MODEL("initial-exec") long initial = 3;
MODEL("local-exec") long own[2] = {0, 4};
// Beyond the 16 MB that two `add` instructions reach.
MODEL("local-exec") char large[17 << 20];
MODEL("local-exec") long last;

static void *work(void *unused) {
  CHECK(general == 1 && local == 2 && initial == 3 && own[1] == 4 && last + large[sizeof large - 1] == 0);
  UNDER_PRESSURE(general += 10; local += 10; initial += 10; own[1] += 10; last = large[sizeof large - 1] = 5);
  CHECK(general + local + initial + own[1] + last == 55);
  return 0;
}

int main(void) {
  work(0);
  pthread_t thread;
  pthread_attr_t attributes;
  pthread_attr_init(&attributes);
  pthread_attr_setstacksize(&attributes, 32 << 20);
  CHECK(pthread_create(&thread, &attributes, work, 0) == 0 && pthread_join(thread, 0) == 0);
  puts("done");
}
