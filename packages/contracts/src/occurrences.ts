import { countKeys, fillGroups } from './columns.js';
import type { ControlFlow } from './control-flow.js';
import type { InstructionId, OperandId, ValueId } from './ids.js';
import { ownIntegers } from './own-memory.js';
import type { ProblemColumns } from './problem-columns.js';

/** Each value's operands, in program order. Block parameters and edge arguments are no operands. */
export class Occurrences {
  private readonly start: Int32Array;
  private readonly operands: Int32Array;
  private readonly instructions: Int32Array;

  constructor({ operandValue, valueClass }: ProblemColumns, flow: ControlFlow) {
    const [start, operands] = ownIntegers(valueClass.length + 1, operandValue.length);
    countKeys(operandValue, start);
    fillGroups(operandValue, start, operands);
    this.start = start;
    this.operands = operands;
    this.instructions = flow.operandInstruction;
  }

  count(value: ValueId): number {
    return this.start[value + 1] - this.start[value];
  }

  operandOf(value: ValueId, index: number): OperandId {
    return this.operands[this.start[value] + index];
  }

  instructionOf(operand: OperandId): InstructionId {
    return this.instructions[operand];
  }
}
