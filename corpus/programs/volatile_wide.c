/* Volatile vectors, wide integers and structs, and copies and fills that may not call, keep every byte in its place. */
#include "common.h"

#if !__has_builtin(__builtin_memcpy_inline)
#define __builtin_memcpy_inline memcpy
#define __builtin_memset_inline memset
#endif

static _Alignas(64) unsigned char from[640], to[640];

#define VECTOR(lane, bytes) { \
    typedef lane vector __attribute__((vector_size(bytes), may_alias)); \
    vector value = *(volatile vector *)from; \
    value[1] += value[0]; \
    *(volatile vector *)to = value; \
    mix_bytes(to, sizeof to); \
  }
#define STRUCT(size) { \
    struct __attribute__((may_alias)) bytes { char each[size]; }; \
    *(volatile struct bytes *)(to + 3) = *(volatile struct bytes *)(from + size); \
    mix_bytes(to, sizeof to); \
  }
#define INLINE(size) { \
    __builtin_memcpy_inline(to + 1, from + 2, size); \
    mix_bytes(to, sizeof to); \
    __builtin_memset_inline(to + 3, from[size], size); \
    mix_bytes(to, sizeof to); \
    __builtin_memset_inline(to + 5, 0xa5, size); \
    mix_bytes(to, sizeof to); \
  }

int main(void) {
  for (int i = 0; i < COUNT(from); i++) from[i] = next_random() & 0x3f;
  VECTOR(char, 2) VECTOR(char, 16) VECTOR(short, 8) VECTOR(int, 16) VECTOR(u64, 64) VECTOR(float, 32) VECTOR(double, 16)
  show("vectors");
  typedef u128 __attribute__((may_alias)) wide;
  *(volatile wide *)to = *(volatile wide *)from * 5;
  mix_bytes(to, sizeof to);
  STRUCT(1) STRUCT(7) STRUCT(16) STRUCT(31) STRUCT(64) STRUCT(65) STRUCT(300)
  show("others");
  INLINE(0) INLINE(1) INLINE(7) INLINE(8) INLINE(128) INLINE(129) INLINE(257) INLINE(600)
  show("inline");
}
