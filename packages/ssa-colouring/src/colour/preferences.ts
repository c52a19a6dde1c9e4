import {
  type BlockId,
  type ClassId,
  Constraint,
  earlyPoint,
  type InstructionId,
  instructionAt,
} from '@placement/contracts';
import { groupBy, type Groups, newIntegers, NONE, type OperandId, type RegisterId } from '@placement/contracts';
import { firstAbove, Registers, type RegisterSet, type RegisterSetColumn } from '@placement/contracts';
import { Price } from '@placement/costs';
import { Lineup, Scores } from '@placement/hints';
import { Geometry, Packer, Saves } from '@placement/interference';
import type { Context } from '../context.js';
import { Arrival, type Plan, type Stay } from '../plan.js';
import { alternativeTo, sourceOf } from '../operands.js';
import { carrierOf, Chunks } from './chunks.js';
import { Claims } from './claims.js';

/** The moves that a group's member counts for if it is out of line. The rewriter may have to move them all. */
const GROUP_STAKE = 4;
/** The chance that a stay which leaves its chunk's colour has to move back. */
const RETURN_ODDS = 0.5;
/** A claim that is in the way as a block starts has probably been counted in the block before. */
const OLD_CLAIM_SHARE = 0.5;

/**
 * The paper's preferences: a score for each register, in moves saved, by how often they run.
 *
 * A stay likes the registers that its operands are constrained to, and those of the stays that it is copied from or
 * to. It dislikes those that an instruction in its way reserves, and those that others have claimed. The first stay of
 * a chunk to be coloured speaks for the whole chunk, and the others then claim its register.
 */
export class Preferences {
  /** Those of the latest `score`. */
  readonly scores = new Scores();
  readonly claims: Claims;
  readonly chunks: Chunks;
  /** By stay, its operands that not every register suits. */
  private readonly constrained: Groups;
  private readonly saves: Saves;
  /** By class. */
  private readonly paidFor: RegisterSetColumn;
  private readonly lineup: Lineup | undefined;
  private readonly packer: Packer | undefined;
  private readonly geometry: Geometry;
  /** By stay: the latest look ahead that reached it. */
  private readonly seenIn: Int32Array;
  private looks = 0;

  constructor(
    private readonly context: Context,
    private readonly plan: Plan,
    order: readonly BlockId[],
  ) {
    const { machine, problem, hints } = context.input;
    this.chunks = new Chunks(context, plan);
    this.claims = new Claims(context, plan, this.chunks);
    this.seenIn = newIntegers(plan.stays.length);
    this.constrained = findConstrained(context, plan);
    this.saves = new Saves(machine);
    this.paidFor = Registers.column(machine.classes.length, machine);
    for (const classId of context.room.classes) this.paidFor[classId] = context.room.paidFor(machine, classId);
    this.geometry = Geometry.of(machine);
    this.packer = machine.hasOverlap ? new Packer(machine, problem) : undefined;
    const seating = { registerAt: this.registerAt.bind(this), roomAt: this.roomAt.bind(this) };
    this.lineup = problem.groupCount > 0 ? new Lineup(machine, problem, hints, seating) : undefined;
    if (this.lineup !== undefined) this.colourGroups(order);
  }

  /** Scores each register of its class, for the stay from this instruction on. */
  score(stay: Stay, at: InstructionId): void {
    const colour = this.chunks.colourOf(stay);
    if (colour === NONE) this.scoreChunk(stay);
    else {
      this.reset(stay);
      this.like(colour, this.context.prices.blockRate(stay.block) * RETURN_ODDS);
      this.scoreAhead(stay, at);
    }
    if (at === instructionAt(stay.from)) this.scoreArrival(stay, at);
  }

  /** Of these registers, the one with the best score; then one that needs no save, and one that breaks no wider one. */
  bestAmong(classId: ClassId, registers: RegisterSet, free: RegisterSet): RegisterId {
    let best = Registers.avoiding(this.scores.bestAmong(registers), this.saves.unsavedOf(classId));
    best = Registers.avoiding(best, this.context.input.machine.classes[classId].calleeSaved);
    return this.geometry.firstOf(classId, this.packer?.tightest(classId, best, free) ?? best);
  }

  /** The stay has taken this register. */
  note(stay: Stay, register: RegisterId): void {
    if (this.chunks.colourOf(stay) === NONE) this.colourChunk(stay, register);
    if (stay.moves === undefined) this.claims.stake(stay, register);
    this.saves.count(register, 1);
  }

  private classOf(stay: Stay): ClassId {
    return this.context.input.problem.classOf(stay.value);
  }

  private reset(stay: Stay): void {
    const { input, prices } = this.context;
    const classId = this.classOf(stay);
    this.scores.reset(input.machine.classes[classId].allocatable);
    const unpaid = Registers.subtract(this.saves.unsavedOf(classId), this.paidFor[classId]);
    this.scores.add(unpaid, -Price.save * prices.blockRate(0));
  }

  private like(register: RegisterId, rate: number): void {
    if (register !== NONE) this.scores.add(Registers.only(register), rate * Price.move);
  }

  private scoreChunk(stay: Stay): void {
    const { chunks } = this;
    this.reset(stay);
    for (let member: Stay | undefined = chunks.firstWith(stay); member !== undefined; member = chunks.after(member))
      this.scoreStay(member, instructionAt(member.from), Infinity);
  }

  /** The stay itself, and a few that it leads to. None counts for more than a move here and now would cost. */
  private scoreAhead(stay: Stay, at: InstructionId): void {
    const { prices, settings } = this.context;
    const ceiling = prices.blockRate(stay.block);
    const reached = [stay];
    this.seenIn[stay.id] = ++this.looks;
    for (const next of reached) {
      this.scoreStay(next, next === stay ? at : instructionAt(next.from), ceiling);
      let linksLeft = settings.lookAhead;
      for (let link = next.outgoing; link !== undefined && linksLeft-- > 0; link = link.nextOutgoing) {
        const { target } = link;
        if (target.firstRegister !== NONE || this.seenIn[target.id] === this.looks) continue;
        if (carrierOf(link) === undefined || reached.length > settings.lookAhead) continue;
        this.seenIn[target.id] = this.looks;
        reached.push(target);
      }
    }
  }

  private scoreStay(stay: Stay, at: InstructionId, ceiling: number): void {
    const { scores, claims } = this;
    const { input, prices } = this.context;
    const rate = Math.min(ceiling, prices.blockRate(stay.block));
    const admitted = at === instructionAt(stay.from) ? claims.admitted(stay) : claims.admittedFrom(stay, at);
    const undisturbed = claims.unclaimed(stay, admitted, Math.max(stay.from, earlyPoint(at)));
    const { allocatable } = input.machine.classes[this.classOf(stay)];
    // Out of a reserved register's way, and back.
    scores.add(Registers.subtract(allocatable, admitted), -rate * 2 * Price.move);
    const claimShare = stay.arrival === Arrival.Entry ? OLD_CLAIM_SHARE : 1;
    scores.add(Registers.subtract(admitted, undisturbed), -rate * claimShare * Price.move);
    const { start, items } = this.constrained;
    let operandsLeft = ceiling === Infinity ? Infinity : this.context.settings.lookAhead;
    for (let index = this.firstConstrained(stay, at); index < start[stay.id + 1] && operandsLeft-- > 0; index++)
      this.scoreOperand(stay, items[index], allocatable, rate);
    for (let link = stay.outgoing; link !== undefined; link = link.nextOutgoing) {
      if (link.target.firstRegister !== NONE && carrierOf(link) !== undefined)
        this.like(link.target.firstRegister, Math.min(ceiling, prices.edgeRate(link.edge)));
    }
  }

  private firstConstrained(stay: Stay, at: InstructionId): number {
    const { start, items } = this.constrained;
    return firstAbove(items, start[stay.id], start[stay.id + 1], this.context.input.problem.firstOperand(at) - 1);
  }

  private scoreOperand(stay: Stay, operand: OperandId, allocatable: RegisterSet, rate: number): void {
    const { problem } = this.context.input;
    const at = problem.flow.instructionOf(operand);
    if (this.lineup !== undefined && problem.groupOf(problem.governorOf(at, operand)) !== NONE) {
      const viable = this.roomAt(operand);
      if (!Registers.isEmpty(viable)) this.scores.add(this.lineup.suiting(operand, viable), rate * GROUP_STAKE);
    } else this.scores.add(Registers.intersect(allocatable, this.suiting(stay, operand)), rate * Price.move);
  }

  /** The registers in which the operand would need no move. */
  private suiting(stay: Stay, operand: OperandId): RegisterSet {
    const { machine, problem } = this.context.input;
    const at = problem.flow.instructionOf(operand);
    const registers = problem.registersFor(machine, problem.governorOf(at, operand));
    return Registers.intersect(registers, this.claims.admittedOver(stay, at, at + 1));
  }

  /** The registers that its value comes from, and for a tied result those that would be in the way. */
  private scoreArrival(stay: Stay, at: InstructionId): void {
    const { input, prices } = this.context;
    const { problem } = input;
    for (let link = stay.incoming; link !== undefined; link = link.nextIncoming) {
      const carrier = carrierOf(link);
      if (carrier !== undefined) this.like(carrier.register, prices.edgeRate(link.edge));
    }
    const source = stay.def === NONE || stay.arrival !== Arrival.Def ? NONE : sourceOf(problem, at, stay.def);
    if (source === NONE) return;
    const rate = prices.blockRate(stay.block);
    if (problem.constraintOf(stay.def) !== Constraint.Tied) return this.like(this.heldAt(source), rate);
    const alternative = alternativeTo(problem, at, source);
    for (let operand = problem.firstOperand(at); operand < problem.endOperand(at); operand++) {
      if (problem.isDef(operand)) continue;
      const isSource = operand === alternative || problem.valueOf(operand) === problem.valueOf(source);
      this.like(this.heldAt(operand), isSource ? rate : -rate);
    }
  }

  private heldAt(operand: OperandId): RegisterId {
    return this.plan.stayAt(operand)?.register ?? NONE;
  }

  /** The members of groups have least choice, so their chunks get colours before any block is walked. */
  private colourGroups(order: readonly BlockId[]): void {
    const { machine, problem } = this.context.input;
    for (const block of order) {
      const end = problem.endOperand(problem.terminatorOf(block));
      for (let member = problem.firstOperand(problem.firstInstruction(block)); member < end; member++) {
        const stay = problem.groupOf(member) === NONE ? undefined : this.plan.stayAt(member);
        if (stay === undefined || this.chunks.colourOf(stay) !== NONE) continue;
        const { id, allocatable } = machine.classes[this.classOf(stay)];
        this.scoreChunk(stay);
        this.colourChunk(stay, this.bestAmong(id, allocatable, this.roomAt(member)));
      }
    }
  }

  private colourChunk(stay: Stay, register: RegisterId): void {
    this.chunks.setColour(stay, register);
    this.claims.stakeChunk(stay, register);
  }

  private registerAt(operand: OperandId): RegisterId {
    const stay = this.plan.stayAt(operand);
    if (stay === undefined) return NONE;
    return stay.register === NONE ? this.chunks.colourOf(stay) : stay.register;
  }

  private roomAt(operand: OperandId): RegisterSet {
    const stay = this.plan.stayAt(operand);
    return stay === undefined ? Registers.none : this.claims.unclaimed(stay, this.claims.admitted(stay));
  }
}

function findConstrained({ input: { problem } }: Context, plan: Plan): Groups {
  const owners = newIntegers(problem.operandCount).fill(NONE);
  for (let operand = 0; operand < problem.operandCount; operand++) {
    const governor = problem.governorOf(problem.flow.instructionOf(operand), operand);
    const constraint = problem.constraintOf(governor);
    const isRare =
      problem.hasRareColumns &&
      (problem.hasPart(operand) || problem.groupOf(governor) !== NONE || problem.extraSubsetOf(governor) !== NONE);
    if (isRare || constraint === Constraint.Fixed || constraint === Constraint.Subset)
      owners[operand] = plan.stayAt(operand)?.id ?? NONE;
  }
  return groupBy(owners, plan.stays.length);
}
