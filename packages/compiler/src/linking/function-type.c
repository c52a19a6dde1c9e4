#include <signal.h>
#include <stdio.h>
#include <stdlib.h>

static int twice(int value) {
  return 2 * value;
}

int (*volatile entry)(int) = twice;

static void trapped(int number) {
  puts("trapped");
  exit(0);
}

int main(void) {
  if (entry(4) == 8) printf("right, ");
  signal(SIGILL, trapped);
  signal(SIGTRAP, trapped);
  ((void (*)(long))entry)(4);
  puts("missed");
}
