/** What the spiller hands to the colourer: who is in a register where, but not in which. */
import { type BlockId, earlyPoint, type EdgeId, type InstructionId, instructionAt } from '@placement/contracts';
import {
  latePoint,
  newIntegers,
  NONE,
  type OperandId,
  type Point,
  type Problem,
  type RegisterId,
} from '@placement/contracts';
import type { ValueId } from '@placement/contracts';

export enum Arrival {
  /** It is in a register as the block starts. */
  Entry,
  Def,
  Reload,
}

/** One value's time in a register, within one block: from the point `from` up to, and not including, `to`. */
export class Stay {
  to: Point;
  /** For a block parameter that arrives by an `Entry`: its index. */
  parameter = NONE;
  /** For one that arrives by a `Def`: that operand. */
  def: OperandId = NONE;
  /** Whether it is there at the block's end. */
  isExit = false;
  /** Whether the spiller ended it for want of room. */
  isEvicted = false;
  /** The first instruction after its arrival that gains from it, and what all of those gain. */
  firstUse: InstructionId = NONE;
  laterGain = 0;
  /** What the instruction for which it is reloaded gains. */
  arrivalGain = 0;
  /** Up to where its operands need it. */
  neededUntil: Point;
  /** The heads of two chains. */
  incoming: Link | undefined = undefined;
  outgoing: Link | undefined = undefined;
  /** Its register, or `NONE`, at its start and as far as the colourer has come. */
  firstRegister: RegisterId = NONE;
  register: RegisterId = NONE;
  /** Where its register changes. Few have any. */
  moves: Move[] | undefined = undefined;

  constructor(
    readonly id: number,
    readonly value: ValueId,
    readonly block: BlockId,
    public from: Point,
    public arrival: Arrival,
  ) {
    this.to = this.neededUntil = from;
  }

  get isEmpty(): boolean {
    return this.from >= this.to;
  }

  /** Whether it has a point of the instruction. */
  touches(instruction: InstructionId): boolean {
    return !this.isEmpty && instructionAt(this.from) <= instruction && earlyPoint(instruction) < this.to;
  }

  /** Whether it has the early point and no more. */
  endsWithin(instruction: InstructionId): boolean {
    return this.to === latePoint(instruction);
  }
}

export interface Move {
  readonly before: InstructionId;
  readonly register: RegisterId;
}

/** An edge's way into a stay that starts with its block. Without a source, the value is reloaded on the edge. */
export interface Link {
  readonly edge: EdgeId;
  /** What the edge brings: the value itself, or a parameter's argument. */
  readonly brought: ValueId;
  readonly source: Stay | undefined;
  readonly target: Stay;
  readonly nextIncoming: Link | undefined;
  readonly nextOutgoing: Link | undefined;
}

export class Plan {
  /** By id. Each block has a run of them, and those that start with it come first. */
  readonly stays: Stay[] = [];
  /** By block. */
  readonly firstStay: Int32Array;
  readonly endStay: Int32Array;
  private readonly operandStays: Int32Array;
  /** By block: those that the spiller left in registers at its end. */
  readonly exits: (readonly Stay[])[];

  constructor(private readonly problem: Problem) {
    this.firstStay = newIntegers(problem.blockCount);
    this.endStay = newIntegers(problem.blockCount);
    this.exits = new Array<readonly Stay[]>(problem.blockCount).fill([]);
    this.operandStays = newIntegers(problem.operandCount).fill(NONE);
  }

  add(value: ValueId, block: BlockId, from: Point, arrival: Arrival): Stay {
    const stay = new Stay(this.stays.length, value, block, from, arrival);
    this.endStay[block] = this.stays.push(stay);
    return stay;
  }

  serve(operand: OperandId, stay: Stay): void {
    this.operandStays[operand] = stay.id;
  }

  /** The stay in which the operand finds its value, if it is in a register. */
  stayAt(operand: OperandId): Stay | undefined {
    if (this.operandStays[operand] === NONE) return undefined;
    const stay = this.stays[this.operandStays[operand]];
    return stay.touches(this.problem.flow.instructionOf(operand)) ? stay : undefined;
  }
}
