import { BUFFER } from '../interpreter.test-support.js';
import { BARE, Dice, expectPreserved, lower, operationsOf, times } from '../lowering.test-support.js';

const SIZE = 24;
const WIDTHS = { i1: 1, i8: 1, i16: 2, i24: 3, i32: 4, f32: 4, i64: 8, f64: 8, ptr: 8, i128: 16 };
const TARGET = { ...BARE, inlineBytes: { memcpy: 128, memmove: 128, memset: 128 } };

/** Accesses of any type and overlap, to three records and to outside memory, where the records end up too. */
function randomAccesses(dice: Dice): string {
  const records = ['%a', '%b', '%c'];
  const statements = times(1 + dice.below(6), (id) => {
    const place = (name: string, size: number) =>
      `${name} = address ${dice.pick([...records, '%out'])} + ${dice.below(SIZE - size + 1)}`;
    const places = (size: number) => `${place(`%to${id}`, size)}\n${place(`%from${id}`, size)}`;
    const [type, width] = dice.pick(Object.entries(WIDTHS));
    const size = dice.below(SIZE + 1);
    // An `i1` may be loaded only from a byte that holds 0 or 1.
    const prepare = type === 'i1' ? `store %from${id}, i8 ${dice.below(2)}` : '';
    return dice.pick([
      `${places(width)}\n${prepare}\n%v${id}: ${type} = load %from${id}\nstore %to${id}, %v${id}`,
      `${places(size)}\nmemmove %to${id}, %from${id}, ${size}`,
      `${places(size)}\nmemset %to${id}, ${dice.pick([0, 0x5a, -1])}, ${size}`,
    ]);
  });
  const outside = records.map((record, index) => `${record}.out = address %out + ${SIZE * (index + 1)}`);
  return `function @f(%out: ptr) {
    ${records.map((record) => `${record} = reserve ${SIZE}`).join('\n')}\n${outside.join('\n')}
    ${records.map((record) => `memcpy ${record}, ${record}.out, ${SIZE}`).join('\n')}
    memset %out, 3, ${SIZE}\n${statements.join('\n')}
    ${records.map((record) => `memcpy ${record}.out, ${record}, ${SIZE}`).join('\n')}\nreturn\n}`;
}

test('overlapping loads, stores, copies and fills keep their bytes, and need no frame', () => {
  const dice = new Dice(7n);
  for (let round = 0; round < 200; round++) {
    const text = randomAccesses(dice);
    expectPreserved(text, [[BUFFER]], [TARGET]);
    expect(operationsOf(lower(text, TARGET).definition)).not.toContain('reserve');
  }
});

test('fields keep their types through a chain of copies', () => {
  const { definition } = lower(`function @f(%x: f32, %y: f32) -> f32 {
    %a = reserve 8\n%b = reserve 8\n%c = reserve 8\n%a.y = address %a + 4\n%c.y = address %c + 4
    store %a, %x\nstore %a.y, %y\nmemcpy %b, %a, 8\nmemcpy %c, %b, 8
    %first: f32 = load %c\n%second: f32 = load %c.y\n%sum = fadd %first, %second\nreturn %sum\n}`);
  expect(operationsOf(definition)).toEqual(['fadd']);
});

describe('a frame object', () => {
  const isInMemory = (body: string, options = BARE) => {
    const text = `function @f(%a: i64, %byte: i8, %out: ptr) -> i64 {
      %p = reserve 256\nstore %p, %a\n${body}\n%r: i64 = load %p\nreturn %r\n}`;
    return operationsOf(lower(text, options).definition).includes('reserve');
  };

  test.each([
    '',
    '%q = address %p + 8\nstore %q, i8 1',
    'store %p, f64 1.5',
    'store %p, i8 1',
    '%q = address %p + 4\nstore %q, %a',
    '%q = copy %p\nstore %q, i32 1',
    'memcpy %p, %out, 128',
    'memcpy %out, %p, 8',
    'memset %p, 0, 16',
  ])('is promoted with `%s`', (body) => expect(isInMemory(body)).toBe(false));

  test.each([
    'store %out, %p',
    'call @g(%p)',
    'store volatile %p, %a',
    '%q = address %p + %a * 8\nstore %q, %a',
    '%q = address %p + 252\nstore %q, %a',
    '%q = copy %p\nstore %out, %q',
    '%again: i32 = call @setjmp(%out)',
    'memcpy %p, %out, %a',
    'memcpy %p, %out, 129',
    'memset %p, %byte, 16',
  ])('stays in memory with `%s`', (body) => expect(isInMemory(body)).toBe(true));

  test('stays in memory without `optimise`', () => {
    expect(isInMemory('', { ...BARE, optimise: false })).toBe(true);
  });
});
