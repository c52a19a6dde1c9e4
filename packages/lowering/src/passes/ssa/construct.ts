import { Dominators } from '@placement/flow';
import { replaceOperands, type BlockId, type LocalId, type Operand } from '@placement/ir';
import type { Draft } from '../draft.js';
import type { ControlFlow } from '../flow/control-flow.js';
import { phiInputsBySource, placePhis } from './place-phis.js';

/**
 * Gives each assignment of a mutable local a local of its own (Cytron et al. 1991). The first keeps the id and the
 * name, and the others are named after it. Where no assignment reaches a use, it reads `undefined`.
 */
export function constructSsa(draft: Draft, flow: ControlFlow): void {
  if (!draft.contents.mutableLocal) return;
  const { parent, depth } = new Dominators(flow.graph);
  placePhis(draft, flow, depth);

  const children = draft.blocks.map((): BlockId[] => []);
  for (const block of flow.order.toReversed()) if (block !== 0) children[parent[block]].push(block);
  const phiInputs = phiInputsBySource(draft, flow);
  const versions = new Versions(draft);
  const read = (operand: Operand): Operand => versions.read(operand);
  const define = (local: LocalId): LocalId => versions.define(local);
  draft.parameters = draft.parameters.map(define);
  const pending = [0];
  for (let block = pending.pop(); block !== undefined; block = pending.pop()) {
    versions.enter(depth[block]);
    const { phis, instructions, terminator } = draft.blocks[block];
    for (const phi of phis) phi.result = define(phi.result);
    for (const instruction of instructions) {
      replaceOperands(instruction, read);
      if ('result' in instruction) instruction.result = define(instruction.result);
      else if ('results' in instruction) instruction.results = instruction.results.map(define);
    }
    replaceOperands(terminator, read);
    for (const { target, index } of phiInputs[block]) {
      for (const phi of draft.blocks[target].phis) phi.values[index] = read(phi.values[index]);
    }
    for (const child of children[block]) pending.push(child);
  }
}

/** The current version of each mutable local, during a walk down the dominator tree. */
class Versions {
  /** Undefined for a local that isn't mutable. */
  private readonly current: (Operand | undefined)[];
  private readonly assigned: boolean[];
  private readonly undoLocals: LocalId[] = [];
  private readonly undoVersions: Operand[] = [];
  /** For each block on the path from the entry, the length of the undo log when the walk entered it. */
  private readonly marks: number[] = [];

  constructor(private readonly draft: Draft) {
    this.current = draft.locals.map(({ type, mutable }) => (mutable ? { kind: 'undefined', type } : undefined));
    this.assigned = draft.locals.map(() => false);
    draft.locals.forEach(({ name, type, mutable }, local) => {
      if (mutable) draft.locals[local] = { name, type, mutable: false };
    });
  }

  /** Forgets the assignments of each block that doesn't dominate the next, which is at this depth. */
  enter(depth: number): void {
    const { marks, undoLocals, undoVersions } = this;
    if (depth < marks.length) {
      for (let entry = undoLocals.length - 1; entry >= marks[depth]; entry--) {
        this.current[undoLocals[entry]] = undoVersions[entry];
      }
      undoLocals.length = undoVersions.length = marks[depth];
      marks.length = depth;
    }
    marks.push(undoLocals.length);
  }

  read(operand: Operand): Operand {
    return typeof operand === 'number' ? (this.current[operand] ?? operand) : operand;
  }

  define(local: LocalId): LocalId {
    const previous = this.current[local];
    if (previous === undefined) return local;
    const { type, name } = this.draft.locals[local];
    const version = this.assigned[local] ? this.draft.addLocal(type, this.draft.nameLike(name)) : local;
    this.assigned[local] = true;
    this.draft.tracker?.noteVersion(local, version);
    this.undoLocals.push(local);
    this.undoVersions.push(previous);
    this.current[local] = version;
    return version;
  }
}
