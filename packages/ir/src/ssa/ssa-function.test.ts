import { NONE } from '@placement/contracts';
import { EVERY_FORM, functionIn, read } from '../every-form.test-support.js';
import { float, integer } from '../operands.js';
import { printModule } from '../text/print-module.js';
import { conversionOf, Op, OP_COUNT, OP_NAMED, operatorOf } from './ops.js';
import { toModule, toSsaModule } from './ssa-module.js';
import { StepWriter } from './step-writer.js';
import { toDefinition } from './to-definition.js';
import { toSsa } from './to-ssa.js';

const CHAIN = `function @f(%a: i32) -> i32 {
entry:
  %b: i32 = add %a, 1
  %c: i32 = mul %b, 2
  jump last
last:
  %d: i32 = phi [entry: %c]
  return %d
}`;

function bodyText(ssa) {
  const text = printModule({ ...read(''), symbols: [toDefinition(ssa)] });
  return text
    .slice(text.indexOf('{') + 1, text.lastIndexOf('}'))
    .trim()
    .split(/\n\s*/);
}

test('each construct comes back from columns as it was', () => {
  const module = read(EVERY_FORM);
  expect(toModule(toSsaModule(module))).toEqual(module);
});

test('each operator and conversion has the op of its name', () => {
  for (const [name, op] of Object.entries(OP_NAMED)) {
    expect([Op[op].toLowerCase(), operatorOf(op), conversionOf(op)]).toEqual([name, name, name]);
  }
  expect(OP_COUNT).toBe(Object.values(Op).filter(Number.isInteger).length);
});

test('constants are the same operand just if they are equal', () => {
  const ssa = toSsa(functionIn(CHAIN));
  const distinct = new Map();
  for (const type of ['i1', 'i8', 'i16', 'i24', 'i32', 'i64', 'i128', 'ptr']) {
    for (const value of [0, 1, -1, 127, 128, 255, 65535, 2 ** 26, -(2 ** 26), 2 ** 29, 2 ** 32, 2 ** 60]) {
      const operand = ssa.integer(type, value);
      const wrapped = integer(type, value);
      expect(ssa.constantOf(operand)).toEqual(wrapped);
      expect([ssa.constant(wrapped), ssa.integer(type, BigInt(value))]).toEqual([operand, operand]);
      expect(ssa.numberOf(operand)).toBe(wrapped.value === 2n ** 60n ? undefined : Number(wrapped.value));
      distinct.set(`${type} ${wrapped.value}`, operand);
    }
  }
  const others = () => [
    ...[ssa.symbol('i32'), ssa.symbol('i32', 4), ssa.symbol('4 i32'), ssa.undefinedValue('i32')],
    ...[ssa.constant(float('f64', 0)), ssa.constant(float('f64', -0)), ssa.constant(float('f32', 0))],
  ];
  expect(others()).toEqual(others());
  expect(new Set([...distinct.values(), ...others()]).size).toBe(distinct.size + others().length);
});

test('a walk goes on from a step that is replaced, and skips what stands in its place', () => {
  const ssa = toSsa(functionIn(CHAIN));
  const met = [];
  for (let step = ssa.firstStep(0); step !== NONE; step = ssa.next(step)) {
    met.push(ssa.opOf(step));
    if (ssa.opOf(step) === Op.Add) new StepWriter(ssa).replacing(step).copy(ssa.result(step), ssa.leftOf(step));
  }
  expect(met).toEqual([Op.Add, Op.Mul, Op.Jump]);
  expect(bodyText(ssa).slice(1, 3)).toEqual(['%b: i32 = copy %a', '%c: i32 = mul %b, 2']);
});

test('a block is split, and its edges and phis follow a new order', () => {
  const ssa = toSsa(functionIn(CHAIN));
  const [unused, middle] = [ssa.addBlock('unused'), ssa.addBlock('middle')];
  const product = ssa.next(ssa.firstStep(0));
  ssa.moveRest(product, middle);
  ssa.setTarget(ssa.firstStep(1), 0, middle);
  new StepWriter(ssa).atEnd(0).jump(middle);
  expect(ssa.reorderBlocks([0, middle, 1])[unused]).toBe(NONE);
  expect(ssa.blockOf(product)).toBe(1);
  expect(bodyText(ssa)).toEqual([
    ...['entry:', '%b: i32 = add %a, 1', 'jump middle'],
    ...['middle:', '%c: i32 = mul %b, 2', 'jump last'],
    ...['last:', '%d: i32 = phi [middle: %c]', 'return %d'],
  ]);
});
