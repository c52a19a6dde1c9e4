import { type BlockId, Constraint, earlyPoint, type EdgeId, instructionAt, type Liveness } from '@placement/contracts';
import { groupBy, type Groups, NONE, type Point, type Problem, Role, type ValueId } from '@placement/contracts';
import { firstAbove, latePoint, newIntegers } from '@placement/contracts';
import { LoopForest } from '@placement/flow';
import FlatQueue from 'flatqueue';

/**
 * Global next-use distances (Braun and Hack, "Register Spilling and Live-Range Splitting for SSA-Form Programs", 2009):
 * the fewest instructions that run, on any path, before a value is read. Leaving a loop counts as a long way, so a use
 * within the loop is nearer than any behind it.
 *
 * The paper keeps a map for each block and iterates to a fixed point. Here a value's distances are found when it is
 * first asked about, by Dijkstra's search back from its uses, so the values that are never spill candidates cost nothing.
 */
export class NextUses {
  /** What leaving one loop adds. It is more than any path that leaves none. */
  readonly loopExitDistance: number;
  private readonly loops: LoopForest;
  /** By value, the sorted points at which it is read. */
  private readonly reads: Groups;
  /** By value, and then by block: the distance from the block's end. */
  private readonly fromEnds = new Map<ValueId, Map<BlockId, number>>();

  constructor(
    private readonly problem: Problem,
    private readonly liveness: Liveness,
  ) {
    this.loopExitDistance = problem.instructionCount + 1;
    this.loops = new LoopForest(problem.flow, problem.blockCount);
    this.reads = readPoints(problem);
  }

  /**
   * In instructions, from the one that the point is in. `Infinity` where the value is dead, or only `State` operands
   * read it again. An edge's argument is read at its terminator's late point.
   */
  distance(value: ValueId, point: Point): number {
    const block = this.problem.flow.blockOf(instructionAt(point));
    const read = this.readInBlock(value, point, block);
    if (read !== NONE) return instructionAt(read) - instructionAt(point);
    if (!this.lastsOut(value, point, block)) return Infinity;
    let fromEnds = this.fromEnds.get(value);
    if (fromEnds === undefined) this.fromEnds.set(value, (fromEnds = this.searchBack(value)));
    return this.problem.endInstruction(block) - instructionAt(point) + (fromEnds.get(block) ?? Infinity);
  }

  /** The block's first read of what the value holds at the point, or `NONE`. */
  private readInBlock(value: ValueId, point: Point, block: BlockId): Point {
    const { start, items } = this.reads;
    const range = this.liveness.rangeAt(value, point);
    const next = firstAbove(items, start[value], start[value + 1], point - 1);
    if (range === NONE || next === start[value + 1]) return NONE;
    return items[next] < Math.min(this.liveness.to(range), earlyPoint(this.problem.endInstruction(block)))
      ? items[next]
      : NONE;
  }

  /** Whether what the value holds at the point is still there at the block's end. */
  private lastsOut(value: ValueId, point: Point, block: BlockId): boolean {
    const range = this.liveness.rangeAt(value, point);
    return range !== NONE && this.liveness.to(range) >= earlyPoint(this.problem.endInstruction(block));
  }

  private searchBack(value: ValueId): Map<BlockId, number> {
    const { problem, reads } = this;
    const { flow } = problem;
    const fromEnds = new Map<BlockId, number>();
    const ends = new FlatQueue<BlockId>();
    const enter = (block: BlockId, distance: number): void => {
      if (problem.startsBlock(block, value)) return;
      for (let index = 0; index < flow.incomingCount(block); index++) {
        const edge = flow.incomingEdge(block, index);
        ends.push(flow.sourceOf(edge), distance + this.loopsLeftBy(edge) * this.loopExitDistance);
      }
    };
    for (let read = reads.start[value]; read < reads.start[value + 1]; read++) {
      const block = flow.blockOf(instructionAt(reads.items[read]));
      const first = problem.firstInstruction(block);
      const isFirst = read === reads.start[value] || reads.items[read - 1] < earlyPoint(first);
      if (isFirst && this.readInBlock(value, earlyPoint(first), block) !== NONE) {
        enter(block, instructionAt(reads.items[read]) - first);
      }
    }
    for (let distance = ends.peekValue(); distance !== undefined; distance = ends.peekValue()) {
      const block = ends.pop() ?? NONE;
      if (fromEnds.has(block)) continue;
      fromEnds.set(block, distance);
      const first = problem.firstInstruction(block);
      const start = earlyPoint(first);
      if (this.lastsOut(value, start, block) && this.readInBlock(value, start, block) === NONE) {
        enter(block, distance + problem.endInstruction(block) - first);
      }
    }
    return fromEnds;
  }

  private loopsLeftBy(edge: EdgeId): number {
    const { loops, problem } = this;
    let left = 0;
    let header = loops.loopOf(problem.flow.sourceOf(edge));
    for (; header !== NONE && !loops.contains(header, problem.targetOf(edge)); left++) {
      header = loops.enclosingHeader[header];
    }
    return left;
  }
}

function readPoints(problem: Problem): Groups {
  const most = problem.operandCount * 2 + problem.columns.argumentValue.length;
  const values = newIntegers(most).fill(NONE);
  const points = newIntegers(most);
  let count = 0;
  const add = (value: ValueId, point: Point): void => {
    values[count] = value;
    points[count++] = point;
  };
  for (let at = 0; at < problem.instructionCount; at++) {
    for (let operand = problem.firstOperand(at); operand < problem.endOperand(at); operand++) {
      if (problem.isDef(operand) || problem.constraintOf(operand) === Constraint.State) continue;
      add(problem.valueOf(operand), earlyPoint(at));
    }
    for (let operand = problem.firstOperand(at); operand < problem.endOperand(at); operand++) {
      if (problem.roleOf(operand) !== Role.LateUse || problem.constraintOf(operand) === Constraint.State) continue;
      add(problem.valueOf(operand), latePoint(at));
    }
    const block = problem.flow.blockOf(at);
    if (at !== problem.terminatorOf(block)) continue;
    for (let edge = problem.firstEdge(block); edge < problem.endEdge(block); edge++) {
      const count = problem.parameterCount(problem.targetOf(edge));
      for (let index = 0; index < count; index++) add(problem.argumentOf(edge, index), latePoint(at));
    }
  }
  const { start, items } = groupBy(values, problem.valueCount);
  return { start, items: items.map((read) => points[read]) };
}
