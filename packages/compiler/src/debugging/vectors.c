typedef int four __attribute__((vector_size(16)));
typedef short half __attribute__((vector_size(8)));
typedef int eight __attribute__((vector_size(32)));

volatile four source = {1, 2, 3, 4};
volatile four sink;

__attribute__((noinline)) void stop(four given, half small) { sink = given + small[1]; }

int main(void) {
  four made = source * 3;
  half narrow = __builtin_convertvector(made, half);
  eight wide = __builtin_shufflevector(made, source, 0, 1, 2, 3, 7, 6, 5, 4) + 1;
  stop(made, narrow);
  wide *= wide;
  sink = made + __builtin_convertvector(narrow, four);
  sink = __builtin_shufflevector(wide, wide, 0, 2, 4, 6);
  return 0;
}
