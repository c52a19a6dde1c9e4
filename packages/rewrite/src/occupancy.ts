import { type ClassId, type InstructionId, isRegister, Registers } from '@placement/contracts';
import { type RegisterId, type RegisterSet, type RegisterSetColumn, Role, type ValueId } from '@placement/contracts';
import { block } from './blocking.js';
import type { RewriteInput } from './input.js';
import { Stays } from './stays.js';

/** Which registers the Placement fills. */
export class Occupancy {
  /** By class, and then by instruction. A class has none unless a value is in its way. */
  private readonly blocked: (RegisterSetColumn | undefined)[];
  /** Likewise, without the registers that only overlap a value's. Few functions need it. */
  private readonly held: (RegisterSetColumn | undefined)[] = [];
  private readonly homes: RegisterSetColumn;
  /** There is none where the sets are masks of separate registers, since it is quicker to write a stay into those. */
  private readonly stays: Stays | undefined;

  constructor(private readonly input: RewriteInput) {
    const { machine, problem, liveness } = input;
    const stays = machine.hasOverlap || machine.hasWideSets ? new Stays(machine, problem.instructionCount) : undefined;
    this.stays = stays;
    this.blocked = new Array<RegisterSetColumn | undefined>(machine.classes.length);
    this.homes = Registers.column(machine.classes.length, machine);
    for (let value = 0; value < problem.valueCount; value++) if (liveness.isEverLive(value)) this.enter(value);
    if (problem.columns.operandRole.includes(Role.EarlyDef)) this.removeEarlyDefs();
    for (let classId = 0; stays !== undefined && classId < this.homes.length; classId++) {
      if (!Registers.isEmpty(this.homes[classId])) this.blocked[classId] = stays.sweep(classId, true);
    }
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
    const { classId } = this.input.machine.registers[register];
    if (!Registers.has(this.across(instruction, classId), register)) return false;
    if (this.stays === undefined || !this.input.machine.classes[classId].hasOverlap) return true;
    return Registers.has((this.held[classId] ??= this.stays.sweep(classId, false))[instruction], register);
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
    const { stays, homes } = this;
    const classId = problem.classOf(value);
    const endSegment = placement.endSegment(value);
    const endRange = liveness.endRange(value);
    let range = liveness.firstRange(value);
    for (let segment = placement.firstSegment(value); segment < endSegment; segment++) {
      const register = placement.placeOf(segment);
      if (!isRegister(register)) continue;
      if (machine.hasOverlap) block(machine, homes, register);
      else homes[classId] = Registers.with(homes[classId], register);
      const masks = stays ? undefined : (this.blocked[classId] ??= Registers.column(problem.instructionCount, machine));
      const from = placement.from(segment);
      const to = segment + 1 < endSegment ? placement.from(segment + 1) : problem.instructionCount;
      for (; range < endRange; range++) {
        const endCrossed = liveness.endCrossed(range);
        const first = Math.max(from, liveness.firstCrossed(range));
        const end = Math.min(to, endCrossed);
        if (masks !== undefined) fill(masks, first, end, register);
        else if (first < end) stays?.add(register, first, end);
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
      if (!isRegister(place)) continue;
      this.stays?.interrupt(place, instruction);
      const masks = this.blocked[problem.classOf(problem.valueOf(operand))];
      if (masks !== undefined) masks[instruction] = Registers.without(masks[instruction], place);
    }
  }
}

function fill(sets: RegisterSetColumn, first: InstructionId, end: InstructionId, register: RegisterId): void {
  const add = Registers.with;
  for (let at = first; at < end; at++) sets[at] = add(sets[at], register);
}
