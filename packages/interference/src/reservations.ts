import {
  type ClassId,
  Constraint,
  type InstructionId,
  InstructionTrait,
  type Machine,
  NONE,
} from '@placement/contracts';
import { type Problem, Registers, type RegisterSet, type RegisterSetColumn, Role } from '@placement/contracts';
import { newIntegers } from '@placement/contracts';

/** What the fixed operands and the clobbers of each instruction keep for themselves, in one class. */
export class Reservations {
  /** For each instruction, how many before it reserve anything, call, or take arguments. The other columns list only those. */
  private readonly rank: Int32Array;
  private readonly early: RegisterSet[] = [];
  private readonly late: RegisterSet[] = [];
  /** A segment tree of unions: node `n` joins `2n` and `2n + 1`, and the second half holds the leaves. */
  private readonly tree: RegisterSetColumn;

  constructor(
    private readonly machine: Machine,
    private readonly problem: Problem,
    private readonly classId: ClassId,
  ) {
    this.rank = newIntegers(problem.instructionCount + 1);
    for (let instruction = 0; instruction < problem.instructionCount; instruction++) {
      this.reserve(instruction);
      this.rank[instruction + 1] = this.early.length;
    }
    const leaves = this.early.length;
    const tree = (this.tree = Registers.column(leaves * 2));
    for (let leaf = 0; leaf < leaves; leaf++) tree[leaves + leaf] = Registers.union(this.early[leaf], this.late[leaf]);
    for (let node = leaves - 1; node > 0; node--) tree[node] = Registers.union(tree[node * 2], tree[node * 2 + 1]);
  }

  atEarlyPoint(instruction: InstructionId): RegisterSet {
    return this.isQuiet(instruction, instruction + 1) ? Registers.none : this.early[this.rank[instruction]];
  }

  atLatePoint(instruction: InstructionId): RegisterSet {
    return this.isQuiet(instruction, instruction + 1) ? Registers.none : this.late[this.rank[instruction]];
  }

  /** Whether nothing from one instruction up to another can cost a value a register. */
  isQuiet(from: InstructionId, to: InstructionId): boolean {
    return this.rank[from] === this.rank[to];
  }

  /** All that is reserved from one instruction up to another. */
  between(from: InstructionId, to: InstructionId): RegisterSet {
    const leaves = this.early.length;
    let reserved = Registers.none;
    for (let low = leaves + this.rank[from], high = leaves + this.rank[to]; low < high; low >>= 1, high >>= 1) {
      if ((low & 1) === 1) reserved = Registers.union(reserved, this.tree[low++]);
      if ((high & 1) === 1) reserved = Registers.union(reserved, this.tree[--high]);
    }
    return reserved;
  }

  private reserve(instruction: InstructionId): void {
    const { machine, problem, classId } = this;
    let early = Registers.none;
    let late = Registers.none;
    for (
      let operand = problem.firstOperand(instruction), end = problem.endOperand(instruction);
      operand < end;
      operand++
    ) {
      const constraint = problem.constraintOf(operand);
      if (constraint !== Constraint.Fixed && constraint !== Constraint.Tied) continue;
      const register = problem.fixedRegisterOf(instruction, operand);
      if (register === NONE || machine.registers[register].classId !== classId) continue;
      if (problem.roleOf(operand) !== Role.Def) early = Registers.with(early, register);
      if (problem.roleOf(operand) !== Role.Use) late = Registers.with(late, register);
    }
    for (let index = 0; index < problem.clobberCount(instruction); index++) {
      const register = problem.clobberOf(instruction, index);
      if (machine.registers[register].classId === classId) late = Registers.with(late, register);
    }
    const isMarked = problem.instructionIs(instruction, InstructionTrait.Call | InstructionTrait.ArgumentPoint);
    if (!isMarked && Registers.isEmpty(Registers.union(early, late))) return;
    this.early.push(early);
    this.late.push(late);
  }
}
