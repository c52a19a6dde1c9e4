import { type AllocatorInput, type ClassId, Constraint, earlyPoint, InstructionTrait } from '@placement/contracts';
import { type Liveness, NONE, type Point, type RegisterId, Role, ValueTrait } from '@placement/contracts';

/** How many registers of each class no result can do without: the first so many of its order are then free to use. */
export class Budget {
  /** By register: its index in its class's order. */
  private readonly ranks: Int32Array;
  /** By class. */
  private readonly limits: number[];

  constructor(
    private readonly input: AllocatorInput,
    lives: Liveness,
  ) {
    const { machine, problem } = input;
    this.ranks = new Int32Array(machine.registers.length).fill(NONE);
    for (const { order } of machine.classes) order.forEach((register, rank) => (this.ranks[register] = rank));
    this.limits = peakDemands(input, lives);
    for (const register of problem.columns.clobberRegister) this.admit(register);
    for (let operand = 0; operand < problem.operandCount; operand++) {
      if (problem.constraintOf(operand) === Constraint.Fixed) this.admit(problem.detailOf(operand));
    }
  }

  covers(register: RegisterId): boolean {
    return register !== NONE && this.ranks[register] < this.limits[this.classOf(register)];
  }

  /** Raises the limit as far as the register. */
  admit(register: RegisterId): void {
    const classId = this.classOf(register);
    this.limits[classId] = Math.max(this.limits[classId], this.ranks[register] + 1);
  }

  /** How many more registers these take. One that is `NONE` counts for more than all. */
  excessOf(registers: Int32Array): number {
    const counts = [...this.limits];
    let missing = 0;
    for (const register of registers) {
      if (register === NONE) missing = this.ranks.length;
      else counts[this.classOf(register)] = Math.max(counts[this.classOf(register)], this.ranks[register] + 1);
    }
    return counts.reduce((sum, count, classId) => sum + count - this.limits[classId], missing);
  }

  private classOf(register: RegisterId): ClassId {
    return this.input.machine.registers[register].classId;
  }
}

/** By class: the most that is live at one point. A constant counts only where an instruction reads it. */
function peakDemands({ machine, problem }: AllocatorInput, lives: Liveness): number[] {
  const changes = machine.classes.map(() => new Int32Array(earlyPoint(problem.instructionCount) + 1));
  const add = (classId: ClassId, from: Point, to: Point): void => {
    changes[classId][from]++;
    changes[classId][to]--;
  };
  for (let value = 0; value < problem.valueCount; value++) {
    for (let range = lives.firstRange(value); range < lives.endRange(value); range++) {
      add(problem.classOf(value), lives.from(range), lives.to(range));
    }
  }
  const lastReaders = new Int32Array(problem.valueCount).fill(NONE);
  for (let operand = 0; operand < problem.operandCount; operand++) {
    const value = problem.valueOf(operand);
    if (!problem.valueIs(value, ValueTrait.Rematerialisable) || problem.isDef(operand)) continue;
    const at = problem.flow.instructionOf(operand);
    if (problem.constraintOf(operand) === Constraint.State || lastReaders[value] === at) continue;
    if (problem.instructionIs(at, InstructionTrait.Copy) || !problem.flow.isReachable(problem.flow.blockOf(at)))
      continue;
    lastReaders[value] = at;
    add(problem.classOf(value), earlyPoint(at), earlyPoint(at) + (problem.roleOf(operand) === Role.LateUse ? 2 : 1));
  }
  return changes.map((steps) => {
    let demand = 0;
    return steps.reduce((peak, step) => Math.max(peak, (demand += step)), 0);
  });
}
