import { Constraint, earlyPoint, type InstructionId, InstructionTrait, type Liveness } from '@placement/contracts';
import { type Machine, type Masks, NONE, type OperandId, type Problem, Registers } from '@placement/contracts';
import { type RegisterSet, type RegisterSetColumn, Role, type ValueId, ValueTrait } from '@placement/contracts';
import { type ClassId, instructionAt, newBytes } from '@placement/contracts';
import { TraitIndex } from '@placement/liveness';
import { Reservations } from './reservations.js';

/**
 * Derives the registers that each value may take from the Machine and the Problem's reservations. A value loses:
 *
 * - what is reserved at an instruction that it lives through, but for the register that it is itself fixed to there;
 * - what a call that it lives through would destroy;
 * - what is reserved at the point where it is a free operand, since the rewriter would have to move it aside.
 */
export function admissionMasks(machine: Machine, problem: Problem, liveness: Liveness): Masks {
  return new AdmissionMasks(machine, problem, liveness);
}

class AdmissionMasks implements Masks {
  private readonly reservations: (Reservations | undefined)[];
  private readonly calls: TraitIndex;
  private readonly argumentPoints: TraitIndex;
  private readonly isCallCrossed: Uint8Array;
  private readonly whole: RegisterSetColumn;
  private readonly pools: RegisterSetColumn;

  constructor(
    private readonly machine: Machine,
    private readonly problem: Problem,
    private readonly liveness: Liveness,
  ) {
    this.reservations = new Array<Reservations | undefined>(machine.classes.length).fill(undefined);
    this.calls = new TraitIndex(problem, InstructionTrait.Call);
    this.whole = Registers.column(problem.valueCount);
    this.pools = Registers.column(problem.valueCount);
    this.argumentPoints = new TraitIndex(problem, InstructionTrait.ArgumentPoint);
    this.isCallCrossed = newBytes(problem.valueCount);
    for (let value = 0; value < problem.valueCount; value++) if (liveness.isEverLive(value)) this.derive(value);
  }

  of(value: ValueId): RegisterSet {
    return this.whole[value];
  }

  poolOf(value: ValueId): RegisterSet {
    return this.pools[value];
  }

  crossesCall(value: ValueId): boolean {
    return this.isCallCrossed[value] === 1;
  }

  over(value: ValueId, from: InstructionId, to: InstructionId): RegisterSet {
    const { machine, problem } = this;
    if (problem.valueIs(value, ValueTrait.MemoryBound)) return Registers.none;
    const classId = problem.classOf(value);
    const reservations = this.reservationsOf(classId);
    const { allocatable } = machine.classes[classId];
    if (reservations.isQuiet(from, Math.min(to, problem.instructionCount))) return allocatable;
    const crossesCall = this.crossesCall(value) && this.calls.isCrossedBy(this.liveness, value, from, to);
    const survivors = crossesCall
      ? Registers.subtract(allocatable, machine.clobberedByCall(classId, problem.sizeOf(value)))
      : allocatable;
    return Registers.subtract(survivors, this.lostToReservations(reservations, value, from, to));
  }

  private derive(value: ValueId): void {
    const { problem, liveness } = this;
    const { occurrences } = problem;
    let from = instructionAt(liveness.from(liveness.firstRange(value)));
    let to = instructionAt(liveness.to(liveness.endRange(value) - 1) + 1);
    const count = occurrences.count(value);
    // Operands in unreachable code lie outside its ranges.
    if (count > 0 && problem.flow.reversePostorder.length < problem.blockCount) {
      from = Math.min(from, occurrences.instructionOf(occurrences.operandOf(value, 0)));
      to = Math.max(to, occurrences.instructionOf(occurrences.operandOf(value, count - 1)) + 1);
    }
    const isQuiet = this.reservationsOf(problem.classOf(value)).isQuiet(from, to);
    if (!isQuiet && this.calls.isCrossedBy(liveness, value, from, to)) this.isCallCrossed[value] = 1;
    this.whole[value] = this.over(value, from, to);
    this.pools[value] = this.derivePool(value, isQuiet);
  }

  private reservationsOf(classId: ClassId): Reservations {
    return (this.reservations[classId] ??= new Reservations(this.machine, this.problem, classId));
  }

  private lostToReservations(
    reservations: Reservations,
    value: ValueId,
    from: InstructionId,
    to: InstructionId,
  ): RegisterSet {
    const { problem } = this;
    let lost = Registers.none;
    let passed = from;
    const { occurrences } = problem;
    for (let index = this.firstOccurrence(value, from); index < occurrences.count(value); index++) {
      const operand = occurrences.operandOf(value, index);
      const instruction = occurrences.instructionOf(operand);
      if (instruction >= to) break;
      if (reservations.isQuiet(instruction, instruction + 1)) continue;
      lost = Registers.union(lost, this.lostAsOperand(reservations, instruction, operand));
      if (problem.constraintOf(operand) !== Constraint.Fixed) continue;
      lost = Registers.union(lost, this.lostInPassing(reservations, value, passed, instruction));
      passed = instruction + 1;
    }
    return Registers.union(lost, this.lostInPassing(reservations, value, passed, to));
  }

  private firstOccurrence(value: ValueId, from: InstructionId): number {
    const { occurrences } = this.problem;
    let low = 0;
    for (let high = occurrences.count(value); low < high;) {
      const middle = (low + high) >>> 1;
      if (occurrences.instructionOf(occurrences.operandOf(value, middle)) < from) low = middle + 1;
      else high = middle;
    }
    return low;
  }

  private lostInPassing(
    reservations: Reservations,
    value: ValueId,
    from: InstructionId,
    to: InstructionId,
  ): RegisterSet {
    const { liveness } = this;
    let lost = Registers.none;
    if (from >= to) return lost;
    for (let range = liveness.rangeReaching(value, earlyPoint(from)); range < liveness.endRange(value); range++) {
      const first = Math.max(from, liveness.firstCrossed(range));
      if (first >= to) break;
      lost = Registers.union(lost, reservations.between(first, Math.min(to, liveness.endCrossed(range))));
    }
    return lost;
  }

  private lostAsOperand(reservations: Reservations, instruction: InstructionId, operand: OperandId): RegisterSet {
    const { problem } = this;
    const early = reservations.atEarlyPoint(instruction);
    const late = reservations.atLatePoint(instruction);
    const both = Registers.union(early, late);
    if (Registers.isEmpty(both)) return both;
    const role = problem.roleOf(operand);
    const fixed = problem.fixedRegisterOf(instruction, operand);
    if (fixed === NONE) {
      if (role === Role.Use) return early;
      return role === Role.Def && problem.constraintOf(operand) !== Constraint.Tied ? late : both;
    }
    // One parallel move serves all the fixed operands, so a value that starts or ends here may be anywhere.
    if (role === Role.Def || !this.liveness.crosses(problem.valueOf(operand), instruction)) return Registers.none;
    return role === Role.Use ? Registers.union(Registers.without(early, fixed), late) : Registers.without(both, fixed);
  }

  private derivePool(value: ValueId, isQuiet: boolean): RegisterSet {
    const { problem, liveness } = this;
    if (problem.valueIs(value, ValueTrait.Rematerialisable) && this.isOnlyMoved(value)) return Registers.none;
    const { scratchShared, argumentStaging } = this.machine.classes[problem.classOf(value)];
    const pool = Registers.subtract(this.whole[value], scratchShared);
    if (isQuiet || Registers.isEmpty(Registers.intersect(pool, argumentStaging))) return pool;
    if (!this.isBoundAtEntry(value) && !this.argumentPoints.isCrossedBy(liveness, value)) return pool;
    let lost = argumentStaging;
    for (let index = 0; index < problem.occurrences.count(value); index++) {
      const operand = problem.occurrences.operandOf(value, index);
      if (problem.constraintOf(operand) === Constraint.Fixed) lost = Registers.without(lost, problem.detailOf(operand));
    }
    return Registers.subtract(pool, lost);
  }

  private isBoundAtEntry(value: ValueId): boolean {
    const { problem } = this;
    if (problem.occurrences.count(value) === 0) return false;
    const operand = problem.occurrences.operandOf(value, 0);
    return operand < problem.endOperand(0) && problem.constraintOf(operand) === Constraint.Fixed;
  }

  /** Then a register of its own gains nothing: the def can as well be repeated where each move would go. */
  private isOnlyMoved(value: ValueId): boolean {
    const { problem } = this;
    for (let index = 0; index < problem.occurrences.count(value); index++) {
      const operand = problem.occurrences.operandOf(value, index);
      const constraint = problem.constraintOf(operand);
      if (problem.isDef(operand) || constraint === Constraint.Fixed || constraint === Constraint.State) continue;
      if (!problem.instructionIs(problem.occurrences.instructionOf(operand), InstructionTrait.Copy)) return false;
    }
    return true;
  }
}
