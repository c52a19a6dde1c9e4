// Compiled twice, once with MAIN, so that both objects hold each inline definition.
extern "C" int printf(const char *, ...);
extern "C" int __start_entries[], __stop_entries[];

extern int made;
__attribute__((section("entries"), used)) inline int entry = 7;
inline int once = ++made;

__attribute__((noinline)) inline void describe(int which) {
  switch (which) {
    case 0: printf("none, "); break;
    case 1: printf("%s", "one, "); made += 10; break;
    case 2: made += 20; break;
    case 3: printf("case %d, ", 3); break;
    case 4: printf("%s %d, ", "case", 4); break;
    case 5: made *= 3; break;
    case 6: made -= 7; break;
  }
}

void other(int which);

#ifdef MAIN
int made;

int main(int count, char **) {
  describe(count + 2);
  other(count + 3);
  printf("%d entry, made %d time\n", (int)(__stop_entries - __start_entries), made);
}
#else
void other(int which) {
  describe(which);
}
#endif
