import { type BlockId, earlyPoint, groupBy, type Groups, type InstructionId, latePoint } from '@placement/contracts';
import { newBytes, newIntegers, NONE, type Point, type Problem, Role, type ValueId } from '@placement/contracts';

/**
 * Each place where reachable code reads or writes a value, as an operand, a block parameter or an edge argument. One
 * value's mentions come in the order in which they take effect.
 */
export class Mentions {
  private readonly values: Int32Array;
  private readonly points: Int32Array;
  /** How many points a write holds, even if nothing reads it. 0 marks a read. */
  private readonly spans: Uint8Array;
  private readonly byValue: Groups;
  private count = 0;

  constructor(private readonly problem: Problem) {
    const most = problem.operandCount + problem.columns.parameterValue.length + problem.columns.argumentValue.length;
    this.values = newIntegers(most);
    this.points = newIntegers(most);
    this.spans = newBytes(most);
    for (let block = 0; block < problem.blockCount; block++) if (problem.flow.isReachable(block)) this.addBlock(block);
    this.byValue = groupBy(this.values.fill(NONE, this.count), problem.valueCount);
  }

  first(value: ValueId): number {
    return this.byValue.start[value];
  }

  end(value: ValueId): number {
    return this.byValue.start[value + 1];
  }

  pointOf(mention: number): Point {
    return this.points[this.byValue.items[mention]];
  }

  isWrite(mention: number): boolean {
    return this.spanOf(mention) > 0;
  }

  spanOf(mention: number): number {
    return this.spans[this.byValue.items[mention]];
  }

  private addBlock(block: BlockId): void {
    const { problem } = this;
    const first = problem.firstInstruction(block);
    const last = problem.terminatorOf(block);
    for (let index = 0; index < problem.parameterCount(block); index++) {
      this.add(problem.parameterOf(block, index), earlyPoint(first), 1);
    }
    for (let instruction = first; instruction <= last; instruction++) this.addInstruction(instruction);
    for (let edge = problem.firstEdge(block); edge < problem.endEdge(block); edge++) {
      const count = problem.parameterCount(problem.targetOf(edge));
      for (let index = 0; index < count; index++) this.add(problem.argumentOf(edge, index), latePoint(last), 0);
    }
  }

  private addInstruction(instruction: InstructionId): void {
    const { problem } = this;
    const first = problem.firstOperand(instruction);
    const end = problem.endOperand(instruction);
    for (let operand = first; operand < end; operand++) {
      const role = problem.roleOf(operand);
      if (role === Role.Use) this.add(problem.valueOf(operand), earlyPoint(instruction), 0);
    }
    for (let operand = first; operand < end; operand++) {
      const role = problem.roleOf(operand);
      if (role === Role.Def) this.add(problem.valueOf(operand), latePoint(instruction), 1);
      else if (role === Role.LateUse) this.add(problem.valueOf(operand), latePoint(instruction), 0);
      else if (role === Role.EarlyDef) this.add(problem.valueOf(operand), earlyPoint(instruction), 2);
    }
  }

  private add(value: ValueId, point: Point, span: number): void {
    this.values[this.count] = value;
    this.points[this.count] = point;
    this.spans[this.count++] = span;
  }
}
