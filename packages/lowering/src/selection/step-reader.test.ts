import { NONE } from '@placement/contracts';
import { forEachResult, integer, isLocal, replaceOperands } from '@placement/ir';
import { Effect, StepReader } from './step-reader.js';

const branch = (condition, whenTrue, whenFalse) => ({ kind: 'branch', condition, whenTrue, whenFalse });
const indirectJump = (address, targets) => ({ kind: 'indirectJump', address, targets });
const jump = (target) => ({ kind: 'jump', target });
const returning = (values) => ({ kind: 'return', values });
const switchOn = (value, cases, otherwise) => ({ kind: 'switch', value, cases, otherwise });
const unreachable = () => ({ kind: 'unreachable' });

const ONE = integer('i64', 1);
const INSTRUCTIONS = [
  [{ kind: 'address', result: 9, base: 1, index: 2 }, Effect.None, 1],
  [{ kind: 'address', result: 9, base: ONE, index: 2 }, Effect.None, NONE],
  [{ kind: 'binary', result: 9, left: 1, right: 1 }, Effect.None, NONE],
  [{ kind: 'compare', result: 9, left: 1, right: ONE }, Effect.None, NONE],
  [{ kind: 'convert', result: 9, value: 1 }, Effect.None, NONE],
  [{ kind: 'select', result: 9, condition: 1, whenTrue: 2, whenFalse: 3 }, Effect.None, NONE],
  [{ kind: 'load', result: 9, address: 1, access: 'plain' }, Effect.ReadsMemory, 1],
  [{ kind: 'load', result: 9, address: 1, access: 'volatile' }, Effect.OrdersLoads, 1],
  [{ kind: 'store', address: 1, value: 2 }, Effect.OrdersLoads, 1],
  [{ kind: 'call', results: [8, 9], callee: 1, arguments: [2, ONE, 3] }, Effect.OrdersLoads, NONE],
  [{ kind: 'intrinsic', name: 'umul_wide', results: [8, 9], arguments: [1, 2] }, Effect.Pinned, NONE],
  [{ kind: 'intrinsic', name: 'trap', results: [], arguments: [] }, Effect.OrdersLoads, NONE],
  [{ kind: 'atomicUpdate', result: 9, address: 1, value: 2 }, Effect.OrdersLoads, NONE],
  [{ kind: 'compareExchange', result: 9, address: 1, expected: 2, replacement: 3 }, Effect.OrdersLoads, NONE],
  [{ kind: 'fence' }, Effect.OrdersLoads, NONE],
  [{ kind: 'copy', result: 9, value: 1 }, Effect.Pinned, NONE],
  [{ kind: 'reserve', result: 9 }, Effect.Pinned, NONE],
  [{ kind: 'alloca', result: 9, size: 1 }, Effect.Pinned, NONE],
  [{ kind: 'phi', result: 9, values: [1, ONE, 2] }, Effect.Pinned, NONE],
];

// One for all cases, so that whatever a step leaves behind would show in the next.
const reader = new StepReader();

function expectUsesOf(step) {
  const uses = [];
  replaceOperands(step, (operand) => {
    if (isLocal(operand)) uses.push(operand);
    return operand;
  });
  expect(reader.uses.slice(0, reader.useCount)).toEqual(uses);
}

test.each(INSTRUCTIONS)('it reads %p as the IR does', (step, effect, pointer) => {
  reader.read(step);
  expectUsesOf(step);
  const results = [];
  forEachResult(step, (result) => results.push(result));
  expect(reader.result === NONE ? reader.results : [reader.result, ...reader.results]).toEqual(results);
  expect([reader.effect, reader.pointer]).toEqual([effect, pointer]);
});

test.each([
  jump(1, 0),
  branch(4, 1, 2, undefined, 0),
  switchOn(4, [], 1, 0),
  indirectJump(4, [1], 0),
  returning([4, ONE, 5], 0),
  unreachable(0),
])('it reads a $kind as the IR does', (terminator) => {
  reader.read(terminator);
  expectUsesOf(terminator);
});
