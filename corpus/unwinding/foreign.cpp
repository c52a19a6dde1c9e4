#include "foreign.h"
#include <cstdio>

ForeignError::ForeignError(const std::string &what, long code) : std::runtime_error(what), code(code) {}
ForeignError::~ForeignError() = default;

#define EACH(X) X(1) X(2) X(3) X(4) X(5) X(6) X(7) X(8) X(9) X(10) X(11)
#define HOLD(n) long integer##n = source * n; double real##n = source + n;
#define SUM(n) +integer##n * n + long(real##n)

long through_foreign_frame(long seed, const std::function<long()> &action) {
  volatile long source = seed;
  EACH(HOLD)
  try {
    return action() EACH(SUM);
  } catch (...) {
    std::printf("foreign frame holds %ld\n", 0 EACH(SUM));
    throw;
  }
}

std::string caught_by_foreign_frame(long seed, const std::function<long()> &action) {
  volatile long source = seed;
  EACH(HOLD)
  try {
    return std::to_string(action());
  } catch (const std::exception &error) {
    return error.what() + std::to_string(0 EACH(SUM));
  }
}

void throw_foreign(long code) { throw ForeignError("foreign", code); }
