// As in known-values.c, a variable named `fixedN` must be `seed + N` wherever gdb shows it. The test keeps clang from
// merging the equal tails itself.
volatile long seed = 1000003, turn, sink;

#define APART __attribute__((noinline))

APART void mark(void) { sink = 0; }

APART long early(long fixed1, long fixed2, int way) {
  if (way == 0) return fixed1;
  if (__builtin_expect(way == 1, 0)) return fixed2;
  mark();
  sink = fixed1;
  mark();
  return fixed2;
}

APART long twice(long fixed3, int way) {
  if (__builtin_expect(way == 1, 0)) return mark(), 5;
  if (__builtin_expect(sink == 77, 0)) return mark(), sink;
  return fixed3;
}

#define TAIL(value) mark(); sink = value; mark(); sink = value; mark(); sink = value; mark(); sink = value

APART void merged(long fixed4, int way) {
  if (__builtin_expect(way == 1, 0)) {
    const long fixed5 = seed + 5;
    TAIL(fixed5);
  } else if (__builtin_expect(way == 2, 0)) {
    const long fixed6 = seed + 6;
    TAIL(fixed6);
  }
  mark();
  sink = fixed4;
}

APART void everything(void) {
  const long fixed7 = seed + 7;
  for (int way = 0; way < seed - 1000000; way++) {
    sink = early(seed + 1, seed + 2, way);
    sink = way == 2 ? 77 : 0;
    sink = twice(seed + 3, way);
    merged(seed + 4, way);
  }
  sink = fixed7;
}

int main(void) {
  everything();
  return 0;
}
