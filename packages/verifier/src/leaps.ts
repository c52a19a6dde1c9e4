/**
 * Lets a demand pass thousands of blocks at once. A subject's *landings* are the blocks that have one of its events, and
 * those where SSA form would give it a phi: their iterated dominance frontier. Going back from any other block, each
 * path reaches the nearest dominating landing before it meets an event.
 */
import { type BlockId, firstAbove, type Problem } from '@placement/contracts';
import { Dominance } from './dominance.js';
import type { Timeline } from './timeline.js';

/** From each of these numbers of the dominator tree up to the next, the nearest landing is that block. */
interface Landings {
  readonly from: number[];
  readonly nearest: BlockId[];
}

export class Leaps {
  private readonly dominance: Dominance;
  private readonly bySubject = new Map<number, Landings>();

  constructor(
    private readonly problem: Problem,
    private readonly timeline: Timeline,
  ) {
    this.dominance = new Dominance(problem);
  }

  /** The nearest block that dominates this one and is a landing of any of the subjects. It may be the block itself. */
  landingFor(block: BlockId, subjects: readonly number[]): BlockId {
    const { numbers, frontiers } = this.dominance;
    if (frontiers === undefined) return block;
    let landing: BlockId = 0;
    for (const subject of subjects) {
      const { from, nearest } = this.bySubject.get(subject) ?? this.findLandings(subject);
      const candidate = nearest[firstAbove(from, 0, from.length, numbers[block]) - 1];
      if (numbers[candidate] > numbers[landing]) landing = candidate;
    }
    return landing;
  }

  private findLandings(subject: number): Landings {
    const { problem, timeline } = this;
    const { numbers, ends, frontiers } = this.dominance;
    const blocks = new Set<BlockId>();
    for (let event = timeline.events.firstEvent(subject); event < timeline.events.endEvent(subject); event++) {
      const stretch = timeline.stretchAt(timeline.events.timeOf(event));
      const edge = timeline.edgeOf(stretch);
      if (edge < 0) blocks.add(stretch);
      else if (problem.flow.isReachable(problem.flow.sourceOf(edge))) blocks.add(problem.targetOf(edge));
    }
    for (const block of blocks) for (const join of frontiers?.[block] ?? []) blocks.add(join);

    const landings: Landings = { from: [0], nearest: [0] };
    const open: BlockId[] = [0];
    const closeUpTo = (number: number): void => {
      while (open.length > 1 && ends[open[open.length - 1]] <= number) {
        landings.from.push(ends[open[open.length - 1]]);
        open.pop();
        landings.nearest.push(open[open.length - 1]);
      }
    };
    for (const block of [...blocks].sort((a, b) => numbers[a] - numbers[b])) {
      closeUpTo(numbers[block]);
      open.push(block);
      landings.from.push(numbers[block]);
      landings.nearest.push(block);
    }
    closeUpTo(Infinity);
    this.bySubject.set(subject, landings);
    return landings;
  }
}
