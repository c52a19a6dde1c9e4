/** A count that all lanes share may turn out to be a constant only once its vector has been taken apart. */
import { EACH_WAY, outputOf } from './run.test-support.js';

const LANE = 0x81234567;

/** Each makes `%r` from `%a` and `%counts`, in a way that a target may join with the shift. */
const USES = [
  ['%s = lshr %a, %counts\n%r = add %a, %s', (count) => LANE + (LANE >>> count)],
  ['%b = mul %a, %a\n%s = ashr %a, %counts\n%r = add %b, %s', (count) => Math.imul(LANE, LANE) + (LANE >> count)],
  ['%s = lshr %a, %counts\n%n: v4i16 = trunc %s\n%r: v4i32 = zext %n', (count) => (LANE >>> count) & 0xffff],
  ['%n: v4i16 = trunc %a\n%w: v4i32 = zext %n\n%r = shl %w, %counts', (count) => (LANE & 0xffff) << count],
  ['%b = and %a, 255\n%s = shl %b, %counts\n%r = umin %s, 999', (count) => Math.min((LANE & 255) << count, 999)],
] as const;

const CASES = [0, 3, 32, 300, 0x7fffffff, -1].flatMap((count) => USES.map(([body, model]) => ({ count, body, model })));

const definition = ({ count, body }, index: number) => `
  function @shift${index}(%a: v4i32) -> i32 {
    %count = extract_lane v4i32 [1, ${count}, 1, 1], 1
    %first = insert_lane v4i32 undefined, %count, 0
    %counts = shuffle %first, %first, [0, 0, 0, 0]
    ${body}
    %lane = extract_lane %r, 2
    return %lane
  }`;

const trial = (_: unknown, index: number) => `
  %lane${index} = call @shift${index}(v4i32 ${LANE})
  call @printf("%d ", %lane${index})`;

const TEXT = `${CASES.map(definition).join('')}\nfunction @main() -> i32 {${CASES.map(trial).join('')}\nreturn 0\n}`;

test.each(EACH_WAY.filter(({ profile }) => profile === 'debug' || profile === 'release'))(
  'any such count compiles, and one below the width shifts by that (%o)',
  (configuration) => {
    const printed = outputOf(TEXT, configuration).trim().split(' ').map(Number);
    const expected = CASES.map(({ count, model }) => (count >>> 0 < 32 ? model(count) | 0 : expect.any(Number)));
    expect(printed).toEqual(expected);
  },
);
