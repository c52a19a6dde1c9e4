import { forEachResult, replaceOperands, type BlockId, type LocalId, type Operand } from '@placement/ir';
import type { Draft } from '../draft.js';
import { filled, type ControlFlow } from '../flow/control-flow.js';

/** The blocks that assign a mutable local, and those that read it before any assignment of their own. */
interface Occurrences {
  readonly defs: BlockId[];
  readonly uses: BlockId[];
}

/**
 * Adds `x = phi(x, ..., x)` wherever two assignments of a mutable local meet and it is live: the iterated dominance
 * frontier, found by depth in the dominator tree (Sreedhar and Gao 1995). Unlike the paper it walks the control flow,
 * and only where the local is live, so the work for a local is in proportion to its live range.
 */
export function placePhis(draft: Draft, flow: ControlFlow, depth: Int32Array): void {
  const placer = new PhiPlacer(draft, flow, depth);
  findOccurrences(draft, flow).forEach((occurrences, local) => {
    if (occurrences !== undefined && occurrences.uses.length > 0) placer.place(local, occurrences);
  });
}

function findOccurrences(draft: Draft, flow: ControlFlow): (Occurrences | undefined)[] {
  const all = draft.locals.map((local): Occurrences | undefined =>
    local.mutable ? { defs: [], uses: [] } : undefined,
  );
  let current: BlockId = 0;
  const noteDef = (local: LocalId): void => {
    const defs = all[local]?.defs;
    if (defs !== undefined && defs.at(-1) !== current) defs.push(current);
  };
  const noteUse = (operand: Operand): Operand => {
    const found = typeof operand === 'number' ? all[operand] : undefined;
    if (found !== undefined && found.defs.at(-1) !== current && found.uses.at(-1) !== current) found.uses.push(current);
    return operand;
  };
  const phiInputs = phiInputsBySource(draft, flow);
  draft.parameters.forEach(noteDef);
  for (current of flow.order) {
    const { phis, instructions, terminator } = draft.blocks[current];
    for (const phi of phis) noteDef(phi.result);
    for (const instruction of instructions) {
      replaceOperands(instruction, noteUse);
      forEachResult(instruction, noteDef);
    }
    replaceOperands(terminator, noteUse);
    for (const { target, index } of phiInputs[current]) {
      for (const phi of draft.blocks[target].phis) noteUse(phi.values[index]);
    }
  }
  return all;
}

/** For each block, the successors that have phis, and which input of those phis is its own. */
export function phiInputsBySource(draft: Draft, flow: ControlFlow): { target: BlockId; index: number }[][] {
  const inputs = draft.blocks.map((): { target: BlockId; index: number }[] => []);
  for (const target of flow.order) {
    if (draft.blocks[target].phis.length === 0) continue;
    flow.predecessors[target].forEach((source, index) => inputs[source].push({ target, index }));
  }
  return inputs;
}

/** Each mark holds the local for which it was last set, so nothing is cleared between locals. */
class PhiPlacer {
  private readonly assigns: LocalId[];
  private readonly liveIn: LocalId[];
  private readonly hasPhi: LocalId[];
  /** The depth of the deepest def from which a walk has passed the block. */
  private readonly walkedFrom: number[];

  constructor(
    private readonly draft: Draft,
    private readonly flow: ControlFlow,
    private readonly depth: Int32Array,
  ) {
    this.assigns = filled(depth.length, -1);
    this.liveIn = filled(depth.length, -1);
    this.hasPhi = filled(depth.length, -1);
    this.walkedFrom = filled(depth.length, -1);
  }

  place(local: LocalId, { defs, uses }: Occurrences): void {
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
      for (const source of this.flow.predecessors[block]) if (this.assigns[source] !== local) pending.push(source);
    }
  }

  private walkToFrontier(local: LocalId, root: BlockId, roots: BlockId[]): void {
    const rootDepth = this.depth[root];
    const pending = [root];
    for (let block = pending.pop(); block !== undefined; block = pending.pop()) {
      for (const next of this.flow.successors[block]) {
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
    this.hasPhi[block] = local;
    const blocks = this.flow.predecessors[block].slice();
    const { phis, terminator } = this.draft.blocks[block];
    phis.push({ kind: 'phi', result: local, blocks, values: blocks.map(() => local), position: terminator.position });
  }
}
