/**
 * The verifier's own liveness. Each value is followed backwards from its reads until its writes stop it. Only the
 * points where a range opens or closes are kept, so a value that lives through a thousand adjacent blocks costs two.
 */
import { type BlockId, earlyPoint, latePoint, NONE, type Point, type Problem, Role } from '@placement/contracts';
import { type Groups, newIntegers, type ValueId } from '@placement/contracts';
import { listPredecessors } from './predecessors.js';
import { Chain, doubled } from './records.js';

/** For each point, a chain of the values whose ranges close there, and one of those whose ranges open. */
export class RangeBoundaries {
  private readonly chains: Int32Array;
  /** For each boundary: the next in its chain, and its value. */
  private cells: Int32Array;
  private used = 2;

  constructor(problem: Problem) {
    this.chains = newIntegers((earlyPoint(problem.instructionCount) + 1) * 2);
    this.cells = newIntegers((problem.operandCount + problem.blockCount + 1) * 2);
    const finder = new BoundaryFinder(problem, this);
    const { flow } = problem;
    for (let block = 0; block < problem.blockCount; block++) if (flow.isReachable(block)) finder.scan(block);
    for (let value = problem.valueCount - 1; value >= 0; value--) finder.follow(value);
  }

  firstClosing(point: Point): number {
    return this.chains[point * 2];
  }

  firstOpening(point: Point): number {
    return this.chains[point * 2 + 1];
  }

  next(boundary: number): number {
    return this.cells[boundary];
  }

  valueOf(boundary: number): ValueId {
    return this.cells[boundary + 1];
  }

  close(value: ValueId, point: Point): void {
    this.add(point * 2, value);
  }

  open(value: ValueId, point: Point): void {
    this.add(point * 2 + 1, value);
  }

  private add(chain: number, value: ValueId): void {
    const { chains, used: boundary } = this;
    if (boundary === this.cells.length) this.cells = doubled(this.cells);
    const { cells } = this;
    this.used = boundary + 2;
    cells[boundary] = chains[chain];
    cells[boundary + 1] = value;
    chains[chain] = boundary;
  }
}

/** A visit is all that one block does with one value. */
enum VisitCell {
  Previous,
  Block,
  /** The point after the last at which the block mentions it. */
  Reached,
  Traits,
  Count,
}

enum VisitTrait {
  StartsWithRead = 1,
  Writes = 2,
}

/** The latest value that a block writes, that is live into it, and that is live out of it. */
enum BlockCell {
  Written,
  LiveIn,
  LiveOut,
  Count,
}

class BoundaryFinder {
  /** By value. */
  private readonly lastVisit: Int32Array;
  private visits: Int32Array;
  private used: number = VisitCell.Count;
  /** With an empty block after the last. */
  private readonly blocks: Int32Array;
  /** Those that the value is live into, and those that it is only live out of. */
  private readonly liveBlocks: Int32Array;
  private readonly predecessors: Groups;
  private block: BlockId = 0;

  constructor(
    private readonly problem: Problem,
    private readonly boundaries: RangeBoundaries,
  ) {
    const { flow } = problem;
    this.predecessors = listPredecessors(problem, (edge) => flow.sourceOf(edge));
    this.lastVisit = newIntegers(problem.valueCount);
    this.visits = newIntegers((problem.operandCount + 1) * VisitCell.Count);
    this.blocks = newIntegers((problem.blockCount + 1) * BlockCell.Count).fill(NONE);
    this.liveBlocks = newIntegers(problem.blockCount);
  }

  /** Notes the block's visits, and the boundaries that its writes make. */
  scan(block: BlockId): void {
    const { problem } = this;
    const { instructionOperandStart, operandRole, operandValue, argumentValue, edgeArgumentStart } = problem.columns;
    const first = problem.firstInstruction(block);
    const last = problem.terminatorOf(block);
    this.block = block;
    for (let index = problem.parameterCount(block) - 1; index >= 0; index--) {
      this.mention(problem.parameterOf(block, index), earlyPoint(first), earlyPoint(first));
    }
    let end = instructionOperandStart[first];
    for (let at = first; at <= last; at++) {
      const start = end;
      end = instructionOperandStart[at + 1];
      for (let operand = start; operand < end; operand++) {
        if (operandRole[operand] === Role.Use) this.mention(operandValue[operand], NONE, earlyPoint(at));
      }
      for (let operand = end - 1; operand >= start; operand--) {
        const role: Role = operandRole[operand];
        if (role === Role.Use) continue;
        const written = role === Role.Def ? latePoint(at) : role === Role.LateUse ? NONE : earlyPoint(at);
        this.mention(operandValue[operand], written, latePoint(at));
      }
    }
    const endArgument = edgeArgumentStart[problem.endEdge(block)];
    for (let argument = edgeArgumentStart[problem.firstEdge(block)]; argument < endArgument; argument++) {
      this.mention(argumentValue[argument], NONE, latePoint(last));
    }
  }

  /** Once all blocks are scanned, adds the value's other boundaries. */
  follow(value: ValueId): void {
    const { visits, blocks, liveBlocks } = this;
    const last = this.lastVisit[value];
    let count = 0;
    for (let visit = last; visit !== Chain.End; visit = visits[visit + VisitCell.Previous]) {
      const block = visits[visit + VisitCell.Block];
      const traits = visits[visit + VisitCell.Traits];
      if ((traits & VisitTrait.Writes) !== 0) blocks[block * BlockCell.Count + BlockCell.Written] = value;
      if ((traits & VisitTrait.StartsWithRead) === 0) continue;
      blocks[block * BlockCell.Count + BlockCell.LiveIn] = value;
      liveBlocks[count++] = block;
    }
    if (count > 0) this.boundAtBlockEnds(value, this.spreadBackwards(value, count));
    for (let visit = last; visit !== Chain.End; visit = visits[visit + VisitCell.Previous]) {
      const isLiveOut = blocks[visits[visit + VisitCell.Block] * BlockCell.Count + BlockCell.LiveOut] === value;
      if (!isLiveOut) this.boundaries.close(value, visits[visit + VisitCell.Reached]);
    }
  }

  /** The value is written at one point, or else read if that is `NONE`, and takes its place through another. */
  private mention(value: ValueId, written: Point, through: Point): void {
    const { lastVisit, block } = this;
    let { visits } = this;
    let visit = lastVisit[value];
    let reached = NONE;
    if (visit !== Chain.End && visits[visit + VisitCell.Block] === block) {
      reached = visits[visit + VisitCell.Reached];
    } else {
      const previous = visit;
      visit = lastVisit[value] = this.used;
      if (visit === visits.length) visits = this.visits = doubled(visits);
      this.used = visit + VisitCell.Count;
      visits[visit + VisitCell.Previous] = previous;
      visits[visit + VisitCell.Block] = block;
      if (written === NONE) visits[visit + VisitCell.Traits] = VisitTrait.StartsWithRead;
    }
    visits[visit + VisitCell.Reached] = through + 1;
    if (written === NONE) return;
    visits[visit + VisitCell.Traits] |= VisitTrait.Writes;
    if (reached > written) return;
    if (reached !== NONE) this.boundaries.close(value, reached);
    this.boundaries.open(value, written);
  }

  /** Takes and gives the number of live blocks. */
  private spreadBackwards(value: ValueId, count: number): number {
    const { blocks, liveBlocks } = this;
    const { start, items } = this.predecessors;
    for (let next = 0; next < count; next++) {
      const block = liveBlocks[next];
      if (blocks[block * BlockCell.Count + BlockCell.LiveIn] !== value) continue;
      for (let index = start[block], end = start[block + 1]; index < end; index++) {
        const source = items[index];
        const cell = source * BlockCell.Count;
        if (blocks[cell + BlockCell.LiveOut] === value) continue;
        blocks[cell + BlockCell.LiveOut] = value;
        if (blocks[cell + BlockCell.LiveIn] === value) continue;
        if (blocks[cell + BlockCell.Written] !== value) blocks[cell + BlockCell.LiveIn] = value;
        liveBlocks[count++] = source;
      }
    }
    return count;
  }

  private boundAtBlockEnds(value: ValueId, count: number): void {
    const { problem, boundaries, blocks, liveBlocks } = this;
    for (let index = 0; index < count; index++) {
      const block = liveBlocks[index];
      const cell = block * BlockCell.Count;
      if (
        blocks[cell + BlockCell.LiveIn] === value &&
        (block === 0 || blocks[cell - BlockCell.Count + BlockCell.LiveOut] !== value)
      ) {
        boundaries.open(value, earlyPoint(problem.firstInstruction(block)));
      }
      if (blocks[cell + BlockCell.LiveOut] === value && blocks[cell + BlockCell.Count + BlockCell.LiveIn] !== value) {
        boundaries.close(value, earlyPoint(problem.endInstruction(block)));
      }
    }
  }
}
