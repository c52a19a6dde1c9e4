import { Allocation, type BlockId, type EdgeId, type Gap, type InstructionId, newIntegers } from '@placement/contracts';
import { NOWHERE, ownIntegers, type SlotId } from '@placement/contracts';
import { EditList } from './edit-list.js';
import type { RewriteInput } from './input.js';
import { InstructionRewriter } from './instruction-rewriter.js';
import { Keep } from './parallel-move.js';
import { Rewriting } from './rewriting.js';
import { pinReferences } from './safepoints.js';
import { locateSettledOperands } from './settled.js';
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
  return walk.finish(instructionMapStart, mapSlot);
}

class BlockWalk {
  private readonly edits = new EditList();
  /** Until `finish`, the edges' gaps count from the start of their own list. */
  private readonly gapEditStart: Int32Array;
  private readonly isUnsettled: Uint8Array;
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
    this.isUnsettled = locateSettledOperands(rewriting.input, rewriting.operandLocation);
    rewriting.transitions.markInstructions(this.isUnsettled);
  }

  rewriteBlock(block: BlockId): void {
    const { rewriting, edits, gapEditStart, isUnsettled } = this;
    const { problem } = rewriting.input;
    const { whereabouts } = rewriting;
    const isReachable = problem.flow.isReachable(block);
    const first = problem.firstInstruction(block);
    const last = problem.terminatorOf(block);
    if (!isReachable) rewriting.operandLocation.fill(NOWHERE, problem.firstOperand(first), problem.endOperand(last));
    whereabouts.startBlock();
    this.afterTerminator.clear();
    for (let at = first; at <= last; at++) {
      // A settled instruction may still overwrite a register that holds a staged value.
      if (isReachable && (isUnsettled[at] === 1 || whereabouts.mayHaveStaged)) this.rewriteInstruction(at, block);
      else gapEditStart[at * 2 + 1] = edits.count;
      gapEditStart[at * 2 + 2] = edits.count;
    }
    for (let edge = problem.firstEdge(block), end = problem.endEdge(block); edge < end; edge++) {
      if (isReachable) this.rewriteEdge(edge, last);
      gapEditStart[this.firstEdgeGap + edge + 1] = this.onEdges.count;
    }
  }

  finish(mapStart: Int32Array | undefined, mapped: readonly SlotId[]): Allocation {
    const { rewriting, edits, gapEditStart: gaps } = this;
    const { slots, spares } = rewriting;
    for (let gap = this.firstEdgeGap + 1; gap < gaps.length; gap++) gaps[gap] += edits.count;
    edits.append(this.onEdges);
    spares.noteDefs(rewriting.input.problem, rewriting.operandLocation);
    const written = spares.allWritten();
    const { operandCount, instructionCount } = rewriting.input.problem;
    const owned = ownIntegers(
      operandCount,
      instructionCount,
      gaps.length,
      edits.count,
      edits.count,
      edits.count,
      slots.sizes.length,
      slots.sizes.length,
      instructionCount + 1,
      mapped.length,
      written.length,
    );
    const columns = {
      operandLocation: filled(owned[0], rewriting.operandLocation),
      instructionSwapped: filled(owned[1], rewriting.instructionSwapped),
      gapEditStart: filled(owned[2], gaps),
      editValue: owned[3],
      editFrom: owned[4],
      editTo: owned[5],
      slotSize: filled(owned[6], slots.sizes),
      slotFrameObject: filled(owned[7], slots.frameObjects),
      instructionMapStart: filled(owned[8], mapStart ?? []),
      mapSlot: filled(owned[9], mapped),
      clobbered: filled(owned[10], written),
    };
    edits.writeTo(columns);
    return new Allocation(columns);
  }

  private rewriteInstruction(at: InstructionId, block: BlockId): void {
    const { edits, instructions } = this;
    const { problem } = this.rewriting.input;
    const isStaged = instructions.prepare(at, edits);
    this.gapEditStart[at * 2 + 1] = edits.count;
    if (!isStaged) return;
    const afterLast = problem.firstEdge(block) < problem.endEdge(block) ? this.afterTerminator : undefined;
    instructions.deliverResults(at, at === problem.terminatorOf(block) ? afterLast : edits);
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

function filled(column: Int32Array, entries: ArrayLike<number>): Int32Array {
  if (entries.length > 0) column.set(entries);
  return column;
}
