import { BUFFER } from '../interpreter.test-support.js';
import { calleesOf, Dice, expectPreserved, lower, operationsOf, TARGETS, times } from '../lowering.test-support.js';

const WIDTHS = [1, 2, 7, 8, 16, 24, 32, 33, 48, 64, 65, 96, 128, 200, 256];
const SHIFTS = ['shl', 'lshr', 'ashr'];
const DIVISIONS = ['udiv', 'urem', 'sdiv', 'srem'];
const PREDICATES = ['eq', 'ne', 'slt', 'sle', 'sgt', 'sge', 'ult', 'ule', 'ugt', 'uge'];
const BINARY = ['add', 'sub', 'mul', 'and', 'or', 'xor', 'smin', 'smax', 'umin', 'umax'];
const SATURATING = ['sadd_sat', 'uadd_sat', 'ssub_sat', 'usub_sat'];
const CHECKED = ['sadd', 'uadd', 'ssub', 'usub', 'smul', 'umul'].map((name) => `${name}_overflow`);

/** Inputs %a, %b and %c of any width come in as 128-bit halves, and each result is stored. */
function expectOperations(width: number, operations: string[], inputs: bigint[][], targets = TARGETS): void {
  const type = `i${width}`;
  const names = ['a', 'b', 'c'].slice(0, inputs[0].length);
  const parameters = names.map((name) => (width > 128 ? `%${name}0: i128, %${name}1: i128` : `%${name}: ${type}`));
  const joins = names.map(
    (name) => `%${name}2: ${type} = zext %${name}0\n%${name}3: ${type} = zext %${name}1
      %${name}4 = shl %${name}3, 128\n%${name} = or %${name}2, %${name}4`,
  );
  const body = operations.map((operation, index) => {
    const results = operation.includes('_overflow') ? [`%r${index}`, `%f${index}`] : [`%r${index}`];
    const stores = results.map(
      (result, at) => `${result}p = address %out + ${index * 64 + at * 40}\nstore ${result}p, ${result}`,
    );
    return `${results.join(', ')}${operation.startsWith(':') ? '' : ' = '}${operation}\n${stores.join('\n')}`;
  });
  const text = `function @f(%out: ptr, ${parameters.join(', ')}) {
    ${width > 128 ? joins.join('\n') : ''}\n${body.join('\n')}\nreturn\n}`;
  const split = (value: bigint) => (width > 128 ? [value, value >> 128n] : [value]);
  expectPreserved(
    text,
    inputs.map((values) => [BUFFER, ...values.flatMap(split)]),
    targets,
  );
}

describe.each(WIDTHS)('on i%i', (width) => {
  const dice = new Dice(BigInt(width));
  const any = () => dice.integer(width);
  const nonzero = () => any() || 1n;
  const pairs = times(16, (index) => (index < 2 ? [any()].flatMap((value) => [value, value]) : [any(), any()]));

  test('arithmetic and compares keep their results', () => {
    const names = [...BINARY, ...PREDICATES, ...SATURATING, ...CHECKED];
    expectOperations(
      width,
      names.map((name) => `${name} %a, %b`),
      pairs,
    );
  });

  test('so do those with constant operands', () => {
    const names = [...BINARY, ...PREDICATES, 'smul_overflow'];
    const constant = () => `i${width} ${any()}`;
    const forms = (name: string) =>
      [`%a, ${constant()}`, `${constant()}, %b`, `${constant()}, ${constant()}`, '%a, 0'].map(
        (operands) => `${name} ${operands}`,
      );
    expectOperations(width, names.flatMap(forms), pairs.slice(0, 4), [TARGETS[1]]);
  });

  test('shifts and rotations keep their results', () => {
    const counts = [0, 1, 63, 64, 65, width - 1, dice.below(width)].filter((count) => count < width);
    const amounts = ['%c', ...new Set(counts)];
    const shifts = SHIFTS.flatMap((name) => amounts.map((amount) => `${name} %a, ${amount}`));
    const inputs = [...counts, ...times(4, () => dice.below(width))].map((count) => [any(), any(), BigInt(count)]);
    expectOperations(width, shifts, inputs);
    const funnels = ['fshl %a, %b', 'fshr %a, %b', 'fshl %a, %a', 'fshr %a, %a'].flatMap((start) =>
      [...(width === 200 ? [] : ['%c']), 0, any()].map((amount) => `${start}, ${amount}`),
    );
    expectOperations(width, funnels, [...inputs, [any(), any(), any()]]);
  });

  test('bit counts and reversals keep their results', () => {
    const names = ['ctlz', 'cttz', 'ctpop', 'bitreverse', 'abs', 'opaque', ...(width % 16 === 0 ? ['bswap'] : [])];
    expectOperations(
      width,
      names.map((name) => `${name} %a`),
      [[0n], ...times(16, () => [any()])],
    );
    expectOperations(
      width,
      ['ctlz_nonzero %a', 'cttz_nonzero %a'],
      times(16, () => [nonzero()]),
    );
  });

  test('conversions to each other width keep their results', () => {
    const conversions = WIDTHS.filter((other) => other !== width).flatMap((other) =>
      (other < width ? ['trunc'] : ['zext', 'sext']).map((name) => `: i${other} = ${name} %a`),
    );
    expectOperations(
      width,
      conversions,
      times(6, () => [any()]),
    );
  });

  test('a load touches exactly its bytes', () => {
    expectOperations(width, ['copy %a', `: i${width} = load %out`], [[any()]]);
    const bytes = `function @f(%p: ptr) {\n%v: i${width} = load volatile %p\nreturn\n}`;
    expectPreserved(bytes, [[BUFFER]]);
  });

  if (width > 128) return;

  test('division keeps its results', () => {
    expectOperations(
      width,
      DIVISIONS.map((name) => `${name} %a, %b`),
      times(16, () => [any(), nonzero()]),
    );
  });

  test('division by a constant is right on either side of a multiple', () => {
    const small = [2n, 3n, 7n, 10n, 14n, 15n, -1n, -7n, 1n << BigInt(width - 1)].map((value) =>
      BigInt.asUintN(width, value),
    );
    for (const divisor of new Set([...small, ...times(width % 32 === 0 ? 30 : 3, nonzero)])) {
      if (divisor === 0n) continue;
      const limits = [1n << BigInt(width), 1n << BigInt(width - 1)];
      const edges = limits.flatMap((limit) => [limit - 1n, limit - (limit % divisor), limit - (limit % divisor) - 1n]);
      const inputs = [...edges, ...edges.map((edge) => -edge), 0n, any(), any()].map((value) => [value]);
      expectOperations(
        width,
        DIVISIONS.map((name) => `${name} %a, ${divisor}`),
        inputs,
        [TARGETS[1]],
      );
    }
  });
});

test.each(DIVISIONS)('%s by a constant needs no divide', (name) => {
  for (const type of ['i8', 'i32', 'i64']) {
    const { definition } = lower(`function @f(%a: ${type}) -> ${type} {\n%r = ${name} %a, 7\nreturn %r\n}`);
    expect(operationsOf(definition)).not.toContain(name);
    expect(calleesOf(definition)).toEqual([]);
  }
});

test.each([
  ['zext', 'umul_wide'],
  ['sext', 'smul_wide'],
])('a product of two %s halves is one %s', (extension, multiply) => {
  const text = `function @f(%a: i64, %b: i64) -> i128 {
    %x: i128 = ${extension} %a\n%y: i128 = ${extension} %b\n%r = mul %x, %y\nreturn %r\n}`;
  expect(operationsOf(lower(text).definition)).toEqual([multiply]);
  expectPreserved(text, [
    [-3n, 5n],
    [1n << 63n, -1n],
  ]);
});

test('an i128 parameter is an aligned group of two halves, and an odd width takes the next legal one', () => {
  const { signature } = lower('function @f(%a: i128, %b: i24) -> i128 {\nreturn %a\n}').definition;
  expect(signature.parameters).toEqual([
    { type: 'i64', passing: { kind: 'group', count: 2, align: 16 } },
    { type: 'i64', passing: { kind: 'direct' } },
    { type: 'i32', passing: { kind: 'direct' } },
  ]);
  expect(signature.results.map((result) => result.type)).toEqual(['i64', 'i64']);
});

test('a wide phi is split, and a wide constant is found where no local is wide', () => {
  const loop = `function @f(%n: i64) -> i128 {
    var %total: i128, %left: i64\n%total = copy 1\n%left = copy %n
    again:\n%total = mul %total, 1000003\n%left = sub %left, 1\n%more = ne %left, 0\nbranch %more, again, done
    done:\nreturn %total\n}`;
  expectPreserved(loop, [[1n], [9n]]);
  expectPreserved('function @f(%p: ptr) {\nstore %p, i72 -2\nreturn\n}', [[BUFFER]]);
});

test.each([
  ['%a: i256 = load %p\n%r = udiv %a, %a\nstore %p, %r', 'test.pir:3:1: `udiv` on i256'],
  ['%a: i256 = load %p\n%r: f64 = sitofp %a\nstore %p, %r', 'test.pir:3:1: conversion to a float from i256'],
  ['%a: i256 = load %p\ncall @g(%a)', 'test.pir:3:1: passing i256'],
  ['%a: i24 = load seq_cst %p', 'test.pir:2:1: an atomic access to i24'],
  ['%a: i96 = load seq_cst %p', 'test.pir:2:1: an atomic operation on i96'],
])('what no target can do is refused by name and place: %#', (body, message) => {
  expect(() => lower(`function @f(%p: ptr) {\n${body}\nreturn\n}`)).toThrow(message);
});
