/**
 * The part of instruction selection that each target shares. It visits the blocks in postorder and each block from the
 * bottom up, so it meets all uses of a local before its def, and drops the defs that every user folded. Phis become
 * block parameters.
 */
import { NONE, type ValueId } from '@placement/contracts';
import {
  type BlockId,
  Effect,
  isLocal,
  Op,
  type SsaFunction,
  type SsaOperand,
  type StepId,
  StepTrait,
} from '@placement/ir';
import { frameAddressesOf } from '@placement/lowering/internal';
import { Exit } from '@placement/machine-ir';
import { selectAssembly } from './assembly/select-assembly.js';
import { endWithCall, noteCall, requireConvention } from './calls.js';
import { delaySteps } from './delay-steps.js';
import { copyParametersLate } from './late-parameters.js';
import { requireNaked } from './naked.js';
import type { Selection } from './selection.js';
import { tailCallBefore } from './tail-calls.js';
import { type DraftBlock, type DraftEdge, type SelectedCode, writeProblem } from './write-problem.js';

const NO_JUMP =
  'this call must be a tail call, and cannot be: pass only what fits in registers, and return its result as it is';
const NO_VALUES: ValueId[] = [];
const NO_EDGES: DraftEdge[] = [];

/** The part that each target has of its own. */
export interface Selector {
  /** Runs last, and defines the parameters that are needed. */
  selectEntry(): void;
  /** It is given no assembly and no landing pad, and an invoke only if the target has `exceptionRegisters`. */
  selectInstruction(step: StepId): void;
  /**
   * For a terminator that is no jump, invoke or assembly. Emits at least one instruction, of which the last ends the
   * block. The edges are added for it. A branch's last line goes to `DESTINATION` if the condition holds, and its row
   * has an `opposite`.
   */
  selectTerminator(terminator: StepId): void;
  /** Emits a terminator in place of the call and the return after it, or emits nothing and gives false. */
  selectTailCall(call: StepId): boolean;
  /** Defines a value, which isn't rematerialisable, as a constant for a phi. */
  selectConstant(value: ValueId, constant: SsaOperand): void;
}

/** Has the selector turn each step that is needed into lines, and gives those with their Problem. */
export function selectFunction(selection: Selection, selector: Selector): SelectedCode {
  const { ssa, buffer } = selection;
  requireConvention(selection, ssa.signature);
  if (ssa.header.naked) requireNaked(selection);
  if (selection.lowered.isOptimised) delaySteps(ssa, selection.uses);
  else keepWholeFrame(selection);
  const drafts = new Array<DraftBlock>(ssa.blockCount);
  const driver = new Driver(selection, selector, drafts);
  const order = selection.lowered.reversePostorder;
  for (let rank = order.length - 1; rank >= 0; rank--) drafts[order[rank]] = driver.selectBlock(order[rank]);
  selection.constants.endStretch();
  buffer.position = NONE;
  selection.step = NONE;
  selector.selectEntry();
  drafts[0].chain = buffer.prependTo(drafts[0].chain);
  // A naked text that calls aligns the stack itself.
  if (ssa.header.naked) selection.frame.makesCalls = false;
  return writeProblem(selection, drafts, copyParametersLate(selection, drafts));
}

/** Asks for each frame object, used or not, in the source's order, and for the prologue that debuggers know best. */
function keepWholeFrame(selection: Selection): void {
  selection.frame.needsFramePointer = true;
  for (const address of frameAddressesOf(selection.ssa)) selection.frameObjectOf(address);
  const { residents, ssa } = selection.lowered;
  if (residents === undefined) return;
  for (const parameter of ssa.parameters) if (residents[parameter] === 1) selection.house(parameter);
  residents.forEach((isResident, local) => {
    if (isResident === 1 && selection.uses.definitionOf(local) !== NONE) selection.house(local);
  });
}

class Driver {
  private readonly ssa: SsaFunction;
  private readonly frequencies: Float64Array;
  /** For each block with many predecessors, where each stands in its phis. */
  private phiPositions: Map<StepId, Map<BlockId, number>> | undefined = undefined;

  constructor(
    private readonly selection: Selection,
    private readonly selector: Selector,
    private readonly drafts: readonly DraftBlock[],
  ) {
    this.ssa = selection.ssa;
    this.frequencies = selection.lowered.frequencies;
  }

  selectBlock(block: BlockId): DraftBlock {
    const { selection, ssa } = this;
    const { buffer } = selection;
    const terminator = ssa.terminatorOf(block);
    buffer.position = ssa.positionOf(terminator);
    selection.block = block;
    selection.step = terminator;
    selection.epoch = selection.uses.lastEpochOf(block);
    selection.constants.endStretch();
    selection.constants.defineHoisted(block);
    const draft = this.selectTailCall(terminator) ?? this.selectExit(terminator);
    for (let step = ssa.previous(selection.step); step !== NONE; step = ssa.previous(step)) {
      const op = ssa.opOf(step);
      if (op === Op.Phi) break;
      if (op >= Op.Load && ssa.effectOf(step) === Effect.OrdersLoads) selection.epoch--;
      else if (!this.isWanted(step)) continue;
      selection.step = step;
      buffer.position = ssa.positionOf(step);
      if (op === Op.Call) this.selectCall(step);
      else if (op === Op.Assembly) selectAssembly(selection, step);
      else if (op !== Op.LandingPad) this.selector.selectInstruction(step);
      draft.chain = buffer.prependTo(draft.chain);
    }
    return draft;
  }

  private selectCall(call: StepId): void {
    const { selection, ssa } = this;
    if (ssa.hasTrait(call, StepTrait.MustTail)) throw selection.refusal(NO_JUMP);
    requireConvention(selection, ssa.signatureOf(call));
    selection.constants.endStretch();
    this.selector.selectInstruction(call);
    noteCall(selection, call);
  }

  /** Of an instruction that has no effect. */
  private isWanted(step: StepId): boolean {
    const { selection, ssa } = this;
    for (let index = ssa.resultCount(step) - 1; index >= 0; index--) {
      if (selection.isNeeded(ssa.resultAt(step, index))) return true;
    }
    // A line whose result nothing reads must still have code for a debugger to stop at.
    if (selection.lowered.isOptimised || ssa.opOf(step) === Op.Intrinsic) return false;
    return selection.uses.countOf(ssa.result(step)) === 0;
  }

  private selectTailCall(terminator: StepId): DraftBlock | undefined {
    const { selection, ssa } = this;
    const call = tailCallBefore(ssa, terminator);
    if (call === NONE || !(selection.lowered.isOptimised || ssa.hasTrait(call, StepTrait.MustTail))) return undefined;
    selection.step = call;
    selection.epoch--;
    selection.buffer.position = ssa.positionOf(call);
    if (this.selector.selectTailCall(call)) {
      return { chain: selection.buffer.prependTo(NONE), exit: Exit.Away, edges: NO_EDGES };
    }
    selection.step = terminator;
    selection.epoch++;
    return undefined;
  }

  private selectExit(terminator: StepId): DraftBlock {
    const { buffer } = this.selection;
    const op = this.ssa.opOf(terminator);
    buffer.position = this.ssa.positionOf(terminator);
    if (op === Op.Invoke || op === Op.AssemblyJump) return this.selectOnward(terminator, op);
    const edges = this.edgesOf(terminator, op);
    for (let index = 0; index < edges.length; index++)
      if (edges[index].input !== NONE && !edges[index].hasOwnBlock) this.selectArguments(edges[index]);
    if (op === Op.Jump) buffer.begin('jump');
    else this.selector.selectTerminator(terminator);
    const chain = buffer.prependTo(NONE);
    for (let index = 0; index < edges.length; index++) if (edges[index].hasOwnBlock) this.selectOwnBlock(edges[index]);
    return { chain, exit: op === Op.Jump ? Exit.Jump : op === Op.Branch ? Exit.Branch : Exit.Away, edges };
  }

  /** Each successor has no other predecessor and no phi, and is selected already. */
  private selectOnward(terminator: StepId, op: Op): DraftBlock {
    const { selection, ssa } = this;
    const { buffer, target } = selection;
    const edges = ssa.targetsOf(terminator).map((block) => this.edgeTo(block, this.frequencies[block]));
    if (op === Op.Invoke) {
      if (target.exceptionRegisters === undefined) throw selection.refusal(`${target.name} has no exceptions`);
      this.selectCall(terminator);
      return { chain: endWithCall(selection, terminator, this.drafts), exit: Exit.Onward, edges };
    }
    selectAssembly(selection, terminator);
    if (edges.length === 1) buffer.begin('jump');
    return { chain: buffer.prependTo(NONE), exit: edges.length === 1 ? Exit.Jump : Exit.Onward, edges };
  }

  private selectOwnBlock(edge: DraftEdge): void {
    const { constants, buffer } = this.selection;
    constants.endStretch();
    this.selectArguments(edge);
    edge.chain = buffer.begin('jump').prependTo(NONE);
    constants.endStretch();
  }

  private edgesOf(terminator: StepId, op: Op): DraftEdge[] {
    const { ssa, frequencies } = this;
    const frequency = frequencies[this.selection.block];
    if (op === Op.Jump) return [this.edgeTo(ssa.target(terminator, 0), frequency)];
    if (op === Op.Branch) {
      const taken = frequency * (ssa.probabilityOf(terminator) ?? 0.5);
      return [this.edgeTo(ssa.target(terminator, 0), taken), this.edgeTo(ssa.target(terminator, 1), frequency - taken)];
    }
    if (ssa.targetCount(terminator) === 0) return NO_EDGES;
    const targets = new Set(ssa.targetsOf(terminator));
    const edges: DraftEdge[] = [];
    for (const target of targets)
      edges.push(this.edgeTo(target, Math.min(frequencies[target], frequency / targets.size)));
    return edges;
  }

  /** Constants for a seldom taken edge get a block on it. For the others they cost less before the branch. */
  private edgeTo(target: BlockId, frequency: number): DraftEdge {
    const { ssa } = this;
    const first = ssa.firstStep(target);
    const input = ssa.opOf(first) === Op.Phi ? this.positionIn(first) : NONE;
    const isSeldom = frequency < this.frequencies[this.selection.block] / 2;
    const hasOwnBlock = input !== NONE && isSeldom && this.passesConstant(first, input);
    return { target, frequency, input, values: input === NONE ? NO_VALUES : [], hasOwnBlock, chain: NONE };
  }

  private passesConstant(first: StepId, input: number): boolean {
    const { ssa } = this;
    for (let phi = first; ssa.opOf(phi) === Op.Phi; phi = ssa.next(phi)) {
      const operand = ssa.operand(phi, input);
      if (!isLocal(operand) && !ssa.isUndefined(operand)) return true;
    }
    return false;
  }

  /** Which of the phi's inputs comes from the block in hand. A block's phis list their inputs in one order. */
  private positionIn(phi: StepId): number {
    const { ssa } = this;
    const { block } = this.selection;
    let index = ssa.targetCount(phi) - 1;
    if (index < 32) {
      while (index >= 0 && ssa.target(phi, index) !== block) index--;
      return index;
    }
    this.phiPositions ??= new Map();
    const positions = this.phiPositions.get(phi) ?? new Map(ssa.targetsOf(phi).map((source, at) => [source, at]));
    this.phiPositions.set(phi, positions);
    return positions.get(block) ?? NONE;
  }

  private selectArguments({ target, input, values }: DraftEdge): void {
    const { ssa, selection } = this;
    for (let phi = ssa.firstStep(target); ssa.opOf(phi) === Op.Phi; phi = ssa.next(phi)) {
      const operand = ssa.operand(phi, input);
      values.push(isLocal(operand) ? selection.valueOf(operand) : this.selectConstant(operand, phi));
    }
  }

  private selectConstant(constant: SsaOperand, phi: StepId): ValueId {
    const { selection, ssa } = this;
    const value = selection.temporary(ssa.typeOf(constant), selection.traitsOf(ssa.result(phi)));
    if (ssa.isUndefined(constant)) selection.code.leaveUndefined(value);
    else this.selector.selectConstant(value, constant);
    return value;
  }
}
