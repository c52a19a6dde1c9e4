import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { locationAt, ModuleBuilder, parseModule, printModule, validateModule, withOwnDebugInfo } from '../index.js';

/** A file as a user stored it. It is never edited: each later release must open it whole. */
const TEXT = readFileSync(join(__dirname, '../../samples/version-1/debug-info.pir'), 'utf8');

function read(text) {
  const module = parseModule({ file: 'a.pir', text });
  validateModule(module);
  return module;
}

/** The line of each instruction of the last function, with the lines of the calls that it is inlined in. */
function linesOf({ symbols, debug }) {
  const definition = symbols.findLast(({ kind }) => kind === 'function');
  const chain = (id) => (id === undefined ? [] : [debug.locations[id].line, ...chain(debug.locations[id].inlinedAt)]);
  const steps = definition.blocks.flatMap(({ instructions, terminator }) => [...instructions, terminator]);
  return steps.map(({ position }) => chain(locationAt(definition.debug, position)));
}

describe('text', () => {
  test('each form reads back as it was written, however its lines end', () => {
    expect(printModule(read(TEXT))).toBe(TEXT);
    expect(printModule(read(`\ufeff${TEXT.replaceAll('\n', '\r\n')}`))).toBe(TEXT);
  });

  test('a location lasts until the next, and a binding stands between instructions', () => {
    const module = read(TEXT);
    expect(linesOf(module)).toEqual([[2], [9, 2], []]);
    expect(module.symbols[1].debug.bindings.map(({ index }) => index)).toEqual([1, 2, 2]);
  });

  test.each([
    ['pointer(type: 2)', 'pointer(type: 9)', 'a.pir:25:7: debug type 3 refers to type 9, which is not defined'],
    ['pointer(type: 2)', 'const(type: 2)', 'a.pir:24:7: debug type 2 contains itself'],
    ['pointer(type: 2)', 'pointer(tipe: 2)', 'a.pir:25:7: this is malformed: the key `tipe` is unknown'],
    ['bytes: 4', 'bytes: 0', 'a.pir:22:7: bytes is malformed'],
    ['debug type 4', 'debug type 5', 'a.pir:26:7: the next debug type is 4'],
    ['parent: 0', 'parent: 1', 'a.pir:28:7: debug scope 1 refers to scope 1, which must come before it'],
    ['subprogram 0', 'subprogram 1', 'a.pir:5:1: in @twice, debug scope 1 is no subprogram'],
    ['debug at 1', 'debug at 2', 'a.pir:5:1: in @twice, debug location 2 is not defined'],
    ['address: %p', 'address: %n', 'a.pir:5:1: in @twice, the address of `n` is no ptr'],
    ['value: %n', 'value: %m', '%m is never defined'],
    ['symbol: "total"', 'symbol: "other"', '@other is neither defined nor declared'],
    [/^debug .*\n/gm, '', 'a.pir:6:3: the module has no `debug unit`'],
  ])('%s written as %s is refused', (right, wrong, message) => {
    expect(() => read(TEXT.replace(right, wrong))).toThrow(message);
  });

  test('objects are checked as text is', () => {
    const module = read(TEXT);
    module.symbols[1].debug.bindings[0].index = 3;
    expect(() => validateModule(module)).toThrow('block 0 has no point 3 to bind at');
    module.debug.variables[0].name = 7;
    expect(() => validateModule(module)).toThrow('debug.variables.0.name is malformed');
  });
});

describe('the builder', () => {
  function build(options, write) {
    const builder = new ModuleBuilder(options);
    const debug = builder.describe({ file: 'a.pas', language: 'pascal' });
    const type = debug.type({ kind: 'base', name: 'integer', bytes: 8, encoding: 'signed' });
    builder.function('f', { parameters: { p: 'ptr' } }).define((body, p) => {
      write({ body, p, debug, type, source: body.describe(debug.subprogram({ name: 'F', line: 1 })) });
    });
    return builder.build();
  }

  test('lines, blocks and inlined calls nest, and survive printing', () => {
    const module = build({}, ({ body, p, debug, type, source }) => {
      const helper = debug.subprogram({ name: 'Helper', line: 20 });
      source.variable({ name: 'n', type, parameter: 1 }, { address: p });
      for (const line of [3, 4]) {
        source.line(line).inline(helper, () => {
          const x = source.line(21).variable({ name: 'x', type });
          source.bind(x, { value: body.load('i64', p) });
        });
      }
      source.line(5).block(() => source.variable({ name: 'inner', type }, { value: body.load('i64', p) }));
    });
    for (const each of [module, read(printModule(module))]) {
      expect(linesOf(each)).toEqual([[21, 3], [21, 4], [5], [5]]);
      expect(each.debug.variables.map(({ name, scope }) => [name, scope])).toEqual([
        ['n', 0],
        ['x', 1],
        ['inner', 2],
      ]);
      const [first, second] = each.symbols[0].debug.bindings;
      expect([first.variable, first.index, second.variable, second.index]).toEqual([1, 1, 1, 2]);
      expect(first.inlinedAt).not.toBe(second.inlinedAt);
    }
  });

  test('the copies of an inlined body share its blocks and their variables', () => {
    const { debug: info } = build({}, ({ debug, type, source }) => {
      const helper = debug.subprogram({ name: 'Helper', line: 20 });
      const declare = () => source.block(() => source.variable({ name: 'i', type }));
      for (const line of [3, 4]) source.line(line).inline(helper, () => [declare(), declare()]);
    });
    expect(info.variables.map(({ scope }) => scope)).toEqual([2, 3]);
    expect(info.scopes).toHaveLength(4);
  });

  test("offsets in the module's source give the lines, in any order, and still place errors", () => {
    const source = { file: 'a.pas', text: 'one\ntwo\nthree\n' };
    const module = build({ source }, ({ body, p }) => [9, 4, 9].forEach((offset) => body.at(offset).load('i64', p)));
    expect(linesOf(module)).toEqual([[3], [2], [3], [3]]);
    expect(() => build({ source }, ({ body }) => body.at(5).return(1))).toThrow('a.pas:2:2: in @f');
  });
});

describe('a module with no debug information', () => {
  const text =
    'data @row = i32 1, i32 2\nfunction @f(%a: i32) -> i32 {\n  %b = add %a, 1\n\n  %0 = add %b, 1\n  return %0\n}';

  test('is described by its own lines and names, and is left as it was', () => {
    const plain = read(text);
    const module = withOwnDebugInfo(plain);
    validateModule(module);
    expect(linesOf(module)).toEqual([[3], [5], [6]]);
    expect(module.debug.variables.map(({ name, parameter }) => [name, parameter])).toEqual([
      ['a', 1],
      ['b', undefined],
    ]);
    expect(module.debug.types[module.debug.globals[0].type].dimensions).toEqual([{ lowerBound: 0, count: 2 }]);
    expect(plain).toEqual(read(text));
    expect(withOwnDebugInfo(module)).toBe(module);
  });
});
