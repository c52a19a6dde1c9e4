import { ANY_LANE, bitsOf, ModuleBuilder, offsetOf, parseModule, printModule, sizeOf, struct } from './index.js';
import { validateModule, vector } from './index.js';

function read(body: string, parameters = '%v: v4i32, %f: v2f64, %p: ptr') {
  const module = parseModule({ file: 'a.pir', text: `function @f(${parameters}) {\n${body}\nreturn\n}` });
  validateModule(module);
  return module;
}

const bodyOf = (module) =>
  printModule(module)
    .split('\n')
    .filter((line) => line.startsWith('  ') && !line.includes('return'))
    .map((line) => line.trim());

test('each form on vectors prints as it reads', () => {
  const lines = [
    '%sum: v4i32 = add %v, v4i32 [1, -2, 3, 4]',
    '%less: v2i1 = folt %f, v2f64 [0.5, f64 bits 0x7ff8000000000001]',
    '%chosen: v2f64 = select %less, %f, v2f64 undefined',
    '%fixed: v2f64 = select v2i1 [true, false], %f, %chosen',
    '%three: v3i32 = shuffle %v, %sum, [7, undefined, 0]',
    '%lane: i32 = extract_lane v2i32 [5, 6], 1',
    '%with: v4i32 = insert_lane %v, 7, 2',
    '%most: i32 = reduce_umax %three',
    '%bits: v2ptr = bitcast %with',
    '%low: v8i8, %high: i32 = target_intrinsic "any.name"(%p, i8 3, v2ptr [null, 8])',
    'store %p, v3i1 [true, true, false]',
  ];
  expect(bodyOf(read(lines.join('\n')))).toEqual(lines);
});

test('a number stands for each lane', () => {
  expect(bodyOf(read('%a = shl %v, 3\nstore %p, v2f32 1.5'))).toEqual([
    '%a: v4i32 = shl %v, v4i32 [3, 3, 3, 3]',
    'store %p, v2f32 [1.5, 1.5]',
  ]);
});

test.each([
  ['%r = add %v, v4i32 [1, 2, 3]', '2:20: a v4i32 has 4 lanes, not 3'],
  ['%r = add %v, [1, 2, 3, 4]', "2:14: write a vector's type before its lanes"],
  ['store %p, v2i8 [1, 256]', '2:20: 256 does not fit in i8'],
  ['store %p, v1ptr [@f]', '2:18: each lane of this constant is a number of type ptr'],
  ['%r: v70000i8 = load %p', '2:5: a vector has at most 65536 lanes'],
  ['%r = shuffle %v, %v, [8]', 'have the lanes 0 to 7, and no 8'],
  ['%r = shuffle %v, %v, []', 'gives at least one lane'],
  ['%r = shuffle %p, %p, [0]', '`shuffle` does not work on ptr'],
  ['%r = shuffle %v, %f, [0]', '%f has type v2f64, but v4i32 is needed here'],
  ['%r = fadd %v, %v', '`fadd` does not work on v4i32'],
  ['%r: v2i64 = zext %v', '`zext` cannot turn v4i32 into v2i64'],
  ['%r: i128 = zext %v', '`zext` cannot turn v4i32 into i128'],
  ['%r = select v2i1 1, %v, %v', 'has type v2i1, but v4i1 is needed here'],
  ['%r = reduce_add %f', '`reduce_add` does not work on v2f64'],
  ['%r = reduce_add i32 1', '`reduce_add` does not work on i32'],
  ['%r, %o = sadd_overflow %v, %v', '`sadd_overflow` does not work on v4i32'],
  ['%r = insert_lane %v, %p, 0', '%p has type ptr, but i32 is needed here'],
  ['store seq_cst %p, %v', 'an access to v4i32 cannot be atomic'],
  ['%r = atomic add seq_cst %p, %v', 'an access to v4i32 cannot be atomic'],
  ['switch %v, [] else next\nnext:', '`switch` needs an integer, not v4i32'],
  [
    'call fixed @g(%p by_value(struct(a: [2 * v8f32])))',
    'each vector in a struct that goes by value has 8 or 16 bytes',
  ],
])('%s is refused', (line, message) => {
  expect(() => read(line)).toThrow(message);
});

test('the builder writes the same', () => {
  const builder = new ModuleBuilder();
  builder.function('f', { parameters: { v: 'v2f32', x: 'f32' } }).define((code, v, x) => {
    const sum = code.add(code.splat('v2f32', x), vector('v2f32', [1, 2.5]));
    const chosen = code.select(code.compare('folt', sum, 0), v, 4);
    code.targetIntrinsic('any.name', [code.shuffle(chosen, v, [3, ANY_LANE, 0])], ['i8']);
  });
  expect(bodyOf(builder.build())).toEqual([
    '%0: v2f32 = insert_lane v2f32 undefined, %x, 0',
    '%1: v2f32 = shuffle %0, %0, [0, 0]',
    '%2: v2f32 = fadd %1, v2f32 [1.0, 2.5]',
    '%3: v2i1 = folt %2, v2f32 [0.0, 0.0]',
    '%4: v2f32 = select %3, %v, v2f32 [4.0, 4.0]',
    '%5: v3f32 = shuffle %4, %v, [3, undefined, 0]',
    '%6: i8 = target_intrinsic "any.name"(%5)',
  ]);
  expect(vector('v2i8', -1).lanes).toEqual([255n, 255n]);
  expect(() => vector('v2i8', [1])).toThrow('a v2i8 has 2 lanes, not 1');
});

test("a file may give a vector's name to a type of its own", () => {
  const text = 'type v3f32 = struct(x: f32, y: f32, z: f32)\ndata @size = i64 size_of(v3f32)';
  expect(printModule(parseModule({ file: 'a.pir', text }))).toContain('i64 12');
});

test('in a struct, a vector is aligned to its size', () => {
  const record = struct({ tag: 'i8', pair: 'v2f32', point: 'v3f32' });
  expect([bitsOf('v3f32'), offsetOf(record, 'pair'), offsetOf(record, 'point', 2), sizeOf(record)]).toEqual([
    96, 8, 24, 32,
  ]);
  expect(() => offsetOf(record, 'point', 3)).toThrow('v3f32 has no part `3`');
});
