/**
 * Walks allocated code in its final order, with the edits in their gaps. It leaves out jumps to the next piece, and
 * where a jump would lead to a few instructions it repeats them instead. So an instruction may be printed more than
 * once, and any label within it must be fresh each time.
 */
import { type Allocation, type BlockId, EdgeSite, EditKind, type Gap, type InstructionId } from '@placement/contracts';
import { type Location, NONE, type Problem, type RegisterId, type ValueId } from '@placement/contracts';
import { type EdgeId, InstructionTrait, newIntegers, slotLocation } from '@placement/contracts';
import type { Trace } from '../debug/trace.js';
import { Exit, type SelectedCode } from '../selection/selected-code.js';
import type { ModuleAssembly } from './module-assembly.js';
import { orderPieces } from './piece-order.js';
import { type Piece, Pieces } from './pieces.js';

/** The part of printing that each target has of its own. */
export interface CodePrinter<Code> {
  printLabel(label: string): void;
  /** Each instruction but the terminator of a `branch`. */
  printInstruction(code: Code, instruction: InstructionId): void;
  /** Jumps to the label if the branch's condition is `when`. */
  printBranch(code: Code, instruction: InstructionId, when: boolean, label: string): void;
  printJump(label: string): void;
  /** A move, a spill or a reload. */
  printMove(to: Location, from: Location, value: ValueId): void;
  /** Repeats the def of a rematerialisable value. */
  printRemat(code: Code, to: RegisterId): void;
  /** Follows a safepoint's call, with the slots that hold references. */
  printStackMap(slots: readonly Location[]): void;
}

export interface PrintedTable {
  readonly label: string;
  readonly targets: readonly string[];
}

/** A jump is replaced by at most this many instructions, or by the second figure where they end in a computed jump. */
const MOST_REPEATED = 5;
const MOST_REPEATED_DISPATCH = 20;
/** Below this many runs for each call, a jump isn't worth the bytes. */
const LEAST_REPEATED_FREQUENCY = 0.4;

/** Prints all between the prologue and the function's end. Gives the jump tables, whose form is the target's. */
export function printBody<Code>(
  assembly: ModuleAssembly,
  selected: SelectedCode<Code>,
  allocation: Allocation,
  printer: CodePrinter<Code>,
  trace?: Trace,
): PrintedTable[] {
  const { name } = selected.definition;
  const pieces = new Pieces(selected, allocation);
  const walk = new Walk(selected, allocation, printer, pieces, assembly.labelPrefixOf(name), trace);
  const order = orderPieces(selected, pieces);
  for (let index = 0; index < order.length; index++) {
    walk.printPiece(order[index], index + 1 < order.length ? order[index + 1] : NONE);
  }
  trace?.start();
  for (const [blockName, block] of selected.landings) {
    if (pieces.isPrinted(pieces.forward(block)))
      assembly.placeBlock(name, blockName, walk.labelOf(pieces.forward(block)));
  }
  return selected.jumpTables.map(({ label, edges }) => ({
    label,
    targets: edges.map((edge) => walk.labelOf(pieces.destinationOf(edge))),
  }));
}

class Walk<Code> {
  private readonly problem: Problem;
  /** By rematerialisable value: its def. Most functions repeat none. */
  private definitions: Int32Array | undefined = undefined;
  private readonly labels: (string | undefined)[];

  constructor(
    private readonly selected: SelectedCode<Code>,
    private readonly allocation: Allocation,
    private readonly printer: CodePrinter<Code>,
    private readonly pieces: Pieces,
    private readonly labelPrefix: string,
    private readonly trace: Trace | undefined,
  ) {
    this.problem = selected.problem;
    this.labels = new Array<string | undefined>(pieces.count);
  }

  labelOf(piece: Piece): string {
    return (this.labels[piece] ??= this.labelPrefix + piece);
  }

  printPiece(first: Piece, next: Piece): void {
    const { pieces } = this;
    this.trace?.start();
    if (first !== 0) this.printer.printLabel(this.labelOf(first));
    let frequency = pieces.frequencyOf(first);
    let repeated = 0;
    for (let piece = first; ;) {
      this.printContents(piece);
      const exit = pieces.exitOf(piece);
      if (exit === Exit.Away) return;
      const way = exit === Exit.Branch ? this.printBranch(piece, next) : 0;
      if (exit === Exit.Branch) frequency *= this.shareOf(piece, way);
      piece = pieces.successorOf(piece, way);
      if (piece === next && !pieces.keepsJump(first)) return;
      repeated += Math.max(pieces.sizeOf(piece), 1);
      if (!this.isWorthRepeating(piece, repeated, frequency)) return this.printer.printJump(this.labelOf(piece));
    }
  }

  private isWorthRepeating(piece: Piece, repeated: number, frequency: number): boolean {
    const { pieces } = this;
    if (pieces.makesCall(piece) || !this.selected.isOptimised) return false;
    if (this.isDispatch(piece)) return repeated <= MOST_REPEATED_DISPATCH;
    const following = pieces.exitOf(piece) === Exit.Jump ? pieces.successorOf(piece, 0) : NONE;
    if (following !== NONE && this.isDispatch(following))
      return repeated + pieces.sizeOf(following) <= MOST_REPEATED_DISPATCH;
    return repeated <= MOST_REPEATED && frequency >= LEAST_REPEATED_FREQUENCY;
  }

  private isDispatch(piece: Piece): boolean {
    return this.pieces.exitOf(piece) === Exit.Away && this.problem.firstEdge(piece) < this.problem.endEdge(piece);
  }

  private shareOf(block: BlockId, way: 0 | 1): number {
    return this.selected.edgeFrequencies[this.problem.firstEdge(block) + way] / this.pieces.frequencyOf(block);
  }

  /** Prints the conditional jump, and gives the way out that is left. */
  private printBranch(block: BlockId, next: Piece): 0 | 1 {
    const { pieces } = this;
    let taken: 0 | 1 = this.shareOf(block, 0) >= 0.5 ? 0 : 1;
    if (pieces.successorOf(block, 0) === next) taken = 1;
    else if (pieces.successorOf(block, 1) === next) taken = 0;
    const at = this.problem.terminatorOf(block);
    const code = this.selected.codes[at];
    const label = this.labelOf(pieces.successorOf(block, taken));
    if (code !== undefined) this.printer.printBranch(code, at, taken === 0, label);
    return taken === 0 ? 1 : 0;
  }

  private printContents(piece: Piece): void {
    const { problem, allocation, pieces } = this;
    if (pieces.edgeOf(piece) !== NONE) return this.printEdge(pieces.edgeOf(piece));
    if (problem.flow.incomingCount(piece) === 1) {
      const edge = problem.flow.incomingEdge(piece, 0);
      if (problem.flow.siteOf(edge) === EdgeSite.StartOfTarget) this.printEdge(edge);
    }
    const exit = pieces.exitOf(piece);
    const last = problem.terminatorOf(piece);
    for (let at = problem.firstInstruction(piece); at <= last; at++) {
      if (allocation.hasEdits(allocation.gapBefore(at))) this.printEdits(allocation.gapBefore(at), at, at);
      this.trace?.start(allocation.stepOf(at), at);
      const code = this.selected.codes[at];
      if (code !== undefined && (at < last ? pieces.printed[at] === 1 : exit === Exit.Away)) {
        this.printer.printInstruction(code, at);
      }
      if (problem.instructionIs(at, InstructionTrait.Safepoint)) this.printStackMap(at);
      if (allocation.hasEdits(allocation.gapAfter(at))) this.printEdits(allocation.gapAfter(at), at, at + 1);
    }
    if (exit === Exit.Jump) this.printEdge(problem.firstEdge(piece));
  }

  private printStackMap(call: InstructionId): void {
    this.printer.printStackMap(Array.from(this.allocation.stackMapOf(call), slotLocation));
  }

  private printEdge(edge: EdgeId): void {
    const { problem } = this;
    if (!this.allocation.hasEdits(this.allocation.gapOn(edge))) return;
    this.printEdits(this.allocation.gapOn(edge), problem.terminatorOf(problem.flow.sourceOf(edge)), NONE);
  }

  /** An edit's step is its id plus the count of the instructions before it. On an edge that is `NONE`. */
  private printEdits(gap: Gap, beside: InstructionId, instructionsBefore: number): void {
    const { allocation } = this;
    for (let edit = allocation.firstEdit(gap); edit < allocation.endEdit(gap); edit++) {
      this.trace?.start(instructionsBefore === NONE ? NONE : instructionsBefore + edit, beside);
      const value = allocation.valueOf(edit);
      const code = allocation.kindOf(edit) === EditKind.Remat ? this.definitionOf(value) : undefined;
      if (code === undefined) this.printer.printMove(allocation.to(edit), allocation.from(edit), value);
      else this.printer.printRemat(code, allocation.to(edit));
    }
  }

  private definitionOf(value: ValueId): Code | undefined {
    this.definitions ??= findDefinitions(this.problem);
    return this.selected.codes[this.definitions[value]];
  }
}

/** By value: the last instruction that defines it as its first operand. */
function findDefinitions(problem: Problem): Int32Array {
  const definitions = newIntegers(problem.valueCount);
  for (let at = 0; at < problem.instructionCount; at++) {
    const first = problem.firstOperand(at);
    if (first < problem.endOperand(at) && problem.isDef(first)) definitions[problem.valueOf(first)] = at;
  }
  return definitions;
}
