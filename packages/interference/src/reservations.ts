import { type ClassId, Constraint, type InstructionId, InstructionTrait, type Machine } from '@placement/contracts';
import { newIntegers, NONE, type Problem, type RegisterId, Registers, Role } from '@placement/contracts';
import type { RegisterSet, RegisterSetColumn } from '@placement/contracts';

/** An instruction that reserves a register, calls or takes arguments. No other can cost a value a register. */
export type Site = number & { readonly idOf?: 'site' };

const CALLING = InstructionTrait.Call | InstructionTrait.ArgumentPoint;

/** What the fixed operands and the clobbers of each instruction keep for themselves, with all that overlaps it. */
export class Reservations {
  readonly siteCount: number;
  /** For each instruction, how many sites come before it. */
  readonly sitesBefore: Int32Array;
  /** By site. */
  readonly instructions: Int32Array;
  /** For each site, how many before it call, and how many take arguments. */
  private readonly counts: Int32Array;
  /** By class. One in which nothing is reserved has none. */
  private readonly tables: (ReservedSets | undefined)[];

  constructor(
    private readonly machine: Machine,
    private readonly problem: Problem,
  ) {
    this.sitesBefore = newIntegers(problem.instructionCount + 1);
    this.instructions = newIntegers(problem.instructionCount);
    this.siteCount = this.findSites();
    this.counts = newIntegers((this.siteCount + 1) * 2);
    this.tables = new Array<ReservedSets | undefined>(machine.classes.length);
    for (let site = 0; site < this.siteCount; site++) this.reserveAt(site);
    for (let classId = 0; classId < this.tables.length; classId++) this.tables[classId]?.sumUp();
  }

  setsOf(classId: ClassId): ReservedSets | undefined {
    return this.tables[classId];
  }

  /** Which of `Call` and `ArgumentPoint` the sites from one up to another have. */
  traitsBetween(from: Site, to: Site): InstructionTrait {
    const { counts } = this;
    const calls = counts[from * 2] < counts[to * 2] ? InstructionTrait.Call : 0;
    return calls | (counts[from * 2 + 1] < counts[to * 2 + 1] ? InstructionTrait.ArgumentPoint : 0);
  }

  private findSites(): number {
    const { sitesBefore, instructions } = this;
    const { operandConstraint, instructionTraits, instructionClobberStart } = this.problem.columns;
    const { operandInstruction } = this.problem.flow;
    for (let operand = 0; operand < operandConstraint.length; operand++) {
      if (operandConstraint[operand] === Constraint.Fixed) sitesBefore[operandInstruction[operand]] = 1;
    }
    let count = 0;
    for (let at = 0; at < instructions.length; at++) {
      const clobbers = instructionClobberStart[at + 1] - instructionClobberStart[at];
      const reasons = sitesBefore[at] | clobbers | (instructionTraits[at] & CALLING);
      sitesBefore[at] = count;
      if (reasons !== 0) instructions[count++] = at;
    }
    return (sitesBefore[instructions.length] = count);
  }

  private reserveAt(site: Site): void {
    const { problem, counts } = this;
    const at: InstructionId = this.instructions[site];
    counts[site * 2 + 2] = counts[site * 2] + (problem.instructionIs(at, InstructionTrait.Call) ? 1 : 0);
    counts[site * 2 + 3] = counts[site * 2 + 1] + (problem.instructionIs(at, InstructionTrait.ArgumentPoint) ? 1 : 0);
    for (let operand = problem.firstOperand(at), end = problem.endOperand(at); operand < end; operand++) {
      const register = problem.fixedRegisterOf(at, operand);
      if (register !== NONE) this.reserve(site, register, problem.roleOf(operand));
    }
    for (let index = problem.clobberCount(at) - 1; index >= 0; index--) {
      this.reserve(site, problem.clobberOf(at, index), Role.Def);
    }
  }

  private reserve(site: Site, register: RegisterId, role: Role): void {
    const { machine } = this;
    const { aliases } = machine.registers[register];
    for (let index = 0; index < aliases.length; index++) {
      const { classId } = machine.registers[aliases[index]];
      (this.tables[classId] ??= new ReservedSets(machine, this.siteCount)).reserve(site, aliases[index], role);
    }
  }
}

/** The registers of one class that each site reserves. */
export class ReservedSets {
  /** Rows by site: the early point, the late one, and then row `k` + 2 with the union of the 2 ** `k` sites from it on. */
  private readonly rows: RegisterSetColumn;

  constructor(
    machine: Machine,
    private readonly siteCount: number,
  ) {
    this.rows = Registers.column(siteCount * (34 - Math.clz32(siteCount)), machine);
  }

  atEarlyPoint(site: Site): RegisterSet {
    return this.rows[site];
  }

  atLatePoint(site: Site): RegisterSet {
    return this.rows[this.siteCount + site];
  }

  /** All that is reserved from one site up to a later one. Two runs of one length cover them. */
  between(from: Site, to: Site): RegisterSet {
    const level = 31 - Math.clz32(to - from);
    const row = (level + 2) * this.siteCount;
    return Registers.union(this.rows[row + from], this.rows[row + to - (1 << level)]);
  }

  reserve(site: Site, register: RegisterId, role: Role): void {
    const { rows, siteCount } = this;
    if (role !== Role.Def) rows[site] = Registers.with(rows[site], register);
    if (role !== Role.Use) rows[siteCount + site] = Registers.with(rows[siteCount + site], register);
  }

  sumUp(): void {
    const { rows, siteCount } = this;
    const { union } = Registers;
    for (let site = 0; site < siteCount; site++) rows[siteCount * 2 + site] = union(rows[site], rows[siteCount + site]);
    for (let half = 1, row = siteCount * 2; half * 2 <= siteCount; half *= 2, row += siteCount) {
      const end = row + siteCount - half * 2;
      for (let cell = row; cell <= end; cell++) rows[cell + siteCount] = union(rows[cell], rows[cell + half]);
    }
  }
}
