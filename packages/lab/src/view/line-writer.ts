import { editedValues } from '@placement/allocate';
import { type Allocation, type AllocatorInput, type BlockId, type EdgeId, EditKind } from '@placement/contracts';
import { type EditId, type Gap, type InstructionId } from '@placement/contracts';
import { InstructionTrait, type Location, NONE, NOWHERE, type OperandId } from '@placement/contracts';
import { bracesAround, nameLocation, nameOperandLocation } from '../operand-place.js';
import { between, figure, listed } from './lists.js';
import type { Line, Mention } from './picture.js';

/** Gives one pane's lines. */
export interface Writer {
  block(block: BlockId): Line;
  edge(edge: EdgeId): Line;
  instruction(at: InstructionId): Line;
  /** These three give what the allocation has inserted. */
  before(at: InstructionId): Line[];
  after(at: InstructionId): Line[];
  on(edge: EdgeId): Line[];
}

export class LineWriter implements Writer {
  private readonly edited: ArrayLike<number>;

  constructor(
    private readonly input: AllocatorInput,
    private readonly allocation: Allocation | undefined,
  ) {
    this.edited = allocation === undefined ? [] : editedValues(input.problem, allocation);
  }

  block(block: BlockId): Line {
    const { problem, weights } = this.input;
    const parameters = between(0, problem.parameterCount(block)).map((index) => problem.parameterOf(block, index));
    const depth = weights.loopDepthOf(block) > 0 ? `, loop depth ${weights.loopDepthOf(block)}` : '';
    const note = problem.flow.isReachable(block)
      ? `runs ×${figure(weights.frequencyOf(block))}${depth}`
      : 'unreachable';
    return [{ block }, ...bracketed(parameters.map((value) => ({ value, isDef: true }))), `  ${note}`];
  }

  edge(edge: EdgeId): Line {
    const { problem } = this.input;
    const block = problem.targetOf(edge);
    const values = between(0, problem.parameterCount(block)).map((index) => problem.argumentOf(edge, index));
    return ['→ ', { block }, ...bracketed(values.map((value) => ({ value, isDef: false })))];
  }

  instruction(at: InstructionId): Line {
    const { problem } = this.input;
    const operands = between(problem.firstOperand(at), problem.endOperand(at));
    const [defs, uses] = [true, false].map((isDef) =>
      operands
        .filter((operand) => problem.isDef(operand) === isDef)
        .flatMap((operand, index) => {
          const [before, after] = bracesAround(problem, operand);
          return [index > 0 ? `, ${before}` : before, this.operand(at, operand), after].filter((part) => part !== '');
        }),
    );
    const unnamed = problem.instructionIs(at, InstructionTrait.Copy) ? 'copy' : `op${problem.opcodeOf(at)}`;
    const opcode = problem.columns.opcodeNames[problem.opcodeOf(at)] || unnamed;
    return [...defs, `${defs.length > 0 ? ' = ' : ''}${opcode} `, ...uses];
  }

  before(at: InstructionId): Line[] {
    return this.edits((code) => code.gapBefore(at));
  }

  after(at: InstructionId): Line[] {
    return this.edits((code) => code.gapAfter(at));
  }

  on(edge: EdgeId): Line[] {
    return this.edits((code) => code.gapOn(edge));
  }

  private edits(gapOf: (allocation: Allocation) => Gap): Line[] {
    const { allocation } = this;
    if (allocation === undefined) return [];
    const gap = gapOf(allocation);
    return between(allocation.firstEdit(gap), allocation.endEdit(gap)).map((edit) => this.edit(allocation, edit));
  }

  private edit(allocation: Allocation, edit: EditId): Line {
    const from = allocation.from(edit) === NOWHERE ? '' : ` ${this.location(allocation.from(edit))}`;
    const kind = EditKind[allocation.kindOf(edit)].toLowerCase();
    const mention = this.edited[edit] === NONE ? '' : { value: this.edited[edit], isDef: false };
    return [`+ ${kind} `, mention, `${from} → ${this.location(allocation.to(edit))}`];
  }

  private operand(at: InstructionId, operand: OperandId): Mention {
    const { allocation } = this;
    const { machine, problem } = this.input;
    const pair = allocation?.isSwapped(at) ? [problem.commutingOperand(at, 0), problem.commutingOperand(at, 1)] : [];
    const held = pair.includes(operand) ? pair[0] + pair[1] - operand : operand;
    const location = allocation && nameOperandLocation(machine, problem, operand, allocation.locationOf(operand));
    return { value: problem.valueOf(held), isDef: problem.isDef(operand), location };
  }

  private location(location: Location): string {
    return nameLocation(this.input.machine, location);
  }
}

function bracketed(mentions: readonly Mention[]): Line {
  return mentions.length > 0 ? ['(', ...listed(mentions), ')'] : [];
}
