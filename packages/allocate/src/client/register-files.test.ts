import { colouring } from '@placement/colouring';
import { parseProblem } from '@placement/contracts';
import { greedy } from '@placement/greedy';
import { linearScan } from '@placement/linear-scan';
import { ssaColouring } from '@placement/ssa-colouring';
import { allocateRegisters, def, earlyDef, group, use } from '../index.js';
import { op } from './client.test-support.js';

const { machine } = parseProblem(`machine vfp {
  class r:4(r0..r3, zero) order(r0..r3) saved(r3) subset low(r0..r2) subset high(r1..r3)
  class pair:8(p0..p1(r0..r3))
  class s:4(s0..s3)
  class d:8(d0..d1(s0..s3))
  class flags:1(nzcv) unspillable
}`);
const line = (name, at) => [name, ...at.map((location) => location.name)].join(' ');

/** A value is named as `x`, or with its class as `x:d`. */
const instructionSet = {
  describe: (instruction) => instruction,
  describeValue: (value) => ({ class: value.split(':')[1], reference: value.startsWith('object') }),
  assign: ({ name }, at) => line(name, at),
  move: (to, from) => line('move', [to, from]),
  spill: (to, from) => line('spill', [to, from]),
  reload: (to, from) => line('reload', [to, from]),
  jump: (block) => `jump ${block}`,
  retarget: (branch, successor, block) => `${branch} (${successor} to ${block})`,
};

const lane = (offset) => ({ class: 's', offset });

describe.each([linearScan, colouring, greedy, ssaColouring])('under $name', (allocator) => {
  const ofBlocks = (blocks) =>
    allocateRegisters({ machine, allocator, blocks, instructionSet, stackMaps: true, valueRanges: true });
  const of = (...instructions) => ofBlocks([{ instructions }]);
  const textOf = (result) => (result.ok ? result.instructions.join('; ') : result.message);
  const code = (...instructions) => textOf(of(...instructions));

  test('a part is given as its own register, and a def of one keeps the rest where it is', () => {
    expect(
      code(
        op('load', [def('v:d', { fixed: 'd1' }), def('x:s', { fixed: 's0' })]),
        op('insert', [def('v:d', { part: lane(4) }), use('x:s')]),
        op('print', [use('v:d', { part: lane(0) })]),
        op('return', [use('v:d', { fixed: 'd1' })]),
      ),
    ).toBe('load d1 s0; insert s3 s0; print s2; return d1');
  });

  test('a first def of a part must say that it keeps nothing', () => {
    const first = (more) => of(op('set', [def('v:d', { part: lane(4), fixed: 'd0', ...more })]), op('return'));
    expect(first({})).toMatchObject({ kind: 'undefined-value', cause: expect.stringContaining('`keepsRest: false`') });
    expect(first({ fixed: 's1' }).cause).toContain("beside a part, name the whole value's register");
    expect(textOf(first({ keepsRest: false }))).toBe('set s1; return');
  });

  test("a part in memory has its own bytes of the value's slot", () => {
    const result = of(op('load', [def('v:d', 'stack')]), op('return', [use('v:d', { part: lane(4), where: 'stack' })]));
    expect(result.operandLocations[1]).toEqual([expect.objectContaining({ name: 'slot0+4', offset: 4, size: 4 })]);
  });

  test('a group is filled by moves where its values are the wrong way round', () => {
    const result = of(
      op('parameters', [def('a', { fixed: 'r0' }), def('b', { fixed: 'r1' })]),
      op('store2', group('pair', [use('b'), use('a')])),
    );
    const holds = { r0: 'a', r1: 'b' };
    for (const [, to, from] of result.instructions.slice(1, -1).map((text) => text.split(' '))) holds[to] = holds[from];
    const [low, high] = result.operandLocations[1].map(({ name }) => name);
    expect(['r0 r1', 'r2 r3']).toContain(`${low} ${high}`);
    expect([holds[low], holds[high]]).toEqual(['b', 'a']);
  });

  test('a wide register says what it is made of', () => {
    const [[pair]] = of(op('stop', [def('x:pair', { fixed: 'p1' })])).operandLocations;
    expect([pair.class, pair.number, ...pair.madeOf.map(({ name }) => name)]).toEqual(['pair', 1, 'r2', 'r3']);
  });

  test('a reserved register is an operand, and is not clobbered', () => {
    const result = of(op('parameters', [def('0', { fixed: 'zero' })]), op('return', [use('0', { fixed: 'zero' })]));
    expect([textOf(result), result.clobbered]).toEqual(['parameters zero; return zero', []]);
  });

  test('a temporary takes a clobbered register, and is not stored', () => {
    const work = op('work', [earlyDef('t'), use('x', { fixed: 'r0' })], { clobbers: ['p0', 'p1'] });
    expect(code(op('load', [def('x', { fixed: 'r0' })]), work, op('return'))).toMatch(
      /^load r0; work r[123] r0; return$/,
    );
  });

  test('a tied pair meets two subsets whose common registers have no name', () => {
    const step = op('step', [def('y', { tied: 1, subset: 'high' }), use('x', { subset: 'low' })]);
    expect(code(op('load', [def('x', { fixed: 'r0' })]), step, op('return'))).toMatch(/step (r[12]) \1/);
  });

  test('results for two successors share a register', () => {
    const results = ['result', 'error'].map((value, successor) => def(value, { fixed: 'r0', successor }));
    const blocks = [
      { instructions: [op('call', results, { call: true })], successors: [1, 2] },
      { instructions: [op('return', [use('result', { fixed: 'r0' })])] },
      { instructions: [op('throw', [use('error', { fixed: 'r1' })])] },
    ];
    expect(textOf(ofBlocks(blocks))).toBe('call r0 r0; return r0; move r1 r0; throw r1');
  });

  test('an edge that cannot be split gets no block', () => {
    const blocks = (unsplittable) => [
      {
        instructions: [op('load', [def('a'), def('b')]), op('branch')],
        successors: [
          { block: 1, arguments: ['a'], unsplittable },
          { block: 1, arguments: ['b'] },
        ],
      },
      { parameters: ['p'], instructions: [op('return', [use('p'), use('a'), use('b')])] },
    ];
    const successors = (unsplittable) => ofBlocks(blocks(unsplittable)).edgeBlocks.map(({ successor }) => successor);
    expect([successors(false), successors(true)]).toEqual([[0, 1], [1]]);
  });

  test('two values at once in the flags are a failure of its own kind', () => {
    const compares = ['a:flags', 'b:flags'].map((value) => op('compare', [def(value)]));
    expect(of(...compares, op('test', [use('a:flags')]), op('branch', [use('b:flags')]))).toMatchObject({
      kind: 'unspillable',
      cause: expect.stringContaining('finds no register, and class flags cannot be spilled'),
    });
  });

  test('a stack argument has its slot where it arrives, and a stack map lists that', () => {
    const result = of(
      op('parameters', [def('object', { stackArgument: 16 })]),
      op('collect', [], { call: true, safepoint: true, clobbers: ['r3'] }),
      op('return', [use('object', { fixed: 'r0' })]),
    );
    expect(textOf(result)).toBe('parameters argument16; collect; reload r0 argument16; return r0');
    expect(result.stackMaps[0].slots).toEqual([expect.objectContaining({ area: 'arguments', offset: 16, size: 4 })]);
    expect([result.slots.count, result.slots.size]).toEqual([0, 0]);
  });

  test('a reference stays in its register where the collector can update that', () => {
    const result = of(
      op('parameters', [def('object', { fixed: 'r3' })]),
      op('collect', [], { call: true, safepoint: 'registers' }),
      op('return', [use('object', { fixed: 'r3' })]),
    );
    expect([textOf(result), result.slots.count]).toEqual(['parameters r3; collect; return r3', 0]);
    expect(result.stackMaps).toEqual([{ origin: 1, slots: [], registers: [expect.objectContaining({ name: 'r3' })] }]);
  });
});

test.each([
  [[def('a', { stackArgument: 0 }), def('b', { stackArgument: 2 })], 'has 4 bytes, so it overlaps the one at 2'],
  [[def('a', { stackArgument: 0.5 })], '`stackArgument` must be a 32-bit integer'],
  [[def('a'), use('a', { stackArgument: 0 })], '`stackArgument` is for a `def`'],
  [[def('a', { stackArgument: 0, fixed: 'r0' })], 'go with no other field'],
  [[def('a', { where: 'any', subset: 'low' })], 'go with no other field'],
  [[def('a', { keepsRest: false })], '`keepsRest` is for a def of a part'],
  [[earlyDef('v:d', { part: lane(0) })], 'say `keepsRest: false`'],
  [[def('v:d', { part: lane(2), keepsRest: false })], 'has no such part'],
  [[def('v:d', { part: { class: 's' } })], '`offset`'],
  [[def('a', { successor: -1 })], '`successor` must not be negative'],
  [[def('a', { successor: 0 })], 'which the instruction lacks'],
  [group('pair', [def('a'), def('b')]).reverse(), 'member 1 of a group must stand right after member 0'],
  [group('quad', [def('a')]), 'has no class `quad`'],
  [[def('a', { fixed: 'zero' }), use('a')], 'each of its operands must be fixed'],
])('a slip in %j is refused', (operands, cause) => {
  const blocks = [{ instructions: [op('stop', operands)] }];
  expect(allocateRegisters({ machine, allocator: linearScan, blocks, instructionSet })).toMatchObject({
    kind: 'invalid-problem',
    cause: expect.stringContaining(cause),
  });
});
