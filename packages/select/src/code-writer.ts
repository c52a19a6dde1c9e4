import type { ClassId, Constraint, InstructionTrait, RegisterId, ValueId } from '@placement/contracts';
import type { Argument, Opcode } from '@placement/machine-ir';

/** A value, or any other argument. Memory names its base and its index as values. */
export type Input = ValueId | Argument;

/**
 * What a selector writes instructions with. `emit` and `begin` start an instruction, and the other methods add to it,
 * so get its values before you start it.
 */
export interface CodeWriter {
  /**
   * An instruction of one line. Each value becomes an operand, in order, with the role and the constraint that its
   * parameter has. Memory counts against the row's limit, and where that is reached `Any` means a register.
   */
  emit(opcode: Opcode, ...inputs: Input[]): this;
  /** An instruction with no line and no operand yet, for what takes several lines with no edit between them. */
  begin(name: string, traits?: InstructionTrait, memoryLimit?: number): this;
  /** Adds a line, which names the instruction's operands by `operand(position)`. It declares nothing. */
  line(opcode: Opcode, ...args: Argument[]): this;
  /** Adds the memory's base and index as uses, and gives it as `line` takes it. */
  address(memory: Argument): Argument;
  def(value: ValueId, constraint?: Constraint, detail?: number): this;
  earlyDef(value: ValueId, constraint?: Constraint, detail?: number): this;
  use(value: ValueId, constraint?: Constraint, detail?: number): this;
  lateUse(value: ValueId, constraint?: Constraint, detail?: number): this;
  clobber(register: RegisterId): this;
  /** Has the operands from this position on lie side by side in one register of a wider class. */
  group(position: number, count: number, classId: ClassId): this;
  /** Set the latest line's `flagsKey` and `isVolatile`. */
  nameFlags(key: number): this;
  markVolatile(): this;
  /** Copies between values of one class and size, by the Allocation's edits. */
  copy(to: ValueId, from: ValueId): void;
  /** Defines a value whose contents don't matter. */
  leaveUndefined(value: ValueId): void;
}
