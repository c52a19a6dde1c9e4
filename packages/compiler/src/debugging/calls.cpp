// C++ passes a class that has a destructor by its address, however small it is.
struct Owner {
  long held;
  ~Owner() {}
};
struct Plain { long first, second; long sum() const { return first + second; } };

union Storage { Owner owner; ~Storage() {} } storage = {{5}};
Plain plain = {3, 4};
long Plain::*field = &Plain::second;
long (Plain::*method)() const = &Plain::sum;
decltype(nullptr) nothing;

long take(Owner owner, long more) { return owner.held * 10 + more; }
Owner make(long held) { return {held}; }
long pick(Plain from, long Plain::*which, long more) { return from.*which * 10 + more; }
long invoke(long (Plain::*which)() const, long more) { return (plain.*which)() * 10 + more; }
long skip(decltype(nullptr), int, long more) { return more; }

int main() { return 0; }
