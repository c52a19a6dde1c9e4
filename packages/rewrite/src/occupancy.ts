import { type ClassId, doubled, type InstructionId, isRegister, newIntegers, Registers } from '@placement/contracts';
import { type RegisterId, type RegisterSet, type RegisterSetColumn, Role, type ValueId } from '@placement/contracts';
import { block } from './blocking.js';
import type { RewriteInput } from './input.js';

/** By class, and then by instruction. A class has none unless a value is in its way. */
type Timelines = (RegisterSetColumn | undefined)[];

/** Which registers the Placement fills. One sweep over the ends of the values' stays finds them, however many they are. */
export class Occupancy {
  /** For each instruction, the latest of a chain of events, or 0. */
  private readonly latest: Int32Array;
  /** For each event: the register that is entered, or the complement of one that is left; and the event before. */
  private events: Int32Array;
  private eventCells = 2;
  private readonly homes: RegisterSetColumn;
  private readonly blocked: Timelines;
  /** Without the registers that only overlap a value's. */
  private held: Timelines | undefined = undefined;

  constructor(private readonly input: RewriteInput) {
    const { machine, problem, liveness } = input;
    this.latest = newIntegers(problem.instructionCount + 1);
    this.events = newIntegers(liveness.rangeCount * 4 + 8);
    this.homes = Registers.column(machine.classes.length, machine);
    for (let value = 0; value < problem.valueCount; value++) if (liveness.isEverLive(value)) this.enter(value);
    if (problem.columns.operandRole.includes(Role.EarlyDef)) this.removeEarlyDefs();
    this.blocked = this.sweep(machine.hasOverlap);
  }

  /** The registers that overlap one whose contents must outlast the instruction. */
  across(instruction: InstructionId, classId: ClassId): RegisterSet {
    return this.blocked[classId]?.[instruction] ?? Registers.none;
  }

  /** The registers that overlap one whose contents matter when the instruction starts. */
  before(instruction: InstructionId, classId: ClassId): RegisterSet {
    const { machine, problem, placement } = this.input;
    const { hasOverlap } = machine.classes[classId];
    let live = this.across(instruction, classId);
    for (let operand = problem.firstOperand(instruction); operand < problem.endOperand(instruction); operand++) {
      const value = problem.valueOf(operand);
      if (problem.isDef(operand) || (!hasOverlap && problem.classOf(value) !== classId)) continue;
      const place = placement.placeAt(value, instruction);
      if (!isRegister(place)) continue;
      live = hasOverlap ? Registers.union(live, machine.blockedBy(place, classId)) : Registers.with(live, place);
    }
    return live;
  }

  /** Whether the register itself is the place of a value that outlasts the instruction. */
  holdsAcross(instruction: InstructionId, register: RegisterId): boolean {
    const { machine } = this.input;
    const held = (this.held ??= machine.hasOverlap ? this.sweep(false) : this.blocked);
    return Registers.has(held[machine.registers[register].classId]?.[instruction] ?? Registers.none, register);
  }

  /** Whether the register itself is the place of a value when the instruction starts. */
  holdsBefore(instruction: InstructionId, register: RegisterId): boolean {
    const { problem, placement } = this.input;
    for (let operand = problem.firstOperand(instruction); operand < problem.endOperand(instruction); operand++) {
      if (!problem.isDef(operand) && placement.placeAt(problem.valueOf(operand), instruction) === register) return true;
    }
    return this.holdsAcross(instruction, register);
  }

  /** The registers that overlap some value's place, anywhere in the function. */
  everUsed(classId: ClassId): RegisterSet {
    return this.homes[classId];
  }

  private enter(value: ValueId): void {
    const { machine, problem, liveness, placement } = this.input;
    const endSegment = placement.endSegment(value);
    const endRange = liveness.endRange(value);
    let range = liveness.firstRange(value);
    for (let segment = placement.firstSegment(value); segment < endSegment; segment++) {
      const register = placement.placeOf(segment);
      if (!isRegister(register)) continue;
      block(machine, this.homes, register);
      const from = placement.from(segment);
      const to = segment + 1 < endSegment ? placement.from(segment + 1) : problem.instructionCount;
      for (; range < endRange; range++) {
        const endCrossed = liveness.endCrossed(range);
        const first = Math.max(from, liveness.firstCrossed(range));
        const end = Math.min(to, endCrossed);
        if (first < end) this.addStay(register, first, end);
        if (endCrossed > to) break;
      }
    }
  }

  /** An early def holds both points of its instruction, but brings nothing into it. */
  private removeEarlyDefs(): void {
    const { problem, placement } = this.input;
    for (let operand = 0; operand < problem.operandCount; operand++) {
      if (problem.roleOf(operand) !== Role.EarlyDef) continue;
      const instruction = problem.flow.instructionOf(operand);
      const place = placement.placeAt(problem.valueOf(operand), instruction);
      if (isRegister(place)) this.addStay(place, instruction + 1, instruction);
    }
  }

  /** One that ends before it starts cancels as much of another. */
  private addStay(register: RegisterId, first: InstructionId, end: InstructionId): void {
    const { latest, eventCells: cell } = this;
    if (cell + 4 > this.events.length) this.events = doubled(this.events);
    const { events } = this;
    events[cell] = register;
    events[cell + 1] = latest[first];
    latest[first] = cell;
    events[cell + 2] = ~register;
    events[cell + 3] = latest[end];
    latest[end] = cell + 2;
    this.eventCells = cell + 4;
  }

  private sweep(withAliases: boolean): Timelines {
    const timelines: Timelines = [];
    for (let classId = 0; classId < this.homes.length; classId++) {
      timelines.push(Registers.isEmpty(this.homes[classId]) ? undefined : this.sweepClass(classId, withAliases));
    }
    return timelines;
  }

  private sweepClass(classId: ClassId, withAliases: boolean): RegisterSetColumn {
    const { machine, problem } = this.input;
    const { latest, events } = this;
    const { firstRegister, endRegister } = machine.classes[classId];
    const timeline = Registers.column(problem.instructionCount, machine);
    // Equal values may share a register, and several may overlap one.
    const counts = newIntegers(endRegister - firstRegister);
    let taken = Registers.none;
    for (let at = 0; at < timeline.length; at++) {
      for (let cell = latest[at]; cell !== 0; cell = events[cell + 1]) {
        const isEntered = events[cell] >= 0;
        const register = isEntered ? events[cell] : ~events[cell];
        const aliases = withAliases ? machine.registers[register].aliases : undefined;
        for (let index = aliases === undefined ? 0 : aliases.length - 1; index >= 0; index--) {
          const alias = aliases === undefined ? register : aliases[index];
          if (alias < firstRegister || alias >= endRegister) continue;
          if (isEntered) {
            if (++counts[alias - firstRegister] === 1) taken = Registers.with(taken, alias);
          } else if (--counts[alias - firstRegister] === 0) taken = Registers.without(taken, alias);
        }
      }
      timeline[at] = taken;
    }
    return timeline;
  }
}
