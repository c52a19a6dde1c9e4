import { Allocation, type BlockId, type EdgeId, type Gap, type InstructionId, newIntegers } from '@placement/contracts';
import { type AllocationColumns, NONE, NOWHERE, ownIntegers } from '@placement/contracts';
import { EditList } from './edit-list.js';
import type { RewriteInput } from './input.js';
import { InstructionRewriter } from './instruction-rewriter.js';
import { Keep } from './parallel-move.js';
import { Rewriting } from './rewriting.js';
import { pinReferences, type Safepoints } from './safepoints.js';
import { fetchArrivals, leaveArrivals } from './sealed/landing-moves.js';
import { planSealedEdges, type SealedPlan } from './sealed/plan.js';
import { locateSettledOperands } from './settled.js';
import { StackMaps } from './stack-maps.js';
import { Stager } from './stager.js';
import type { Transition } from './transitions.js';

/**
 * Turns a Placement into an Allocation, in one pass down the function. Around each instruction stand up to three
 * parallel moves: values change segments, inputs are staged, and results go home. Each edge has one more.
 *
 *     %a in a slot, %b in r1, %c in a slot        reload %a -> r2
 *     %c:tied = add %a, %b                ==>     r2 = add r2, r1
 *                                                 spill r2 -> %c
 *
 * It succeeds for any Placement that the verifier accepts, unless one instruction's own constraints can't be met, or
 * a value that can't be spilled has nowhere to go.
 */
export function rewrite(input: RewriteInput): Allocation {
  const { machine, problem, liveness, weights, given } = input;
  const { placement, references } = pinReferences(input);
  const walk = new BlockWalk(new Rewriting({ machine, problem, liveness, weights, placement, given }), references);
  for (let block = 0; block < problem.blockCount; block++) walk.rewriteBlock(block);
  return walk.finish();
}

class BlockWalk {
  private readonly edits = new EditList();
  /** Until `finish`, the edges' gaps count from the start of their own list. */
  private readonly gapEditStart: Int32Array;
  private readonly isUnsettled: Uint8Array;
  private readonly onEdges = new EditList();
  private readonly sealed: SealedPlan | undefined;
  private readonly maps: StackMaps | undefined;
  private readonly stager: Stager;
  private readonly instructions: InstructionRewriter;
  private readonly firstEdgeGap: Gap;

  constructor(
    private readonly rewriting: Rewriting,
    references: Safepoints['references'],
  ) {
    const { problem } = rewriting.input;
    this.firstEdgeGap = problem.instructionCount * 2;
    this.gapEditStart = newIntegers(this.firstEdgeGap + problem.edgeCount + 1);
    this.sealed = planSealedEdges(rewriting);
    this.maps = references && new StackMaps(rewriting, references);
    this.stager = new Stager(rewriting);
    this.instructions = new InstructionRewriter(rewriting, this.stager, this.maps);
    this.isUnsettled = locateSettledOperands(rewriting.input, rewriting.operandLocation);
    rewriting.transitions.markInstructions(this.isUnsettled);
    if (this.sealed !== undefined) for (const at of this.sealed.departures.keys()) this.isUnsettled[at] = 1;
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
    const landing = this.sealed?.landings.get(block);
    if (landing !== undefined) fetchArrivals(rewriting, landing, edits);
    let isStaged = false;
    for (let at = first; at <= last; at++) {
      // A settled instruction may still overwrite a register that holds a staged value.
      if (isReachable && (isUnsettled[at] === 1 || whereabouts.mayHaveStaged)) {
        isStaged = this.rewriteInstruction(at, at === last);
      } else gapEditStart[at * 2 + 1] = edits.count;
      gapEditStart[at * 2 + 2] = edits.count;
    }
    for (let edge = problem.firstEdge(block), end = problem.endEdge(block); edge < end; edge++) {
      if (isReachable) this.rewriteEdge(edge, last, isStaged);
      gapEditStart[this.firstEdgeGap + edge + 1] = this.onEdges.count;
    }
    if (isStaged) this.stager.repayLoans();
  }

  finish(): Allocation {
    const { rewriting, edits, maps, gapEditStart: gaps } = this;
    const { slots, spares } = rewriting;
    for (let gap = this.firstEdgeGap + 1; gap < gaps.length; gap++) gaps[gap] += edits.count;
    edits.append(this.onEdges);
    spares.noteDefs(rewriting.input.problem, rewriting.operandLocation);
    const written = spares.allWritten();
    const { operandCount, instructionCount } = rewriting.input.problem;
    const mapped = maps?.slots.entries ?? [];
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
    const columns: AllocationColumns = {
      operandLocation: filled(owned[0], rewriting.operandLocation),
      instructionSwapped: filled(owned[1], rewriting.instructionSwapped),
      gapEditStart: filled(owned[2], gaps),
      editValue: owned[3],
      editFrom: owned[4],
      editTo: owned[5],
      slotSize: filled(owned[6], slots.sizes),
      slotFrameObject: filled(owned[7], slots.frameObjects),
      instructionMapStart: maps?.slots.writeStarts(owned[8]) ?? owned[8],
      mapSlot: filled(owned[9], mapped),
      clobbered: filled(owned[10], written),
    };
    edits.writeTo(columns);
    if (maps !== undefined && maps.registers.entries.length > 0) {
      columns.instructionRegisterMapStart = maps.registers.writeStarts(new Int32Array(instructionCount + 1));
      columns.mapRegister = new Int32Array(maps.registers.entries);
    }
    return new Allocation(columns);
  }

  /** Nothing can follow a terminator: this gives true where it leaves the stager's last steps to the edges. */
  private rewriteInstruction(at: InstructionId, isTerminator: boolean): boolean {
    const { edits, stager } = this;
    const isStaged = this.instructions.prepare(at, this.sealed?.departures.get(at), edits);
    this.gapEditStart[at * 2 + 1] = edits.count;
    if (!isStaged) return false;
    stager.noteResults();
    if (isTerminator) return true;
    stager.moveHome(at, NONE, edits);
    stager.repayLoans();
    return false;
  }

  private rewriteEdge(edge: EdgeId, terminator: InstructionId, isStaged: boolean): void {
    const { rewriting, onEdges } = this;
    const { problem } = rewriting.input;
    const landing = this.sealed?.landings.get(problem.targetOf(edge));
    if (landing !== undefined && problem.flow.isSealed(edge)) return;
    if (isStaged) this.stager.moveHome(terminator, edge, onEdges);
    const transitions = rewriting.transitions.on(edge);
    if (transitions !== undefined || !this.argumentsStay(edge)) this.moveOnEdge(edge, terminator, transitions);
    if (landing !== undefined) leaveArrivals(rewriting, landing, onEdges);
  }

  /** Whether each argument is its own parameter. */
  private argumentsStay(edge: EdgeId): boolean {
    const { problem } = this.rewriting.input;
    const { edgeArgumentStart, argumentValue } = problem.columns;
    const first = edgeArgumentStart[edge];
    for (let argument = edgeArgumentStart[edge + 1] - 1; argument >= first; argument--) {
      const value = argumentValue[argument];
      if (value !== problem.parameterOf(problem.targetOf(edge), argument - first)) return false;
    }
    return true;
  }

  private moveOnEdge(edge: EdgeId, terminator: InstructionId, transitions: readonly Transition[] | undefined): void {
    const { rewriting } = this;
    const { problem, placement } = rewriting.input;
    const target = problem.targetOf(edge);
    const start = problem.firstInstruction(target);
    if (transitions !== undefined)
      for (let index = 0; index < transitions.length; index++) rewriting.pass(transitions[index]);
    for (let index = 0; index < problem.parameterCount(target); index++) {
      const parameter = problem.parameterOf(target, index);
      const argument = problem.argumentOf(edge, index);
      const from = placement.placeAt(argument, terminator);
      const to = placement.placeAt(parameter, start);
      if (parameter !== argument) rewriting.copy(parameter, to, argument, from);
      else if (from === to) rewriting.relocate(parameter, from, to);
    }
    rewriting.moves.emit(this.onEdges, Keep.LiveBefore, start);
  }
}

function filled(column: Int32Array, entries: ArrayLike<number>): Int32Array {
  if (entries.length > 0) column.set(entries);
  return column;
}
