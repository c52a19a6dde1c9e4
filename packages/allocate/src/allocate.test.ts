import { Hints, PlacementBuilder, STACK } from '@placement/contracts';
import { linearScan } from '@placement/linear-scan';
import { useCounts } from '@placement/loop-weights';
import { machineWith, problemFrom, valueNamed } from '@placement/testing';
import { allocate, countEdits } from './index.js';

const machine = machineWith({ registers: 2 });
const loop = problemFrom(machine, '%x, %y = load; jump -> loop\nloop: branch %x -> loop, done\ndone: return %y');

const placing = (homeOf) => ({
  name: 'fixed',
  place({ problem }) {
    const builder = new PlacementBuilder(problem);
    for (let value = 0; value < problem.valueCount; value++) builder.setHome(value, homeOf(value));
    return builder.build();
  },
});

test('a wrong placement never gets through', () => {
  expect(() => allocate(machine, loop, { allocator: placing(() => 0) })).toThrow(
    expect.objectContaining({ kind: 'rejected' }),
  );
});

test('a malformed placement is refused by its contract', () => {
  expect(() => allocate(machine, loop, { allocator: placing(() => 7) })).toThrow(
    'invalid Placement: segmentPlace[0] is 7',
  );
});

test('the weights and the hints can each be replaced alone', () => {
  const seen = [];
  const spy = {
    name: 'spy',
    place(input) {
      seen.push([input.weights.of(0), input.hints.columns.hintKind.length > 0]);
      return linearScan.place(input);
    },
  };
  const hinted = problemFrom(machine, '%x:r1 = load; jump -> loop\nloop: branch %x -> loop, done\ndone: return');
  allocate(machine, hinted, { allocator: spy, weights: useCounts });
  allocate(machine, hinted, { allocator: spy, hints: ({ problem }) => Hints.empty(problem) });
  expect(seen).toEqual([
    [2, true],
    [11, false],
  ]);
});

test('an allocator that wants SSA sees the block parameters that `leave-ssa` would merge', () => {
  const given = problemFrom(machine, '%x = load; jump -> next(%x)\nnext(%y): return %y');
  const parametersSeen = (wantsSsa) => {
    let count;
    const place = (input) => {
      count = input.problem.parameterCount(1);
      return linearScan.place(input);
    };
    allocate(machine, given, { allocator: { name: 'spy', wantsSsa, place } });
    return count;
  };
  expect([parametersSeen(false), parametersSeen(true)]).toEqual([0, 1]);
});

test('edits are counted plainly, and by how often they run', () => {
  expect(countEdits(allocate(machine, loop, { allocator: placing(() => STACK) }))).toEqual({
    spills: 2,
    reloads: 2,
    moves: 0,
    remats: 0,
    weightedSpills: 2,
    weightedReloads: 11,
    weightedMoves: 0,
    slots: 2,
  });
});

test('a reference that a safepoint defines early is not in its map, and one that starts its block is', () => {
  const text =
    '%old:reference = load; jump -> on(%old)\non(%kept:reference): %new:reference:early = safepoint; return %kept, %new';
  const problem = problemFrom(machine, text);
  const { allocation, placement, mergedInto } = allocate(machine, problem, { allocator: linearScan });
  expect([...allocation.stackMapOf(2)]).toEqual([placement.slotOf(mergedInto[valueNamed(problem, 'kept')])]);
});
