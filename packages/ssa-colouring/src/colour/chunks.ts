import { groupBy, type Groups, newIntegers, NONE } from '@placement/contracts';
import type { Context } from '../context.js';
import { alternativeTo, sourceOf } from '../operands.js';
import { Arrival, type Link, type Plan, type Stay } from '../plan.js';

/** A chunk is known by the id of one of its stays. */
export type ChunkId = number;

/** The affinity chunks: stays that a link, a tie or a copy joins, and that never overlap. Each would like one register. */
export class Chunks {
  /** By chunk, the ids of its stays. */
  readonly members: Groups;
  /** By stay. */
  private readonly parents: Int32Array;

  constructor(
    private readonly context: Context,
    plan: Plan,
  ) {
    const { problem } = context.input;
    const { stays } = plan;
    const parents = (this.parents = newIntegers(stays.length));
    for (let id = 0; id < stays.length; id++) parents[id] = id;
    for (const stay of stays) {
      for (let link = stay.incoming; link !== undefined; link = link.nextIncoming) this.merge(stay, carrierOf(link));
    }
    for (let def = 0; def < problem.operandCount; def++) {
      const at = problem.flow.instructionOf(def);
      const source = problem.isDef(def) ? sourceOf(problem, at, def) : NONE;
      const stay = source === NONE ? undefined : plan.stayAt(def);
      if (stay === undefined) continue;
      this.merge(stay, plan.stayAt(source));
      const alternative = alternativeTo(problem, at, source);
      if (alternative !== NONE) this.merge(stay, plan.stayAt(alternative));
    }
    for (let id = 0; id < stays.length; id++) parents[id] = this.rootOf(id);
    this.members = groupBy(parents, stays.length);
  }

  of(stay: Stay): ChunkId {
    return this.parents[stay.id];
  }

  private merge(stay: Stay, other: Stay | undefined): void {
    const { webOf } = this.context;
    if (other !== undefined && webOf[stay.value] === webOf[other.value])
      this.parents[this.rootOf(stay.id)] = this.rootOf(other.id);
  }

  private rootOf(id: number): number {
    const { parents } = this;
    while (parents[id] !== id) id = parents[id] = parents[parents[id]];
    return id;
  }
}

/** The stay from which the link still takes its value in a register, after pruning. */
export function carrierOf({ source, target }: Link): Stay | undefined {
  const isWanted = target.arrival === Arrival.Entry && !target.isEmpty;
  return isWanted && source?.isExit === true && !source.isEmpty ? source : undefined;
}
