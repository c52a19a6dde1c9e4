/** Makes a C file and a `.pir` file that pass each other random structs by value. */
import { array, sizeOf, struct } from '@placement/ir';

const C_TYPES = { i8: 'char', i16: 'short', i32: 'int', i64: 'long', i128: '__int128', f32: 'float', f64: 'double' };
const VECTORS = { v4f32: ['f32', 4], v2f32: ['f32', 2], v2i64: ['i64', 2], v4i16: ['i16', 4] };
export const VECTOR_PALETTES = [
  ['v4f32', 'v2i64'],
  ['v2f32', 'v4i16'],
  ['v2f32', 'f64'],
  ['v4i16', 'i32', 'v4f32'],
];
const PALETTES = [['f32'], ['f64'], ['f32', 'f64'], ['i8'], ['i8', 'i16'], ['f32', 'i32'], ['f64', 'i64', 'i8']];

export function randomStruct(random, palette = random.pick([...PALETTES, Object.keys(C_TYPES)]), depth = 0) {
  const field = () => {
    const type = depth < 2 && random.chance(0.15) ? randomStruct(random, palette, depth + 1) : random.pick(palette);
    return random.chance(0.2) ? array(type, random.between(1, 5)) : type;
  };
  return struct(Object.fromEntries(times(random.between(1, depth === 0 ? 4 : 2), (index) => [`m${index}`, field()])));
}

const times = (count, make) => Array.from({ length: count }, (_, index) => make(index));

function inC(type, name) {
  if (VECTORS[type]) return `${inC(VECTORS[type][0], name)} __attribute__((vector_size(${sizeOf(type)})))`;
  if (typeof type === 'string') return `${C_TYPES[type]} ${name}`;
  if (type.kind === 'array') return inC(type.element, `${name}[${type.count}]`);
  return `struct { ${type.fields.map((field) => `${inC(field.type, field.name)};`).join(' ')} } ${name}`;
}

function inPir(type) {
  if (typeof type === 'string') return type;
  if (type.kind === 'array') return `[${type.count} * ${inPir(type.element)}]`;
  return `struct(${type.fields.map((field) => `${field.name}: ${inPir(field.type)}`).join(', ')})`;
}

function leavesOf(type, path = []) {
  if (VECTORS[type]) return leavesOf(array(...VECTORS[type]), path);
  if (typeof type === 'string') return [{ type, path }];
  if (type.kind === 'array') return times(type.count, (index) => leavesOf(type.element, [...path, index])).flat();
  return type.fields.flatMap((field) => leavesOf(field.type, [...path, field.name]));
}

/**
 * C calls `ours`, which changes its copy of the struct, passes that to `theirs`, and returns what that returns. Scalars
 * before the struct use up registers, and those after it show where it ended.
 */
function caseOf(type, index, integers, floats) {
  const name = `T${index}`;
  const scalars = [...times(integers, () => 'i64'), ...times(floats, () => 'f64'), name, 'i64', 'f64', name];
  const leaves = leavesOf(type).map(({ type, path }) => ({
    type,
    pir: `offset_of(${name}, ${path.join(', ')})`,
    c: path.map((step) => (typeof step === 'number' ? `[${step}]` : `.${step}`)).join(''),
  }));
  const at = integers + floats;
  const [changed, last] = [leaves.at(-1), scalars.length - 1];
  const holds = (value, from, added) =>
    leaves.map((leaf, number) => `${value}${leaf.c} == ${((from + number) % 99) + (leaf === changed ? added : 0)}`);
  const filled = (value, from) =>
    leaves.map((leaf, number) => `${value}${leaf.c} = ${(from + number) % 99};`).join(' ');
  const check = (conditions) => `if (!(${conditions.join(' && ')})) printf("%s is wrong\\n", __func__);`;
  const cParameters = scalars.map((each, number) => `${C_TYPES[each] ?? each} p${number}`).join(', ');
  const received = scalars.flatMap((each, number) =>
    each === name ? holds(`p${number}`, number, number === at ? 1 : 0) : [`p${number} == ${number}`],
  );
  const layout = [`size_of(${name})`, `align_of(${name})`, changed.pir];
  const cLayout = [`sizeof(${name})`, `_Alignof(${name})`, `(char *)&b${changed.c} - (char *)&b`];
  const c = `
typedef ${inC(type, name)};
extern long layout${index}[];
${name} ours${index}(${cParameters});
${name} theirs${index}(${cParameters}) { ${check(received)} ${name} r; ${filled('r', 50)} return r; }
static void case${index}(void) {
  ${name} *a = (${name} *)edge - 1, b; ${filled('(*a)', at)} ${filled('b', last)}
  ${name} r = ours${index}(${scalars.map((_, number) => (number === at ? '*a' : number === last ? 'b' : number))});
  ${check([...holds('r', 50, 0), ...holds('(*a)', at, 0), ...cLayout.map((query, n) => `layout${index}[${n}] == ${query}`)])}
  ${name} read${index}(${name} *); r = read${index}(a);
  ${check(holds('r', at, 0))}
}`;
  const passed = (each) => (each === name ? `ptr by_value(${name})` : each);
  const pir = `
type ${name} = ${inPir(type)}
constant @layout${index} = ${layout.map((query) => `i64 ${query}`).join(', ')}
declare @theirs${index}(${scalars.map(passed).join(', ')}) -> ${passed(name)}
function @ours${index}(${scalars.map((each, number) => `%p${number}: ${passed(each)}`).join(', ')}) -> ${passed(name)} {
  %field = address %p${at} + ${changed.pir}
  %old: ${changed.type} = load %field
  %new = ${changed.type.startsWith('f') ? 'fadd' : 'add'} %old, 1
  store %field, %new
  %result = call tail @theirs${index}(${scalars.map((_, number) => `%p${number}`).join(', ')})
  return %result
}
function @read${index}(%from: ptr) -> ${passed(name)} {
  return %from
}`;
  return { c, pir };
}

/** The program prints how many cases ran, and before that each one that went wrong. `edge` ends the readable memory. */
export function structPrograms(random, types) {
  const cases = types.map((type, index) => caseOf(type, index, random.between(0, 9), random.between(0, 9)));
  const c = `#include <stdio.h>
#include <sys/mman.h>
static char *edge;
${cases.map((each) => each.c).join('\n')}
int main(void) {
  edge = (char *)mmap(0, 1 << 17, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0) + (1 << 16);
  mprotect(edge, 1 << 16, PROT_NONE);
  int count = 0;
  ${cases.map((_, index) => `case${index}(); count++;`).join(' ')}
  printf("%d", count);
}`;
  return { c, pir: cases.map((each) => each.pir).join('\n') };
}
