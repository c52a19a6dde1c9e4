import { type Allocation, type BlockId, type EdgeId, EdgeSite, InstructionTrait } from '@placement/contracts';
import { type Gap, type InstructionId, NONE, NOWHERE, type Problem, ValueTrait } from '@placement/contracts';
import { newBytes, newIntegers, type ValueId } from '@placement/contracts';
import { Exit, type MachineFunction } from '@placement/machine-ir';

/** A run of code with one label: a block, or the edits on a critical edge. Blocks come first, by their own ids. */
export type Piece = number;

/** The control flow of allocated code, in which jumps lead past the pieces that would only jump on. */
export class Pieces {
  readonly count: number;
  /** By instruction of a reachable block: 1 if it has code that isn't dropped. */
  readonly kept: Uint8Array;
  private readonly problem: Problem;
  /** By piece: how many instructions it has, beside a plain jump. */
  private readonly sizes: Int32Array;
  /** By piece: 1 if it has a call, which isn't worth repeating, or assembly, which must not be repeated. */
  private readonly single: Uint8Array;
  private readonly forwards: Int32Array;
  /** By rematerialisable value: its def. Most functions repeat none. */
  private definitions: Int32Array | undefined = undefined;

  constructor(
    private readonly selected: MachineFunction,
    private readonly allocation: Allocation,
  ) {
    const problem = (this.problem = selected.problem);
    this.count = problem.blockCount + problem.edgeCount;
    this.sizes = newIntegers(this.count);
    this.single = newBytes(this.count);
    this.kept = newBytes(problem.instructionCount);
    this.forwards = newIntegers(this.count).fill(NONE);
    const order = problem.flow.reversePostorder;
    for (let index = 0; index < order.length; index++) this.measure(order[index]);
    for (const at of selected.assemblies) this.single[problem.flow.blockOf(at)] = 1;
    // The entry holds the prologue, so it is never passed over.
    this.forwards[0] = 0;
  }

  private measure(block: BlockId): void {
    const { problem, allocation } = this;
    const { lines } = this.selected;
    const first = problem.firstInstruction(block);
    const end = problem.endInstruction(block);
    const marks = this.selected.marksCounts === true ? 1 : 0;
    let size =
      marks + allocation.endEdit(allocation.gapAfter(end - 1)) - allocation.firstEdit(allocation.gapBefore(first));
    for (let at = first; at < end; at++) {
      if (problem.instructionIs(at, InstructionTrait.Call)) this.single[block] = 1;
      if (lines[at] === undefined || this.isDropped(at)) continue;
      this.kept[at] = 1;
      size++;
    }
    this.sizes[block] += this.keepsJump(block) ? size + 1 : size;
    for (let edge = problem.firstEdge(block); edge < problem.endEdge(block); edge++) {
      const edits = marks + this.editsIn(this.allocation.gapOn(edge));
      if (edits === 0) continue;
      const site = problem.flow.siteOf(edge);
      if (site === EdgeSite.OwnBlock) this.sizes[problem.blockCount + edge] += edits;
      else this.sizes[site === EdgeSite.EndOfSource ? block : problem.targetOf(edge)] += edits;
    }
  }

  keepsJump(piece: Piece): boolean {
    return this.selected.keptJumps?.has(piece) === true;
  }

  private editsIn(gap: Gap): number {
    return this.allocation.endEdit(gap) - this.allocation.firstEdit(gap);
  }

  /** Whether it defines a value that is rematerialised at each use instead. */
  private isDropped(instruction: InstructionId): boolean {
    const { problem } = this;
    const first = problem.firstOperand(instruction);
    if (first === problem.endOperand(instruction) || this.allocation.locationOf(first) !== NOWHERE) return false;
    return problem.isDef(first) && problem.valueIs(problem.valueOf(first), ValueTrait.Rematerialisable);
  }

  /** `NONE` for a block. */
  edgeOf(piece: Piece): EdgeId {
    return piece < this.problem.blockCount ? NONE : piece - this.problem.blockCount;
  }

  /** The edge whose edits stand at the block's start, or `NONE`. */
  edgeAtStartOf(block: BlockId): EdgeId {
    const { flow } = this.problem;
    if (flow.incomingCount(block) !== 1) return NONE;
    const edge = flow.incomingEdge(block, 0);
    return flow.siteOf(edge) === EdgeSite.StartOfTarget ? edge : NONE;
  }

  definitionOf(rematerialisable: ValueId): InstructionId {
    return (this.definitions ??= findDefinitions(this.problem))[rematerialisable];
  }

  sizeOf(piece: Piece): number {
    return this.sizes[piece];
  }

  mayBeRepeated(piece: Piece): boolean {
    return this.single[piece] === 0;
  }

  exitOf(piece: Piece): Exit {
    return piece < this.problem.blockCount ? this.selected.exits[piece] : Exit.Jump;
  }

  frequencyOf(piece: Piece): number {
    const edge = this.edgeOf(piece);
    return edge === NONE ? this.problem.columns.blockFrequency[piece] : this.selected.edgeFrequencies[edge];
  }

  /** Whether it has code of its own, and control can reach it. */
  isKept(piece: Piece): boolean {
    if (piece >= this.problem.blockCount) return this.sizes[piece] > 0;
    return this.problem.flow.isReachable(piece) && this.forward(piece) === piece;
  }

  waysOutOf(piece: Piece): number {
    return piece < this.problem.blockCount ? this.problem.endEdge(piece) - this.problem.firstEdge(piece) : 1;
  }

  /** The share of the piece's runs that take its way out of this index. */
  shareOf(piece: Piece, way: number): number {
    if (this.exitOf(piece) === Exit.Jump) return 1;
    return this.selected.edgeFrequencies[this.problem.firstEdge(piece) + way] / this.frequencyOf(piece);
  }

  /** Where control goes by the piece's way out of this index. */
  successorOf(piece: Piece, which: number): Piece {
    const edge = this.edgeOf(piece);
    if (edge !== NONE) return this.forward(this.problem.targetOf(edge));
    return this.destinationOf(this.problem.firstEdge(piece) + which);
  }

  destinationOf(edge: EdgeId): Piece {
    const own = this.problem.blockCount + edge;
    return this.sizes[own] > 0 ? own : this.forward(this.problem.targetOf(edge));
  }

  /** The first block with code that control reaches from this one. In a cycle of empty blocks, one is kept. */
  forward(start: BlockId): Piece {
    const { forwards, problem } = this;
    if (forwards[start] !== NONE) return forwards[start];
    let block = start;
    while (forwards[block] === NONE) {
      forwards[block] = block;
      if (this.sizes[block] > 0 || this.selected.exits[block] !== Exit.Jump) break;
      block = problem.targetOf(problem.firstEdge(block));
    }
    const end = forwards[block];
    for (let passed = start; passed !== block; passed = problem.targetOf(problem.firstEdge(passed))) {
      forwards[passed] = end;
    }
    return end;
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
