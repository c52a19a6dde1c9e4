import { type BlockId, earlyPoint, latePoint, newIntegers, type Point, type Problem, Role } from '@placement/contracts';
import type { ValueId } from '@placement/contracts';

/**
 * What each block reads before it writes it, and what it writes. Only a value that some block reads in that way can be
 * live between blocks. Those are the *members*, and are numbered densely.
 */
export class Exposure {
  memberCount = 0;
  /** By member. */
  readonly values: Int32Array;
  // For each block, a run of members, perhaps with repeats.
  readonly readStart: Int32Array;
  readonly reads: Int32Array;
  readonly writeStart: Int32Array;
  readonly writes: Int32Array;
  /** By value: one more than its member, and than the first point that writes it in the latest block to do so. */
  private readonly members: Int32Array;
  private readonly writtenBy: Int32Array;
  private readCount = 0;
  private writeCount = 0;

  constructor(private readonly problem: Problem) {
    const { valueCount, blockCount, operandCount, flow } = problem;
    this.values = newIntegers(valueCount);
    this.members = newIntegers(valueCount);
    this.writtenBy = newIntegers(valueCount);
    this.readStart = newIntegers(blockCount + 1);
    this.reads = newIntegers(operandCount + problem.columns.argumentValue.length);
    this.writeStart = newIntegers(blockCount + 1);
    this.writes = newIntegers(operandCount + problem.columns.parameterValue.length);
    for (let block = 0; block < blockCount; block++) {
      if (flow.isReachable(block)) this.scan(block);
      this.readStart[block + 1] = this.readCount;
      this.writeStart[block + 1] = this.writeCount;
    }
    this.keepWritesOfMembers();
  }

  /** Or `NONE`. */
  memberOf(value: ValueId): number {
    return this.members[value] - 1;
  }

  private scan(block: BlockId): void {
    const { problem, writtenBy, writes } = this;
    const { operandValue, operandRole, instructionOperandStart } = problem.columns;
    const { blockParameterStart, parameterValue, edgeArgumentStart, argumentValue } = problem.columns;
    const { operandInstruction } = problem.flow;
    const first = problem.firstInstruction(block);
    const end = problem.endInstruction(block);
    const start = earlyPoint(first);
    for (let index = blockParameterStart[block]; index < blockParameterStart[block + 1]; index++) {
      writtenBy[(writes[this.writeCount++] = parameterValue[index])] = start + 1;
    }
    for (let operand = instructionOperandStart[first], last = instructionOperandStart[end]; operand < last; operand++) {
      const value = operandValue[operand];
      const at = operandInstruction[operand];
      if (operandRole[operand] < Role.Def) this.read(value, start, earlyPoint(at));
      else if (writtenBy[value] <= start) writtenBy[(writes[this.writeCount++] = value)] = latePoint(at) + 1;
    }
    const endArgument = edgeArgumentStart[problem.endEdge(block)];
    for (let index = edgeArgumentStart[problem.firstEdge(block)]; index < endArgument; index++) {
      this.read(argumentValue[index], start, latePoint(end - 1));
    }
  }

  /** An instruction may list its def of a value before its use of it, so the points decide. */
  private read(value: ValueId, blockStart: Point, point: Point): void {
    const written = this.writtenBy[value] - 1;
    if (written >= blockStart && written <= point) return;
    const { members } = this;
    if (members[value] === 0) {
      this.values[this.memberCount] = value;
      members[value] = ++this.memberCount;
    }
    this.reads[this.readCount++] = members[value] - 1;
  }

  private keepWritesOfMembers(): void {
    const { writeStart, writes, members } = this;
    for (let block = 1, index = 0, kept = 0; block < writeStart.length; block++) {
      for (const end = writeStart[block]; index < end; index++) {
        const member = members[writes[index]] - 1;
        if (member >= 0) writes[kept++] = member;
      }
      writeStart[block] = kept;
    }
  }
}
