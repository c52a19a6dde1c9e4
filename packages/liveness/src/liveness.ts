import { AllocationError, type BlockId, type ControlFlow, earlyPoint, instructionAt } from '@placement/contracts';
import { Liveness, newIntegers, NONE, type Point, type Problem, toIntegers, type ValueId } from '@placement/contracts';
import { Mentions } from './mentions.js';

/**
 * Exact live ranges, one value at a time: from each read, walk back through predecessors until each path meets a write.
 * There is no fixed point to iterate to and no set for each block, so mutable values and irreducible graphs need no
 * special care, and the work is the number of blocks in which values are live.
 *
 * Throws an `AllocationError` where some path reaches a use with no def.
 */
export function computeLiveness(problem: Problem): Liveness {
  const tracer = new RangeTracer(problem);
  const valueRangeStart = newIntegers(problem.valueCount + 1);
  for (let value = 0; value < problem.valueCount; value++) {
    tracer.trace(value);
    valueRangeStart[value + 1] = tracer.froms.length;
  }
  return new Liveness({
    valueRangeStart,
    rangeFrom: toIntegers(tracer.froms),
    rangeTo: toIntegers(tracer.tos),
  });
}

/** Scanning the marks beats sorting the blocks, unless they are spread more thinly than this. */
const THIN_SPREAD = 16;

class RangeTracer {
  readonly froms: Point[] = [];
  readonly tos: Point[] = [];
  private readonly flow: ControlFlow;
  private readonly mentions: Mentions;
  // For each block, the latest value for which this holds. So nothing needs clearing between values.
  private readonly written: Int32Array;
  private readonly liveIn: Int32Array;
  private readonly liveOut: Int32Array;
  private readonly touched: Int32Array;
  private readonly touchedBlocks: Int32Array;
  private touchedCount = 0;
  private readonly pending: BlockId[] = [];
  private firstRange = 0;

  constructor(private readonly problem: Problem) {
    this.flow = problem.flow;
    this.mentions = new Mentions(problem);
    const marks = (): Int32Array => newIntegers(problem.blockCount).fill(NONE);
    this.written = marks();
    this.liveIn = marks();
    this.liveOut = marks();
    this.touched = marks();
    this.touchedBlocks = marks();
  }

  trace(value: ValueId): void {
    const { mentions } = this;
    const first = mentions.first(value);
    const end = mentions.end(value);
    if (first === end) return;
    this.firstRange = this.froms.length;
    if (mentions.isWrite(first) && this.blockOf(first) === this.blockOf(end - 1)) {
      for (let mention = first; mention < end; mention++) this.cover(mention);
      return;
    }
    this.markBlocks(value, first, end);
    this.sortTouchedBlocks(value);
    this.coverBlocks(value, first, end);
  }

  private blockOf(mention: number): BlockId {
    return this.flow.blockOf(instructionAt(this.mentions.pointOf(mention)));
  }

  private markBlocks(value: ValueId, first: number, end: number): void {
    const { mentions } = this;
    this.touchedCount = 0;
    for (let mention = first; mention < end; mention++) {
      this.touch(value, this.blockOf(mention));
      if (mentions.isWrite(mention)) this.written[this.blockOf(mention)] = value;
    }
    for (let mention = first, previous = NONE; mention < end; mention++) {
      const block = this.blockOf(mention);
      if (block !== previous && !mentions.isWrite(mention)) this.walkBack(value, block, mention);
      previous = block;
    }
  }

  private walkBack(value: ValueId, start: BlockId, read: number): void {
    const { flow, liveIn, liveOut, pending } = this;
    if (liveIn[start] === value) return;
    liveIn[start] = value;
    for (let block: BlockId | undefined = start; block !== undefined; block = pending.pop()) {
      if (block === 0) throw this.undefinedValue(value, read);
      for (let index = flow.incomingCount(block) - 1; index >= 0; index--) {
        const source = flow.sourceOf(flow.incomingEdge(block, index));
        liveOut[source] = value;
        if (this.written[source] === value || liveIn[source] === value) continue;
        liveIn[source] = value;
        this.touch(value, source);
        pending.push(source);
      }
    }
  }

  private touch(value: ValueId, block: BlockId): void {
    if (this.touched[block] === value) return;
    this.touched[block] = value;
    this.touchedBlocks[this.touchedCount++] = block;
  }

  private sortTouchedBlocks(value: ValueId): void {
    const { touchedBlocks, touchedCount } = this;
    let low = touchedBlocks[0];
    let high = low;
    for (let index = 1; index < touchedCount; index++) {
      low = Math.min(low, touchedBlocks[index]);
      high = Math.max(high, touchedBlocks[index]);
    }
    if (high - low > touchedCount * THIN_SPREAD) {
      touchedBlocks.subarray(0, touchedCount).sort();
      return;
    }
    for (let block = low, index = 0; block <= high; block++) {
      if (this.touched[block] === value) touchedBlocks[index++] = block;
    }
  }

  private coverBlocks(value: ValueId, first: number, end: number): void {
    const { problem, mentions } = this;
    for (let index = 0, mention = first; index < this.touchedCount; index++) {
      const block = this.touchedBlocks[index];
      const from = earlyPoint(problem.firstInstruction(block));
      const to = earlyPoint(problem.endInstruction(block));
      if (this.liveIn[block] === value && this.reached() !== from) this.open(from, from);
      while (mention < end && mentions.pointOf(mention) < to) this.cover(mention++);
      if (this.liveOut[block] === value) this.extend(to);
    }
  }

  private cover(mention: number): void {
    const point = this.mentions.pointOf(mention);
    const span = this.mentions.spanOf(mention);
    if (span === 0) this.extend(point + 1);
    // Only a block parameter and an early def of the same value can start at one point.
    else if (this.reached() > point) this.extend(point + span);
    else this.open(point, point + span);
  }

  /** Where the value's latest range ends. */
  private reached(): Point {
    return this.tos.length > this.firstRange ? this.tos[this.tos.length - 1] : NONE;
  }

  private open(from: Point, to: Point): void {
    this.froms.push(from);
    this.tos.push(to);
  }

  private extend(to: Point): void {
    this.tos[this.tos.length - 1] = to;
  }

  private undefinedValue(value: ValueId, read: number): AllocationError {
    const reason = `some path from the entry gets here without defining ${this.problem.describeValue(value)}`;
    return new AllocationError('undefined-value', this.problem, instructionAt(this.mentions.pointOf(read)), reason);
  }
}
