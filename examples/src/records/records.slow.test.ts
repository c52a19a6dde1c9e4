import { allocate } from '@placement/allocate';
import { ALLOCATORS, compile, TARGETS } from '@placement/compiler';
import { Allocation } from '@placement/contracts';
import { parseModule, printModule } from '@placement/ir';
import { verifyAllocation } from '@placement/verifier';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { CONFIGURATIONS, runWithCollector } from './native.test-support.js';
import { translate } from './translate.js';

const trees = translate({ file: 'trees.records', text: readFileSync(join(__dirname, 'trees.records'), 'utf8') });
const keys = Array.from({ length: 100 }, (_, count) => (count * 37) % 101).sort((a, b) => a - b);
const expected = { status: 0, output: `${[...keys, 1234567890, 42].join('\n')}\n` };

test.each(CONFIGURATIONS)('the program is right though every object moves at every safepoint: %j', (options) => {
  expect(runWithCollector(options.target, compile(trees, options).assembly)).toEqual(expected);
});

test('as text, the module compiles to the same code', () => {
  const text = printModule(trees);
  expect(printModule(parseModule({ file: 'trees.pir', text }))).toBe(text);
  expect(runWithCollector('x86_64', compile(parseModule({ file: 'trees.pir', text })).assembly)).toEqual(expected);
});

test('the collector shows up a table that lacks a slot', () => {
  const { assembly } = compile(trees);
  const spoilt = assembly.replace(/(return\d+-\.\n)\t\.long 1\n\t\.long -?\d+\n/, '$1\t.long 0\n');
  expect(spoilt).not.toBe(assembly);
  expect(runWithCollector('x86_64', spoilt).status).not.toBe(0);
});

test.each(Object.keys(TARGETS))('on %s the verifier rejects each map with one slot dropped', (target) => {
  const definition = trees.symbols.find(({ name }) => name === 'function.digits');
  const { machine, problem } = TARGETS[target].prepareModule(trees).select(definition);
  const { columns } = allocate(machine, problem, { allocator: ALLOCATORS.greedy }).allocation;
  expect(columns.mapSlot.length).toBeGreaterThanOrEqual(20);
  for (const dropped of columns.mapSlot.keys()) {
    const mapSlot = columns.mapSlot.filter((_, index) => index !== dropped);
    const instructionMapStart = columns.instructionMapStart.map((start) => (start > dropped ? start - 1 : start));
    const mutant = new Allocation({ ...columns, mapSlot, instructionMapStart });
    expect(() => verifyAllocation(machine, problem, mutant)).toThrow(/safepoint|stack map/);
  }
});

test('a fault in a program is reported with its place', () => {
  const text = 'record Box(size: int)\nfunction main(): int {\n  return Box(1);\n}';
  expect(() => translate({ file: 'box.records', text })).toThrow('box.records:3:10: expected int, but this is Box');
});
