/** gdb makes a call from the debug information alone. It must pass the arguments rightly, or else refuse. */
import { byValue, ModuleBuilder, parseModule, struct } from '@placement/ir';
import { compileToObject } from '../index.js';
import { debugIn, moduleOfC, TARGETS } from './gdb.test-support.js';

const REFUSED = expect.stringContaining('does not follow the target calling convention');

async function expectCalls(module, target, expected: Record<string, unknown>, profile = 'debug') {
  const calls = Object.keys(expected);
  const groups = Object.fromEntries(calls.map((call, index) => [`call${index}`, [`output ${call}`]]));
  const seen = await debugIn(compileToObject(module, { target, profile, debugInfo: true }).bytes, target, groups);
  expect(Object.fromEntries(calls.map((call, index) => [call, seen[`call${index}`].trim()]))).toEqual(expected);
}

const PLAIN = `type Pair = struct(whole: i32, part: f64)
type Large = struct(cells: [4 * i64])
data @seed = i64 3

function @make_pair(%whole: i32, %part: f64) -> ptr by_value(Pair) {
  %pair = reserve 16
  store %pair, %whole
  %field = address %pair + 8
  store %field, %part
  return %pair
}
function @weigh(%pair: ptr by_value(Pair), %extra: f32) -> f64 {
  %field = address %pair + 8
  %part: f64 = load %field
  %wide: f64 = fpext %extra
  %sum = fadd %part, %wide
  return %sum
}
function @make_large(%last: i64) -> ptr by_value(Large) {
  %large = reserve 32
  memset %large, 0, 32
  %field = address %large + 24
  store %field, %last
  return %large
}
function @last_of(%large: ptr by_value(Large), %more: i64) -> i64 {
  %field = address %large + 24
  %last: i64 = load %field
  %sum = add %last, %more
  return %sum
}
function @unnamed(%0: f32, %1: i64, %named: f64) -> i64 {
  %2: i64 = fptosi %0
  %3: i64 = fptosi %named
  %4 = mul %1, %2
  %5 = add %4, %3
  return %5
}
function @copied(%bytes: ptr stack_copy(24, 8)) -> i64 {
  %first: i64 = load %bytes
  return %first
}
function @main() -> i32 {
  return 0
}`;

/** A front end that says no more of its functions than their names and some of their parameters. */
function sketchy() {
  const builder = new ModuleBuilder();
  const debug = builder.describe({ file: 'sketch.c' });
  const long = debug.type({ kind: 'base', name: 'long', bytes: 8, encoding: 'signed' });
  const single = debug.type({ kind: 'base', name: 'float', bytes: 4, encoding: 'float' });
  const define = (name, signature, write, type = undefined) =>
    builder.function(name, signature).define((body, ...given) => {
      write(body, body.describe(debug.subprogram({ name, line: 1, type })).line(2), ...given);
    });
  define('scale', { parameters: { by: 'i64', x: 'f32' }, returns: 'f32' }, (body, source, by, x) => {
    source.variable({ name: 'x', type: single, parameter: 2 }, { value: x });
    body.return(body.mul(x, body.convert('sitofp', by, 'f32')));
  });
  define('by_address', { parameters: { total: 'ptr' } }, (body, source, total) => {
    source.variable({ name: 'total', type: long, parameter: 1 }, { address: total });
    body.store('i64', total, 1);
  });
  const oneLong = debug.type({ kind: 'function', type: long, parameters: [long], variadic: false });
  const closure = { parameters: { captured: 'ptr', n: 'i64' }, returns: 'i64' };
  define('closure', closure, (body, _, captured, n) => body.return(n), oneLong);
  const boxed = { parameters: { n: 'i64' }, returns: byValue(struct({ a: 'i64', b: 'i64', c: 'i64' })) };
  define('boxed', boxed, (body) => body.return(body.reserve(24)), oneLong);
  define('main', { returns: 'i32' }, (body) => body.return(0));
  return builder.build();
}

describe.each(TARGETS)('on %s, gdb calls', (target) => {
  test("C's functions, in the old style too", () =>
    expectCalls(moduleOfC('calls.c', target, '-O0', '-g', '-w'), target, {
      'old_style(1.5f, 100, pair)': '103.75',
      'new_style(1.5, 100, pair)': '103.75',
      'no_parameters()': '1.5',
      'scaled(floats, 2)': '{x = 2, y = 4, z = 6}',
      'shifted(1, large, 2)': '{cells = {1, 2, 3, 16}}',
      'mixed(4, aligned, either)': '4567',
      'last_byte(tiny)': REFUSED,
      // On x86_64 gdb itself passes a vector in the wrong registers, to gcc's code too.
      ...(target === 'aarch64' && { 'last_lane(vector)': '4' }),
    }));

  test('no function whose parameters the optimiser has changed', () =>
    expectCalls(
      moduleOfC('calls.c', target, '-O2', '-g', '-w'),
      target,
      { 'trimmed(2, 3)': REFUSED, 'old_style(1.5f, 100, pair)': '103.75' },
      'O2',
    ));

  test("C++'s functions", () =>
    expectCalls(moduleOfC('calls.cpp', target, '-O0', '-g', '-fno-exceptions'), target, {
      'take(storage.owner, 6)': '56',
      'copy(counted)': '107',
      destroyed: '107',
      'steal(unique)': expect.stringContaining('cannot be evaluated'),
      'make(8)': '{held = 8}',
      'pick(plain, field, 2)': '42',
      'invoke(method, 1)': '71',
      'skip(nothing, 1, 9)': '9',
    }));

  test('the functions of a .pir file that has no debug information', () =>
    expectCalls(parseModule({ file: 'plain.pir', text: PLAIN }), target, {
      'make_pair(2, 0.25)': '{whole = 2, part = 0.25}',
      'weigh(make_pair(2, 0.25), 1.5)': '1.75',
      'last_of(make_large(40), 2)': '42',
      'unnamed(2, -3, 1)': '-5',
      'copied(&seed)': REFUSED,
    }));

  test("a front end's functions by their signatures, and none that its description does not fit", () =>
    expectCalls(sketchy(), target, {
      'scale(-2, 1.5)': '-3',
      'by_address(5)': REFUSED,
      'closure(5)': REFUSED,
      'boxed(5)': REFUSED,
    }));
});
