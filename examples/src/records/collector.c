/* A copying collector (Cheney 1970) that moves every object each time that it is called, and poisons what it leaves. */
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

struct shape { int64_t size, reference_count, reference_offsets[]; };
/* Once an object has moved, its header is its new address plus one. */
struct object { uintptr_t header; };

/* See docs/language/stack-maps.md. */
struct frame { struct frame *caller; char *return_address; };
struct stack_map { int32_t return_address, count, offsets[]; };
extern const int32_t __start_placement_stack_maps[], __stop_placement_stack_maps[];
#define THIS_FRAME (*(struct frame *)__builtin_frame_address(0))

/* Spaces take turns in a long ring, so a stale pointer finds poison and not, by luck, its object again. */
enum { SPACE_SIZE = 1 << 16, SPACE_COUNT = 61, POISON = 0xdb };
static _Alignas(16) char spaces[SPACE_COUNT][SPACE_SIZE];
static int space;
static char *next = spaces[0];

static void fail(const char *reason) {
  fprintf(stderr, "collector: %s\n", reason);
  exit(1);
}

static const struct stack_map *map_for(const char *return_address) {
  for (const int32_t *word = __start_placement_stack_maps; word < __stop_placement_stack_maps;) {
    const struct stack_map *map = (const struct stack_map *)word;
    if ((const char *)map + map->return_address == return_address) return map;
    word = map->offsets + map->count;
  }
  return NULL;
}

static void *take(int64_t size) {
  if (next + size > spaces[space] + SPACE_SIZE) fail("out of memory");
  next += size;
  return next - size;
}

static void forward(void *place, const char *old_start, const char *old_end) {
  struct object *object = *(struct object **)place;
  if (object == NULL) return;
  if ((char *)object < old_start || (char *)object >= old_end) fail("a reference points outside the heap");
  if ((object->header & 1) == 0) {
    int64_t size = ((const struct shape *)object->header)->size;
    object->header = (uintptr_t)memcpy(take(size), object, size) + 1;
  }
  *(uintptr_t *)place = object->header - 1;
}

static void collect_from(struct frame frame) {
  char *old_start = spaces[space], *old_end = next;
  space = (space + 1) % SPACE_COUNT;
  char *scan = next = spaces[space];
  for (const struct stack_map *map; (map = map_for(frame.return_address)); frame = *frame.caller) {
    for (int i = 0; i < map->count; i++) forward((char *)frame.caller + map->offsets[i], old_start, old_end);
  }
  while (scan < next) {
    const struct shape *shape = (const struct shape *)((struct object *)scan)->header;
    for (int i = 0; i < shape->reference_count; i++) forward(scan + shape->reference_offsets[i], old_start, old_end);
    scan += shape->size;
  }
  memset(old_start, POISON, old_end - old_start);
}

void collect(void) { collect_from(THIS_FRAME); }

struct object *allocate(const struct shape *shape) {
  collect_from(THIS_FRAME);
  struct object *object = memset(take(shape->size), 0, shape->size);
  object->header = (uintptr_t)shape;
  return object;
}
