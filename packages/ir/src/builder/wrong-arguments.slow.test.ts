import { ModuleError } from '../errors.js';
import { float, integer } from '../operands.js';
import { array, offsetOf, sizeOf, struct } from '../structs.js';
import { printModule } from '../text/print-module.js';
import { ModuleBuilder } from './module-builder.js';

const nothing = () => {};

/** Gives what a front end has at hand within a body. */
function withBody(write) {
  const builder = new ModuleBuilder({ source: { file: 'a.toy', text: 'one\ntwo' } });
  const debug = builder.describe({ file: 'a.toy' });
  const type = debug.type({ kind: 'base', name: 'real', bytes: 8, encoding: 'float' });
  const printf = builder.declare('printf', { parameters: { format: 'ptr' }, variadic: true });
  const data = builder.data('d', ['text']);
  builder.function('f', { parameters: { p: 'ptr', x: 'i64' } }).define((body, p, x) => {
    const source = body.describe(debug.subprogram({ name: 'f' }));
    const [next, variable] = [body.label('next'), body.variable('v', 'i64', 0)];
    write({ builder, debug, type, printf, data, body, source, p, x, next, variable });
    body.enter(next);
  });
  return builder.build();
}

/** A right call of each function, as its owner, its name and its arguments. */
const CALLS = [
  ({ builder }) => [builder, 'declare', 'g', { parameters: { a: 'i8' }, returns: 'i8' }],
  ({ builder }) => [builder, 'data', 'e', [integer('i8', 1)], { align: 8 }],
  ({ builder, data }) => [builder, 'alias', 'e', data, {}],
  ({ builder }) => [builder, 'string', 'text'],
  ({ builder, printf }) => [builder, 'beforeMain', printf, 200],
  ({ builder, printf }) => [builder, 'afterMain', printf, 200],
  ({ builder }) => [builder.function('g'), 'define', nothing],
  ({ builder }) => [{ function: (...given) => builder.function(...given).define(nothing) }, 'function', 'g', {}],
  ({ debug }) => [debug, 'file', 'b.toy'],
  ({ debug }) => [debug, 'type', { kind: 'pointer' }],
  ({ debug, data, type }) => [debug, 'global', data, { type }],
  ({ debug }) => [debug, 'subprogram', { name: 'g' }],
  ({ source }) => [source, 'line', 1, 2, 0],
  ({ source }) => [source, 'block', nothing],
  ({ source }) => [source, 'inline', 0, nothing],
  ({ source, type }) => [source, 'variable', { name: 'v', type }, { value: 1 }],
  ({ source, type, p }) => [source, 'bind', source.variable({ name: 'v', type }), { address: p }, undefined],
  ({ body }) => [body, 'at', 4],
  ({ body, x }) => [body, 'named', 'y', x],
  ({ body }) => [body, 'variable', 'w', 'i8', 1],
  ({ body, variable }) => [body, 'assign', variable, 1],
  ({ body, x }) => [body, 'copy', x, 'i64'],
  ({ body, x }) => [body, 'binary', 'xor', x, 1],
  ({ body, x }) => [body, 'add', x, 1],
  ({ body, x }) => [body, 'compare', 'eq', x, 1],
  ({ body, x }) => [body, 'select', true, x, 1],
  ({ body, x }) => [body, 'convert', 'trunc', x, 'i8'],
  ({ body, p }) => [body, 'address', p, { offset: 1 }],
  ({ body, p }) => [body, 'load', 'i8', p, 'volatile'],
  ({ body, p }) => [body, 'store', 'i8', p, 1, 'volatile'],
  ({ body }) => [body, 'reserve', 8, 8],
  ({ body }) => [body, 'alloca', 8, 8],
  ({ body, p, x }) => [body, 'atomic', 'add', p, x, 'relaxed'],
  ({ body, p, x }) => [body, 'compareExchange', p, x, 1, 'relaxed'],
  ({ body }) => [body, 'fence', 'acquire'],
  ({ body, p, printf }) => [body, 'call', printf, [p], {}],
  ({ body, p, printf }) => [{ call: (...inputs) => body.call(printf, inputs) }, 'call', p, 1.5],
  ({ body, x }) => [body, 'intrinsic', 'smin', x, 1],
  ({ body }) => [body, 'if', true, nothing, nothing],
  ({ body }) => [body, 'while', () => false, nothing],
  ({ body }) => [{ enter: (name) => body.enter(body.label(name)) }, 'enter', 'name'],
  ({ body }) => [body, 'enter', body.label()],
  ({ body, next }) => [body, 'addressOf', next],
  ({ body, next }) => [body, 'jump', next],
  ({ body, next }) => [body, 'branch', true, next, next, 0.5],
  ({ body, next, x }) => [body, 'switch', x, [[1, next]], next],
  ({ body, next, p }) => [body, 'indirectJump', p, [next]],
  ({ body }) => {
    const before = body.here();
    body.enter(body.label());
    return [body.phi('i8'), 'from', before, 1];
  },
  () => [{ make: (options) => new ModuleBuilder(options).build() }, 'make', {}],
  () => [{ describe: (unit) => new ModuleBuilder().describe(unit) }, 'describe', { file: 'a' }],
  ({ body }) => [{ copy: (...given) => body.copy(integer(...given)) }, 'copy', 'i8', 1],
  ({ body }) => [{ copy: (...given) => body.copy(float(...given)) }, 'copy', 'f32', 1],
  ({ body }) => [{ reserve: (fields) => body.reserve(sizeOf(struct(fields))) }, 'reserve', { a: 'i8' }],
  ({ body }) => [{ reserve: (...given) => body.reserve(sizeOf(array(...given))) }, 'reserve', 'i8', 2],
];

const wrongOnes = ({ p, x, next, printf }) => [
  ...[undefined, null, 'text', 1.5, -1, NaN, 1n, true, nothing, {}, { kind: 'local' }, { type: 'i64' }, new Map()],
  ...[[], [null], [x], [[1]], Object.create(null), p, x, next, printf],
];

test.each(CALLS.map((call, index) => [index, call]))('call %i takes any wrong argument or refuses it', (_, call) => {
  let count = 0;
  withBody((at) => {
    const [owner, name, ...given] = call(at);
    count = given.length;
    owner[name](...given);
  });
  const raw = [];
  for (let place = 0; place < count; place++) {
    for (const choice of wrongOnes({}).keys()) {
      try {
        withBody((at) => {
          const [owner, name, ...given] = call(at);
          owner[name](...given.with(place, wrongOnes(at)[choice]));
        });
      } catch (error) {
        if (!(error instanceof ModuleError)) raw.push(`argument ${place}, wrong one ${choice}: ${error}`);
      }
    }
  }
  expect(raw).toEqual([]);
});

test.each([
  [
    'a.toy:2:1: in @f, expected a type, such as i32, i64, f64 or ptr, not an object',
    ({ body, p }) => body.at(4).load(p),
  ],
  ['expected a value or a number, not undefined', ({ body, x }) => body.add(x, undefined)],
  ["the module's `string` gives one", ({ body, printf }) => body.call(printf, ['hello'])],
  ['`call` and `intrinsic` give a list', ({ body, x }) => body.add(body.intrinsic('abs', x), 1)],
  ['expected a callee', ({ body }) => body.call('puts')],
  ['a callee needs a `signature`', ({ body, p }) => body.call(p)],
  ['expected an array of arguments', ({ body, printf, p }) => body.call(printf, p)],
  ['not the string "popcount"', ({ body, x }) => body.intrinsic('popcount', x)],
  ['a function that writes the test of `while`', ({ body, x }) => body.while(body.compare('eq', x, 0), nothing)],
  ['expected a label', ({ body, x }) => body.jump(x)],
  ['expected a local', ({ body, next }) => body.assign(next, 1)],
  ['not the string "int"', () => sizeOf(struct({ a: 'int' }))],
  ['`threadLocal` is true, but an earlier', ({ builder }) => builder.declare('printf', { threadLocal: true })],
  ['cannot have an `offset`', ({ builder, printf }) => builder.beforeMain({ ...printf, offset: 4 })],
  ['unknown key `address`', ({ source, type, p }) => source.variable({ name: 'v', type }, { value: 1, address: p })],
])('a mistake is explained: %s', (message, write) => {
  expect(() => withBody(write)).toThrow(message);
});

describe('a plain number', () => {
  test.each([2, -0, 2 ** 40])(
    'such as %d is refused as a variadic argument, where it may be of either kind',
    (number) => {
      expect(() => withBody(({ body, printf, p }) => body.call(printf, [p, number]))).toThrow(
        'argument 2 of this variadic',
      );
    },
  );

  const printing = (format, numbers, name = 'printf') =>
    printModule(
      withBody(({ builder, body }) => {
        const callee = builder.declare(name, { parameters: { format: 'ptr' }, variadic: true });
        body.call(callee, [builder.string(format), ...numbers]);
      }),
    );

  test.each([
    ['%ld %.1f', [1, 2], 'i64 1, f64 2.0'],
    ['100%%d %-8.3lg %c', [1, 2], 'f64 1.0, i64 2'],
    ['%*.*e %#llx', [1, 2, 3, 4], 'i64 1, i64 2, f64 3.0, i64 4'],
  ])('takes its type from the format %j', (format, numbers, passed) => {
    expect(printing(format, numbers)).toContain(`, ${passed})`);
  });

  test.each([
    ['%2$d %1$f', 'printf'],
    ['%Lf', 'printf'],
    ['none', 'printf'],
    ['%d', 'log'],
  ])('is refused after %j in a call of %s', (format, name) => {
    expect(() => printing(format, [1], name)).toThrow('argument 2 of this variadic');
  });

  test.each([
    ['%d', 1.5, 'f64, but the format reads an integer'],
    ['%f', float('f32', 1.5), 'f32, but the format reads an f64'],
    ['%f', integer('i64', 1), 'i64, but the format reads an f64'],
  ])('or a value is refused where %j would misread it', (format, input, words) => {
    expect(() => printing(format, [input])).toThrow(`argument 2 has the type ${words}`);
  });

  test('is passed where its kind is plain', () => {
    const module = withBody(({ body, printf, p }) => body.call(printf, [p, 1.5, float('f64', 2), 2n, true]));
    expect(printModule(module)).toContain('@printf(%p, f64 1.5, f64 2.0, i64 2, i32 1)');
  });

  test("takes a float variable's type, as its value", () => {
    const module = withBody(({ source, type }) => source.variable({ name: 'v', type }, { value: 2 }));
    expect(printModule(module)).toContain('value(value: f64 2.0,');
  });
});

describe('names that are integers', () => {
  const pairs = [
    ['tag', 'i8'],
    ['1', 'i64'],
    ['0', 'i16'],
  ];

  test('are refused in an object, which has lost their order', () => {
    const fields = Object.fromEntries(pairs);
    expect(() => struct(fields)).toThrow('the name `0` is an integer');
    expect(() => new ModuleBuilder().function('f', { parameters: fields })).toThrow('the name `0` is an integer');
    expect(() => new ModuleBuilder().declare('f', { parameters: fields })).toThrow('the name `0` is an integer');
  });

  test.each([[pairs], [new Map(pairs)]])('keep their order in pairs or a Map', (list) => {
    expect(['tag', 1, '0'].map((name) => offsetOf(struct(list), name))).toEqual([0, 8, 16]);
    const builder = new ModuleBuilder();
    builder.function('f', { parameters: list }).define(nothing);
    expect(printModule(builder.build())).toContain('@f(%tag: i8, %"1": i64, %"0": i16)');
  });

  test('are the indices in a list of types, and may stand alone in an object', () => {
    expect(offsetOf(struct(['i8', 'i32']), 1)).toBe(4);
    expect(sizeOf(struct({ 7: 'i16' }))).toBe(2);
    expect(offsetOf(struct({ tag: 'i8', '01': 'i16', '-1': 'i32' }), '-1')).toBe(4);
  });

  test('may not stand twice', () => {
    expect(() => struct([...pairs, pairs[1]])).toThrow('the name `1` stands twice');
  });
});

test.each([async () => {}, function* () {}])('a callback that would write its code later is refused', (late) => {
  expect(() => withBody(({ body }) => body.if(true, late))).toThrow('cannot be async or a generator');
  expect(() => new ModuleBuilder().function('f').define(late)).toThrow('cannot be async or a generator');
});
