import { type BlockId, Constraint, earlyPoint, type EdgeId, instructionAt, type Liveness } from '@placement/contracts';
import { groupBy, type Groups, NONE, type Point, type Problem, Role, type ValueId } from '@placement/contracts';
import { Fields, firstAbove, latePoint, newIntegers, newReals, type RangeId } from '@placement/contracts';
import { LoopForest } from '@placement/flow';
import FlatQueue from 'flatqueue';

/** How `NextUses` measures an edge, and how much work it may do. */
export interface NextUsesOptions {
  /** How many instructions an edge counts for, beside the loops that it leaves. It must not be negative. */
  readonly lengthOf?: (edge: EdgeId) => number;
  /** The edges and blocks that all searches together may visit. Further values are measured along the layout. */
  readonly mostSteps?: number;
}

const OPTIONS = new Fields<NextUsesOptions>({ lengthOf: 'function', mostSteps: 'number' });

/**
 * Global next-use distances (Braun and Hack, "Register Spilling and Live-Range Splitting for SSA-Form Programs", 2009):
 * the fewest instructions that run, on any path, before a value is read. Leaving a loop counts as a long way, so a use
 * within the loop is nearer than any behind it.
 *
 * The paper keeps a map for each block and iterates to a fixed point. Here a value's distances are found when it is
 * first asked about, by Dijkstra's search back from its uses, so the values that are never spill candidates cost nothing.
 */
export class NextUses {
  /** What leaving one loop adds. It is more than the instructions of any path that leaves none. */
  readonly loopExitDistance: number;
  /** Whether no distance has been measured along the layout, for want of steps. */
  isExact = true;
  /** By value, the sorted points at which it is read. */
  private readonly reads: Groups;
  private readonly edgeLengths: Float64Array;
  private stepsLeft: number;
  /** For each range that has been searched, a run with the distance from the end of each block that it touches. */
  private readonly fromEnds: number[] = [];
  /** By range: where its run starts, or `NONE`. */
  private readonly runStarts: Int32Array;
  // By block, for the search in hand.
  private readonly settledFor: Int32Array;
  private readonly settled: Float64Array;
  private readonly ends = new FlatQueue<BlockId>();

  constructor(
    private readonly problem: Problem,
    private readonly liveness: Liveness,
    options: NextUsesOptions = {},
  ) {
    OPTIONS.check('options of NextUses', options);
    this.loopExitDistance = problem.instructionCount + 1;
    this.reads = readPoints(problem);
    this.stepsLeft = options.mostSteps ?? Infinity;
    this.runStarts = newIntegers(liveness.rangeCount).fill(NONE);
    this.settledFor = newIntegers(problem.blockCount).fill(NONE);
    this.settled = newReals(problem.blockCount);
    this.edgeLengths = newReals(problem.edgeCount);
    const loops = new LoopForest(problem.flow, problem.blockCount);
    for (let edge = 0; edge < problem.edgeCount; edge++) {
      const exits = loopsLeft(loops, problem.flow.sourceOf(edge), problem.targetOf(edge));
      this.edgeLengths[edge] = exits * this.loopExitDistance + (options.lengthOf?.(edge) ?? 0);
    }
  }

  /**
   * In instructions, from the one that the point is in. `Infinity` where the value is dead, or only `State` operands
   * read it again. An edge's argument is read at its terminator's late point.
   */
  distance(value: ValueId, point: Point): number {
    const { problem, liveness } = this;
    const range = liveness.rangeAt(value, point);
    if (range === NONE) return Infinity;
    const at = instructionAt(point);
    const block = problem.flow.blockOf(at);
    const end = earlyPoint(problem.endInstruction(block));
    const read = this.readFrom(value, point);
    if (read < Math.min(liveness.to(range), end)) return instructionAt(read) - at;
    if (liveness.to(range) < end) return Infinity;
    if (this.runStarts[range] === NONE) {
      if (this.stepsLeft <= 0) return this.alongLayout(value, read, at);
      this.searchBack(value);
    }
    return instructionAt(end) - at + this.fromEnds[this.runStarts[range] + block - this.firstBlockOf(range)];
  }

  /** The first point from this one on, in the layout, that reads the value, or `Infinity`. */
  private readFrom(value: ValueId, point: Point): number {
    const { start, items } = this.reads;
    const next = firstAbove(items, start[value], start[value + 1], point - 1);
    return next === start[value + 1] ? Infinity : items[next];
  }

  private alongLayout(value: ValueId, nextRead: number, at: number): number {
    this.isExact = false;
    const read = nextRead === Infinity ? this.readFrom(value, 0) : nextRead;
    return read === Infinity ? Infinity : Math.abs(instructionAt(read) - at);
  }

  private firstBlockOf(range: RangeId): BlockId {
    return this.problem.flow.blockOf(instructionAt(this.liveness.from(range)));
  }

  private searchBack(value: ValueId): void {
    const { problem, liveness, reads, ends, settledFor, settled, fromEnds } = this;
    for (let read = reads.start[value]; read < reads.start[value + 1]; read++) {
      const at = instructionAt(reads.items[read]);
      const block = problem.flow.blockOf(at);
      const first = problem.firstInstruction(block);
      const isFirst = read === reads.start[value] || reads.items[read - 1] < earlyPoint(first);
      if (isFirst) this.passUp(value, block, reads.items[read] + 1, at - first);
    }
    for (let distance = ends.peekValue(); distance !== undefined; distance = ends.peekValue()) {
      const block = ends.pop() ?? NONE;
      if (settledFor[block] === value) continue;
      settledFor[block] = value;
      settled[block] = distance;
      const first = problem.firstInstruction(block);
      const end = problem.endInstruction(block);
      if (this.readFrom(value, earlyPoint(first)) >= earlyPoint(end))
        this.passUp(value, block, earlyPoint(end), distance + end - first);
    }
    for (let range = liveness.firstRange(value); range < liveness.endRange(value); range++) {
      const first = this.firstBlockOf(range);
      const last = problem.flow.blockOf(instructionAt(liveness.to(range) - 1));
      this.runStarts[range] = fromEnds.length;
      this.stepsLeft -= last - first + 1;
      for (let block = first; block <= last; block++)
        fromEnds.push(settledFor[block] === value ? settled[block] : Infinity);
    }
  }

  /** Hands a distance from the block's start to its predecessors, if what they bring lasts up to the point. */
  private passUp(value: ValueId, block: BlockId, upTo: Point, distance: number): void {
    const { problem, liveness } = this;
    const { flow } = problem;
    const start = earlyPoint(problem.firstInstruction(block));
    const range = liveness.rangeAt(value, start);
    if (range === NONE || liveness.to(range) < upTo) return;
    if (liveness.from(range) === start && problem.startsBlock(block, value)) return;
    this.stepsLeft -= flow.incomingCount(block);
    for (let index = 0; index < flow.incomingCount(block); index++) {
      const edge = flow.incomingEdge(block, index);
      this.ends.push(flow.sourceOf(edge), distance + this.edgeLengths[edge]);
    }
  }
}

/** It climbs from the target, since an edge may leave many loops but seldom enters more than one. */
function loopsLeft(loops: LoopForest, source: BlockId, target: BlockId): number {
  let common = loops.loopOf(target);
  while (common !== NONE && !loops.contains(common, source)) common = loops.enclosingHeader[common];
  return loops.depths[source] - (common === NONE ? 0 : loops.depths[common]);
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
