import { newIntegers, NONE } from '@placement/contracts';
import { type BlockId, type LocalId, Op, type SsaFunction } from '@placement/ir';
import type { ControlFlow } from '../flow/control-flow.js';
import { END } from '../lists.js';
import { findOccurrences } from './occurrences.js';

/**
 * Adds `x = phi(x, ..., x)` wherever two assignments of a mutable local meet and it is live: the iterated dominance
 * frontier, found by depth in the dominator tree (Sreedhar and Gao 1995). Unlike the paper it walks the control flow,
 * and only where the local is live, so the work for a local is in proportion to its live range.
 */
export function placePhis(ssa: SsaFunction, flow: ControlFlow, depth: Int32Array): void {
  const { defs, uses } = findOccurrences(ssa, flow, (local) => ssa.isMutable(local));
  const placer = new PhiPlacer(ssa, flow, depth);
  for (let local = 0; local < ssa.localCount; local++) {
    if (uses.first(local) !== END) placer.place(local, defs.toArray(local), uses.toArray(local));
  }
}

/** Each mark holds the local for which it was last set, so nothing is cleared between locals. */
class PhiPlacer {
  private readonly assigns: Int32Array;
  private readonly liveIn: Int32Array;
  private readonly hasPhi: Int32Array;
  /** The depth of the deepest def from which a walk has passed the block. */
  private readonly walkedFrom: Int32Array;
  /** By block that has gained a phi: its first step after them. */
  private readonly fronts: Int32Array;

  constructor(
    private readonly ssa: SsaFunction,
    private readonly flow: ControlFlow,
    private readonly depth: Int32Array,
  ) {
    this.assigns = newIntegers(depth.length).fill(NONE);
    this.liveIn = newIntegers(depth.length).fill(NONE);
    this.hasPhi = newIntegers(depth.length).fill(NONE);
    this.walkedFrom = newIntegers(depth.length);
    this.fronts = newIntegers(depth.length).fill(NONE);
  }

  place(local: LocalId, defs: BlockId[], uses: BlockId[]): void {
    for (const block of defs) this.assigns[block] = local;
    this.markLive(local, uses);
    const roots = defs.sort((left, right) => this.depth[left] - this.depth[right]);
    for (let root = roots.pop(); root !== undefined; root = roots.pop()) this.walkToFrontier(local, root, roots);
  }

  private markLive(local: LocalId, pending: BlockId[]): void {
    for (let block = pending.pop(); block !== undefined; block = pending.pop()) {
      if (this.liveIn[block] === local) continue;
      this.liveIn[block] = local;
      this.walkedFrom[block] = -1;
      for (let way = 0; way < this.flow.predecessorCount(block); way++) {
        const source = this.flow.predecessor(block, way);
        if (this.assigns[source] !== local) pending.push(source);
      }
    }
  }

  private walkToFrontier(local: LocalId, root: BlockId, roots: BlockId[]): void {
    const rootDepth = this.depth[root];
    const pending = [root];
    for (let block = pending.pop(); block !== undefined; block = pending.pop()) {
      for (let way = 0; way < this.flow.successorCount(block); way++) {
        const next = this.flow.successor(block, way);
        if (this.liveIn[next] !== local || this.hasPhi[next] === local) continue;
        if (this.depth[next] <= rootDepth) {
          this.addPhi(local, next);
          if (this.assigns[next] !== local) roots.push(next);
        } else if (this.assigns[next] !== local && this.walkedFrom[next] < rootDepth) {
          this.walkedFrom[next] = rootDepth;
          pending.push(next);
        }
      }
    }
  }

  private addPhi(local: LocalId, block: BlockId): void {
    const { ssa, flow, fronts } = this;
    this.hasPhi[block] = local;
    if (fronts[block] === NONE) fronts[block] = ssa.afterPhis(block);
    const ways = flow.predecessorCount(block);
    const phi = ssa.addStep(Op.Phi, ssa.positionOf(ssa.terminatorOf(block)), local, ways, ways);
    ssa.insert(phi, block, fronts[block]);
    for (let way = 0; way < ways; way++) {
      ssa.setOperand(phi, way, local);
      ssa.setTarget(phi, way, flow.predecessor(block, way));
    }
  }
}
