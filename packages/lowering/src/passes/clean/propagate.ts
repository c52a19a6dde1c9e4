import { replaceOperands } from '@placement/ir';
import type { Block, Instruction, LocalId, Operand, Phi, Terminator } from '@placement/ir';
import type { Draft } from '../draft.js';
import { ControlFlow } from '../flow/control-flow.js';
import { StepReader } from '../step-reader.js';
import { jump } from '../terminators.js';
import { knownTarget } from './blocks.js';
import { isUndefined, sameOperand } from './fold.js';
import { Peepholes } from './peepholes.js';

/** Each round may enable another, so without a limit a chain of them would take quadratic time. */
const MOST_ROUNDS = 4;

/** Folds constants and branches on them, propagates copies, and drops phis that have one value. */
export function propagate(draft: Draft, initial: ControlFlow): ControlFlow {
  let flow = initial;
  for (let round = 0; round < MOST_ROUNDS; round++) {
    const propagation = new Propagation(draft);
    for (let index = 0; index < flow.order.length; index++) propagation.visit(draft.blocks[flow.order[index]]);
    const phisFell = propagation.finishPhis(flow);
    draft.tracker?.noteReplacements(propagation.replacements);
    if (propagation.droppedEdges) flow = new ControlFlow(draft);
    else if (!phisFell) break;
  }
  return flow;
}

class Propagation {
  droppedEdges = false;
  readonly replacements: (Operand | undefined)[];
  private hasReplaced = false;
  private readonly peepholes: Peepholes;
  private readonly reader = new StepReader();

  constructor(private readonly draft: Draft) {
    this.replacements = new Array<Operand | undefined>(draft.locals.length);
    this.peepholes = new Peepholes(draft);
  }

  visit(block: Block): void {
    if (block.phis.length > 0) this.visitPhis(block.phis);
    const { instructions, terminator } = block;
    let kept = 0;
    for (let index = 0; index < instructions.length; index++) {
      const instruction = instructions[index];
      this.resolveOperands(instruction);
      const value = this.peepholes.simplify(instruction);
      if (value !== undefined && 'result' in instruction) this.replace(instruction.result, value);
      else instructions[kept++] = instruction;
    }
    if (kept < instructions.length) instructions.length = kept;
    this.resolveOperands(terminator);
    if (terminator.kind === 'branch') this.peepholes.simplifyBranch(terminator);
    const target = knownTarget(terminator);
    if (target === undefined) return;
    block.terminator = jump(target, terminator.position);
    this.droppedEdges = true;
  }

  /** Inputs on back edges are known only now. Returns whether that left some phi with one value. */
  finishPhis(flow: ControlFlow): boolean {
    let trivial = false;
    for (let rank = 0; this.hasReplaced && rank < flow.order.length; rank++) {
      const { phis } = this.draft.blocks[flow.order[rank]];
      for (let index = 0; index < phis.length; index++) {
        this.resolveOperands(phis[index]);
        trivial ||= onlyValueOf(phis[index]) !== undefined;
      }
    }
    return trivial;
  }

  private visitPhis(phis: Phi[]): void {
    let kept = 0;
    for (let index = 0; index < phis.length; index++) {
      const phi = phis[index];
      this.resolveOperands(phi);
      const value = onlyValueOf(phi);
      if (value === undefined) phis[kept++] = phi;
      else this.replace(phi.result, value);
    }
    if (kept < phis.length) phis.length = kept;
  }

  private replace(local: LocalId, value: Operand): void {
    this.replacements[local] = value;
    this.hasReplaced = true;
  }

  /** Optimised input has little to replace, and looking is cheaper than rewriting. */
  private resolveOperands(step: Instruction | Phi | Terminator): void {
    if (!this.hasReplaced) return;
    const { reader } = this;
    reader.read(step);
    for (let index = 0; index < reader.useCount; index++) {
      if (this.replacements[reader.uses[index]] !== undefined) return substitute(step, this.replacements);
    }
  }
}

/** One step is enough: a replacement dominates what it replaces, so it was itself resolved earlier. */
function substitute(step: Instruction | Phi | Terminator, replacements: readonly (Operand | undefined)[]): void {
  replaceOperands(step, (operand) => (typeof operand === 'number' ? (replacements[operand] ?? operand) : operand));
}

function onlyValueOf({ result, values }: Phi): Operand | undefined {
  let only: Operand | undefined;
  let anything: Operand | undefined;
  for (let index = 0; index < values.length; index++) {
    const value = values[index];
    if (isUndefined(value)) anything = value;
    else if (value === result) continue;
    else if (only === undefined) only = value;
    else if (!sameOperand(only, value)) return undefined;
  }
  // A local that arrives on only some edges may not dominate the phi.
  return anything !== undefined && typeof only === 'number' ? undefined : (only ?? anything);
}
