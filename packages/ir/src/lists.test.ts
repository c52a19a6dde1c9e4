/** The exported lists are what a front end may choose from, so each entry must make a valid module that reads back. */
import { CONVENTIONS, CONVERSIONS, ENCODINGS, FLOAT_TYPES, INTRINSICS, LANE_WISE, LANGUAGES } from './index.js';
import { ModuleBuilder, OPERATORS, ORDERINGS, parseModule, POINTERS, printModule, QUALIFIERS } from './index.js';

function textOf(options, write) {
  const builder = new ModuleBuilder();
  builder.function('f', options).define(write);
  const text = printModule(builder.build());
  expect(printModule(parseModule({ file: 'f.pir', text }))).toBe(text);
  return text;
}

test.each(OPERATORS)('the operator %s', (operator) => {
  for (const type of operator.startsWith('f') ? FLOAT_TYPES : ['i32'])
    expect(textOf({ parameters: [type] }, (body, x) => body.binary(operator, x, x))).toContain(` ${operator} `);
});

test.each(CONVERSIONS)('the conversion %s', (conversion) => {
  const [from, to] = {
    trunc: ['i64', 'i32'],
    zext: ['i32', 'i64'],
    sext: ['i32', 'i64'],
    fptrunc: ['f64', 'f32'],
    fpext: ['f32', 'f64'],
    fptosi: ['f64', 'i64'],
    fptoui: ['f64', 'i64'],
  }[conversion] ?? ['i64', 'f64'];
  expect(textOf({ parameters: [from] }, (body, x) => body.convert(conversion, x, to))).toContain(conversion);
});

test.each(ORDERINGS)('the ordering %s', (ordering) => {
  const text = textOf({ parameters: ['ptr', 'i32'] }, (body, at, x) => body.atomic('add', at, x, ordering));
  expect(parseModule({ file: 'f.pir', text }).symbols[0].blocks[0].instructions[0].ordering).toBe(ordering);
});

test.each(CONVENTIONS)('the convention %s', (convention) => {
  expect(textOf({ convention }, () => {})).toContain(convention);
});

test.each(Object.keys(LANE_WISE))('%s takes vectors', (name) => {
  const parameters = INTRINSICS[name].parameters.map((family) => (family === 'int' ? 'v4i32' : 'v4f32'));
  expect(textOf({ parameters }, (body, ...inputs) => body.intrinsic(name, ...inputs))).toContain(name);
});

test.each(LANGUAGES)('a unit in %s may have each kind of base and derived type', (language) => {
  const builder = new ModuleBuilder();
  const debug = builder.describe({ file: 'f.src', language });
  const [type] = ENCODINGS.map((encoding) => debug.type({ kind: 'base', name: encoding, bytes: 8, encoding }));
  for (const kind of [...POINTERS, ...QUALIFIERS]) debug.type({ kind, type });
  const { types } = builder.build().debug;
  expect(types.map(({ encoding, kind }) => encoding ?? kind)).toEqual([...ENCODINGS, ...POINTERS, ...QUALIFIERS]);
});
