import { type BlockId, type ClassId, earlyPoint, type InstructionId, instructionAt } from '@placement/contracts';
import { latePoint, newIntegers, NONE, type Point, type RegisterId, Registers } from '@placement/contracts';
import type { RegisterSet, RegisterSetColumn } from '@placement/contracts';
import { Price } from '@placement/costs';
import type { Context } from '../context.js';
import type { Link, Plan, Stay } from '../plan.js';
import { carrierOf } from './chunks.js';
import { Preferences } from './preferences.js';
import { RegisterFile } from './register-file.js';
import { orderByTraces } from './traces.js';

/**
 * Preference-guided assignment (Braun, Mallon and Hack 2010). It walks down each block, after its dominators, and gives
 * each stay that starts the free register that it likes best. A value whose register an instruction reserves moves
 * before it, and where neighbouring blocks disagree the rewriter puts moves on the edge.
 *
 * With separate registers of one kind, the spiller has left one free for each stay. Overlap and odd constraints can
 * leave none: the stay is then spent outside the registers, until one of its operands finds one free.
 */
export function colour(context: Context, plan: Plan): void {
  const order = orderByTraces(context.input);
  const colourer = new Colourer(context, plan, new Preferences(context, plan, order));
  for (const block of order) colourer.colourBlock(block);
}

/** A register's holder moves now, and may have to move back. */
const MOVES_TO_CLEAR = 1.5;

class Colourer {
  private readonly file: RegisterFile;
  /** The stays that have started and not ended, whether or not they have a register. */
  private readonly active: Stay[] = [];
  /** By point, and then by stay: a chain of the stays that start there. */
  private readonly firstStarting: Int32Array;
  private readonly nextStarting: Int32Array;
  /** By class: what is free at the early point of the instruction in hand, once its inputs have their registers. */
  private readonly freeEarly: RegisterSetColumn;
  private point: Point = 0;

  constructor(
    private readonly context: Context,
    private readonly plan: Plan,
    private readonly preferences: Preferences,
  ) {
    const { machine, problem } = context.input;
    this.file = new RegisterFile(machine);
    this.freeEarly = Registers.column(machine.classes.length, machine);
    this.firstStarting = newIntegers(earlyPoint(problem.instructionCount)).fill(NONE);
    this.nextStarting = newIntegers(plan.stays.length);
    for (let id = plan.stays.length - 1; id >= 0; id--) {
      const { from, isEmpty } = plan.stays[id];
      if (isEmpty) continue;
      this.nextStarting[id] = this.firstStarting[from];
      this.firstStarting[from] = id;
    }
  }

  colourBlock(block: BlockId): void {
    const { context, file } = this;
    const { problem } = context.input;
    const { classes } = context.room;
    const first = problem.firstInstruction(block);
    const end = problem.endInstruction(block);
    for (let at = first; at < end; at++) {
      this.advanceTo(earlyPoint(at));
      if (at === first) this.inheritRegisters(block);
      else this.meetConstraints(at);
      this.startStays();
      if (at === end - 1 && problem.hasRareColumns) this.meetSealedEdges(at);
      for (let index = 0; index < classes.length; index++) this.freeEarly[classes[index]] = file.freeIn(classes[index]);
      this.advanceTo(latePoint(at));
      this.startStays();
    }
    this.advanceTo(earlyPoint(end));
  }

  private advanceTo(point: Point): void {
    const { active } = this;
    this.point = point;
    for (let index = active.length - 1; index >= 0; index--) {
      const stay = active[index];
      if (stay.to > point) continue;
      if (stay.register !== NONE) this.file.release(stay.register);
      active[index] = active[active.length - 1];
      active.pop();
    }
  }

  /**
   * A value that is live into the block keeps the register in which the hottest coloured edge brings it. At a join it
   * does so only if that is its chunk's colour, or the edge is sealed. The others choose with the stays that start.
   */
  private inheritRegisters(block: BlockId): void {
    const { plan, preferences } = this;
    const { problem } = this.context.input;
    const at = problem.firstInstruction(block);
    for (let id = plan.firstStay[block]; id < plan.endStay[block]; id++) {
      const stay = plan.stays[id];
      const link = this.leadingLink(stay);
      if (link?.source === undefined) continue;
      const { register } = link.source;
      const isSettled =
        problem.flow.incomingCount(block) === 1 ||
        register === preferences.chunks.colourOf(stay) ||
        problem.flow.isSealed(link.edge);
      if (isSettled && Registers.has(this.openTo(stay, at), register)) this.assign(stay, register);
    }
  }

  private leadingLink(stay: Stay): Link | undefined {
    const { input, prices } = this.context;
    let leader: Link | undefined;
    for (let link = stay.incoming; link !== undefined; link = link.nextIncoming) {
      if ((carrierOf(link)?.register ?? NONE) === NONE) continue;
      if (input.problem.flow.isSealed(link.edge)) return link;
      if (leader === undefined || prices.edgeRate(link.edge) > prices.edgeRate(leader.edge)) leader = link;
    }
    return leader;
  }

  /** Moves the values that are in the instruction's way, and tries again for those of its operands that have no register. */
  private meetConstraints(at: InstructionId): void {
    const { active, file, plan } = this;
    const { problem } = this.context.input;
    const { claims } = this.preferences;
    let displaced: Stay[] | undefined;
    for (let index = 0; this.context.isSite(at) && index < active.length; index++) {
      const stay = active[index];
      const { register } = stay;
      if (register === NONE || Registers.has(claims.admitted(stay), register)) continue;
      if (Registers.has(claims.admittedOver(stay, at, at + 1), register)) continue;
      file.release(register);
      this.record(stay, NONE);
      (displaced ??= []).push(stay);
    }
    if (displaced !== undefined) for (const stay of displaced) this.choose(stay);
    for (let operand = problem.firstOperand(at); operand < problem.endOperand(at); operand++) {
      const stay = plan.stayAt(operand);
      if (stay?.register === NONE && stay.from < this.point && stay.to > this.point) this.choose(stay);
    }
  }

  /** No move can stand on a sealed edge, so each value goes where its target has it before the terminator. */
  private meetSealedEdges(terminator: InstructionId): void {
    const { flow } = this.context.input.problem;
    for (const stay of this.active) {
      let wanted = NONE;
      for (let link = stay.outgoing; link !== undefined && wanted === NONE; link = link.nextOutgoing) {
        if (flow.isSealed(link.edge) && carrierOf(link) !== undefined) wanted = link.target.firstRegister;
      }
      const { register } = stay;
      if (wanted === NONE || register === NONE || register === wanted) continue;
      if (!Registers.has(this.admittedAt(stay, terminator), wanted)) continue;
      this.file.release(register);
      if (!this.tryClearing(wanted, stay)) this.file.take(register, stay);
    }
  }

  private startStays(): void {
    for (let id = this.firstStarting[this.point]; id !== NONE; id = this.nextStarting[id]) {
      const stay = this.plan.stays[id];
      this.active.push(stay);
      if (stay.register === NONE) this.choose(stay);
    }
  }

  private classOf(stay: Stay): ClassId {
    return this.context.input.problem.classOf(stay.value);
  }

  /** The free registers that the stay may have at this instruction. */
  private openTo(stay: Stay, at: InstructionId): RegisterSet {
    return Registers.intersect(this.file.freeIn(this.classOf(stay)), this.admittedAt(stay, at));
  }

  private admittedAt(stay: Stay, at: InstructionId): RegisterSet {
    if (this.context.isSite(at)) return this.preferences.claims.admittedOver(stay, at, at + 1);
    return this.context.input.machine.classes[this.classOf(stay)].allocatable;
  }

  /** The best free register, or a better one if its holders can move aside for less than it saves. */
  private choose(stay: Stay): void {
    const { preferences, context } = this;
    const { scores } = preferences;
    const at = instructionAt(this.point);
    const classId = this.classOf(stay);
    const admitted = this.admittedAt(stay, at);
    const free = this.file.freeIn(classId);
    const open = Registers.intersect(free, admitted);
    preferences.score(stay, at);
    if (Registers.isEmpty(open)) {
      const contested = context.input.machine.membersOf(classId, admitted).sort((a, b) => scores.of(b) - scores.of(a));
      for (const register of contested.slice(0, context.settings.mostContested))
        if (this.tryClearing(register, stay)) break;
      return;
    }
    const register = preferences.bestAmong(classId, open, free);
    const favourite = admitted === open ? register : preferences.bestAmong(classId, admitted, free);
    const gain = scores.of(favourite) - scores.of(register);
    const isWorthMoves = gain > MOVES_TO_CLEAR * Price.move * context.prices.blockRate(stay.block);
    if (!(isWorthMoves && context.settings.mostContested > 0 && this.tryClearing(favourite, stay)))
      this.assign(stay, register);
  }

  /** The paper's optimistic move: gives the stay a register, if each value in its way finds another. */
  private tryClearing(register: RegisterId, stay: Stay): boolean {
    const { file, preferences } = this;
    const at = instructionAt(this.point);
    const blockers = file.blockersOf(register);
    const refuges: RegisterId[] = [];
    for (const blocker of blockers) file.release(blocker.register);
    file.take(register, stay);
    for (const blocker of blockers) {
      const classId = this.classOf(blocker);
      let open = this.openTo(blocker, at);
      // It moves before the instruction, when the inputs that die there still hold their registers.
      if (this.point === latePoint(at) && blocker.from < this.point)
        open = Registers.intersect(open, this.freeEarly[classId]);
      if (Registers.isEmpty(open)) break;
      preferences.score(blocker, at);
      refuges.push(preferences.bestAmong(classId, open, file.freeIn(classId)));
      file.take(refuges[refuges.length - 1], blocker);
    }
    for (const refuge of refuges) file.release(refuge);
    file.release(register);
    const isCleared = refuges.length === blockers.length;
    blockers.forEach((blocker, index) => this.assign(blocker, isCleared ? refuges[index] : blocker.register));
    if (isCleared) this.assign(stay, register);
    return isCleared;
  }

  private assign(stay: Stay, register: RegisterId): void {
    this.file.take(register, stay);
    if (register === stay.register) return;
    this.record(stay, register);
    this.preferences.note(stay, register);
  }

  private record(stay: Stay, register: RegisterId): void {
    const before = instructionAt(this.point);
    stay.register = register;
    if (before === instructionAt(stay.from)) stay.firstRegister = register;
    else (stay.moves ??= []).push({ before, register });
  }
}
