import { type ClassId, type InstructionId, isRegister, Registers, type RegisterSet } from '@placement/contracts';
import { type RegisterSetColumn, Role, type ValueId, type RegisterId } from '@placement/contracts';
import type { RewriteInput } from './input.js';

/** Which registers the Placement fills. */
export class Occupancy {
  /** By class, and then by instruction. A class has none until one of its values has a register. */
  private readonly through: (RegisterSetColumn | undefined)[];
  private readonly homes: RegisterSetColumn;

  constructor(private readonly input: RewriteInput) {
    const { machine, problem, liveness } = input;
    this.through = new Array<RegisterSetColumn | undefined>(machine.classes.length);
    this.homes = Registers.column(machine.classes.length);
    for (let value = 0; value < problem.valueCount; value++) if (liveness.isEverLive(value)) this.enter(value);
    if (problem.columns.operandRole.includes(Role.EarlyDef)) this.removeEarlyDefs();
  }

  /** The registers whose contents must outlast the instruction. */
  across(instruction: InstructionId, classId: ClassId): RegisterSet {
    return this.through[classId]?.[instruction] ?? Registers.none;
  }

  /** The registers whose contents matter when the instruction starts. */
  before(instruction: InstructionId, classId: ClassId): RegisterSet {
    const { problem, placement } = this.input;
    let live = this.across(instruction, classId);
    for (let operand = problem.firstOperand(instruction); operand < problem.endOperand(instruction); operand++) {
      const value = problem.valueOf(operand);
      if (problem.isDef(operand) || problem.classOf(value) !== classId) continue;
      const place = placement.placeAt(value, instruction);
      if (isRegister(place)) live = Registers.with(live, place);
    }
    return live;
  }

  /** The registers that are some value's place, anywhere in the function. */
  everUsed(classId: ClassId): RegisterSet {
    return this.homes[classId];
  }

  private enter(value: ValueId): void {
    const { problem, liveness, placement } = this.input;
    const classId = problem.classOf(value);
    const endSegment = placement.endSegment(value);
    const endRange = liveness.endRange(value);
    let range = liveness.firstRange(value);
    for (let segment = placement.firstSegment(value); segment < endSegment; segment++) {
      const register = placement.placeOf(segment);
      if (!isRegister(register)) continue;
      const through = (this.through[classId] ??= Registers.column(problem.instructionCount));
      this.homes[classId] = Registers.with(this.homes[classId], register);
      const from = placement.from(segment);
      const to = segment + 1 < endSegment ? placement.from(segment + 1) : problem.instructionCount;
      for (; range < endRange; range++) {
        const endCrossed = liveness.endCrossed(range);
        fill(through, Math.max(from, liveness.firstCrossed(range)), Math.min(to, endCrossed), register);
        if (endCrossed > to) break;
      }
    }
  }

  /** An early def holds both points of its instruction, but brings nothing into it. */
  private removeEarlyDefs(): void {
    const { problem, placement } = this.input;
    for (let operand = 0; operand < problem.operandCount; operand++) {
      if (problem.roleOf(operand) !== Role.EarlyDef) continue;
      const value = problem.valueOf(operand);
      const instruction = problem.occurrences.instructionOf(operand);
      const place = placement.placeAt(value, instruction);
      const through = this.through[problem.classOf(value)];
      if (isRegister(place) && through !== undefined)
        through[instruction] = Registers.without(through[instruction], place);
    }
  }
}

function fill(sets: RegisterSetColumn, first: InstructionId, end: InstructionId, register: RegisterId): void {
  const add = Registers.with;
  for (let at = first; at < end; at++) sets[at] = add(sets[at], register);
}
