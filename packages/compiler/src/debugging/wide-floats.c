volatile int stops;

__attribute__((noinline)) long double stop(long double given) {
  stops++;
  return given * 2;
}

long double global = 0.625L;

int main(int count, char **words) {
  long double constant = 1.5L;
  long double made = count + 0.25L;
  long double doubled = stop(made);
  return (int)(doubled + made + global - constant) != 2;
}
