/* Under -mstackrealign, functions that are called with the stack 8 bytes out. */
#include "check.h"
#include <stdarg.h>

typedef struct { _Alignas(64) long cells[9]; } Aligned;
void *address_of(void *);
int is_stack_aligned(void), holds_quad(va_list);
long first_of(Aligned);
u64 misaligned(void *function, long first, long second, double third);

#ifdef PEER
void *address_of(void *pointer) { return pointer; }
int is_stack_aligned(void) { return (u64)__builtin_frame_address(0) % 16 == 0; }
long first_of(Aligned given) { return given.cells[0] + (u64)OPAQUE(&given) % 64; }
int holds_quad(va_list list) { return ((u64 *)list)[2] % 16 == 0 && va_arg(list, double) == 2.5; }
asm(".text; .globl misaligned; misaligned: movq %rdi,%r11; movq %rsi,%rdi; movq %rdx,%rsi; movl $1,%eax; call *%r11; ret");
#else
static u64 locals(long size) {
  FILL_REGISTERS
  _Alignas(16) char small[16];
  _Alignas(128) char large[5000];
  char *dynamic = __builtin_alloca(size);
  long double wide = OPAQUE(2.5L) * size;
  CHECK((u64)address_of(small) % 16 == 0 && (u64)address_of(large) % 128 == 0 && (u64)address_of(dynamic) % 16 == 0);
  CHECK(is_stack_aligned() && first_of((Aligned){{size}}) == size);
  CHECK_REGISTERS
  return wide;
}

static u64 only_calls(void) { return is_stack_aligned() + 1; }

static u64 variadic(long first, ...) {
  va_list list;
  va_start(list, first);
  long second = va_arg(list, long);
  CHECK(holds_quad(list));
  va_end(list);
  return first + second;
}

int main(void) {
  CHECK(misaligned(locals, 10, 0, 0) == 25 && OPAQUE(&locals)(10) == 25);
  CHECK(misaligned(only_calls, 0, 0, 0) == 2);
  CHECK(misaligned(variadic, 3, 4, 2.5) == 7 && OPAQUE(&variadic)(3, 4l, 2.5) == 7);
  puts("done");
}
#endif
