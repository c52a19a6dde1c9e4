import { type BlockId, Constraint, type InstructionId, InstructionTrait, newIntegers } from '@placement/contracts';
import { newReals, Problem, type ProblemColumns, toIntegers, UNLIMITED } from '@placement/contracts';
import { CODELESS } from '@placement/contracts/internal';
import { MachineNames } from './machine-names.js';
import { OperandReader } from './operand-reader.js';
import { Rarities } from './rarities.js';
import { checkBlock, checkInstruction, checkSuccessor, isOn, refuse, refuseKind } from './request-fields.js';
import { requireInteger } from './request-fields.js';
import type { AllocationRequest, Block, InstructionDescription, Successor } from './request.js';
import { ValueTable } from './value-table.js';

/** The columns start with this much room, so that few functions make them grow. */
const OPERANDS_AN_INSTRUCTION = 3;
const SPARE_ROOM = 16;

/**
 * Turns the client's blocks into a Problem, whose instruction and value ids index `instructions` and `values`. A JIT pays
 * for this on each function, so it writes the columns directly, and makes no object for an instruction or an operand.
 */
export class ProblemReader<Instruction, Value> {
  readonly instructions: Instruction[];
  readonly names: MachineNames;
  readonly rarities: Rarities;
  /** The block's latest instruction, which a refusal blames. */
  latest: InstructionId | undefined = undefined;
  private count = 0;
  private readonly table: ValueTable<Value>;
  private readonly operands: OperandReader<Value>;
  private readonly opcodes: Int32Array;
  private readonly traits: Int32Array;
  private readonly memoryLimits: Int32Array;
  private readonly operandStarts: Int32Array;
  private readonly clobberStarts: Int32Array;
  private readonly opcodeNames = [''];
  private readonly clobbers: number[] = [];
  private readonly parameters: number[] = [];
  private readonly targets: number[] = [];
  private readonly argumentStarts = [0];
  private readonly arguments: number[] = [];

  constructor(private readonly request: AllocationRequest<Instruction, Value>) {
    const { blocks } = request;
    let count = 0;
    for (let block = 0; block < blocks.length; block++) {
      checkBlock(blocks[block], block);
      count += blocks[block].instructions.length;
    }
    this.instructions = new Array<Instruction>(count);
    this.names = MachineNames.of(request.machine);
    this.table = new ValueTable(this.names, request.instructionSet, count + SPARE_ROOM);
    this.rarities = new Rarities(this.names);
    this.operands = new OperandReader(
      this.names,
      this.table,
      this.rarities,
      count * OPERANDS_AN_INSTRUCTION + SPARE_ROOM,
    );
    this.opcodes = newIntegers(count);
    this.traits = newIntegers(count);
    this.memoryLimits = newIntegers(count);
    this.operandStarts = newIntegers(count + 1);
    this.clobberStarts = newIntegers(count + 1);
  }

  get values(): readonly Value[] {
    return this.table.values;
  }

  /** By frame object. */
  get argumentOffsets(): readonly number[] {
    return this.table.stackArguments.offsets;
  }

  read(name: string): Problem {
    const { blocks } = this.request;
    const blockInstructionStart = newIntegers(blocks.length + 1);
    const blockEdgeStart = newIntegers(blocks.length + 1);
    const blockParameterStart = newIntegers(blocks.length + 1);
    for (let block = 0; block < blocks.length; block++) {
      this.readBlock(blocks[block]);
      blockInstructionStart[block + 1] = this.count;
      blockEdgeStart[block + 1] = this.targets.length;
      blockParameterStart[block + 1] = this.parameters.length;
    }
    this.latest = undefined;
    const values = this.table.toColumns();
    const operands = this.operands.toColumns();
    const frame = this.table.stackArguments.home(values);
    const none = newIntegers(0);
    const columns: ProblemColumns = {
      name,
      valueClass: values.valueClass,
      valueSize: values.valueSize,
      valueTraits: values.valueTraits,
      valueFrameObject: values.valueFrameObject,
      blockInstructionStart,
      blockEdgeStart,
      blockParameterStart,
      blockFrequency: frequenciesOf(blocks),
      parameterValue: toIntegers(this.parameters),
      edgeTarget: toIntegers(this.targets),
      edgeArgumentStart: toIntegers(this.argumentStarts),
      argumentValue: toIntegers(this.arguments),
      instructionOpcode: this.opcodes,
      instructionTraits: this.traits,
      instructionMemoryLimit: this.memoryLimits,
      instructionOperandStart: this.operandStarts,
      instructionClobberStart: this.clobberStarts,
      clobberRegister: toIntegers(this.clobbers),
      operandValue: operands.operandValue,
      operandRole: operands.operandRole,
      operandConstraint: operands.operandConstraint,
      operandDetail: operands.operandDetail,
      frameObjectSize: frame.frameObjectSize,
      frameObjectAlign: frame.frameObjectAlign,
      bindingInstruction: none,
      bindingVariable: none,
      bindingKind: none,
      bindingTarget: none,
      bindingPieceOffset: none,
      bindingPieceSize: none,
      constants: [],
      valueNames: values.valueNames,
      blockNames: [],
      opcodeNames: this.opcodeNames,
      variableNames: [],
    };
    return new Problem(this.rarities.addTo(columns));
  }

  private readBlock({ parameters, instructions, successors }: Block<Instruction, Value>): void {
    const { instructionSet } = this.request;
    this.latest = undefined;
    if (parameters !== undefined) for (const value of parameters) this.parameters.push(this.table.idOf(value));
    for (let index = 0; index < instructions.length; index++) {
      const instruction = instructions[index];
      const at = (this.latest = this.count++);
      this.instructions[at] = instruction;
      const description = instructionSet.describe(instruction);
      checkInstruction(description, instruction);
      this.readInstruction(at, description);
    }
    if (successors !== undefined) for (const successor of successors) this.readSuccessor(successor);
  }

  private readInstruction(at: InstructionId, description: InstructionDescription<Value>): void {
    const { operands, clobbers, memoryLimit, name } = description;
    const traits = traitsOf(description);
    this.traits[at] = traits;
    this.memoryLimits[at] = memoryLimit === undefined ? UNLIMITED : limitOf(memoryLimit);
    if (name !== undefined) {
      if (typeof name !== 'string') refuseKind('`name`', 'a string', name);
      this.opcodes[at] = this.opcodeNames.push(name) - 1;
    }
    if (operands !== undefined) {
      if (!Array.isArray(operands)) refuseKind('`operands`', 'an array', operands);
      this.operands.read(operands, traits & CODELESS ? Constraint.Any : Constraint.Register);
    }
    if (clobbers !== undefined) {
      if (!Array.isArray(clobbers)) refuseKind('`clobbers`', 'an array', clobbers);
      for (const clobber of clobbers) this.clobbers.push(this.names.register('each of `clobbers`', clobber));
    }
    this.operandStarts[at + 1] = this.operands.count;
    this.clobberStarts[at + 1] = this.clobbers.length;
  }

  private readSuccessor(successor: Successor<Value>): void {
    if (typeof successor === 'number') {
      this.addTarget(successor);
    } else {
      checkSuccessor(successor);
      if (successor.unsplittable === true) this.rarities.forbidSplitting(this.targets.length);
      this.addTarget(successor.block);
      for (const value of successor.arguments ?? []) this.arguments.push(this.table.idOf(value));
    }
    this.argumentStarts.push(this.arguments.length);
  }

  private addTarget(block: BlockId): void {
    if (this.request.blocks[block] === undefined) refuse(`there is no block ${block} to go to`);
    this.targets.push(block);
  }
}

function traitsOf(description: InstructionDescription<unknown>): InstructionTrait {
  return (
    (isOn('call', description.call) ? InstructionTrait.Call : 0) |
    (isOn('argumentPoint', description.argumentPoint) ? InstructionTrait.ArgumentPoint : 0) |
    safepointTraits(description.safepoint) |
    (isOn('copy', description.copy) ? InstructionTrait.Copy : 0) |
    (isOn('undefined', description.undefined) ? InstructionTrait.Undefined : 0) |
    (isOn('commutes', description.commutes) ? InstructionTrait.Commutes : 0)
  );
}

function safepointTraits(safepoint: InstructionDescription<unknown>['safepoint']): InstructionTrait {
  if (safepoint === 'registers') return InstructionTrait.Safepoint | InstructionTrait.MapsRegisters;
  if (typeof safepoint === 'string') refuseKind('`safepoint`', "a boolean or `'registers'`", safepoint);
  return isOn('safepoint', safepoint) ? InstructionTrait.Safepoint : InstructionTrait.None;
}

function limitOf(memoryLimit: number): number {
  if (typeof memoryLimit === 'number' && memoryLimit > UNLIMITED) return UNLIMITED;
  if (requireInteger('memoryLimit', memoryLimit) < 0) refuse(`\`memoryLimit\` must not be negative`);
  return memoryLimit;
}

function frequenciesOf(blocks: readonly Block<unknown, unknown>[]): Float64Array {
  const column = newReals(blocks.some(({ frequency }) => frequency !== undefined) ? blocks.length : 0);
  for (let block = 0; block < column.length; block++) {
    const { frequency = 1 } = blocks[block];
    if (!(frequency >= 0 && frequency < Infinity))
      refuse(`block ${block}: \`frequency\` must be finite and not negative`);
    column[block] = frequency;
  }
  return column;
}
