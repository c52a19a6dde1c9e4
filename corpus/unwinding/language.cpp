// The corners of C++ that a back end sees: variadic thunks, coroutines, wide results of calls that may throw,
// exception specifications, forced unwinding and termination. It needs -std=c++20 -Wno-dynamic-exception-spec.
#include <coroutine>
#include <cstdarg>
#include <cstdio>
#include <cstdlib>
#include <cxxabi.h>
#include <exception>
#include <pthread.h>

static volatile int zero;

struct Noisy {
  const char *name;
  ~Noisy() { printf("%s %d\n", name, std::uncaught_exceptions()); }
};

[[gnu::noinline]] static void throw_if_zero(int code) {
  if (code == 0) throw 7;
}

struct First {
  virtual ~First() = default;
  long first = 100;
};

struct Summing {
  virtual double sum(int count, ...) = 0;
};

struct Both : First, Summing {
  double sum(int count, ...) override {
    va_list list;
    va_start(list, count);
    double total = first;
    while (count-- > 0) {
      total = 2 * total + va_arg(list, long);
      total += va_arg(list, double);
    }
    va_end(list);
    return total;
  }
};

// The thunk passes on arguments in each register, and on the stack.
static void thunks() {
  Both both;
  Summing *volatile summing = &both;
  printf("%.1f\n", summing->sum(10, 1L, .5, 2L, 1.5, 3L, 2.5, 4L, 3.5, 5L, 4.5, 6L, 5.5, 7L, 6.5, 8L, 7.5, 9L, 8.5, 10L, 9.5));
}

struct Task {
  struct promise_type {
    struct Continue : std::suspend_always {
      auto await_suspend(std::coroutine_handle<promise_type> done) noexcept { return done.promise().next; }
    };
    std::coroutine_handle<> next = std::noop_coroutine();
    Task get_return_object() { return {std::coroutine_handle<promise_type>::from_promise(*this)}; }
    std::suspend_always initial_suspend() { return {}; }
    Continue final_suspend() noexcept { return {}; }
    void return_void() {}
    void unhandled_exception() { throw; }
  };
  std::coroutine_handle<promise_type> handle;
  bool await_ready() { return false; }
  auto await_suspend(std::coroutine_handle<> waiting) {
    handle.promise().next = waiting;
    return handle;
  }
  void await_resume() { handle.destroy(); }
};

static Task step(int &count) {
  count++;
  co_return;
}

// The stack would overflow if handing over were no jump.
static Task steps(int &count) {
  Noisy noisy{"coroutine"};
  while (count < 300000) co_await step(count);
  throw_if_zero(zero);
}

static void coroutines() {
  int count = 0;
  try {
    steps(count).handle.resume();
  } catch (int code) {
    printf("%d %d\n", code, count);
  }
}

typedef int Lanes __attribute__((vector_size(16)));

template <class Result> [[gnu::noinline]] Result unless_zero(int code, Result result) {
  throw_if_zero(code);
  return result;
}

static void wide_results() {
  for (int failing = 0; failing < 4; failing++) {
    __int128 wide = 1;
    Lanes lanes = {};
    _Complex long double complex = 2;
    try {
      wide = unless_zero(zero + failing, (__int128)3 << 70);
      lanes = unless_zero(zero + failing - 1, Lanes{4, 5, 6, 7});
      complex = unless_zero(zero + failing - 2, complex * 4);
    } catch (...) {
      wide++;
    }
    printf("%d %d %d %Lg\n", (int)(wide >> 70), (int)wide, lanes[3], __real__ complex);
  }
}

[[gnu::noinline]] static void allows_int(int code) throw(long, int) {
  Noisy noisy{"specified"};
  throw_if_zero(code);
}

static void *leave(void *) {
  thread_local Noisy own{"thread's own"};
  Noisy noisy{own.name + 9};
  try {
    pthread_exit(nullptr);
  } catch (abi::__forced_unwind &) {
    puts("forced");
    throw;
  }
}

[[gnu::noinline]] static void allows_nothing() noexcept {
  throw_if_zero(zero);
}

int main() {
  thunks();
  coroutines();
  wide_results();
  try {
    allows_int(zero);
  } catch (int code) {
    printf("%d\n", code);
  }
  pthread_t thread;
  pthread_create(&thread, nullptr, leave, nullptr);
  pthread_join(thread, nullptr);
  std::set_terminate([] {
    puts("terminated");
    exit(0);
  });
  allows_nothing();
  return 1;
}
