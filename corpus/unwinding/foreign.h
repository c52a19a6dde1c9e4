// What g++ compiles, and exceptions pass through.
#include <functional>
#include <stdexcept>
#include <string>

struct ForeignError : std::runtime_error {
  ForeignError(const std::string &what, long code);
  ~ForeignError() override;
  long code;
};

// Fills each callee-saved register with a value of its own, and runs the action.
long through_foreign_frame(long seed, const std::function<long()> &action);
// The same, but it catches what the action throws and gives its text.
std::string caught_by_foreign_frame(long seed, const std::function<long()> &action);
[[noreturn]] void throw_foreign(long code);
