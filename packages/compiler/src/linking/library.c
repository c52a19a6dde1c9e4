// A library, and with CALLER a program that tries to replace one of its functions.
int printf(const char *, ...);
int puts(const char *);
void report(void);

#ifdef CALLER
#ifndef ALONE
const char *owner(void) {
  return "replaced";
}
#endif

int main(void) {
  report();
}
#else
int counter = 10;
__thread int depth;
const char *volatile name = "own";

__attribute__((noinline)) const char *owner(void) {
  return name;
}

int step(void) {
  return counter += 3;
}
int stride(void) __attribute__((alias("step")));

int (*volatile chosen)(void);
int (*volatile outsider)(const char *);

void report(void) {
  chosen = step;
  chosen = stride;
  outsider = puts;
  printf("%s %d %d\n", owner(), chosen(), ++depth);
}
#endif
