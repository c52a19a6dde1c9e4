/** The verifier's own liveness: which values are live at the two ends of each block. */
import { type BlockId, newBytes, newIntegers, type Problem, Role, SetPool, type ValueId } from '@placement/contracts';

export class LiveBlocks {
  /** Its members are the values that some block expects from another. */
  readonly pool: SetPool;
  /** By member. */
  readonly values: Int32Array;
  // By block.
  readonly atStart: Int32Array;
  readonly atEnd: Int32Array;
  // For each block, a run of the members that it expects, and one of the values that it writes.
  private readonly expected: Int32Array;
  private readonly written: Int32Array;
  /** For each block, where the two runs start. */
  private readonly starts: Int32Array;
  private expectedCount = 0;
  private writtenCount = 0;
  /** By value: its member. Member 0 stands for all the others, and is in no set. */
  private readonly memberOf: Int32Array;
  private memberCount = 0;
  /** By value: when the latest block to write it first does so. */
  private readonly readyAt: Int32Array;

  constructor(private readonly problem: Problem) {
    const { blockCount, valueCount, flow } = problem;
    const { parameterValue, argumentValue } = problem.columns;
    this.values = newIntegers(valueCount + 1);
    this.atStart = newIntegers(blockCount);
    this.atEnd = newIntegers(blockCount);
    this.expected = newIntegers(problem.operandCount + argumentValue.length);
    this.written = newIntegers(problem.operandCount + parameterValue.length);
    this.starts = newIntegers((blockCount + 1) * 2);
    this.memberOf = newIntegers(valueCount);
    this.readyAt = newIntegers(valueCount);
    for (let block = 0; block < blockCount; block++) {
      if (flow.isReachable(block)) this.listEffects(block);
      this.starts[block * 2 + 2] = this.expectedCount;
      this.starts[block * 2 + 3] = this.writtenCount;
    }
    this.pool = new SetPool(this.memberCount + 1);
    if (this.memberCount > 0) this.solve();
  }

  /** Each instruction reads at an odd time, and writes at the next. Parameters are ready for the first's reads. */
  private listEffects(block: BlockId): void {
    const { problem, readyAt, written } = this;
    const { instructionOperandStart, operandRole, operandValue, argumentValue, edgeArgumentStart } = problem.columns;
    const { operandInstruction } = problem.flow;
    const first = problem.firstInstruction(block);
    const end = problem.endInstruction(block);
    const start = first * 2 + 1;
    for (let index = problem.parameterCount(block) - 1; index >= 0; index--) {
      readyAt[problem.parameterOf(block, index)] = start;
      written[this.writtenCount++] = problem.parameterOf(block, index);
    }
    for (let operand = instructionOperandStart[first], last = instructionOperandStart[end]; operand < last; operand++) {
      const value = operandValue[operand];
      const ready = readyAt[value];
      const now = operandInstruction[operand] * 2 + 1;
      if (operandRole[operand] < Role.Def) {
        if (ready < start || ready > now) this.expect(value);
      } else if (ready < start) {
        readyAt[value] = now + 1;
        written[this.writtenCount++] = value;
      }
    }
    const endArgument = edgeArgumentStart[problem.endEdge(block)];
    for (let argument = edgeArgumentStart[problem.firstEdge(block)]; argument < endArgument; argument++) {
      if (readyAt[argumentValue[argument]] < start) this.expect(argumentValue[argument]);
    }
  }

  private expect(value: ValueId): void {
    if (this.memberOf[value] === 0) this.values[(this.memberOf[value] = ++this.memberCount)] = value;
    this.expected[this.expectedCount++] = this.memberOf[value];
  }

  /** One pass against the flow, and then the blocks that a back edge has told more. */
  private solve(): void {
    const { pool, atStart, atEnd } = this;
    const { reversePostorder, incomingStart, incomingEdges, edgeSource } = this.problem.flow;
    const isSettled = newBytes(atStart.length);
    const unsettled: BlockId[] = [];
    for (let rank = reversePostorder.length - 1; rank >= 0 || unsettled.length > 0; rank--) {
      const block = rank >= 0 ? reversePostorder[rank] : (unsettled.pop() ?? 0);
      const live = (atStart[block] = this.beforeBlock(block));
      isSettled[block] = 1;
      for (let index = incomingStart[block], end = incomingStart[block + 1]; index < end; index++) {
        const source = edgeSource[incomingEdges[index]];
        const known = atEnd[source];
        if (known === (atEnd[source] = pool.union(known, live)) || isSettled[source] === 0) continue;
        isSettled[source] = 0;
        unsettled.push(source);
      }
    }
  }

  private beforeBlock(block: BlockId): number {
    const { pool, expected, written, starts, memberOf } = this;
    let live = this.atEnd[block];
    for (let index = starts[block * 2 + 1], end = starts[block * 2 + 3]; index < end; index++) {
      live = pool.without(live, memberOf[written[index]]);
    }
    for (let index = starts[block * 2], end = starts[block * 2 + 2]; index < end; index++) {
      live = pool.with(live, expected[index]);
    }
    return live;
  }
}
