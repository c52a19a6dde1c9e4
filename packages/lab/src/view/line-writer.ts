import { editedValues } from '@placement/allocate';
import type { Allocation, AllocatorInput, BlockId, EdgeId } from '@placement/contracts';
import type { EditId, Gap, InstructionId, Weights } from '@placement/contracts';
import { InstructionTrait, type Location, NONE, NOWHERE, type OperandId } from '@placement/contracts';
import { between } from '@placement/contracts/internal';
import {
  bracesAround,
  EDIT_NAMES,
  nameLocation,
  nameOperandLocation,
  touchesSlot,
  valueHeld,
} from '../describe-code.js';
import { figure, incomingEdges, listed } from './lists.js';
import type { Line, Mention, Work } from './picture.js';

/** A line, and the work that the allocation has put in it. */
export interface Written {
  readonly line: Line;
  readonly work: readonly Work[];
}

const MOST_PREDECESSORS_IN_A_LINE = 3;

/** Gives one pane's lines. */
export interface Writer {
  block(block: BlockId): Line;
  edge(edge: EdgeId): Line;
  instruction(at: InstructionId): Written;
  /** These three give what the allocation has inserted. */
  before(at: InstructionId): Written[];
  after(at: InstructionId): Written[];
  on(edge: EdgeId): Written[];
}

export class LineWriter implements Writer {
  private readonly edited: ArrayLike<number>;

  constructor(
    private readonly input: AllocatorInput,
    private readonly frequencies: Weights,
    private readonly allocation: Allocation | undefined,
  ) {
    this.edited = allocation === undefined ? [] : editedValues(input.problem, allocation);
  }

  block(block: BlockId): Line {
    const { problem } = this.input;
    const weights = this.frequencies;
    const parameters = between(0, problem.parameterCount(block)).map((index) => problem.parameterOf(block, index));
    const depth = weights.loopDepthOf(block) > 0 ? ` ↻${weights.loopDepthOf(block)}` : '';
    const note = problem.flow.isReachable(block) ? `×${figure(weights.frequencyOf(block))}${depth}` : 'unreachable';
    const incoming = incomingEdges(problem, weights, block);
    const named = listed(incoming.slice(0, MOST_PREDECESSORS_IN_A_LINE).map((edge) => ({ edge })));
    const rest = incoming.length - MOST_PREDECESSORS_IN_A_LINE;
    return [
      { block },
      ...bracketed(parameters.map((value) => ({ value, isDef: true }))),
      ` ${note}${incoming.length > 0 ? ' ← ' : ''}`,
      ...named,
      ...(rest > 0 ? [` and ${rest} more`] : []),
    ];
  }

  edge(edge: EdgeId): Line {
    const { problem } = this.input;
    const block = problem.targetOf(edge);
    const values = between(0, problem.parameterCount(block)).map((index) => problem.argumentOf(edge, index));
    const frequency = ` ×${figure(this.frequencies.edgeFrequency(problem, edge))}`;
    return ['→ ', { block }, ...bracketed(values.map((value) => ({ value, isDef: false }))), frequency];
  }

  instruction(at: InstructionId): Written {
    const { allocation } = this;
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
    return {
      line: [...defs, `${defs.length > 0 ? ' = ' : ''}${opcode} `, ...uses],
      work: operands
        .filter((operand) => allocation !== undefined && touchesSlot(problem, allocation, at, operand))
        .map((operand) => ({ kind: 'operand', value: this.operand(at, operand).value })),
    };
  }

  before(at: InstructionId): Written[] {
    return this.edits((code) => code.gapBefore(at));
  }

  after(at: InstructionId): Written[] {
    return this.edits((code) => code.gapAfter(at));
  }

  on(edge: EdgeId): Written[] {
    return this.edits((code) => code.gapOn(edge));
  }

  private edits(gapOf: (allocation: Allocation) => Gap): Written[] {
    const { allocation } = this;
    if (allocation === undefined) return [];
    const gap = gapOf(allocation);
    return between(allocation.firstEdit(gap), allocation.endEdit(gap)).map((edit) => this.edit(allocation, edit));
  }

  private edit(allocation: Allocation, edit: EditId): Written {
    const from = allocation.from(edit) === NOWHERE ? '' : ` ${this.location(allocation.from(edit))}`;
    const kind = EDIT_NAMES[allocation.kindOf(edit)];
    const value = this.edited[edit] === NONE ? undefined : this.edited[edit];
    const mention = value === undefined ? '' : { value, isDef: false };
    return {
      line: [`+ ${kind} `, mention, `${from} → ${this.location(allocation.to(edit))}`],
      work: [{ kind, value }],
    };
  }

  private operand(at: InstructionId, operand: OperandId): Mention {
    const { allocation } = this;
    const { machine, problem } = this.input;
    const location = allocation && nameOperandLocation(machine, problem, operand, allocation.locationOf(operand));
    return { value: valueHeld(problem, allocation, at, operand), isDef: problem.isDef(operand), location };
  }

  private location(location: Location): string {
    return nameLocation(this.input.machine, location);
  }
}

function bracketed(mentions: readonly Mention[]): Line {
  return mentions.length > 0 ? ['(', ...listed(mentions), ')'] : [];
}
