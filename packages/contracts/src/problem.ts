import { lengthOf } from './columns.js';
import { ControlFlow } from './control-flow.js';
import { copyOfColumns } from './copy-columns.js';
import { definesEachValueOnce, findGroups, findReadValues, findTiedDefs } from './derived-columns.js';
import type { BlockId, ClassId, EdgeId, FrameObjectId, InstructionId, OperandId, RegisterId, ValueId } from './ids.js';
import { type GroupId, NONE, type SubsetId } from './ids.js';
import type { Machine } from './machine.js';
import { Occurrences } from './occurrences.js';
import type { Part } from './part.js';
import { Constraint, InstructionTrait, type ProblemColumns, Role, type ValueTrait } from './problem-columns.js';
import { hasRareColumns } from './rare-columns.js';
import { Registers, type RegisterSet } from './register-set.js';

/**
 * One function to allocate. A run of ids goes from `first…` up to, and not including, `end…`.
 * The constructor trusts its columns: `validateProblem` checks them.
 */
export class Problem {
  // The accessors read the columns from here. `columns` comes in several of V8's shapes, and each look-up would pay.
  private readonly valueClass: Int32Array;
  private readonly valueSize: Int32Array;
  private readonly valueTraits: Int32Array;
  private readonly valueFrameObject: Int32Array;
  private readonly blockInstructionStart: Int32Array;
  private readonly blockParameterStart: Int32Array;
  private readonly parameterValue: Int32Array;
  private readonly blockEdgeStart: Int32Array;
  private readonly edgeTarget: Int32Array;
  private readonly argumentValue: Int32Array;
  private readonly edgeArgumentStart: Int32Array;
  private readonly instructionOpcode: Int32Array;
  private readonly instructionTraits: Int32Array;
  private readonly instructionMemoryLimit: Int32Array;
  private readonly instructionClobberStart: Int32Array;
  private readonly clobberRegister: Int32Array;
  private readonly instructionOperandStart: Int32Array;
  private readonly operandValue: Int32Array;
  private readonly operandRole: Int32Array;
  private readonly operandConstraint: Int32Array;
  private readonly operandDetail: Int32Array;
  readonly name: string;
  readonly valueCount: number;
  readonly blockCount: number;
  readonly edgeCount: number;
  readonly instructionCount: number;
  readonly operandCount: number;
  readonly groupCount: number;
  /** Whether it has parts, groups, further subsets, defs for one edge or edges that can't be split. */
  readonly hasRareColumns: boolean;
  private operandGroup: Int32Array | undefined = undefined;
  private operandTiedDef: Int32Array | undefined = undefined;
  private isValueRead: Uint8Array | undefined = undefined;
  private cachedOccurrences: Occurrences | undefined = undefined;
  private hasNumberedValues: boolean | undefined = undefined;
  private hasNumberedBlocks: boolean | undefined = undefined;
  private parameterKeys: ReadonlySet<number> | undefined = undefined;

  /** `cachedFlow` lets a Problem that has the blocks, edges and operand runs of another share its control flow. */
  constructor(
    readonly columns: ProblemColumns,
    private cachedFlow?: ControlFlow,
  ) {
    this.valueClass = columns.valueClass;
    this.valueSize = columns.valueSize;
    this.valueTraits = columns.valueTraits;
    this.valueFrameObject = columns.valueFrameObject;
    this.blockInstructionStart = columns.blockInstructionStart;
    this.blockParameterStart = columns.blockParameterStart;
    this.parameterValue = columns.parameterValue;
    this.blockEdgeStart = columns.blockEdgeStart;
    this.edgeTarget = columns.edgeTarget;
    this.argumentValue = columns.argumentValue;
    this.edgeArgumentStart = columns.edgeArgumentStart;
    this.instructionOpcode = columns.instructionOpcode;
    this.instructionTraits = columns.instructionTraits;
    this.instructionMemoryLimit = columns.instructionMemoryLimit;
    this.instructionClobberStart = columns.instructionClobberStart;
    this.clobberRegister = columns.clobberRegister;
    this.instructionOperandStart = columns.instructionOperandStart;
    this.operandValue = columns.operandValue;
    this.operandRole = columns.operandRole;
    this.operandConstraint = columns.operandConstraint;
    this.operandDetail = columns.operandDetail;
    this.name = columns.name;
    this.valueCount = lengthOf('Problem', 'valueClass', columns.valueClass);
    this.blockCount = lengthOf('Problem', 'blockInstructionStart', columns.blockInstructionStart) - 1;
    this.edgeCount = lengthOf('Problem', 'edgeTarget', columns.edgeTarget);
    this.instructionCount = lengthOf('Problem', 'instructionOpcode', columns.instructionOpcode);
    this.operandCount = lengthOf('Problem', 'operandValue', columns.operandValue);
    this.hasRareColumns = hasRareColumns(columns);
    this.groupCount = columns.groupClass?.length ?? 0;
  }

  /** Predecessors, reverse postorder, and where each edge's edits go. It is computed at its first use. */
  get flow(): ControlFlow {
    return (this.cachedFlow ??= new ControlFlow(this.columns));
  }

  /** The operands that name each value. It is computed at its first use. */
  get occurrences(): Occurrences {
    return (this.cachedOccurrences ??= new Occurrences(this.columns, this.flow));
  }

  /** Whether no value has two defs, counting block parameters. It takes a pass. */
  isSsa(): boolean {
    return definesEachValueOnce(this.columns);
  }

  /** A Problem with other columns in place of some. Its blocks, its edges and its runs of operands must stay. */
  with(changes: Partial<ProblemColumns>): Problem {
    return new Problem(Object.assign(copyOfColumns(this.columns), changes), this.cachedFlow);
  }

  classOf(value: ValueId): ClassId {
    return this.valueClass[value];
  }

  /** In bytes. It may be less than a register of its class holds. */
  sizeOf(value: ValueId): number {
    return this.valueSize[value];
  }

  /** Whether it has any of these traits. */
  valueIs(value: ValueId, traits: ValueTrait): boolean {
    return (this.valueTraits[value] & traits) !== 0;
  }

  /** The frame object that is the value's slot, or `NONE`. */
  frameObjectOf(value: ValueId): FrameObjectId {
    return this.valueFrameObject[value];
  }

  /** The block's instructions run from this one up to `endInstruction`. The last is its terminator. */
  firstInstruction(block: BlockId): InstructionId {
    return this.blockInstructionStart[block];
  }

  endInstruction(block: BlockId): InstructionId {
    return this.blockInstructionStart[block + 1];
  }

  terminatorOf(block: BlockId): InstructionId {
    return this.blockInstructionStart[block + 1] - 1;
  }

  parameterCount(block: BlockId): number {
    return this.blockParameterStart[block + 1] - this.blockParameterStart[block];
  }

  parameterOf(block: BlockId, index: number): ValueId {
    return this.parameterValue[this.blockParameterStart[block] + index];
  }

  /** The edges that leave the block run from this one up to `endEdge`. */
  firstEdge(block: BlockId): EdgeId {
    return this.blockEdgeStart[block];
  }

  endEdge(block: BlockId): EdgeId {
    return this.blockEdgeStart[block + 1];
  }

  targetOf(edge: EdgeId): BlockId {
    return this.edgeTarget[edge];
  }

  /** What the edge gives to its target's parameter of this index. It is read after the terminator's defs. */
  argumentOf(edge: EdgeId, index: number): ValueId {
    return this.argumentValue[this.edgeArgumentStart[edge] + index];
  }

  /** The client's own number for the instruction. No phase gives it a meaning. */
  opcodeOf(instruction: InstructionId): number {
    return this.instructionOpcode[instruction];
  }

  /** Whether it has any of these traits. */
  instructionIs(instruction: InstructionId, traits: InstructionTrait): boolean {
    return (this.instructionTraits[instruction] & traits) !== 0;
  }

  /** How many of the instruction's operands may be in slots, or `UNLIMITED`. */
  memoryLimitOf(instruction: InstructionId): number {
    return this.instructionMemoryLimit[instruction];
  }

  clobberCount(instruction: InstructionId): number {
    return this.instructionClobberStart[instruction + 1] - this.instructionClobberStart[instruction];
  }

  /** A register that the instruction destroys between its early and its late point. */
  clobberOf(instruction: InstructionId, index: number): RegisterId {
    return this.clobberRegister[this.instructionClobberStart[instruction] + index];
  }

  /** The instruction's operands run from this one up to `endOperand`. */
  firstOperand(instruction: InstructionId): OperandId {
    return this.instructionOperandStart[instruction];
  }

  endOperand(instruction: InstructionId): OperandId {
    return this.instructionOperandStart[instruction + 1];
  }

  valueOf(operand: OperandId): ValueId {
    return this.operandValue[operand];
  }

  roleOf(operand: OperandId): Role {
    return this.operandRole[operand];
  }

  /** Whether it is a `Def` or an `EarlyDef`. */
  isDef(operand: OperandId): boolean {
    return this.operandRole[operand] >= Role.Def;
  }

  constraintOf(operand: OperandId): Constraint {
    return this.operandConstraint[operand];
  }

  /** The subset, the register or the tied position, as its constraint says. */
  detailOf(operand: OperandId): number {
    return this.operandDetail[operand];
  }

  /** The instruction's def of the value, or `NONE`. */
  defOf(instruction: InstructionId, value: ValueId): OperandId {
    for (let operand = this.firstOperand(instruction); operand < this.endOperand(instruction); operand++) {
      if (this.valueOf(operand) === value && this.isDef(operand)) return operand;
    }
    return NONE;
  }

  /** Whether the block's first point defines the value, as a parameter or an early def. */
  startsBlock(block: BlockId, value: ValueId): boolean {
    if (this.parameterCount(block) > 0) {
      this.parameterKeys ??= parameterKeys(this);
      if (this.parameterKeys.has(block * this.valueCount + value)) return true;
    }
    return this.definesEarly(this.firstInstruction(block), value);
  }

  definesEarly(instruction: InstructionId, value: ValueId): boolean {
    const def = this.defOf(instruction, value);
    return def !== NONE && this.roleOf(def) === Role.EarlyDef;
  }

  /** The operand whose constraint decides this one's place: the use that it is tied to, or else itself. */
  governorOf(instruction: InstructionId, operand: OperandId): OperandId {
    const isTied = this.constraintOf(operand) === Constraint.Tied;
    return isTied ? this.firstOperand(instruction) + this.detailOf(operand) : operand;
  }

  /** The register that the operand must be in, by its own constraint or through a tie, or `NONE`. */
  fixedRegisterOf(instruction: InstructionId, operand: OperandId): RegisterId {
    const governor = this.governorOf(instruction, operand);
    return this.constraintOf(governor) === Constraint.Fixed ? this.detailOf(governor) : NONE;
  }

  /** The def that is tied to this use, or `NONE`. */
  tiedDefOf(use: OperandId): OperandId {
    return (this.operandTiedDef ??= findTiedDefs(this.columns, this.flow.operandInstruction))[use];
  }

  /** Whether it is an early def of a value that nothing reads or passes. It may take a clobbered register. */
  isTemporary(operand: OperandId): boolean {
    if (this.roleOf(operand) !== Role.EarlyDef) return false;
    return (this.isValueRead ??= findReadValues(this.columns))[this.valueOf(operand)] === 0;
  }

  hasPart(operand: OperandId): boolean {
    return (this.columns.operandPartClass?.[operand] ?? NONE) !== NONE;
  }

  /** The part of its value that the operand reads or writes. Its location is still the whole value's. */
  partOf(machine: Machine, operand: OperandId): Part | undefined {
    const { operandPartClass, operandPartOffset } = this.columns;
    if (operandPartClass === undefined || operandPartOffset === undefined || !this.hasPart(operand)) return undefined;
    return machine.part(this.classOf(this.valueOf(operand)), operandPartClass[operand], operandPartOffset[operand]);
  }

  /** A subset that holds beside the operand's constraint, or `NONE`. */
  extraSubsetOf(operand: OperandId): SubsetId {
    return this.columns.operandSubset?.[operand] ?? NONE;
  }

  /** `edgeOf`, counted from the terminator's first edge. */
  edgePositionOf(def: OperandId): number {
    return this.columns.operandEdge?.[def] ?? NONE;
  }

  /** The only edge on which a terminator's def is defined, or `NONE`. */
  edgeOf(def: OperandId): EdgeId {
    const position = this.edgePositionOf(def);
    return position === NONE ? NONE : this.firstEdge(this.flow.blockOf(this.flow.instructionOf(def))) + position;
  }

  /** Or `NONE`. */
  groupOf(operand: OperandId): GroupId {
    return this.groupCount === 0 ? NONE : (this.operandGroup ??= findGroups(this.columns))[operand];
  }

  /** The group's operands run from this one up to `endMember`. */
  firstMember(group: GroupId): OperandId {
    return this.columns.groupFirstOperand?.[group] ?? NONE;
  }

  endMember(group: GroupId): OperandId {
    return this.columns.groupEndOperand?.[group] ?? NONE;
  }

  classOfGroup(group: GroupId): ClassId {
    return this.columns.groupClass?.[group] ?? NONE;
  }

  /** The part of its group's register that a member must be in. */
  memberPartOf(machine: Machine, member: OperandId): Part {
    const group = this.groupOf(member);
    let offset = 0;
    for (let before = this.firstMember(group); before < member; before++) {
      offset += machine.classes[this.classOf(this.valueOf(before))].size;
    }
    return machine.part(this.classOfGroup(group), this.classOf(this.valueOf(member)), offset);
  }

  /** The registers of the group's class whose parts meet all its members' constraints. */
  registersForGroup(machine: Machine, group: GroupId): RegisterSet {
    const classId = this.classOfGroup(group);
    let wholes = machine.classes[classId].allocatable;
    for (let member = this.firstMember(group); member < this.endMember(group); member++) {
      const part = this.memberPartOf(machine, member);
      wholes = Registers.intersect(wholes, part.groupWholes);
      const allowed = this.registersFor(machine, member);
      if (allowed === part.members) continue;
      wholes = Registers.of(machine.membersOf(classId, wholes).filter((id) => Registers.has(allowed, part.of(id))));
    }
    return wholes;
  }

  /**
   * The registers that will do for an operand that isn't tied: they meet its constraint and its further subset, have its
   * part and that of a def that is tied to it, and could be its place in its group.
   */
  registersFor(machine: Machine, operand: OperandId): RegisterSet {
    const registers = this.registersOfConstraint(machine, operand);
    return this.hasRareColumns ? this.narrowed(machine, operand, registers) : registers;
  }

  private narrowed(machine: Machine, operand: OperandId, admitted: RegisterSet): RegisterSet {
    const subset = this.extraSubsetOf(operand);
    let registers = subset === NONE ? admitted : Registers.intersect(admitted, machine.subsets[subset].registers);
    if (this.groupOf(operand) !== NONE) {
      registers = Registers.intersect(registers, this.memberPartOf(machine, operand).members);
    }
    if (this.columns.operandPartClass === undefined) return registers;
    registers = this.havingPart(machine, operand, registers);
    return this.tiedDefOf(operand) === NONE ? registers : this.havingPart(machine, this.tiedDefOf(operand), registers);
  }

  private havingPart(machine: Machine, operand: OperandId, registers: RegisterSet): RegisterSet {
    const part = this.partOf(machine, operand);
    return part === undefined ? registers : Registers.intersect(registers, part.wholes);
  }

  private registersOfConstraint(machine: Machine, operand: OperandId): RegisterSet {
    switch (this.constraintOf(operand)) {
      case Constraint.Fixed:
        return Registers.only(this.detailOf(operand));
      case Constraint.Subset:
        return machine.subsets[this.detailOf(operand)].registers;
      case Constraint.Stack:
        return Registers.none;
      default:
        return machine.classes[this.classOf(this.valueOf(operand))].allocatable;
    }
  }

  /** The first (0) or second (1) of the inputs that commute, or `NONE`. */
  commutingOperand(instruction: InstructionId, which: 0 | 1): OperandId {
    if (!this.instructionIs(instruction, InstructionTrait.Commutes)) return NONE;
    let seen = 0;
    for (let operand = this.firstOperand(instruction); operand < this.endOperand(instruction); operand++) {
      if (this.roleOf(operand) === Role.Use && seen++ === which) return operand;
    }
    return NONE;
  }

  /** As `%sum`, or `%12` for a value that has no name. Where some names are numbers, as LLVM's are, that is `%~12`. */
  describeValue(value: ValueId): string {
    const names = this.columns.valueNames;
    return `%${names[value] || ((this.hasNumberedValues ??= names.some(isNumber)) ? `~${value}` : value)}`;
  }

  describeBlock(block: BlockId): string {
    const names = this.columns.blockNames;
    return `block ${names[block] || ((this.hasNumberedBlocks ??= names.some(isNumber)) ? `~${block}` : block)}`;
  }

  /** As ``instruction 7 (`add`)``, for a message. */
  describeInstruction(instruction: InstructionId): string {
    const isCopy = this.instructionIs(instruction, InstructionTrait.Copy);
    const opcode = this.columns.opcodeNames[this.opcodeOf(instruction)] || (isCopy ? 'copy' : '');
    return `instruction ${instruction}${opcode && ` (\`${opcode}\`)`}`;
  }
}

/** A key for each block and parameter. A block may have thousands, too many to search. */
function parameterKeys(problem: Problem): Set<number> {
  const keys = new Set<number>();
  for (let block = 0; block < problem.blockCount; block++) {
    for (let index = 0; index < problem.parameterCount(block); index++) {
      keys.add(block * problem.valueCount + problem.parameterOf(block, index));
    }
  }
  return keys;
}

function isNumber(name: string): boolean {
  return /^\d+$/.test(name);
}
