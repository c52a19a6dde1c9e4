import { newIntegers, NONE, type RegisterId } from '@placement/contracts';
import type { Context } from '../context.js';
import { alternativeTo, sourceOf } from '../operands.js';
import { Arrival, type Link, type Plan, type Stay } from '../plan.js';

/** The affinity chunks: stays that a link, a tie or a copy joins, and that never overlap. Each would like one register. */
export class Chunks {
  // By stay. A chunk's root heads a chain of its other members.
  private readonly parents: Int32Array;
  private readonly nextMembers: Int32Array;
  /** By root. */
  private readonly colours: Int32Array;

  constructor(
    private readonly context: Context,
    private readonly plan: Plan,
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
    const nextMembers = (this.nextMembers = newIntegers(stays.length).fill(NONE));
    this.colours = newIntegers(stays.length).fill(NONE);
    for (let id = 0; id < stays.length; id++) {
      const root = (parents[id] = this.rootOf(id));
      if (root === id) continue;
      nextMembers[id] = nextMembers[root];
      nextMembers[root] = id;
    }
  }

  /** The first member of the stay's chunk. */
  firstWith(stay: Stay): Stay {
    return this.plan.stays[this.parents[stay.id]];
  }

  after(member: Stay): Stay | undefined {
    return this.nextMembers[member.id] === NONE ? undefined : this.plan.stays[this.nextMembers[member.id]];
  }

  /** The register that the stay's chunk would like, or `NONE` until that is chosen. */
  colourOf(stay: Stay): RegisterId {
    return this.colours[this.parents[stay.id]];
  }

  setColour(stay: Stay, register: RegisterId): void {
    this.colours[this.parents[stay.id]] = register;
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
