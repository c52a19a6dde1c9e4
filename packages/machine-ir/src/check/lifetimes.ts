/** Objects may share bytes if no path leads from a start of one to a start of the other, but through the first's end. */
import { type BlockId, type FrameObjectId, newIntegers, NONE } from '@placement/contracts';
import type { MachineFunction } from '../machine-function.js';

export function startedObjects({ frame }: MachineFunction): Set<FrameObjectId> {
  const started = new Set<FrameObjectId>();
  frame.lifetimes?.forEach((marks) => marks.forEach(({ object, starts }) => starts && started.add(object)));
  return started;
}

/** Two objects that share a byte while both live. It walks forwards from each object's starts, one object at a time. */
export function findClash(
  { problem, frame }: MachineFunction,
  started: ReadonlySet<FrameObjectId>,
  starts: Float64Array,
  ends: Float64Array,
): [FrameObjectId, FrameObjectId] | undefined {
  const overlaps = (one: FrameObjectId, other: FrameObjectId): boolean =>
    one !== other && Math.max(starts[one], starts[other]) < Math.min(ends[one], ends[other]);
  const origins = new Map<FrameObjectId, [block: BlockId, mark: number][]>();
  for (const object of sharers(started, starts, ends)) origins.set(object, []);
  frame.lifetimes?.forEach((marks, block) => {
    if (!problem.flow.isReachable(block)) return;
    marks.forEach((mark, index) => mark.starts && origins.get(mark.object)?.push([block, index + 1]));
  });

  const visitor = newIntegers(problem.blockCount).fill(NONE);
  for (const [object, pending] of origins) {
    for (let next = pending.pop(); next !== undefined; next = pending.pop()) {
      const block = next[0];
      const marks = frame.lifetimes?.get(block) ?? [];
      let index = next[1];
      // From a further start of its own, another walk goes on.
      for (; index < marks.length && marks[index].object !== object; index++) {
        if (marks[index].starts && overlaps(object, marks[index].object)) return [object, marks[index].object];
      }
      for (let edge = problem.firstEdge(block); index === marks.length && edge < problem.endEdge(block); edge++) {
        const target = problem.targetOf(edge);
        if (visitor[target] !== object) pending.push([target, 0]);
        visitor[target] = object;
      }
    }
  }
  return undefined;
}

/** Those that share a byte with another of them. */
function sharers(objects: ReadonlySet<FrameObjectId>, starts: Float64Array, ends: Float64Array): FrameObjectId[] {
  const sorted = [...objects].filter((each) => starts[each] < ends[each]).sort((a, b) => starts[a] - starts[b]);
  let reached = -Infinity;
  return sorted.filter((object, index) => {
    const shares = starts[object] < reached || (index + 1 < sorted.length && starts[sorted[index + 1]] < ends[object]);
    reached = Math.max(reached, ends[object]);
    return shares;
  });
}
