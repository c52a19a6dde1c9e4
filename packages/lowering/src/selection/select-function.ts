/**
 * The part of instruction selection that each target shares. It visits the blocks in postorder and each block from the
 * bottom up, so it meets all uses of a local before its def, and drops the defs that every user folded. Phis become
 * block parameters.
 */
import { NONE, type ValueId } from '@placement/contracts';
import { isLocal, successorsOf } from '@placement/ir';
import type { Block, BlockId, Call, Constant, Instruction, Jump, Operand, Phi, Terminator } from '@placement/ir';
import { withVariables } from '../debug/bind-variables.js';
import { keepWholeFrame } from '../debug/whole-frame.js';
import { Effect, StepReader } from './step-reader.js';
import type { MachineInstruction } from './code-buffer.js';
import { delaySteps } from './delay-steps.js';
import { Exit, type SelectedCode } from './selected-code.js';
import type { Selection } from './selection.js';
import { tailCallOf } from './tail-calls.js';
import { type DraftBlock, type DraftEdge, NO_VALUES, writeProblem } from './write-problem.js';

const NO_JUMP =
  'this call must be a tail call, and cannot be: pass only what fits in registers, and return its result as it is';

/** The part that each target has of its own. */
export interface Selector {
  /** Runs last, and defines the parameters that are needed. */
  selectEntry(): void;
  selectInstruction(instruction: Instruction): void;
  /** Emits at least one instruction, of which the last is the block's terminator. The edges are added for it. */
  selectTerminator(terminator: Exclude<Terminator, Jump>): void;
  /** Emits a terminator in place of the call and the return after it, or emits nothing and gives false. */
  selectTailCall(call: Call): boolean;
  /** Defines a value, which isn't rematerialisable, as a constant for a phi. */
  selectConstant(value: ValueId, constant: Constant): void;
}

export function selectFunction<Code extends MachineInstruction>(
  selection: Selection<Code>,
  selector: Selector,
): SelectedCode<Code> {
  if (selection.lowered.isOptimised) delaySteps(selection.definition, selection.uses);
  else keepWholeFrame(selection);
  const driver = new Driver(selection, selector);
  const drafts = new Array<DraftBlock>(selection.definition.blocks.length);
  const order = selection.lowered.reversePostorder;
  for (let rank = order.length - 1; rank >= 0; rank--) drafts[order[rank]] = driver.selectBlock(order[rank]);
  selection.constants.endStretch();
  selection.buffer.position = NONE;
  selector.selectEntry();
  drafts[0].chain = selection.buffer.prependTo(drafts[0].chain);
  return withVariables(writeProblem(selection, drafts), selection);
}

class Driver<Code extends MachineInstruction> {
  private readonly blocks: readonly Block[];
  private readonly frequencies: Float64Array;
  private readonly reader = new StepReader();
  /** For each block with many predecessors, where each stands in its first phi. */
  private readonly phiPositions = new Map<BlockId, Map<BlockId, number>>();

  constructor(
    private readonly selection: Selection<Code>,
    private readonly selector: Selector,
  ) {
    this.blocks = selection.definition.blocks;
    this.frequencies = selection.lowered.frequencies;
  }

  selectBlock(block: BlockId): DraftBlock {
    const { selection, reader } = this;
    const { buffer } = selection;
    const { instructions, terminator } = this.blocks[block];
    buffer.position = terminator.position;
    selection.block = block;
    selection.index = instructions.length;
    selection.epoch = selection.uses.lastEpochOf(block);
    selection.constants.endStretch();
    selection.constants.defineHoisted(block);
    const draft = this.selectTailCall() ?? this.selectExit();
    while (selection.index > 0) {
      const instruction = instructions[--selection.index];
      reader.read(instruction);
      if (reader.effect === Effect.OrdersLoads) selection.epoch--;
      else if (!this.isWanted()) continue;
      const call = reader.effect === Effect.OrdersLoads && instruction.kind === 'call' ? instruction : undefined;
      if (call !== undefined) this.startCall(call);
      if (buffer.keepsAnchors) buffer.position = instruction.position;
      this.selector.selectInstruction(instruction);
      if (call?.safepoint) this.markSafepoint();
      draft.chain = buffer.prependTo(draft.chain);
    }
    return draft;
  }

  private startCall(call: Call): void {
    if (call.mustTail) throw this.selection.refusal(NO_JUMP);
    this.selection.constants.endStretch();
  }

  /** The collector walks the chain of frame pointers. */
  private markSafepoint(): void {
    this.selection.buffer.markSafepoint();
    this.selection.frame.needsFramePointer = true;
  }

  /** Of the instruction that the reader holds, which has no effect. */
  private isWanted(): boolean {
    const { selection } = this;
    const { result, results } = this.reader;
    if (result !== NONE) {
      // A line whose result nothing reads must still have code for a debugger to stop at.
      return selection.isNeeded(result) || (!selection.lowered.isOptimised && selection.uses.countOf(result) === 0);
    }
    for (let index = 0; index < results.length; index++) if (selection.isNeeded(results[index])) return true;
    return false;
  }

  private selectTailCall(): DraftBlock | undefined {
    const { selection } = this;
    const call = tailCallOf(selection.definition, selection.block);
    if (call === undefined || !(selection.lowered.isOptimised || call.mustTail)) return undefined;
    selection.index--;
    selection.epoch--;
    selection.buffer.position = call.position;
    if (this.selector.selectTailCall(call)) {
      return { chain: selection.buffer.prependTo(NONE), exit: Exit.Away, edges: [] };
    }
    selection.index++;
    selection.epoch++;
    return undefined;
  }

  private selectExit(): DraftBlock {
    const { buffer, block } = this.selection;
    const { terminator } = this.blocks[block];
    buffer.position = terminator.position;
    const edges = this.edgesOf(terminator);
    for (let index = 0; index < edges.length; index++)
      if (!edges[index].hasOwnBlock) this.selectArguments(edges[index]);
    if (terminator.kind === 'jump') buffer.emit(undefined);
    else this.selector.selectTerminator(terminator);
    const chain = buffer.prependTo(NONE);
    for (let index = 0; index < edges.length; index++) if (edges[index].hasOwnBlock) this.selectOwnBlock(edges[index]);
    const exit = terminator.kind === 'jump' ? Exit.Jump : terminator.kind === 'branch' ? Exit.Branch : Exit.Away;
    return { chain, exit, edges };
  }

  private selectOwnBlock(edge: DraftEdge): void {
    const { constants, buffer } = this.selection;
    constants.endStretch();
    this.selectArguments(edge);
    edge.chain = buffer.emit(undefined).prependTo(NONE);
    constants.endStretch();
  }

  private edgesOf(terminator: Terminator): DraftEdge[] {
    const frequency = this.frequencies[this.selection.block];
    if (terminator.kind === 'jump') return [this.edgeTo(terminator.target, frequency)];
    if (terminator.kind === 'branch') {
      const taken = frequency * (terminator.probability ?? 0.5);
      return [this.edgeTo(terminator.whenTrue, taken), this.edgeTo(terminator.whenFalse, frequency - taken)];
    }
    const edges: DraftEdge[] = [];
    if (terminator.kind === 'return') return edges;
    const targets = [...new Set(successorsOf(terminator))];
    for (let index = 0; index < targets.length; index++) {
      edges.push(this.edgeTo(targets[index], Math.min(this.frequencies[targets[index]], frequency / targets.length)));
    }
    return edges;
  }

  /** Constants for a seldom taken edge get a block on it. For the others they cost less before the branch. */
  private edgeTo(target: BlockId, frequency: number): DraftEdge {
    const { block } = this.selection;
    const { phis } = this.blocks[target];
    const input = phis.length === 0 ? NONE : this.positionAmong(phis[0].blocks, target);
    const values = phis.length === 0 ? NO_VALUES : new Array<ValueId>(phis.length);
    const hasOwnBlock = frequency < this.frequencies[block] / 2 && this.passesConstant(phis, input);
    return { target, frequency, input, values, hasOwnBlock, chain: NONE };
  }

  private passesConstant(phis: readonly Phi[], input: number): boolean {
    for (let index = 0; index < phis.length; index++) {
      const operand = this.operandOf(phis[index], input);
      if (!isLocal(operand) && operand.kind !== 'undefined') return true;
    }
    return false;
  }

  /** What the phi takes from the block in hand. As a rule, a block's phis list their inputs in one order. */
  private operandOf({ blocks, values }: Phi, usual: number): Operand {
    const { block } = this.selection;
    return values[blocks[usual] === block ? usual : blocks.indexOf(block)];
  }

  private positionAmong(predecessors: readonly BlockId[], target: BlockId): number {
    if (predecessors.length <= 32) return predecessors.indexOf(this.selection.block);
    const positions = this.phiPositions.get(target) ?? new Map(predecessors.map((block, index) => [block, index]));
    this.phiPositions.set(target, positions);
    return positions.get(this.selection.block) ?? NONE;
  }

  private selectArguments({ target, input, values }: DraftEdge): void {
    const { phis } = this.blocks[target];
    for (let index = 0; index < phis.length; index++) {
      const operand = this.operandOf(phis[index], input);
      values[index] = isLocal(operand) ? this.selection.valueOf(operand) : this.selectConstant(operand, phis[index]);
    }
  }

  private selectConstant(constant: Constant, { result }: Phi): ValueId {
    const { selection } = this;
    const value = selection.temporary(constant.type, selection.traitsOf(result));
    if (constant.kind === 'undefined') selection.code.leaveUndefined(value);
    else this.selector.selectConstant(value, constant);
    return value;
  }
}
