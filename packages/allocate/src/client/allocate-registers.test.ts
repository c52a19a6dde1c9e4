import { colouring } from '@placement/colouring';
import { contrarian } from '@placement/contrarian';
import { greedy } from '@placement/greedy';
import { linearScan } from '@placement/linear-scan';
import { ssaColouring } from '@placement/ssa-colouring';
import { briggs, chow, containment, passive } from '@placement/splitting';
import { machineWith, randomCutter } from '@placement/testing';
import { def, earlyDef, INSERTED, use } from '../index.js';
import { execute, fibonacci, op, request } from './client.test-support.js';

const machine = machineWith({ registers: 4, calleeSaved: 2 });
const originals = fibonacci.flatMap((block) => block.instructions);
const allocators = [linearScan, colouring, greedy, ssaColouring, contrarian, randomCutter(1), randomCutter(2)];

describe.each(allocators.map((allocator) => [allocator.name, allocator]))('under %s', (_, allocator) => {
  const result = request(machine, fibonacci, { allocator, stackMaps: true, valueRanges: true, annotations: true });
  const { instructions, origins } = result;

  test('the instructions compute what the originals do, and read the reference that the collector wrote', () => {
    expect(execute(machine, result)).toEqual([144, 'object 10']);
  });

  test('no copy is left, and no move goes to where it comes from', () => {
    const isNeedless = ({ name, at }) => name === 'copy' || (name === 'move' && at[0] === at[1]);
    expect(instructions.filter(isNeedless)).toEqual([]);
  });

  test('each instruction names its original, in order, or is marked as inserted', () => {
    const kept = origins.filter((origin) => origin !== INSERTED);
    expect(kept.filter((origin) => origin !== 1)).toEqual([0, 3, 4, 5, 6, 7, 8]);
    instructions.forEach(({ name }, index) => {
      const made = ['move', 'spill', 'reload', 'one', 'jump'];
      expect(origins[index] === INSERTED ? made : [originals[origins[index]].name]).toContain(name);
    });
  });

  test('each block starts after the terminator before it, and the critical edge has a block of its own', () => {
    expect(result.blockStarts).toEqual([0, ...[3, 7, 8].map((terminator) => origins.indexOf(terminator) + 1)]);
    expect(result.edgeBlocks).toEqual([{ block: 3, start: result.blockStarts[3], source: 1, successor: 0, target: 1 }]);
    expect([instructions[origins.indexOf(7)].targets, instructions.at(-1).targets]).toEqual([[3, 2], [1]]);
  });

  test("each operand's value is in the location that is reported for it", () => {
    const [, a, b] = result.operandLocations[4];
    const seen = [];
    execute(machine, result, (index, contents) => {
      if (origins[index] === 4) seen.push([contents.get(a.name), contents.get(b.name)].join());
    });
    expect(seen.slice(1, 4)).toEqual(['1,2', '2,3', '3,5']);
    expect(result.operandLocations[0].map(({ name }) => name)).toEqual(['r0', 'r1']);
  });

  test('a value is where its ranges say, and has one at each original instruction that it lives through', () => {
    let expected = 10;
    const covered = new Set();
    execute(machine, result, (index, contents) => {
      for (const { location } of result.valueRanges.get('n').filter(({ from, to }) => from <= index && index < to)) {
        expect(contents.get(location.name)).toBe(expected);
        covered.add(origins[index]);
      }
      if (origins[index] === 6) expected--;
    });
    expect([...covered]).toEqual(expect.arrayContaining([4, 5, 7]));
    expect(covered.has(8)).toBe(false);
  });

  test('the clobbered registers are those that the code writes', () => {
    const written = instructions.flatMap(({ operands, at, clobbers = [] }) => [
      ...clobbers,
      ...at.filter((_, position) => (operands?.[position].role ?? ['def'][position]) === 'def').map(({ name }) => name),
    ]);
    expect(result.clobbered).toEqual([...new Set(written.filter((name) => name.startsWith('r')))].sort());
  });

  test('the slots fill the spill area without overlapping, and are the ones that the code uses', () => {
    const { count, size, layout } = result.slots;
    expect(layout.map(({ offset }) => offset).sort((a, b) => a - b)).toEqual(layout.map((_, index) => index * 8));
    expect([count, size]).toEqual([layout.length, layout.length * 8]);
    const used = instructions.flatMap(({ at }) => at).filter(({ kind }) => kind === 'slot');
    expect(layout).toEqual(expect.arrayContaining(used));
  });

  test('the safepoint has one map, of one slot', () => {
    expect(result.stackMaps).toEqual([
      { origin: 5, slots: [expect.objectContaining({ kind: 'slot' })], registers: [] },
    ]);
    expect(result.safepoints).toEqual([origins.indexOf(5)]);
  });

  test('annotations say what was done in each block', () => {
    expect(result.annotations).toHaveLength(3);
    expect(result.annotations[0][0]).toBe('instruction 0 (`parameters`): def %n in r0, def %object in r1');
    expect(result.annotations[1]).toContainEqual(expect.stringMatching(/^on the edge to block 1: /));
  });

  test('what is not asked for is empty, and the code is the same', () => {
    const plain = request(machine, fibonacci, { allocator });
    expect([plain.stackMaps, plain.safepoints, plain.annotations, [...plain.valueRanges]]).toEqual([[], [], [], []]);
    expect(plain.instructions).toEqual(instructions);
  });

  test.each([
    ['invalid-problem', op('odd', [def('x', { fixed: 'r9' })]), 'machine `test` has no register `r9`'],
    ['invalid-problem', op('twice', [def('x'), def('x')]), '%x is defined twice'],
    ['undefined-value', op('read', [use('x')]), 'without defining %x'],
    [
      'unsatisfiable',
      op(
        'wide',
        [...'abcde'].map((value) => earlyDef(value)),
      ),
      'needs 5 registers',
    ],
  ])('a failure of kind %s gives the instruction and the cause', (kind, instruction, cause) => {
    const failed = request(machine, [{ instructions: [op('start'), instruction, op('return')] }], { allocator });
    expect(failed).toMatchObject({ ok: false, kind, origin: 1, cause: expect.stringContaining(cause) });
    expect(failed.instruction).toBe(instruction);
  });
});

test('a fault in a block parameter is not blamed on the terminator before it', () => {
  const blocks = [{ instructions: [op('return')] }, { parameters: ['x'], instructions: [op('return')] }];
  const instructionSet = { describe: () => ({}), describeValue: () => ({ class: 'vector' }) };
  expect(request(machine, blocks, { allocator: linearScan, instructionSet })).toMatchObject({
    kind: 'invalid-problem',
    origin: undefined,
    cause: 'machine `test` has no class `vector`',
  });
});

test.each([briggs, chow, containment, passive])('split by $name, the code follows the collector too', (split) => {
  const result = request(machine, fibonacci, { allocator: colouring, split, stackMaps: true });
  expect(execute(machine, result)).toEqual([144, 'object 10']);
});
