/** With x86_64's features, each operation gives what the library's function does, and calls nothing. */
import { parseModule } from '@placement/ir';
import { compile } from './compile.js';
import { outputOf } from './run.test-support.js';

const FEATURES = 'features ["sse4.1", "fma", "cx16", "avx"]';
const ROUNDINGS = ['floor', 'ceil', 'ftrunc', 'round', 'roundeven', 'rint', 'nearbyint'];
const INPUTS = [
  '-0.0',
  '0.49999999999999994',
  '-0.5',
  '1.5',
  '2.5',
  '-7.75',
  '4503599627370495.5',
  '-1e300',
  'inf',
  'nan',
];
/** Each of the five exceptions. */
const ALL_RAISED = 0x3d;

function floatFunction(type: string, operation: string, index: number, features: string): string {
  return `function @${type}_${index}(%x: ${type}, %y: ${type}) -> ${type} ${features} {\n%r = ${operation}\nreturn %r\n}\n`;
}

const OPERATIONS = [...ROUNDINGS.map((name) => `${name} %x`), 'fma %x, %y, 3.0'];
const CASES = ['f32', 'f64'].flatMap((type) => OPERATIONS.map((operation, index) => ({ type, operation, index })));

const operationsWith = (features: string): string =>
  CASES.map(({ type, operation, index }) => floatFunction(type, operation, index, features)).join('') +
  `data @cell align 16 = i128 -1
  function @wide(%to: ptr, %input: i128) ${features} {
    %old = atomic add seq_cst @cell, %input
    %missed = compare_exchange acquire @cell, %old, %input
    store release @cell, %missed
    %last: i128 = load acquire @cell
    %sum = add %old, %last
    store %to, %sum
    return
  }\n`;

const OBSERVATIONS = CASES.map(
  ({ type, index }, at) => `
  call @feclearexcept(i32 ${ALL_RAISED})
  %r${at} = call @${type}_${index}(%${type}, 0.1)
  %raised${at}: i32 = call @fetestexcept(i32 ${ALL_RAISED})
  %bits${at}: i${type.slice(1)} = bitcast %r${at}
  call @printf("${type === 'f32' ? '%x' : '%lx'} %x\\n", %bits${at}, %raised${at})`,
);
const DRIVER = `function @observe(%f64: f64) {\n%f32: f32 = fptrunc %f64${OBSERVATIONS.join('')}\nreturn\n}
  function @main() -> i32 {
    ${[0, 1, 2, 3].flatMap((mode) => [`set_rounding ${mode}`, ...INPUTS.map((input) => `call @observe(${input})`)]).join('\n')}
    %place = reserve 16
    call @wide(%place, 44)
    %sum: i64 = load %place
    call @printf("%ld\\n", %sum)
    return 0
  }`;

test.each(['release', 'debug'] as const)(
  'under %s the results and exceptions are those of libm and libatomic',
  (profile) => {
    const expected = outputOf(operationsWith('') + DRIVER, { target: 'x86_64' });
    expect(expected).toMatch(/\n42\n$/);
    expect(outputOf(operationsWith(FEATURES) + DRIVER, { target: 'x86_64', profile })).toBe(expected);
  },
);

test('none of them is a call, and a target refuses a feature that it lacks', () => {
  const module = parseModule({ file: 'a.pir', text: operationsWith(FEATURES) });
  expect(compile(module, { target: 'x86_64' }).assembly).not.toMatch(/@PLT/);
  expect(() => compile(module, { target: 'aarch64' })).toThrow(/^a\.pir:1:.*`sse4\.1` is not supported/);
});
