/** The verifier believes what an instruction declares. So each expansion runs here with a live value in each register. */
import { CONFIGURATIONS, outputOf } from './run.test-support.js';

const SYMBOLS = `
  thread_local data @mine = i64 1, i64 42
  data @cell = i64 0
  data @wide align 16 = zeros 16
  data @block = zeros 400
  function @last(%copy: ptr stack_copy(400, 8)) -> i64 {
    %at = address %copy + 392
    %x: i64 = load %at
    return %x
  }
`;

/** Each makes 42 in `%r`, from `%a` = 85 and `%b` = 2, which live on. */
const EXPANSIONS = {
  signedQuotient: '%r = sdiv %a, %b',
  unsignedRemainder: '%m = urem %a, %b | %r = add %m, 41',
  divisionByItself: '%q = sdiv %a, %a | %r = add %q, 41',
  wideProduct: '%low, %high = umul_wide %a, -1 | %r = lshr %high, 1',
  checkedProduct: '%p, %o = umul_overflow %a, -1 | %r = select %o, i64 42, %p',
  shift: '%x = shl %a, %b | %r = sub %x, 298',
  funnel: '%x = fshl %b, %a, %b | %r = add %x, 34',
  floatSelect: '%c = sgt %a, %b | %f = select %c, 42.0, %f0 | %r: i64 = fptosi %f',
  floatEquality: '%c = foeq %f1, %f1 | %r = select %c, i64 42, %a',
  compareExchange: 'store @cell, %a | %old = compare_exchange seq_cst @cell, %a, 42 | %r: i64 = load @cell',
  fetchAndSubtract: 'store @cell, %a | %old = atomic sub seq_cst @cell, %b | %r = lshr %old, 1',
  wideAdd:
    'store @wide, i128 -1 | %old = atomic add relaxed @wide, i128 43 | %w: i128 = load seq_cst @wide | %r: i64 = trunc %w',
  unalignedUpdate:
    'store @block + 3, %a | %old = atomic sub seq_cst unaligned @block + 3, 43 | %r: i64 = load @block + 3',
  wideVolatile:
    '%w: i128 = zext %a | store volatile @wide, %w | %v: i128 = load volatile @wide | %h = lshr %v, 1 | %r: i64 = trunc %h',
  rounding:
    'set_rounding 2 | %mode = get_rounding | %x = opaque 39.25 | %y = lrint %x | %up = opaque %y | set_rounding 1 | %m: i64 = zext %mode | %r = add %up, %m',
  signallingCompare: 'raise_unordered %f0, %f1 | %f = fmin %f0, 42.0 | %r: i64 = fptoui %f',
  savedRegisters: 'save_registers | %r = lshr %a, 1',
  inlineFill:
    '%byte: i8 = trunc %a | memset_inline @block, %byte, %a | %w: i8 = load @block + 84 | %h = lshr %w, 1 | %r: i64 = zext %h',
  populationCount: '%n = ctpop %a | %r = add %n, 38',
  farSymbol: '%p = opaque @block + 20000000 | %q = address %p + -20000000 | store %q, i64 42 | %r: i64 = load @block',
  alloca: '%p = alloca %a align 64 | store volatile %p, i64 42 | %r: i64 = load volatile %p',
  threadLocal: '%p = thread_local_address @mine + 8 | %r: i64 = load %p',
  stackCopy: 'store @block + 392, i64 42 | %r = call @last(@block)',
  hiddenCopy: 'store @cell, i64 42 | memcpy @block, @cell, %b | %w: i16 = load @block | %r: i64 = zext %w',
  hiddenRemainder: '%f = frem 142.0, %f0 | %r: i64 = fptosi %f',
};

const LIVE = [...Array(32).keys()];

function underPressure(name: string, body: string): string {
  const loads = LIVE.map((n) => `%i${n} = opaque ${n} | %f${n} = opaque ${100 + n}.0`);
  const sums = LIVE.map(
    (n) => `%g${n}: i64 = fptosi %f${n} | %t${n} = xor %i${n}, %g${n} | %sum = mul %sum, 3 | %sum = add %sum, %t${n}`,
  );
  const lines = ['var %sum: i64', ...loads, '%a = opaque 85 | %b = opaque 2', body, '%sum = add %a, %b', ...sums];
  return `function @${name}() {\n${lines.join('\n').replaceAll('|', '\n')}\ncall @printf("${name} %ld %ld\\n", %r, %sum)\nreturn\n}\n`;
}

test.each(CONFIGURATIONS)('no expansion destroys a live register on $target under $allocator', (configuration) => {
  const names = Object.keys(EXPANSIONS);
  const functions = Object.entries(EXPANSIONS).map(([name, body]) => underPressure(name, body));
  const main = `function @main() -> i32 {\n${names.map((name) => `call @${name}()\n`).join('')}return 0\n}`;
  const sum = LIVE.reduce((all, n) => all * 3n + BigInt(n ^ (100 + n)), 87n);
  const output = outputOf(SYMBOLS + functions.join('') + main, configuration);
  expect(output).toBe(names.map((name) => `${name} 42 ${sum}\n`).join(''));
});
