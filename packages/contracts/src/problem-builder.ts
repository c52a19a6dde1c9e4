import { toIntegers } from './columns.js';
import { ContractError } from './errors.js';
import type { BlockId, ClassId, EdgeId, FrameObjectId, InstructionId, OperandId, RegisterId, ValueId } from './ids.js';
import { NONE, type SubsetId } from './ids.js';
import { BindingKind, Constraint, InstructionTrait, Role, UNLIMITED, ValueTrait } from './problem-columns.js';
import { withOwnMemory } from './own-memory.js';
import { Problem } from './problem.js';
import { RareColumnsDraft } from './rare-columns.js';
import { newIntegers, newReals } from './slabs.js';

function starts(entries: readonly number[], total: number): Int32Array {
  const column = newIntegers(entries.length + 1);
  column.set(entries);
  column[entries.length] = total;
  return column;
}

function toReals(entries: readonly number[]): Float64Array {
  const column = newReals(entries.length);
  column.set(entries);
  return column;
}

function setName(names: string[], id: number, name: string): void {
  if (name === '') return;
  while (names.length < id) names.push('');
  names[id] = name;
}

function requireDetailed(constraint: Constraint, detail: number): void {
  if (constraint === Constraint.Fixed || constraint === Constraint.Subset || constraint === Constraint.Tied) return;
  throw new ContractError(`the constraint \`${Constraint[constraint]}\` takes no detail, but is given ${detail}`);
}

/**
 * Writes a Problem from top to bottom. Parameters, instructions and edges join the latest block, and operands and
 * clobbers the latest instruction. Blocks are numbered as they start, so an edge may name one that is still to come.
 */
export class ProblemBuilder {
  private readonly value = { classId: ids(), size: ids(), traits: ids(), frameObject: ids(), names: names() };
  private readonly block = { instruction: ids(), edge: ids(), parameter: ids(), frequency: reals(), names: names() };
  private readonly instruction = { opcode: ids(), traits: ids(), limit: ids(), operand: ids(), clobber: ids() };
  private readonly operand = { value: ids(), role: ids(), constraint: ids(), detail: ids() };
  private readonly edge = { target: ids(), argument: ids() };
  private readonly frameObject = { size: reals(), align: ids() };
  private readonly binding = { at: ids(), variable: ids(), kind: ids(), target: ids(), offset: ids(), size: ids() };
  private readonly parameters = ids();
  private readonly arguments = ids();
  private readonly clobbers = ids();
  private readonly constants = names();
  private readonly variableNames = names();
  private rareDraft: RareColumnsDraft | undefined = undefined;

  /** `opcodeNames` is by opcode, for messages and the text form. */
  constructor(
    private readonly name: string,
    private readonly opcodeNames: readonly string[] = [],
  ) {}

  /** `size` is in bytes: a power of two that a register of the class can hold. */
  addValue(classId: ClassId, size: number, traits = ValueTrait.None, name = ''): ValueId {
    const value = this.value.classId.push(classId) - 1;
    this.value.size.push(size);
    this.value.traits.push(traits);
    this.value.frameObject.push(NONE);
    setName(this.value.names, value, name);
    return value;
  }

  addFrameObject(size: number, align: number): FrameObjectId {
    this.frameObject.align.push(align);
    return this.frameObject.size.push(size) - 1;
  }

  /** Makes the object the value's slot. A `Stack` def then says that a parameter arrives there. */
  homeInFrameObject(value: ValueId, object: FrameObjectId): void {
    if (this.value.frameObject[value] === undefined) throw new ContractError(`there is no value ${value} to home`);
    this.value.frameObject[value] = object;
  }

  /** Give each block a frequency, or none. */
  startBlock(frequency?: number, name = ''): BlockId {
    const block = this.block.instruction.push(this.instruction.opcode.length) - 1;
    this.block.edge.push(this.edge.target.length);
    this.block.parameter.push(this.parameters.length);
    if (frequency !== undefined) this.block.frequency.push(frequency);
    setName(this.block.names, block, name);
    return block;
  }

  addParameter(value: ValueId): void {
    this.parameters.push(value);
  }

  /** `values` are the arguments for the target's parameters. */
  addEdge(target: BlockId, values: readonly ValueId[] = []): EdgeId {
    this.edge.argument.push(this.arguments.length);
    for (const value of values) this.arguments.push(value);
    return this.edge.target.push(target) - 1;
  }

  addInstruction(opcode: number, traits = InstructionTrait.None, memoryLimit = UNLIMITED): InstructionId {
    this.instruction.traits.push(traits);
    this.instruction.limit.push(memoryLimit);
    this.instruction.operand.push(this.operand.value.length);
    this.instruction.clobber.push(this.clobbers.length);
    return this.instruction.opcode.push(opcode) - 1;
  }

  /** `detail` is the subset, the register or the tied position, as the constraint says. */
  addOperand(value: ValueId, role: Role, constraint = Constraint.Register, detail = 0): OperandId {
    if (detail !== 0 && detail !== NONE) requireDetailed(constraint, detail);
    this.operand.role.push(role);
    this.operand.constraint.push(constraint);
    this.operand.detail.push(detail);
    return this.operand.value.push(value) - 1;
  }

  /** Adds one pair to the latest instruction, which must be a `Copy`. */
  addCopyPair(to: ValueId, from: ValueId): void {
    this.addOperand(to, Role.Def, Constraint.Any);
    this.addOperand(from, Role.Use, Constraint.Any);
  }

  /** The operand reads or writes only this part of its value. A def leaves the rest undefined, unless it is tied. */
  setPart(operand: OperandId, classId: ClassId, offset: number): void {
    this.rareFor(operand).partClasses.set(operand, classId);
    this.rare.partOffsets.set(operand, offset);
  }

  /** Adds a def of a part that keeps the rest, and after it the use of the old contents to which that is tied. */
  addPartDef(
    value: ValueId,
    classId: ClassId,
    offset: number,
    constraint = Constraint.Register,
    detail = 0,
  ): OperandId {
    const position = this.operand.value.length - this.firstOperandOfLatest();
    const def = this.addOperand(value, Role.Def, Constraint.Tied, position + 1);
    this.setPart(def, classId, offset);
    this.addOperand(value, Role.Use, constraint, detail);
    return def;
  }

  /**
   * Holds an operand of the latest instruction to a `Subset` or a `Fixed` register, beside what it has. A tied def has
   * the place of its use, which must have been added, so that takes the constraint.
   */
  constrain(operand: OperandId, constraint: Constraint.Subset | Constraint.Fixed, detail: SubsetId | RegisterId): void {
    const { constraint: constraints, detail: details } = this.operand;
    const first = this.firstOperandOfLatest();
    const held = constraints[operand] === Constraint.Tied ? first + details[operand] : operand;
    if (operand < first || constraints[held] === undefined) {
      throw new ContractError(`operand ${operand}, and any use that it is tied to, must be the latest instruction's`);
    }
    const [had, hadDetail] = [constraints[held], details[held]];
    if (had === constraint && hadDetail === detail) return;
    const isLoose = had === Constraint.Register || had === Constraint.Any;
    const hasRoom = had === Constraint.Subset || (had === Constraint.Fixed && constraint === Constraint.Subset);
    if (!isLoose && (!hasRoom || this.rare.subsets.has(held))) {
      throw new ContractError('one place can be held to two subsets, or to a subset and a register, and no more');
    }
    if (!isLoose) this.rare.subsets.set(held, constraint === Constraint.Subset ? detail : hadDetail);
    if (!isLoose && constraint === Constraint.Subset) return;
    constraints[held] = constraint;
    details[held] = detail;
  }

  /** The operands from this one on, `count` in all, fill one register of the class from its lowest byte. */
  addGroup(first: OperandId, count: number, classId: ClassId): void {
    this.rareFor(first).groups.push({ first, end: first + count, classId });
  }

  /** A terminator's def is defined only on the edge of this position among its own. */
  defineOnEdge(def: OperandId, position: number): void {
    this.rareFor(def).edges.set(def, position);
  }

  /** No block can be put on the edge. */
  forbidSplitting(edge: EdgeId): void {
    if (this.edge.target[edge] === undefined) throw new ContractError(`there is no edge ${edge}`);
    this.rare.unsplittable.set(edge, 1);
  }

  private firstOperandOfLatest(): OperandId {
    return this.instruction.operand.at(-1) ?? 0;
  }

  private get rare(): RareColumnsDraft {
    return (this.rareDraft ??= new RareColumnsDraft());
  }

  private rareFor(operand: OperandId): RareColumnsDraft {
    if (this.operand.value[operand] === undefined) throw new ContractError(`there is no operand ${operand}`);
    return this.rare;
  }

  addClobber(register: RegisterId): void {
    this.clobbers.push(register);
  }

  nameVariable(variable: number, name: string): void {
    setName(this.variableNames, variable, name);
  }

  /** Gives the target for a `Constant` binding. */
  addConstant(constant: bigint): number {
    return this.constants.push(String(constant)) - 1;
  }

  /** From the next instruction on, the variable, or that piece of its bits, is the target. */
  addBinding(variable: number, kind = BindingKind.Nothing, target = 0, pieceOffset = 0, pieceSize = 0): void {
    this.binding.at.push(this.instruction.opcode.length);
    this.binding.variable.push(variable);
    this.binding.kind.push(kind);
    this.binding.target.push(target);
    this.binding.offset.push(pieceOffset);
    this.binding.size.push(pieceSize);
  }

  /** The result is validated where it is handed over: by `allocate`, or by `validateProblem`. */
  build(): Problem {
    const { value, block, instruction, operand, edge, binding } = this;
    const columns = withOwnMemory({
      name: this.name,
      valueClass: toIntegers(value.classId),
      valueSize: toIntegers(value.size),
      valueTraits: toIntegers(value.traits),
      valueFrameObject: toIntegers(value.frameObject),
      blockInstructionStart: starts(block.instruction, instruction.opcode.length),
      blockEdgeStart: starts(block.edge, edge.target.length),
      blockParameterStart: starts(block.parameter, this.parameters.length),
      blockFrequency: toReals(block.frequency),
      parameterValue: toIntegers(this.parameters),
      edgeTarget: toIntegers(edge.target),
      edgeArgumentStart: starts(edge.argument, this.arguments.length),
      argumentValue: toIntegers(this.arguments),
      instructionOpcode: toIntegers(instruction.opcode),
      instructionTraits: toIntegers(instruction.traits),
      instructionMemoryLimit: toIntegers(instruction.limit),
      instructionOperandStart: starts(instruction.operand, operand.value.length),
      instructionClobberStart: starts(instruction.clobber, this.clobbers.length),
      clobberRegister: toIntegers(this.clobbers),
      operandValue: toIntegers(operand.value),
      operandRole: toIntegers(operand.role),
      operandConstraint: toIntegers(operand.constraint),
      operandDetail: toIntegers(operand.detail),
      frameObjectSize: toReals(this.frameObject.size),
      frameObjectAlign: toIntegers(this.frameObject.align),
      bindingInstruction: toIntegers(binding.at),
      bindingVariable: toIntegers(binding.variable),
      bindingKind: toIntegers(binding.kind),
      bindingTarget: toIntegers(binding.target),
      bindingPieceOffset: toIntegers(binding.offset),
      bindingPieceSize: toIntegers(binding.size),
      constants: this.constants,
      valueNames: value.names,
      blockNames: block.names,
      opcodeNames: this.opcodeNames,
      variableNames: this.variableNames,
      ...this.rareDraft?.build(operand.value.length, edge.target.length),
    });
    return new Problem(columns);
  }
}

function ids(): number[] {
  return [];
}

/** Apart from `ids`: once one array from a literal has held a fraction, V8 makes them all arrays of doubles. */
function reals(): number[] {
  return [];
}

function names(): string[] {
  return [];
}
