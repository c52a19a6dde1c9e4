int printf(const char *, ...);

#pragma clang section bss = "own_bss" data = "own_data" rodata = "own_rodata" relro = "own_relro" text = "own_text"
int zero, five = 5;
const int six = 6;
int *const pointer = &five;

int code(void) {
  return zero;
}
#pragma clang section bss = "" data = "" rodata = "" relro = "" text = ""

__attribute__((used, retain)) static int kept_data = 1, kept_zeros;
__attribute__((used, retain)) static void kept_code(void) {}
__attribute__((used, retain, section(".stamp"))) static const char kept_named[] = "kept";
__attribute__((used, section(".stamp"))) static const char dropped_named[] = "dropped";
__attribute__((used, section(".note.own"))) static const int note[3] = {0, 0, 1};

static void early(void) {
  printf("early");
}
__attribute__((used, section(".init_array"))) static void (*const hook)(void) = early;

#define REPORT(section, symbol)                                              \
  extern char __start_##section[], __stop_##section[];                       \
  address = (char *)&symbol;                                                 \
  printf(" %d", address >= __start_##section && address < __stop_##section);

int main(void) {
  char *volatile address;
  REPORT(own_bss, zero)
  REPORT(own_data, five)
  REPORT(own_rodata, six)
  REPORT(own_relro, pointer)
  REPORT(own_text, code)
  printf("\n");
}
