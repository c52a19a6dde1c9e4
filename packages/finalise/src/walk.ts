/**
 * Walks allocated code in its final order, with the edits in their gaps. It leaves out jumps to the next piece, and
 * where a jump would lead to a few instructions it repeats them instead. So an instruction may stand more than once,
 * and any label within it must be one of the assembler's local ones, such as `1:`.
 */
import { type Allocation, type BlockId, type EdgeId, type Gap, type InstructionId } from '@placement/contracts';
import { InstructionTrait, NONE, NOWHERE, type Problem, slotLocation, type Step } from '@placement/contracts';
import type { RegisterId, ValueId } from '@placement/contracts';
import {
  type Argument,
  COUNT,
  Exit,
  immediate,
  Kind,
  label,
  Line,
  type MachineFunction,
  Meaning,
  type Opcode,
} from '@placement/machine-ir';
import { LABEL, STACK_MAP, UNWINDS } from '@placement/machine-ir/internal';
import type { Finisher } from './finisher.js';
import type { Piece, Pieces } from './pieces.js';
import type { Resolver } from './resolver.js';
import { SharedLines } from './shared-lines.js';
import type { TraceWriter } from './trace-writer.js';
import type { Wrapping } from './wrap/wrapping.js';

/** A jump is replaced by at most this many instructions, or by the second figure where they end in a computed jump. */
const MOST_REPEATED = 5;
const MOST_REPEATED_DISPATCH = 20;
/** Below this many runs for each call, a jump isn't worth the bytes. */
const LEAST_REPEATED_FREQUENCY = 0.4;
/** Nor is a computed jump, on a path that takes less than this share of the runs of an average case. */
const LEAST_SHARE_OF_CASE = 0.2;
/** Fewer than this die young, and take no memory to speak of. */
const LEAST_SHARED_EDITS = 10_000;

export class Walk {
  private readonly problem: Problem;
  private readonly labels: (Argument | undefined)[];
  private readonly shared: SharedLines | undefined;
  /** What is added to a piece for its label: not zero just in code that runs before a late prologue. */
  private shift = 0;

  constructor(
    private readonly selected: MachineFunction,
    private readonly allocation: Allocation,
    private readonly pieces: Pieces,
    private readonly finisher: Finisher,
    private readonly resolver: Resolver,
    private readonly trace: TraceWriter | undefined,
    private readonly marks: ReadonlyMap<Piece, Opcode> | undefined,
    private readonly wrapping: Wrapping | undefined,
  ) {
    this.problem = selected.problem;
    this.labels = new Array<Argument | undefined>(wrapping === undefined ? pieces.count : 2 * pieces.count);
    const isWorthSharing = !selected.isOptimised && allocation.editCount >= LEAST_SHARED_EDITS;
    this.shared = isWorthSharing ? new SharedLines() : undefined;
  }

  /** The order is of labels. */
  appendAll(order: readonly number[]): void {
    for (let index = 0; index < order.length; index++) {
      this.shift = order[index] < this.pieces.count ? 0 : this.pieces.count;
      this.appendPiece(order[index] - this.shift, index + 1 < order.length ? order[index + 1] : NONE);
    }
    this.note(NONE, NONE);
  }

  private note(step: Step, beside: InstructionId): void {
    this.trace?.add(this.finisher.lines.length, step, beside);
  }

  private labelOf(piece: Piece): Argument {
    return (this.labels[piece + this.shift] ??= label(piece + this.shift));
  }

  private appendPiece(first: Piece, nextLabel: number): void {
    const { pieces, finisher, wrapping } = this;
    this.note(NONE, NONE);
    wrapping?.appendRulesFor(this.shift > 0);
    if (first !== 0) finisher.lines.push(new Line(LABEL, [this.labelOf(first)]));
    if (this.shift > 0 && wrapping?.isEntered(first) === true) {
      wrapping.appendPrologue(first + this.shift);
      this.shift = 0;
      if (first !== nextLabel) finisher.appendJump(this.labelOf(first));
      return;
    }
    const next = nextLabel - this.shift;
    const mark = this.shift === 0 ? this.marks?.get(first) : undefined;
    if (mark !== undefined) finisher.lines.push(new Line(mark, []));
    let frequency = pieces.frequencyOf(first);
    let repeated = 0;
    for (let piece = first; ;) {
      this.appendContents(piece);
      const exit = pieces.exitOf(piece);
      if (exit === Exit.Away) return;
      const way = exit === Exit.Branch ? this.appendBranch(piece, next) : 0;
      if (exit === Exit.Branch) frequency *= pieces.shareOf(piece, way);
      piece = pieces.successorOf(piece, way);
      if (piece === next && !pieces.keepsJump(first)) return;
      repeated += Math.max(pieces.sizeOf(piece), 1);
      if (!this.isWorthRepeating(piece, repeated, frequency)) return finisher.appendJump(this.labelOf(piece));
    }
  }

  private isWorthRepeating(piece: Piece, repeated: number, frequency: number): boolean {
    const { pieces } = this;
    if (!pieces.mayBeRepeated(piece) || !this.selected.isOptimised) return false;
    if (this.shift > 0 && this.wrapping?.isEntered(piece) === true) return false;
    if (this.isDispatch(piece)) return this.isWorthDispatching(piece, repeated, frequency);
    const following = pieces.exitOf(piece) === Exit.Jump ? pieces.successorOf(piece, 0) : NONE;
    if (following !== NONE && this.isDispatch(following))
      return this.isWorthDispatching(following, repeated + pieces.sizeOf(following), frequency);
    return repeated <= MOST_REPEATED && frequency >= LEAST_REPEATED_FREQUENCY;
  }

  private isWorthDispatching(dispatch: Piece, repeated: number, frequency: number): boolean {
    const ofOneCase = this.pieces.frequencyOf(dispatch) / this.pieces.waysOutOf(dispatch);
    return repeated <= MOST_REPEATED_DISPATCH && frequency >= ofOneCase * LEAST_SHARE_OF_CASE;
  }

  private isDispatch(piece: Piece): boolean {
    return this.pieces.exitOf(piece) === Exit.Away && this.problem.firstEdge(piece) < this.problem.endEdge(piece);
  }

  /** Appends the conditional jump, and gives the way out that is left. */
  private appendBranch(block: BlockId, next: Piece): 0 | 1 {
    const { pieces } = this;
    let taken: 0 | 1 = pieces.shareOf(block, 0) >= 0.5 ? 0 : 1;
    if (pieces.successorOf(block, 0) === next) taken = 1;
    else if (pieces.successorOf(block, 1) === next) taken = 0;
    this.appendInstruction(
      this.problem.terminatorOf(block),
      this.labelOf(pieces.successorOf(block, taken)),
      taken === 1,
    );
    return taken === 0 ? 1 : 0;
  }

  private appendContents(piece: Piece): void {
    const { problem, allocation, pieces } = this;
    if (pieces.edgeOf(piece) !== NONE) return this.appendEdge(pieces.edgeOf(piece));
    const marksCounts = this.selected.marksCounts === true;
    if (marksCounts) this.markCount(piece);
    const entering = pieces.edgeAtStartOf(piece);
    if (entering !== NONE) this.appendEdge(entering);
    const exit = pieces.exitOf(piece);
    const last = problem.terminatorOf(piece);
    for (let at = problem.firstInstruction(piece); at <= last; at++) {
      if (allocation.hasEdits(allocation.gapBefore(at))) this.appendEdits(allocation.gapBefore(at), at, at);
      if (this.trace !== undefined) this.note(allocation.stepOf(at), at);
      if (at < last ? pieces.kept[at] === 1 : exit >= Exit.Away) this.appendInstruction(at, undefined, false);
      if (marksCounts && at < last && problem.instructionIs(at, InstructionTrait.Call))
        this.markCount(pieces.count + at);
      if (allocation.hasEdits(allocation.gapAfter(at))) this.appendEdits(allocation.gapAfter(at), at, at + 1);
    }
    if (exit === Exit.Jump) this.appendEdge(problem.firstEdge(piece));
  }

  private markCount(place: number): void {
    this.finisher.lines.push(new Line(COUNT, [immediate(place)]));
  }

  private appendInstruction(at: InstructionId, destination: Argument | undefined, isInverted: boolean): void {
    const first = this.problem.firstOperand(at);
    for (let line = this.selected.lines[at]; line !== undefined; line = line.next) {
      let { opcode } = line;
      if (opcode.commuted !== undefined && this.allocation.isSwapped(at)) opcode = opcode.commuted();
      if (isInverted && opcode.opposite !== undefined && line.next === undefined) opcode = opcode.opposite();
      const resolved = this.resolver.resolve(line, opcode, at, first, destination);
      if (opcode.meaning === Meaning.Assembly) this.resolveLabels(resolved, this.problem.flow.blockOf(at));
      if (opcode.meaning === Meaning.Exit && this.shift === 0) this.appendExit(resolved);
      else this.finisher.append(resolved);
      if (opcode.meaning === Meaning.Call) this.appendAtReturn(at);
    }
  }

  private appendExit(exit: Line): void {
    const { lines } = this.finisher;
    const start = lines.length;
    this.finisher.appendExit(exit);
    for (let index = start + 1; index < lines.length; index++) lines[index].isAttached = true;
  }

  private attach(opcode: Opcode, args: readonly Argument[]): void {
    const line = new Line(opcode, args);
    line.isAttached = true;
    this.finisher.lines.push(line);
  }

  private resolveLabels(assembly: Line, block: BlockId): void {
    assembly.args = assembly.args.map((argument) =>
      argument.kind === Kind.Label ? this.labelOf(this.pieces.successorOf(block, argument.id)) : argument,
    );
  }

  /** A collector and an unwinder know a call by its return address. */
  private appendAtReturn(call: InstructionId): void {
    const { problem } = this;
    const { handlers } = this.selected;
    if (problem.instructionIs(call, InstructionTrait.Safepoint)) this.appendStackMap(call);
    if (handlers === undefined) return;
    const block = problem.flow.blockOf(call);
    if (call !== problem.terminatorOf(block) || !handlers.pads.has(block)) return;
    this.attach(UNWINDS, [this.labelOf(this.pieces.successorOf(block, 1)), immediate(block)]);
  }

  private appendStackMap(call: InstructionId): void {
    const slots = Array.from(this.allocation.stackMapOf(call), (slot) => this.resolver.argumentAt(slotLocation(slot)));
    this.attach(STACK_MAP, slots);
  }

  private appendEdge(edge: EdgeId): void {
    const { problem } = this;
    if (this.selected.marksCounts === true) this.markCount(problem.blockCount + edge);
    if (!this.allocation.hasEdits(this.allocation.gapOn(edge))) return;
    this.appendEdits(this.allocation.gapOn(edge), problem.terminatorOf(problem.flow.sourceOf(edge)), NONE);
  }

  /** An edit's step is its id plus the count of the instructions before it. On an edge that is `NONE`. */
  private appendEdits(gap: Gap, beside: InstructionId, instructionsBefore: number): void {
    const { allocation, resolver, finisher } = this;
    for (let edit = allocation.firstEdit(gap); edit < allocation.endEdit(gap); edit++) {
      this.note(instructionsBefore === NONE ? NONE : instructionsBefore + edit, beside);
      const value = allocation.valueOf(edit);
      const to = allocation.to(edit);
      const from = allocation.from(edit);
      if (from === NOWHERE) this.appendRemat(value, to);
      else {
        const first = finisher.lines.length;
        finisher.appendMove(resolver.argumentAt(to), resolver.argumentAt(from), this.problem.sizeOf(value));
        this.shared?.shareFrom(finisher.lines, first);
      }
    }
  }

  private appendRemat(value: ValueId, to: RegisterId): void {
    for (let line = this.selected.lines[this.pieces.definitionOf(value)]; line !== undefined; line = line.next) {
      this.finisher.append(this.resolver.repeat(line, to));
    }
  }
}
