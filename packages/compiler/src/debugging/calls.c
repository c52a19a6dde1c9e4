// Functions for a debugger to call. Each result shows every argument.
struct pair { int whole; double part; } pair = {2, 0.25};
struct floats { float x, y, z; } floats = {1, 2, 3};
struct large { long cells[4]; } large = {{1, 2, 3, 4}};
struct __attribute__((aligned(16))) aligned { long low, high; } aligned = {5, 6};
union either { double real; long whole; } either = {.whole = 7};
typedef int lanes __attribute__((vector_size(16)));
lanes vector = {1, 2, 3, 4};
typedef char bytes __attribute__((vector_size(4)));
bytes tiny = {1, 2, 3, 4};

double old_style(extra, letter, given) float extra; char letter; struct pair given; {
  return extra + letter + given.whole + given.part;
}
double new_style(float extra, char letter, struct pair given) { return extra + letter + given.whole + given.part; }
float no_parameters() { return 1.5f; }
struct floats scaled(struct floats given, float by) { return (struct floats){given.x * by, given.y * by, given.z * by}; }
struct large shifted(long by, struct large given, long more) { given.cells[3] += by * 10 + more; return given; }
long mixed(long first, struct aligned given, union either other) { return first * 1000 + given.low * 100 + given.high * 10 + other.whole; }
__attribute__((noinline)) static int last_lane(lanes given) { return given[3]; }
__attribute__((noinline)) int last_byte(bytes given) { return given[3]; }

// The optimiser drops the parameter that nothing reads.
__attribute__((noinline)) static long trimmed(long unread, long read) { return read * read; }

int main(int count, char **words) { return trimmed(count, count + 1) + last_lane(vector) == 0; }
