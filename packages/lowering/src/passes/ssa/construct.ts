import { newBytes, NONE } from '@placement/contracts';
import { Dominators } from '@placement/flow';
import { isLocal, type LocalId, Op, type SsaFunction, type SsaOperand, type StepId } from '@placement/ir';
import type { Draft } from '../draft.js';
import { identity } from '../flow/control-flow.js';
import { END, Lists } from '../lists.js';
import { PhiInputs } from './phi-inputs.js';
import { placePhis } from './place-phis.js';

/**
 * Gives each assignment of a mutable local a local of its own (Cytron et al. 1991). The first keeps the id and the
 * name, and the others are named after it. Where no assignment reaches a use, it reads `undefined`.
 */
export function constructSsa(draft: Draft): void {
  if (!hasMutableLocals(draft.ssa)) return;
  const { ssa, flow } = draft;
  const { parent, depth } = new Dominators(flow.graph);
  placePhis(ssa, flow, depth);

  const children = new Lists(flow.blockCount);
  for (let rank = 1; rank < flow.order.length; rank++) children.add(parent[flow.order[rank]], flow.order[rank]);
  const phiInputs = new PhiInputs(ssa, flow);
  const versions = new Versions(draft);
  const read = (operand: SsaOperand): SsaOperand => versions.read(operand);
  ssa.parameters = ssa.parameters.map((parameter) => versions.define(parameter));
  const pending = [0];
  for (let block = pending.pop(); block !== undefined; block = pending.pop()) {
    versions.enter(depth[block]);
    for (let step = ssa.firstStep(block); step !== NONE; step = ssa.next(step)) versions.rename(step);
    phiInputs.replaceFrom(block, read);
    for (let entry = children.first(block); entry !== END; entry = children.next(entry)) {
      pending.push(children.valueAt(entry));
    }
  }
}

function hasMutableLocals(ssa: SsaFunction): boolean {
  for (let local = 0; local < ssa.localCount; local++) if (ssa.isMutable(local)) return true;
  return false;
}

enum State {
  Immutable,
  Unassigned,
  Assigned,
}

/** The current version of each local, during a walk down the dominator tree. */
class Versions {
  private readonly ssa: SsaFunction;
  private readonly current: Int32Array;
  private readonly states: Uint8Array;
  private readonly undoLocals: LocalId[] = [];
  private readonly undoVersions: SsaOperand[] = [];
  /** For each block on the path from the entry, the length of the undo log when the walk entered it. */
  private readonly marks: number[] = [];

  constructor(private readonly draft: Draft) {
    const ssa = (this.ssa = draft.ssa);
    this.current = identity(ssa.localCount);
    this.states = newBytes(ssa.localCount);
    for (let local = 0; local < ssa.localCount; local++) {
      if (!ssa.isMutable(local)) continue;
      ssa.setMutable(local, false);
      this.states[local] = State.Unassigned;
      this.current[local] = NONE;
    }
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

  /** A phi's inputs are read at the ends of their own blocks. */
  rename(step: StepId): void {
    const { ssa } = this;
    const reads = ssa.opOf(step) === Op.Phi ? 0 : ssa.operandCount(step);
    for (let index = 0; index < reads; index++) ssa.setOperand(step, index, this.read(ssa.operand(step, index)));
    for (let index = 0; index < ssa.resultCount(step); index++) {
      ssa.setResult(step, index, this.define(ssa.resultAt(step, index)));
    }
  }

  read(operand: SsaOperand): SsaOperand {
    const version = isLocal(operand) ? this.current[operand] : operand;
    return version === NONE ? this.ssa.undefinedValue(this.ssa.typeOf(operand)) : version;
  }

  define(local: LocalId): LocalId {
    const { ssa, draft } = this;
    const state: State = this.states[local];
    if (state === State.Immutable) return local;
    const version =
      state === State.Assigned ? ssa.addLocal(ssa.typeOf(local), draft.nameLike(ssa.nameOf(local))) : local;
    this.states[local] = State.Assigned;
    draft.tracker?.noteVersion(local, version);
    this.undoLocals.push(local);
    this.undoVersions.push(this.current[local]);
    return (this.current[local] = version);
  }
}
