import { Constraint, doubled, InstructionTrait, newIntegers, NONE, Role, UNLIMITED } from '@placement/contracts';
import type { ClassId, RegisterId, ValueId } from '@placement/contracts';
import type { Position, Signature } from '@placement/ir';
import { type Argument, Base, Kind, Line, memory, type Opcode, operand } from '@placement/machine-ir';
import type { CodeWriter, Input } from './code-writer.js';

/** An instruction's record. Its operands and its clobbers run up to those of the next. */
export enum Field {
  Position,
  Traits,
  MemoryLimit,
  FirstOperand,
  FirstClobber,
  Follower,
  Size,
}

export enum OperandField {
  Value,
  Role,
  Constraint,
  Detail,
  Size,
}

/** A run of operands of the instruction at `index`. */
export interface DraftGroup {
  readonly index: number;
  readonly position: number;
  readonly count: number;
  readonly classId: ClassId;
}

/** Stands in place of a memory limit. */
export const CANCELLED = -1;

/** V8 takes a field that was set just once for a constant, and drops all code that reads it when it first grows. */
export const UNSET: Int32Array = new Int32Array(0);

/**
 * Holds instructions until their order is known. Selection goes from the bottom of a block to its top, so a block is
 * a chain, which grows at its head by one run of instructions at a time.
 */
export class CodeBuffer implements CodeWriter {
  /** By instruction. */
  readonly names: string[] = [];
  readonly lines: (Line | undefined)[] = [];
  /** It has room for one more record, which says where the last one's operands end. */
  records = UNSET;
  operands = UNSET;
  readonly clobbers: RegisterId[] = [];
  /** The calls such as `setjmp`, the calls under another convention, and inline assembly. */
  readonly returningTwice: number[] = [];
  readonly foreignCalls: { readonly index: number; readonly signature: Signature }[] = [];
  readonly assemblies: number[] = [];
  groups: DraftGroup[] | undefined = undefined;
  operandCount = 0;
  cancelledCount = 0;
  /** Where the instructions that are now emitted come from. */
  position: Position = NONE;
  private firstOperand = 0;
  private latestLine: Line | undefined = undefined;
  private chainedCount = 0;

  constructor(expected: number) {
    this.records = newIntegers((expected + 2) * Field.Size);
    this.operands = newIntegers((2 * expected + 2) * OperandField.Size);
  }

  emit(opcode: Opcode, ...inputs: Input[]): this {
    const { parameters, clobbers } = opcode;
    if (inputs.length !== parameters.length) throw wrongCount(opcode, inputs);
    this.begin(opcode.name, opcode.traits, opcode.memoryLimit);
    let uses = 0;
    let accesses = 0;
    let tie = NONE;
    for (let index = 0; index < inputs.length; index++) {
      const input = inputs[index];
      if (typeof input === 'number') {
        const { role, constraint, detail } = parameters[index];
        if (constraint === Constraint.Tied) tie = this.operandCount * OperandField.Size + OperandField.Detail;
        if (role === Role.Use) uses++;
        inputs[index] = operand(this.operandCount - this.firstOperand);
        this.add(input, role, constraint, detail);
      } else if (input.kind === Kind.Memory) {
        accesses++;
        inputs[index] = this.address(input);
      }
    }
    const args = inputs as Argument[];
    if (tie !== NONE) this.operands[tie] = args[this.operands[tie]].id;
    if (opcode.memoryLimit !== UNLIMITED) this.limitMemory(Math.max(opcode.memoryLimit - accesses, 0));
    if (opcode.commuted !== undefined && uses > 1 && accesses === 0) this.addTraits(InstructionTrait.Commutes);
    for (let index = 0; index < clobbers.length; index++) this.clobbers.push(clobbers[index]);
    this.lines[this.latest] = this.latestLine = new Line(opcode, args);
    return this;
  }

  /** Where no operand may be in a slot, their constraints say so too. */
  private limitMemory(limit: number): void {
    const { operands } = this;
    this.records[this.latest * Field.Size + Field.MemoryLimit] = limit;
    for (let index = this.firstOperand; limit === 0 && index < this.operandCount; index++) {
      const at = index * OperandField.Size + OperandField.Constraint;
      if (operands[at] === Constraint.Any) operands[at] = Constraint.Register;
    }
  }

  begin(name: string, traits = InstructionTrait.None, memoryLimit = UNLIMITED): this {
    const at = (this.names.push(name) - 1) * Field.Size;
    this.lines.push((this.latestLine = undefined));
    if (at + Field.Size === this.records.length) this.records = doubled(this.records);
    const { records } = this;
    records[at + Field.Position] = this.position;
    records[at + Field.Traits] = traits;
    records[at + Field.MemoryLimit] = memoryLimit;
    records[at + Field.FirstOperand] = this.firstOperand = this.operandCount;
    records[at + Field.FirstClobber] = this.clobbers.length;
    return this;
  }

  line(opcode: Opcode, ...args: Argument[]): this {
    if (args.length !== opcode.parameters.length) throw wrongCount(opcode, args);
    const line = new Line(opcode, args);
    if (this.latestLine === undefined) this.lines[this.latest] = line;
    else this.latestLine.next = line;
    this.latestLine = line;
    return this;
  }

  address(given: Argument): Argument {
    const { base, id, offset, index, mode, symbol } = given;
    if (base !== Base.Value && index === NONE) return given;
    let position = this.operandCount - this.firstOperand;
    if (base === Base.Value) this.add(id, Role.Use, Constraint.Register, 0);
    if (index !== NONE) this.add(index, Role.Use, Constraint.Register, 0);
    const located = base === Base.Value ? position++ : id;
    return memory(base, located, offset, index === NONE ? NONE : position, mode, symbol);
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
    this.clobbers.push(register);
    return this;
  }

  group(position: number, count: number, classId: ClassId): this {
    (this.groups ??= []).push({ index: this.latest, position, count, classId });
    return this;
  }

  nameFlags(key: number): this {
    if (this.latestLine !== undefined) this.latestLine.flagsKey = key;
    return this;
  }

  markVolatile(): this {
    if (this.latestLine !== undefined) this.latestLine.isVolatile = true;
    return this;
  }

  copy(to: ValueId, from: ValueId): void {
    this.begin('copy', InstructionTrait.Copy).def(to, Constraint.Any).use(from, Constraint.Any);
  }

  leaveUndefined(value: ValueId): void {
    this.begin('undefined', InstructionTrait.Undefined).def(value, Constraint.Any);
  }

  private add(value: ValueId, role: Role, constraint: Constraint, detail: number): this {
    const at = this.operandCount++ * OperandField.Size;
    if (at === this.operands.length) this.operands = doubled(this.operands);
    const { operands } = this;
    operands[at + OperandField.Value] = value;
    operands[at + OperandField.Role] = role;
    operands[at + OperandField.Constraint] = constraint;
    operands[at + OperandField.Detail] = detail;
    return this;
  }

  /** The index of the latest instruction. */
  get latest(): number {
    return this.names.length - 1;
  }

  /** That of the next operand, among those of the latest instruction. */
  get nextPosition(): number {
    return this.operandCount - this.firstOperand;
  }

  get latestCall(): number {
    let index = this.latest;
    while (index > 0 && (this.records[index * Field.Size + Field.Traits] & InstructionTrait.Call) === 0) index--;
    return index;
  }

  addTraits(traits: InstructionTrait, index = this.latest): void {
    this.records[index * Field.Size + Field.Traits] |= traits;
  }

  /** The value that the instruction leaves in the register, or `NONE`. */
  fixedDefOf(index: number, register: RegisterId): ValueId {
    const { operands } = this;
    for (let operand = this.firstOperandOf(index); operand < this.firstOperandOf(index + 1); operand++) {
      const at = operand * OperandField.Size;
      const isFixed = operands[at + OperandField.Constraint] === Constraint.Fixed;
      const isDef = operands[at + OperandField.Role] === Role.Def;
      if (isFixed && isDef && operands[at + OperandField.Detail] === register) return operands[at + OperandField.Value];
    }
    return NONE;
  }

  /** Adds a def to an instruction that need not be the latest. */
  addFixedDef(index: number, value: ValueId, register: RegisterId): void {
    const at = this.firstOperandOf(index + 1) * OperandField.Size;
    const last = this.operandCount * OperandField.Size;
    this.def(value, Constraint.Fixed, register);
    const added = this.operands.slice(last, last + OperandField.Size);
    this.operands.copyWithin(at + OperandField.Size, at, last).set(added, at);
    for (let later = index + 1; later <= this.latest; later++) this.records[later * Field.Size + Field.FirstOperand]++;
  }

  private firstOperandOf(index: number): number {
    return index > this.latest ? this.operandCount : this.records[index * Field.Size + Field.FirstOperand];
  }

  isChained(index: number): boolean {
    return index < this.chainedCount;
  }

  /** Takes back the def of a constant, which has one operand and no clobber. */
  cancel(index: number): void {
    this.records[index * Field.Size + Field.MemoryLimit] = CANCELLED;
    this.cancelledCount++;
  }

  /** Puts the instructions that are in no chain yet, up to `end`, before a chain or `NONE`. Gives the new head. */
  prependTo(chain: number, end = this.names.length): number {
    const head = this.chainedCount;
    this.chainedCount = end;
    if (head === end) return chain;
    for (let index = head; index < end; index++) {
      this.records[index * Field.Size + Field.Follower] = index + 1 < end ? index + 1 : chain;
    }
    return head;
  }

  /** Call it once the last instruction is whole. */
  close(): void {
    const at = this.names.length * Field.Size;
    this.records[at + Field.FirstOperand] = this.operandCount;
    this.records[at + Field.FirstClobber] = this.clobbers.length;
  }
}

function wrongCount({ spelling, parameters }: Opcode, given: readonly Input[]): RangeError {
  return new RangeError(`\`${spelling}\` takes ${parameters.length} arguments, but is given ${given.length}`);
}
