import { NONE } from '@placement/contracts';
import { type BlockId, isLocal, Op, type SsaFunction, type SsaOperand, type StepId } from '@placement/ir';
import type { Draft } from '../draft.js';
import { identity } from '../flow/control-flow.js';
import { knownTarget } from './blocks.js';
import { Peepholes } from './peepholes.js';

/** Each round may enable another, so without a limit a chain of them would take quadratic time. */
const MOST_ROUNDS = 4;

/** Folds constants and branches on them, propagates copies, and drops phis that have one value. */
export function propagate(draft: Draft): void {
  for (let round = 0; round < MOST_ROUNDS; round++) if (!new Propagation(draft).run()) return;
}

class Propagation {
  private readonly ssa: SsaFunction;
  private readonly peepholes: Peepholes;
  /** By local. It is made at the first replacement, as optimised input has few. */
  private replacements: Int32Array | undefined = undefined;
  private droppedEdges = false;

  constructor(private readonly draft: Draft) {
    this.ssa = draft.ssa;
    this.peepholes = new Peepholes(draft.ssa);
  }

  /** Returns whether another round has something to do. */
  run(): boolean {
    const { order } = this.draft.flow;
    for (let rank = 0; rank < order.length; rank++) this.visit(order[rank]);
    if (this.replacements === undefined) return this.droppedEdges;
    this.draft.tracker?.noteReplacements(this.draft.ssa, this.replacements);
    return this.finishPhis(order, this.replacements) || this.droppedEdges;
  }

  private visit(block: BlockId): void {
    const { ssa } = this;
    for (let step = ssa.firstStep(block); step !== NONE; step = ssa.next(step)) {
      if (this.replacements !== undefined) substitute(ssa, step, this.replacements);
      const op = ssa.opOf(step);
      if (op > Op.Phi) continue;
      const value = op === Op.Phi ? onlyValueOf(ssa, step) : this.peepholes.simplify(step, op);
      if (value === NONE) continue;
      (this.replacements ??= identity(ssa.localCount))[ssa.result(step)] = value;
      ssa.remove(step);
    }
    const terminator = ssa.terminatorOf(block);
    if (ssa.opOf(terminator) === Op.Branch && this.peepholes.simplifyBranch(terminator)) this.draft.edgesChanged();
    const target = knownTarget(ssa, terminator);
    if (target === NONE) return;
    this.draft.jumpInstead(terminator, target);
    this.droppedEdges = true;
  }

  /** Inputs on back edges are known only now. Returns whether that left some phi with one value. */
  private finishPhis(order: Int32Array, replacements: Int32Array): boolean {
    const { ssa } = this;
    let trivial = false;
    for (let rank = 1; rank < order.length; rank++) {
      for (let phi = ssa.firstStep(order[rank]); ssa.opOf(phi) === Op.Phi; phi = ssa.next(phi)) {
        substitute(ssa, phi, replacements);
        trivial ||= onlyValueOf(ssa, phi) !== NONE;
      }
    }
    return trivial;
  }
}

/** One step is enough: a replacement dominates what it replaces, so it was itself resolved earlier. */
function substitute(ssa: SsaFunction, step: StepId, replacements: Int32Array): void {
  for (let index = ssa.operandCount(step) - 1; index >= 0; index--) {
    const operand = ssa.operand(step, index);
    if (isLocal(operand)) ssa.setOperand(step, index, replacements[operand]);
  }
}

function onlyValueOf(ssa: SsaFunction, phi: StepId): SsaOperand {
  let only = NONE;
  let anything = NONE;
  for (let way = 0; way < ssa.operandCount(phi); way++) {
    const value = ssa.operand(phi, way);
    if (value === only || value === ssa.result(phi)) continue;
    if (ssa.isUndefined(value)) anything = value;
    else if (only === NONE) only = value;
    else return NONE;
  }
  if (only === NONE) return anything;
  // A local that arrives on only some edges may not dominate the phi.
  return anything !== NONE && isLocal(only) ? NONE : only;
}
