import { editedValues } from '@placement/allocate';
import type { Allocation, BlockId, EdgeId, Gap, InstructionId } from '@placement/contracts';
import { InstructionTrait, type Location, type Machine, NOWHERE } from '@placement/contracts';
import { NONE, type OperandId, type Problem, type ValueId } from '@placement/contracts';
import { between } from '@placement/contracts/internal';
import { bracesAround, EDIT_NAMES, nameLocation, nameOperandLocation, valueHeld } from './describe-code.js';

/** The allocated code for people to read: each operand with its location, and each inserted edit after a `+`. */
export function listAllocation(machine: Machine, problem: Problem, allocation: Allocation): string {
  const listing = new Listing(machine, problem, allocation);
  const blocks = between(0, problem.blockCount).flatMap((block) => listing.block(block));
  return [`function ${label(problem.name)}`, ...blocks, ''].join('\n');
}

/** A name must not move the terminal's cursor, or pass for the listing's own text. */
function label(name: string): string {
  return /^[\p{L}\p{N}_.$-]+$/u.test(name) ? name : JSON.stringify(name);
}

class Listing {
  private readonly edited: Int32Array;

  constructor(
    private readonly machine: Machine,
    private readonly problem: Problem,
    private readonly allocation: Allocation,
  ) {
    this.edited = editedValues(problem, allocation);
  }

  block(block: BlockId): string[] {
    const { problem, allocation } = this;
    const lines = between(problem.firstInstruction(block), problem.endInstruction(block)).flatMap((at) => [
      ...this.edits(allocation.gapBefore(at)),
      `    ${this.instruction(at)}`,
      ...this.edits(allocation.gapAfter(at)),
    ]);
    const edges = between(problem.firstEdge(block), problem.endEdge(block)).flatMap((edge) => this.edge(edge));
    return [`${this.passing(block, (index) => problem.parameterOf(block, index))}:`, ...lines, ...edges];
  }

  private edge(edge: EdgeId): string[] {
    const edits = this.edits(this.allocation.gapOn(edge)).map((line) => `    ${line}`);
    const target = this.passing(this.problem.targetOf(edge), (index) => this.problem.argumentOf(edge, index));
    return [`    -> ${target}`, ...edits];
  }

  /** The block's name, with a value for each of its parameters. */
  private passing(block: BlockId, valueAt: (index: number) => ValueId): string {
    const values = between(0, this.problem.parameterCount(block)).map((index) => this.value(valueAt(index)));
    return `${this.blockName(block)}${values.length > 0 ? `(${values.join(', ')})` : ''}`;
  }

  private instruction(at: InstructionId): string {
    const { problem, allocation } = this;
    const operands = between(problem.firstOperand(at), problem.endOperand(at));
    const side = (isDef: boolean): string =>
      operands
        .filter((operand) => problem.isDef(operand) === isDef)
        .map((operand) => this.operand(at, operand))
        .join(', ');
    const unnamed = problem.instructionIs(at, InstructionTrait.Copy) ? 'copy' : String(problem.opcodeOf(at));
    const opcode = label(problem.columns.opcodeNames[problem.opcodeOf(at)] || unnamed);
    const registers = Array.from(allocation.registerMapOf(at), (register) => this.location(register));
    const mapped = [...registers, ...Array.from(allocation.stackMapOf(at), (slot) => `slot${slot}`)].join(', ');
    const [defs, uses] = [side(true), side(false)];
    return [defs && `${defs} =`, opcode, uses, mapped && `[references in ${mapped}]`].filter(Boolean).join(' ');
  }

  private operand(at: InstructionId, operand: OperandId): string {
    const { problem, allocation } = this;
    const place = nameOperandLocation(this.machine, problem, operand, allocation.locationOf(operand), label);
    return bracesAround(problem, operand).join(`${this.value(valueHeld(problem, allocation, at, operand))}:${place}`);
  }

  private edits(gap: Gap): string[] {
    const { allocation } = this;
    return between(allocation.firstEdit(gap), allocation.endEdit(gap)).map((edit) => {
      const from = allocation.from(edit) === NOWHERE ? '' : ` from ${this.location(allocation.from(edit))}`;
      const value = this.edited[edit] === NONE ? '' : ` ${this.value(this.edited[edit])}`;
      return `  + ${EDIT_NAMES[allocation.kindOf(edit)]}${value}${from} to ${this.location(allocation.to(edit))}`;
    });
  }

  private location(location: Location): string {
    return nameLocation(this.machine, location, label);
  }

  private value(value: ValueId): string {
    const name = this.problem.columns.valueNames[value];
    return name ? `%${label(name)}` : this.problem.describeValue(value);
  }

  private blockName(block: BlockId): string {
    const name = this.problem.columns.blockNames[block];
    return name ? label(name) : this.problem.describeBlock(block).replace('block ', '');
  }
}
