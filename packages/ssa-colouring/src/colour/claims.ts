import { instructionAt, newBytes, newIntegers, NONE, type RegisterId, Registers } from '@placement/contracts';
import type { InstructionId, RegisterSet, RegisterSetColumn } from '@placement/contracts';
import { type Timeline, Timelines } from '@placement/interference';
import type { Context } from '../context.js';
import type { Plan, Stay } from '../plan.js';
import type { Chunks } from './chunks.js';

/**
 * The register that each stay has, or hopes for. The paper lowers the preferences of each interfering value when one
 * wants a register. A timeline says the same, with no list of neighbours. Claims bind nobody.
 */
export class Claims {
  private readonly timelines: Timelines;
  // By stay.
  private readonly registers: Int32Array;
  private readonly admissions: RegisterSetColumn;

  constructor(
    private readonly context: Context,
    plan: Plan,
    private readonly chunks: Chunks,
  ) {
    const { machine, problem } = context.input;
    const { stays } = plan;
    this.timelines = new Timelines(problem, machine);
    this.registers = newIntegers(stays.length).fill(NONE);
    this.admissions = Registers.column(stays.length, machine);
    for (const stay of stays) {
      if (!stay.isEmpty) this.admissions[stay.id] = this.admittedFrom(stay, instructionAt(stay.from));
    }
    this.claimFixedRegisters(plan);
  }

  /** The registers that could carry the whole stay, with no move. */
  admitted(stay: Stay): RegisterSet {
    return this.admissions[stay.id];
  }

  /** The same for the rest of it. */
  admittedFrom(stay: Stay, from: InstructionId): RegisterSet {
    return this.admittedOver(stay, from, instructionAt(stay.to - 1) + 1);
  }

  admittedOver(stay: Stay, from: InstructionId, to: InstructionId): RegisterSet {
    const { machine, problem, liveness } = this.context.input;
    // A value that leaves in the midst of an instruction doesn't cross it in a register.
    const end = stay.endsWithin(to - 1) && liveness.covers(stay.value, stay.to) ? to - 1 : to;
    if (from >= end) return machine.classes[problem.classOf(stay.value)].allocatable;
    return this.context.admitted(stay.value, from, end);
  }

  /** Those of these registers that no other stay claims, from a point to the end of this one. */
  unclaimed(stay: Stay, registers: RegisterSet, from = stay.from): RegisterSet {
    const free = this.timelineOf(stay).freeAmong(registers, from, stay.to);
    const own = this.registers[stay.id];
    return own !== NONE && Registers.has(registers, own) ? Registers.with(free, own) : free;
  }

  /** In place of its earlier claim, and only if the register is admitted and unclaimed throughout. */
  stake(stay: Stay, register: RegisterId): void {
    const { registers } = this;
    if (registers[stay.id] === register || stay.isEmpty) return;
    const timeline = this.timelineOf(stay);
    if (registers[stay.id] !== NONE) timeline.release(registers[stay.id], stay.from, stay.to);
    const wanted = Registers.intersect(Registers.only(register), this.admitted(stay));
    registers[stay.id] = Registers.isEmpty(timeline.freeAmong(wanted, stay.from, stay.to)) ? NONE : register;
    if (registers[stay.id] !== NONE) timeline.take(register, stay.from, stay.to);
  }

  /** For each member of the stay's chunk. */
  stakeChunk(stay: Stay, register: RegisterId): void {
    const { chunks } = this;
    for (let member: Stay | undefined = chunks.firstWith(stay); member !== undefined; member = chunks.after(member))
      this.stake(member, register);
  }

  /** A chunk that could spend its whole life in the register of a fixed operand claims that before anyone chooses. */
  private claimFixedRegisters(plan: Plan): void {
    const { chunks } = this;
    const { problem } = this.context.input;
    const isTried = newBytes(plan.stays.length);
    for (let operand = 0; operand < problem.operandCount; operand++) {
      const register = problem.fixedRegisterOf(problem.flow.instructionOf(operand), operand);
      const stay = register === NONE ? undefined : plan.stayAt(operand);
      if (stay === undefined || !Registers.has(this.admitted(stay), register)) continue;
      let member: Stay | undefined = chunks.firstWith(stay);
      if (isTried[member.id] === 1) continue;
      isTried[member.id] = 1;
      while (member !== undefined && Registers.has(this.admitted(member), register)) member = chunks.after(member);
      if (member === undefined) this.stakeChunk(stay, register);
    }
  }

  private timelineOf(stay: Stay): Timeline {
    return this.timelines.of(this.context.input.problem.classOf(stay.value));
  }
}
