import fc from 'fast-check';
import { ModuleBuilder } from '../builder/module-builder.js';
import { EVERY_FORM, read } from '../every-form.test-support.js';
import type { Module } from '../module.js';
import { integer } from '../operands.js';
import { printModule } from './print-module.js';

function withoutPlaces(module: Module) {
  const plain = (key: string, value: unknown) => {
    if (key === 'position' || key === 'source') return undefined;
    return typeof value === 'bigint' ? `${value}n` : value;
  };
  return JSON.parse(JSON.stringify(module, plain));
}

function expectRoundTrip(module: Module) {
  expect(withoutPlaces(read(printModule(module)))).toEqual(withoutPlaces(module));
}

test('each construct prints as it was read', () => {
  expect(printModule(read(EVERY_FORM))).toBe(EVERY_FORM);
});

test.each(['%r = lrint f32 1.2345679e15', '%r = lround f32 undefined', 'raise_unordered f32 1.5, 2.5'])(
  'an operand keeps a type that no result tells: %s',
  (line) => expectRoundTrip(read(`function @f() {\nentry:\n${line}\nreturn\n}`)),
);

test('any name survives, on a symbol, a local or a block', () => {
  const awkward = [
    'var',
    'function',
    'i32',
    'phi',
    '0',
    '7',
    'else',
    '}',
    ',',
    'a\nb',
    '\ud800',
    '...',
    '...a',
    '\ufeff',
  ];
  const name = fc.oneof(
    fc.constantFrom(...awkward),
    fc.string({ unit: 'binary', minLength: 1 }),
    fc.string({ minLength: 1 }),
  );
  const property = fc.property(name, name, name, (symbol, local, block) => {
    fc.pre(!symbol.includes('\0'));
    const builder = new ModuleBuilder();
    builder.function(symbol, { returns: 'ptr', section: symbol }).define((body) => {
      const label = body.enter(body.label(block));
      body.return(body.named(local, body.copy(body.addressOf(label))));
    });
    expectRoundTrip(builder.build());
  });
  fc.assert(property, { seed: 1, numRuns: 400 });
});

test('any bits survive, in a float, an integer or a string', () => {
  const edges = fc.constantFrom(
    0n,
    1n,
    1n << 63n,
    0x7ffn << 52n,
    (0x7ffn << 52n) + 1n,
    0x80000000n,
    0x7f7fffffn,
    0xff800001n,
  );
  const bits = fc.oneof(edges, fc.bigInt(0n, 2n ** 64n - 1n));
  const property = fc.property(bits, fc.integer({ min: 1, max: 70 }), fc.uint8Array(), (pattern, width, bytes) => {
    const builder = new ModuleBuilder();
    builder.data('d', [
      { kind: 'float', type: 'f64', bits: pattern },
      { kind: 'float', type: 'f32', bits: BigInt.asUintN(32, pattern) },
      integer(`i${width}`, pattern),
      integer('ptr', pattern),
      { kind: 'bytes', bytes },
    ]);
    expectRoundTrip(builder.build());
  });
  fc.assert(property, { seed: 2, numRuns: 1000 });
});

test("a call keeps a signature that differs from its callee's", () => {
  expectRoundTrip(
    read(`function @f(%x: i32) {
      call fixed @f(f64 1.0, i8 2 signext)
      call variadic @f(i32 1)
      call fixed @setjmp(null)
      call @setjmp(null)
      return
    }`),
  );
});

test.each(['riscv64', '"68000"', '"a target"'])('a module may be tied to the target %s', (name) => {
  const text = `version 1\ntarget ${name}\n`;
  expect(printModule(read(text))).toBe(text);
});
