import { Constraint, InstructionTrait, NONE, Role, UNLIMITED } from '@placement/contracts';
import { newIntegers, type ProblemBuilder, type RegisterId, type ValueId } from '@placement/contracts';
import type { Position } from '@placement/ir';

/** A target's own instruction. The mnemonic names it in the Problem. */
export interface MachineInstruction {
  readonly mnemonic: string;
  /** True of a call such as `setjmp`. */
  readonly returnsTwice?: boolean;
}

/** `emit` starts an instruction, and the other methods add to it, so get its values before you start it. */
export interface CodeWriter<Code> {
  emit(code: Code, traits?: InstructionTrait, memoryLimit?: number): this;
  def(value: ValueId, constraint?: Constraint, detail?: number): this;
  earlyDef(value: ValueId, constraint?: Constraint, detail?: number): this;
  use(value: ValueId, constraint?: Constraint, detail?: number): this;
  lateUse(value: ValueId, constraint?: Constraint, detail?: number): this;
  clobber(register: RegisterId): this;
  /** Copies between values of one class and size, by the Allocation's edits. */
  copy(to: ValueId, from: ValueId): void;
  /** Defines a value whose contents don't matter. */
  leaveUndefined(value: ValueId): void;
}

/** Where an operand has a role, a clobber has this. */
const CLOBBER = -1;
/** Stands in place of a memory limit. */
const CANCELLED = -1;

/** The entries that an instruction has in its table. */
const POSITION = 0;
const TRAITS = 1;
const MEMORY_LIMIT = 2;
const FIRST_OPERAND = 3;
const FOLLOWER = 4;
const INSTRUCTION_SIZE = 5;
/** An operand has a value, a role, a constraint and a detail. */
const OPERAND_SIZE = 4;

/**
 * Holds instructions until they can be written in order. Selection goes from the bottom of a block to its top, so a
 * block is a chain, which grows at its head by one run of instructions at a time.
 */
export class CodeBuffer<Code extends MachineInstruction> implements CodeWriter<Code> {
  /** Undefined for what each target has alike: a copy, an `undefined` or a plain jump. */
  private readonly codes: (Code | undefined)[] = [];
  private instructions: Int32Array;
  private operands: Int32Array;
  private operandsEnd = 0;
  private chainedCount = 0;
  private readonly opcodes = new Map<string, number>();

  /** Where the instructions that are now emitted come from. */
  position: Position = NONE;
  /** By instruction that has been written out: its position. Empty unless `keepsAnchors` is set. */
  readonly anchors: Position[] = [];
  keepsAnchors = false;

  /** `opcodeNames` grows as instructions are written out. */
  constructor(
    private readonly opcodeNames: string[],
    firstCapacity = 64,
  ) {
    this.instructions = newIntegers(firstCapacity * INSTRUCTION_SIZE);
    this.operands = newIntegers(2 * firstCapacity * OPERAND_SIZE);
  }

  emit(code: Code | undefined, traits = InstructionTrait.None, memoryLimit = UNLIMITED): this {
    const at = (this.codes.push(code) - 1) * INSTRUCTION_SIZE;
    if (at === this.instructions.length) this.instructions = enlarged(this.instructions);
    const { instructions } = this;
    instructions[at + POSITION] = this.position;
    instructions[at + TRAITS] = traits;
    instructions[at + MEMORY_LIMIT] = memoryLimit;
    instructions[at + FIRST_OPERAND] = this.operandsEnd;
    return this;
  }

  def(value: ValueId, constraint = Constraint.Register, detail = 0): this {
    return this.add(value, Role.Def, constraint, detail);
  }

  earlyDef(value: ValueId, constraint = Constraint.Register, detail = 0): this {
    return this.add(value, Role.EarlyDef, constraint, detail);
  }

  use(value: ValueId, constraint = Constraint.Register, detail = 0): this {
    return this.add(value, Role.Use, constraint, detail);
  }

  lateUse(value: ValueId, constraint = Constraint.Register, detail = 0): this {
    return this.add(value, Role.LateUse, constraint, detail);
  }

  clobber(register: RegisterId): this {
    return this.add(NONE, CLOBBER, Constraint.Fixed, register);
  }

  copy(to: ValueId, from: ValueId): void {
    this.emit(undefined, InstructionTrait.Copy).def(to, Constraint.Any).use(from, Constraint.Any);
  }

  leaveUndefined(value: ValueId): void {
    this.emit(undefined, InstructionTrait.Undefined).def(value, Constraint.Any);
  }

  private add(value: ValueId, role: Role | typeof CLOBBER, constraint: Constraint, detail: number): this {
    const at = this.operandsEnd;
    if (at === this.operands.length) this.operands = enlarged(this.operands);
    const { operands } = this;
    operands[at] = value;
    operands[at + 1] = role;
    operands[at + 2] = constraint;
    operands[at + 3] = detail;
    this.operandsEnd = at + OPERAND_SIZE;
    return this;
  }

  /** The index of the latest instruction. */
  get latest(): number {
    return this.codes.length - 1;
  }

  /** Makes a safepoint of the latest call. */
  markSafepoint(): void {
    let at = this.latest * INSTRUCTION_SIZE + TRAITS;
    while (at >= 0 && (this.instructions[at] & InstructionTrait.Call) === 0) at -= INSTRUCTION_SIZE;
    this.instructions[at] |= InstructionTrait.Safepoint;
  }

  isChained(index: number): boolean {
    return index < this.chainedCount;
  }

  cancel(index: number): void {
    this.instructions[index * INSTRUCTION_SIZE + MEMORY_LIMIT] = CANCELLED;
  }

  /** Puts the instructions that are in no chain yet before this chain, which may be `NONE`. Gives the new head. */
  prependTo(chain: number): number {
    const head = this.chainedCount;
    const end = (this.chainedCount = this.codes.length);
    if (head === end) return chain;
    for (let index = head; index < end; index++) {
      this.instructions[index * INSTRUCTION_SIZE + FOLLOWER] = index + 1 < end ? index + 1 : chain;
    }
    return head;
  }

  /** Writes a chain to the builder and its codes to the list. `originals` gives the value that stands for each. */
  writeOut(chain: number, originals: readonly ValueId[], builder: ProblemBuilder, codes: (Code | undefined)[]): void {
    const { instructions, operands } = this;
    for (let index = chain; index !== NONE; index = instructions[index * INSTRUCTION_SIZE + FOLLOWER]) {
      const at = index * INSTRUCTION_SIZE;
      if (instructions[at + MEMORY_LIMIT] === CANCELLED) continue;
      const code = this.codes[index];
      const traits = instructions[at + TRAITS];
      codes.push(code);
      if (this.keepsAnchors) this.anchors.push(instructions[at + POSITION]);
      const opcode = this.opcodeOf(code === undefined ? sharedMnemonic(traits) : code.mnemonic);
      builder.addInstruction(opcode, traits, instructions[at + MEMORY_LIMIT]);
      const end =
        index + 1 < this.codes.length ? instructions[at + INSTRUCTION_SIZE + FIRST_OPERAND] : this.operandsEnd;
      for (let next = instructions[at + FIRST_OPERAND]; next < end; next += OPERAND_SIZE) {
        if (operands[next + 1] === CLOBBER) builder.addClobber(operands[next + 3]);
        else builder.addOperand(originals[operands[next]], operands[next + 1], operands[next + 2], operands[next + 3]);
      }
    }
  }

  private opcodeOf(mnemonic: string): number {
    let opcode = this.opcodes.get(mnemonic);
    if (opcode === undefined) this.opcodes.set(mnemonic, (opcode = this.opcodeNames.push(mnemonic) - 1));
    return opcode;
  }
}

function enlarged(table: Int32Array): Int32Array {
  const grown = newIntegers(table.length * 3);
  grown.set(table);
  return grown;
}

function sharedMnemonic(traits: InstructionTrait): string {
  if (traits === InstructionTrait.None) return 'jump';
  return traits === InstructionTrait.Copy ? 'copy' : 'undefined';
}
