/* Support for the generated programs that test the calling convention. */
#include <stdarg.h>
#include <stdio.h>

#ifdef __x86_64__
typedef __float128 quad;
#else
typedef long double quad;
#endif

/* Calls abi_callee with the same arguments and a known value in each callee-saved register. */
extern void (*abi_guard)(void), (*abi_callee)(void);
/* Checks the stack's alignment, and overwrites each register that a call may. */
void abi_probe(void);
extern int abi_faults;

#define CHECK(condition) if (!(condition)) printf("%s: not %s\n", __func__, #condition)
#define GUARDED(function) (abi_callee = (void (*)(void))function, (__typeof__(function) *)abi_guard)

enum { STACK_MISALIGNED = 1, CALLEE_SAVED_REGISTER_CHANGED = 2, STACK_POINTER_MOVED = 4 };

#define CHECK_GUARD() \
  CHECK(!(abi_faults & STACK_MISALIGNED)); \
  CHECK(!(abi_faults & CALLEE_SAVED_REGISTER_CHANGED)); \
  CHECK(!(abi_faults & STACK_POINTER_MOVED)); \
  abi_faults = 0

/* Values that the caller holds across its calls. */
#define EACH_HELD(X) X(0) X(1) X(2) X(3) X(4) X(5) X(6) X(7) X(8) X(9) X(10) X(11)
#define HOLD(n) unsigned long integer##n = words[n]; double real##n = (int)words[n];
#define STILL_HELD(n) & (integer##n == words[n]) & (real##n == (int)words[n])
#define HOLD_VALUES() EACH_HELD(HOLD)
#define CHECK_HELD_VALUES() int held_values_intact = 1 EACH_HELD(STILL_HELD); CHECK(held_values_intact)
