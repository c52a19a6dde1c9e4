/* Under -fcf-protection, each place that a tracked jump may reach starts with endbr64. */
#include "check.h"

NOINLINE static int is_marked(const void *code) { return *(const uint32_t *)code == 0xfa1e0ff3; }

__attribute__((nocf_check)) NOINLINE int unmarked(int value) { return value + 1; }

NOINLINE static int dispatch(int index) {
  static void *const labels[] = {&&first, &&second};
  CHECK(is_marked(labels[0]) && is_marked(labels[1]));
  goto *labels[index];
first:
  return 10;
second:
  return unmarked(19);
}

__attribute__((returns_twice)) NOINLINE int twice(void) { return is_marked(__builtin_return_address(0)); }

int main(void) {
  CHECK(is_marked(dispatch) && is_marked(main) && !is_marked(unmarked));
  CHECK(dispatch(OPAQUE(0)) == 10 && dispatch(OPAQUE(1)) == 20);
  CHECK(OPAQUE(&unmarked)(1) == 2);
  CHECK(twice());
  puts("done");
}
