/** `undefined` is any bits of its type, so what is computed from it is still a result that some bits would give. */
import { EACH_WAY, outputOf } from './run.test-support.js';

const MASK = '%mask = ult %ints, 9';
const BIT = '%first = extract_lane %ints, 0\n%bit = ult %first, 9';
/** Each leaves lane 1 of `%some` undefined. */
const MASKS = [
  `${BIT}\n%some = insert_lane v4i1 undefined, %bit, 0`,
  `${MASK}\n%some = shuffle %mask, v4i1 undefined, [0, 5, 2, 3]`,
  `${MASK}\n%long = shuffle %mask, %mask, [0, 1, 2, 3, undefined, undefined, undefined, undefined]
   %some = shuffle %long, %long, [4, 5, 6, 7]`,
];

/** The other lanes of `%small` are at most 256, which must not be taken to hold of the first. */
const AMONG_SMALL = `
  %low = and %words, 255
  %raised = add %low, 0x4000
  %other = add %low, 0x4001
  %some = shuffle %raised, %other, [undefined, 4, 5, 6, 7, 8, 9, 10]
  %small = sub %some, 0x4000`;

const inLane = (type: string, condition: string, lane = 1) =>
  `\n%lane: ${type} = extract_lane %r, ${lane}\n%holds = ${condition}`;

/** Each defines `%holds`. */
const BODIES = [
  ...MASKS.map(
    (start) => `${start}
      %chosen = select %some, %a, %b
      %lane = extract_lane %chosen, 1
      %isFirst = eq %lane, 0x81234567
      %isSecond = eq %lane, 0x92345671
      %holds = or %isFirst, %isSecond`,
  ),
  `${AMONG_SMALL}\n%wide: v8i32 = sext %small\n%r = add %wide, 32768${inLane('i32', 'ule %lane, 65535', 0)}`,
  `%bytes: v16i8 = bitcast %a
   %some = shuffle %bytes, %bytes, [7, ${'undefined, '.repeat(7)}15, 0, 1, 2, 3, 4, 5, 6]
   %r = urem %some, 7
   %most = reduce_umax %r
   %holds = ult %most, 7`,
  `%r = umin v2i64 undefined, v2i64 7${inLane('i64', 'ule %lane, 7')}`,
  `%r = urem v4i32 undefined, v4i32 7${inLane('i32', 'ult %lane, 7')}`,
  '%r = urem i64 undefined, 10\n%holds = ult %r, 10',
  '%r = umin i64 undefined, 7\n%holds = ule %r, 7',
  '%r = umin i128 undefined, 7\n%holds = ule %r, 7',
  '%r: i32 = zext i1 undefined\n%holds = ule %r, 1',
  '%x: i64 = copy undefined\n%r = urem %x, 10\n%holds = ult %r, 10',
];

const definition = (body: string, index: number) => `
  function @holds${index}(%ints: v4i32, %words: v8i16, %a: v4i32, %b: v4i32, %c: i64, %d: i64, %e: i64, %f: i64) -> i1 {
    %sum = add %a, %b
    %product = mul %sum, %a
    store volatile @kept, %sum
    store volatile @kept, %product
    ${body}
    return %holds
  }`;

/** The arguments leave something in the registers that no lane of a mask could be. */
const trial = (_: string, index: number) => `
  %holds${index} = call @holds${index}(v4i32 0x87658764, v8i16 0x8765, v4i32 0x81234567, v4i32 0x92345671, -3, -77, 999, -5)
  %digit${index} = select %holds${index}, i32 49, i32 48
  call @putchar(%digit${index})`;

const TEXT = `data @kept = zeros 16\n${BODIES.map(definition).join('')}\nfunction @main() -> i32 {${BODIES.map(trial).join('')}\nreturn 0\n}`;

const WAYS = EACH_WAY.filter(({ profile }) => profile === 'debug' || profile === 'release');

test.each(WAYS)('a bound on a result holds whatever its undefined operand is (%o)', (configuration) => {
  expect(outputOf(TEXT, configuration)).toBe('1'.repeat(BODIES.length));
});

test.each(WAYS)('an undefined argument is widened as its signature says (%o)', (configuration) => {
  const text = `
    function @show(%unused: i64, %litter: i64) {
      call @printf("%u", i8 undefined zeroext)
      return
    }
    function @main() -> i32 {
      call @show(0, 0x12345678)
      return 0
    }`;
  expect(Number(outputOf(text, configuration))).toBeLessThan(256);
});

test.each(WAYS.filter(({ target }) => target === 'aarch64'))(
  'an undefined `i1` fills its byte (%o)',
  (configuration) => {
    const text = `
    function @show(%unused: i64, %litter: i64) {
      call @printf("%hhu", i1 undefined)
      return
    }
    function @main() -> i32 {
      call @show(0, 0x12345678)
      return 0
    }`;
    expect(Number(outputOf(text, configuration))).toBeLessThan(2);
  },
);
