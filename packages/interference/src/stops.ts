import { Constraint, type InstructionId, type Liveness, newIntegers, NONE, type OperandId } from '@placement/contracts';
import { firstAbove, type Problem, type RegisterId, Registers, Role, type ValueId } from '@placement/contracts';
import type { Machine, RegisterSet, RegisterSetColumn } from '@placement/contracts';
import type { Reservations, ReservedSets, Site } from './reservations.js';

/** Each value's operands at sites, in program order. */
export class Stops {
  /** By value. */
  readonly start: Int32Array;
  // By stop.
  readonly sites: Int32Array;
  /** What the value loses by being that operand. */
  readonly losses: RegisterSetColumn;
  /** The register that the operand's own constraint names, or `NONE`. */
  readonly fixed: Int32Array;

  constructor(
    private readonly machine: Machine,
    private readonly problem: Problem,
    private readonly liveness: Liveness,
    reservations: Reservations,
  ) {
    const { instructions, siteCount } = reservations;
    const { operandValue, instructionOperandStart } = problem.columns;
    const start = (this.start = newIntegers(problem.valueCount + 1));
    for (let site = 0; site < siteCount; site++) {
      const end = instructionOperandStart[instructions[site] + 1];
      for (let operand = instructionOperandStart[instructions[site]]; operand < end; operand++) {
        start[operandValue[operand]]++;
      }
    }
    let count = 0;
    for (let value = 0; value < start.length; value++) start[value] = count = (count + start[value]) | 0;
    this.sites = newIntegers(count);
    this.losses = Registers.column(count, machine);
    this.fixed = newIntegers(count);
    for (let site = siteCount - 1; site >= 0; site--) this.addSite(reservations, site);
  }

  /** The value's first stop at this site or a later one. */
  firstFrom(value: ValueId, site: Site): number {
    return firstAbove(this.sites, this.start[value], this.start[value + 1], site - 1);
  }

  private addSite(reservations: Reservations, site: Site): void {
    const { problem } = this;
    const at = reservations.instructions[site];
    for (let operand = problem.endOperand(at) - 1, first = problem.firstOperand(at); operand >= first; operand--) {
      const value = problem.valueOf(operand);
      const stop = --this.start[value];
      const sets = reservations.setsOf(problem.classOf(value));
      this.sites[stop] = site;
      this.fixed[stop] = problem.constraintOf(operand) === Constraint.Fixed ? problem.detailOf(operand) : NONE;
      if (sets !== undefined) this.losses[stop] = this.lossOf(sets, site, at, operand);
    }
  }

  private lossOf(sets: ReservedSets, site: Site, at: InstructionId, operand: OperandId): RegisterSet {
    const { problem } = this;
    const early = sets.atEarlyPoint(site);
    const late = sets.atLatePoint(site);
    const both = Registers.union(early, late);
    const role = problem.roleOf(operand);
    const fixed: RegisterId = problem.fixedRegisterOf(at, operand);
    if (fixed === NONE) {
      if (role === Role.Use) return early;
      return role === Role.Def && problem.constraintOf(operand) !== Constraint.Tied ? late : both;
    }
    // One parallel move serves all the fixed operands, so a value that starts or ends here may be anywhere.
    if (role === Role.Def || !this.liveness.crosses(problem.valueOf(operand), at)) return Registers.none;
    if (role === Role.Use) return Registers.union(Registers.without(early, fixed), late);
    // Nothing can meet such an instruction. Kept out, the value lets the rewriter say so, and no allocator is blamed.
    return role === Role.LateUse && overwrites(this.machine, problem, at, fixed)
      ? both
      : Registers.without(both, fixed);
  }
}

function overwrites(machine: Machine, problem: Problem, at: InstructionId, register: RegisterId): boolean {
  for (let index = 0; index < problem.clobberCount(at); index++) {
    if (machine.overlaps(problem.clobberOf(at, index), register)) return true;
  }
  for (let operand = problem.firstOperand(at); operand < problem.endOperand(at); operand++) {
    const written = problem.isDef(operand) ? problem.fixedRegisterOf(at, operand) : NONE;
    if (written !== NONE && machine.overlaps(written, register)) return true;
  }
  return false;
}
