// C++ passes a class that has a destructor by its address, however small it is.
struct Owner {
  long held;
  ~Owner() {}
};
long destroyed;
struct Counted {
  long held;
  Counted(long held) : held(held) {}
  Counted(const Counted &other) : held(other.held + 100) {}
  ~Counted() { destroyed += held; }
};
struct Unique {
  long held;
  Unique(long held) : held(held) {}
  Unique(Unique &&other) : held(other.held) { other.held = 0; }
};
struct Plain { long first, second; long sum() const { return first + second; } };

union Storage { Owner owner; ~Storage() {} } storage = {{5}};
Counted counted = 7;
Unique unique = 8;
Plain plain = {3, 4};
long Plain::*field = &Plain::second;
long (Plain::*method)() const = &Plain::sum;
decltype(nullptr) nothing;

long take(Owner owner, long more) { return owner.held * 10 + more; }
long copy(Counted counted) { return counted.held; }
long steal(Unique unique) { return unique.held; }
Owner make(long held) { return {held}; }
long pick(Plain from, long Plain::*which, long more) { return from.*which * 10 + more; }
long invoke(long (Plain::*which)() const, long more) { return (plain.*which)() * 10 + more; }
long skip(decltype(nullptr), int, long more) { return more; }

int main() { return copy(counted) + steal(static_cast<Unique &&>(unique)) + make(0).held == 0; }
