// The library's containers, virtual calls, lambdas and loops that clang vectorises, with no exceptions.
#include <algorithm>
#include <cstdint>
#include <cstdio>
#include <functional>
#include <map>
#include <memory>
#include <numeric>
#include <string>
#include <unordered_map>
#include <vector>

namespace {

struct Random {
  uint64_t state;
  uint32_t next() {
    state = state * 6364136223846793005u + 1442695040888963407u;
    return state >> 33;
  }
};

struct Term {
  virtual ~Term() = default;
  virtual double at(double x) const = 0;
  virtual std::string text() const = 0;
};

struct Line : Term {
  double slope, offset;
  Line(double slope, double offset) : slope(slope), offset(offset) {}
  double at(double x) const override { return slope * x + offset; }
  std::string text() const override { return std::to_string(int(slope)) + "x+" + std::to_string(int(offset)); }
};

struct Joined : Term {
  char sign;
  std::function<double(double, double)> join;
  std::unique_ptr<Term> left, right;
  double at(double x) const override { return join(left->at(x), right->at(x)); }
  std::string text() const override { return "(" + left->text() + sign + right->text() + ")"; }
};

std::unique_ptr<Term> grow(Random &random, int depth) {
  if (depth == 0) {
    double slope = random.next() % 5;
    return std::make_unique<Line>(slope, random.next() % 9);
  }
  auto term = std::make_unique<Joined>();
  bool adds = random.next() % 3 != 0;
  term->sign = adds ? '+' : '*';
  term->join = [adds](double a, double b) { return adds ? a + b : a * b / 16; };
  term->left = grow(random, depth - 1);
  term->right = grow(random, depth - 1);
  return term;
}

}  // namespace

int main() {
  Random random{7};
  auto term = grow(random, 3);
  std::printf("%s = %.6f\n", term->text().c_str(), term->at(1.5));

  std::vector<uint32_t> numbers(5000);
  for (auto &number : numbers) number = random.next() % 100000;
  std::vector<uint16_t> narrow(numbers.size());
  std::transform(numbers.begin(), numbers.end(), narrow.begin(), [](uint32_t n) { return n * 3 >> 2; });
  std::stable_sort(numbers.begin(), numbers.end(), std::greater<>());
  auto product = std::inner_product(numbers.begin(), numbers.end(), narrow.begin(), uint64_t{0});
  std::printf("%u %u %llu\n", numbers.front(), numbers[2500], static_cast<unsigned long long>(product));

  std::unordered_map<std::string, int> counts;
  for (auto number : numbers) counts[std::to_string(number).substr(0, 1)]++;
  for (const auto &[digit, count] : std::map<std::string, int>(counts.begin(), counts.end()))
    std::printf("%s:%d ", digit.c_str(), count);
  std::puts("");
}
