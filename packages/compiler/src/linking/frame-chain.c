int printf(const char *, ...);

static void *return_addresses[3];
static volatile int nothing;

__attribute__((noinline)) static int count_frames(void) {
  void **frame = __builtin_frame_address(0);
  int count = 0;
  while (count < 3) {
    void **above = frame[0];
    if (above <= frame || above > frame + 1000 || above[1] != return_addresses[count]) break;
    frame = above;
    count++;
  }
  return count;
}

// Each keeps enough values over its call to want every register.
#define CALLER(name, index, callee)                                                       \
  __attribute__((noinline)) static int name(void) {                                       \
    int a = nothing, b = nothing, c = nothing, d = nothing, e = nothing, f = nothing;     \
    return_addresses[index] = __builtin_return_address(0);                                \
    return (((((callee() ^ a) + b) ^ c) + d) ^ e) + f;                                    \
  }

CALLER(third, 0, count_frames)
CALLER(second, 1, third)
CALLER(first, 2, second)

int main(void) {
  printf("%d frames\n", first());
}
