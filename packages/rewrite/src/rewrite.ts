import { Allocation, type BlockId, type EdgeId, type Gap, type InstructionId, newIntegers } from '@placement/contracts';
import { toIntegers } from '@placement/contracts';
import { EditList } from './edit-list.js';
import type { RewriteInput } from './input.js';
import { InstructionRewriter } from './instruction-rewriter.js';
import { Keep } from './parallel-move.js';
import { Rewriting } from './rewriting.js';
import { pinReferences } from './safepoints.js';
import type { Transition } from './transitions.js';

/**
 * Turns a Placement into an Allocation, in one pass down the function. Around each instruction stand up to three
 * parallel moves: values change segments, inputs are staged, and results go home. Each edge has one more.
 *
 *     %a in a slot, %b in r1, %c in a slot        reload %a -> r2
 *     %c:tied = add %a, %b                ==>     r2 = add r2, r1
 *                                                 spill r2 -> %c
 *
 * It succeeds for any Placement that the verifier accepts, unless one instruction's own constraints can't be met.
 */
export function rewrite(given: RewriteInput): Allocation {
  const { machine, problem, liveness, weights } = given;
  const { placement, instructionMapStart, mapSlot } = pinReferences(given);
  const rewriting = new Rewriting({ machine, problem, liveness, weights, placement });
  const walk = new BlockWalk(rewriting);
  for (let block = 0; block < problem.blockCount; block++) walk.rewriteBlock(block);
  walk.putEdgesLast();
  const { editValue, editFrom, editTo } = walk.edits.toColumns();
  return new Allocation({
    operandLocation: rewriting.operandLocation,
    instructionSwapped: rewriting.instructionSwapped,
    gapEditStart: walk.gapEditStart,
    editValue,
    editFrom,
    editTo,
    slotSize: toIntegers(rewriting.slots.sizes),
    slotFrameObject: toIntegers(rewriting.slots.frameObjects),
    instructionMapStart,
    mapSlot,
    clobbered: rewriting.spares.allWritten(),
  });
}

class BlockWalk {
  readonly edits = new EditList();
  /** Until `putEdgesLast`, the edges' gaps count from the start of their own list. */
  readonly gapEditStart: Int32Array;
  private readonly onEdges = new EditList();
  /** Nothing can follow a terminator, so each of its edges gets these. */
  private readonly afterTerminator = new EditList();
  private readonly instructions: InstructionRewriter;
  private readonly firstEdgeGap: Gap;

  constructor(private readonly rewriting: Rewriting) {
    const { problem } = rewriting.input;
    this.firstEdgeGap = problem.instructionCount * 2;
    this.gapEditStart = newIntegers(this.firstEdgeGap + problem.edgeCount + 1);
    this.instructions = new InstructionRewriter(rewriting);
  }

  rewriteBlock(block: BlockId): void {
    const { problem } = this.rewriting.input;
    const { edits, instructions, gapEditStart, afterTerminator } = this;
    const isReachable = problem.flow.isReachable(block);
    const last = problem.terminatorOf(block);
    const firstEdge = problem.firstEdge(block);
    const endEdge = problem.endEdge(block);
    const afterLast = firstEdge < endEdge ? afterTerminator : undefined;
    this.rewriting.whereabouts.startBlock();
    afterTerminator.clear();
    for (let at = problem.firstInstruction(block); at <= last; at++) {
      const isStaged = isReachable && instructions.prepare(at, edits);
      gapEditStart[at * 2 + 1] = edits.count;
      if (isStaged) instructions.deliverResults(at, at === last ? afterLast : edits);
      gapEditStart[at * 2 + 2] = edits.count;
    }
    for (let edge = firstEdge; edge < endEdge; edge++) {
      if (isReachable) this.rewriteEdge(edge, last);
      gapEditStart[this.firstEdgeGap + edge + 1] = this.onEdges.count;
    }
  }

  putEdgesLast(): void {
    const { edits, gapEditStart } = this;
    for (let gap = this.firstEdgeGap + 1; gap < gapEditStart.length; gap++) gapEditStart[gap] += edits.count;
    edits.append(this.onEdges);
  }

  private rewriteEdge(edge: EdgeId, terminator: InstructionId): void {
    if (this.afterTerminator.count > 0) this.onEdges.append(this.afterTerminator);
    const transitions = this.rewriting.transitions.on(edge);
    if (transitions !== undefined || !this.argumentsStay(edge)) this.moveOnEdge(edge, terminator, transitions);
  }

  /** Whether each argument is its own parameter, and has one home. */
  private argumentsStay(edge: EdgeId): boolean {
    const { problem, placement } = this.rewriting.input;
    const { edgeArgumentStart, argumentValue } = problem.columns;
    const first = edgeArgumentStart[edge];
    for (let argument = edgeArgumentStart[edge + 1] - 1; argument >= first; argument--) {
      const value = argumentValue[argument];
      if (value !== problem.parameterOf(problem.targetOf(edge), argument - first) || placement.isSplit(value))
        return false;
    }
    return true;
  }

  private moveOnEdge(edge: EdgeId, terminator: InstructionId, transitions: readonly Transition[] | undefined): void {
    const { rewriting } = this;
    const { problem, placement } = rewriting.input;
    const target = problem.targetOf(edge);
    const start = problem.firstInstruction(target);
    if (transitions !== undefined) for (const { value, from, to } of transitions) rewriting.relocate(value, from, to);
    for (let index = 0; index < problem.parameterCount(target); index++) {
      const parameter = problem.parameterOf(target, index);
      const argument = problem.argumentOf(edge, index);
      const from = placement.placeAt(argument, terminator);
      const to = placement.placeAt(parameter, start);
      if (parameter === argument) rewriting.relocate(parameter, from, to);
      else rewriting.copy(parameter, to, argument, from);
    }
    rewriting.moves.emit(this.onEdges, Keep.LiveBefore, start);
  }
}
