// An executable that may copy a library's data, and may stand in for the address of its function.
int printf(const char *, ...);
extern int counter;
void *bump(void);

int main(void) {
  counter = 10;
  int is_same = bump() == (void *)bump;
  printf("%d %d\n", counter, is_same);
}
