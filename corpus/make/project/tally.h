// A shared library that shows only what it marks.
__attribute__((visibility("default"))) long tally_add(long amount);
