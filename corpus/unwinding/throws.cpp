// Exceptions pass through our frames, g++'s and the standard library's, with values live in every register.
#include "foreign.h"
#include <algorithm>
#include <alloca.h>
#include <cstring>
#include <future>
#include <iostream>
#include <map>
#include <memory>
#include <sstream>
#include <variant>
#include <vector>

#define APART __attribute__((noinline))
#define EACH(X) X(1) X(2) X(3) X(4) X(5) X(6) X(7) X(8) X(9) X(10) X(11) X(12) X(13) X(14)
#define HOLD(n) long integer##n = source * (n + 2); double real##n = source * 0.5 + n;
#define STEP(n) integer##n += integer##n / 3 + n; real##n *= 1.5;
#define SUM(n) +integer##n * n + long(real##n)

static volatile long source = 7;

struct Noisy {
  std::string name;
  ~Noisy() { std::cout << "leaving " << name << ", " << std::uncaught_exceptions() << " in flight\n"; }
};

struct Shape {
  virtual ~Shape() = default;
  virtual long sides() const = 0;
};
struct Named {
  virtual ~Named() = default;
  virtual std::string name() const { return "nameless"; }
};
struct Square : Named, virtual Shape {
  long sides() const override { return 4; }
  std::string name() const override { throw *this; }
};

APART static long fail_at(long step, long failing) {
  if (step == failing) throw_foreign(step);
  return step;
}

// Each call reaches the one handler with other values.
APART static long values_at_the_throw(long failing) {
  EACH(HOLD)
  try {
    for (long step = 0; step < 6; step += 2) {
      integer3 += fail_at(step, failing);
      EACH(STEP)
      integer9 -= fail_at(step + 1, failing);
      integer1 ^= integer14;
    }
  } catch (const ForeignError &error) {
    integer2 += error.code;
  }
  return 0 EACH(SUM);
}

APART static long descend(long depth) {
  Noisy noisy{"depth " + std::to_string(depth)};
  if (depth == 0) return std::vector<long>(2).at(source);
  return through_foreign_frame(depth, [=] { return descend(depth - 1); });
}

APART static long many_arguments(long a, long b, long c, long d, long e, long f, long g, long h, long i, long j) {
  throw a + b + c + d + e + f + g + h + i + j;
}

APART static long in_an_odd_frame(long size) {
  alignas(64) char aligned[5000];
  char *taken = static_cast<char *>(alloca(size));
  std::memset(aligned, 3, sizeof aligned);
  std::memset(taken, 5, size);
  long double third = source / 3.0L;
  try {
    return many_arguments(1, 2, 3, 4, 5, 6, 7, 8, aligned[source], taken[source]);
  } catch (long sum) {
    return sum + aligned[size] + taken[size - 1] + long(third * 300);
  }
}

APART static const char *kind_of(const std::function<void()> &action) {
  try {
    action();
    return "nothing";
  } catch (const std::out_of_range &) {
    return "out of range";
  } catch (const std::logic_error &) {
    return "logic";
  } catch (const std::bad_cast &) {
    return "cast";
  } catch (const Shape &shape) {
    return shape.sides() == 4 ? "square" : "shape";
  } catch (const char *text) {
    return text;
  } catch (...) {
    return "other";
  }
}

static void print_nested(const std::exception &error) {
  std::cout << error.what() << '\n';
  try {
    std::rethrow_if_nested(error);
  } catch (const std::exception &inner) {
    print_nested(inner);
  }
}

static long initialised_at_the_second_try() {
  static long tries = 0;
  static long value = fail_at(++tries, 1);
  return value;
}

int main() {
  for (long failing = 0; failing < 7; failing++) std::cout << values_at_the_throw(failing) << '\n';
  std::cout << caught_by_foreign_frame(3, [] { return descend(2); }).substr(0, 6) << '\n';
  std::cout << caught_by_foreign_frame(4, []() -> long { throw std::range_error("ours "); }) << '\n';
  std::cout << in_an_odd_frame(source * 100) << '\n';

  std::unique_ptr<Named> square = std::make_unique<Square>();
  Named plain;
  const std::function<void()> actions[] = {
      [] {},
      [] { std::map<std::string, int>{{"a", 1}}.at("b"); },
      [] { std::stoi("no number"); },
      [&] { (void)dynamic_cast<Square &>(plain); },
      [&] { square->name(); },
      [] { throw "text"; },
      [] { std::get<0>(std::variant<int, std::string>("second")); },
      initialised_at_the_second_try,
      initialised_at_the_second_try,
  };
  for (const auto &action : actions) std::cout << kind_of(action) << '\n';

  try {
    try {
      std::vector<long> numbers{5, 3, 9, 1, 7};
      std::stable_sort(numbers.begin(), numbers.end(), [](long a, long b) { return fail_at(a, 9) < fail_at(b, 9); });
    } catch (...) {
      Noisy noisy{"a handler"};
      std::throw_with_nested(std::runtime_error("sorting"));
    }
  } catch (const std::exception &error) {
    print_nested(error);
  }

  auto answer = std::async(std::launch::async, [] {
    thread_local std::ostringstream text;
    text << "in a thread " << 2.5;
    Noisy noisy{text.str()};
    return fail_at(8, 8);
  });
  try {
    answer.get();
  } catch (const ForeignError &error) {
    std::cout << "from the thread " << error.code << '\n';
  }

  std::set_terminate([] {
    std::cout << "terminated" << std::endl;
    std::_Exit(0);
  });
  kind_of([]() noexcept { fail_at(source, 7); });
  return 1;
}
