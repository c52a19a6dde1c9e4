import { Constraint, earlyPoint, type InstructionId, InstructionTrait, type Liveness } from '@placement/contracts';
import { type Machine, type Masks, newBytes, NONE, type Problem, Registers } from '@placement/contracts';
import { type RegisterSet, type RegisterSetColumn, type ValueId, ValueTrait } from '@placement/contracts';
import { Geometry } from './geometry.js';
import { noteMachine } from './known-machines.js';
import { Reservations, type Site } from './reservations.js';
import { Stops } from './stops.js';
import { isTemporary, roomForTemporary } from './temporaries.js';

/**
 * Derives the registers that each value may take from the Machine and the Problem's reservations. A value loses:
 *
 * - what is reserved at an instruction that it lives through, but for the register that it is itself fixed to there;
 * - what a call that it lives through would destroy;
 * - what is reserved at the point where it is a free operand, since the rewriter would have to move it aside.
 *
 * A temporary that this leaves with nothing may take what its instruction clobbers.
 */
export function admissionMasks(machine: Machine, problem: Problem, liveness: Liveness): Masks {
  noteMachine(liveness, machine);
  return new AdmissionMasks(machine, problem, liveness);
}

const NEVER_IN_REGISTERS = ValueTrait.MemoryBound | ValueTrait.Pinned;

class AdmissionMasks implements Masks {
  private readonly reservations: Reservations;
  private readonly stops: Stops;
  private readonly geometry: Geometry;
  private readonly isCallCrossed: Uint8Array;
  private readonly whole: RegisterSetColumn;
  private readonly pools: RegisterSetColumn;
  private readInPlace: Uint8Array | undefined = undefined;
  /** What the value of the latest `survey` lives through. */
  private crossed = InstructionTrait.None;

  constructor(
    private readonly machine: Machine,
    private readonly problem: Problem,
    private readonly liveness: Liveness,
  ) {
    this.reservations = new Reservations(machine, problem);
    this.stops = new Stops(machine, problem, liveness, this.reservations);
    this.geometry = Geometry.of(machine);
    this.whole = Registers.column(problem.valueCount, machine);
    this.pools = Registers.column(problem.valueCount, machine);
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
    if (problem.valueIs(value, NEVER_IN_REGISTERS)) return Registers.none;
    const { sitesBefore } = this.reservations;
    const first = sitesBefore[from];
    const end = sitesBefore[Math.min(to, problem.instructionCount)];
    const { allocatable } = machine.classes[problem.classOf(value)];
    if (first >= end) return allocatable;
    const range = this.liveness.rangeReaching(value, earlyPoint(from));
    return Registers.subtract(allocatable, this.survey(value, first, end, range, this.stops.firstFrom(value, first)));
  }

  private derive(value: ValueId): void {
    const { problem, stops, geometry } = this;
    const { id, allocatable, spillable } = this.machine.classes[problem.classOf(value)];
    const firstStop = stops.start[value];
    const lost = this.survey(value, 0, this.reservations.siteCount, this.liveness.firstRange(value), firstStop);
    let whole = Registers.subtract(allocatable, lost);
    if (Registers.isEmpty(whole) && isTemporary(problem, this.liveness, value))
      whole = roomForTemporary(this.machine, problem, value);
    else if ((this.crossed & InstructionTrait.Call) !== 0) this.isCallCrossed[value] = 1;
    if (problem.valueIs(value, NEVER_IN_REGISTERS)) return;
    this.whole[value] = whole;
    if (problem.valueIs(value, ValueTrait.Rematerialisable) && this.isOnlyMoved(value)) return;
    if (!spillable) {
      this.pools[value] = whole;
      return;
    }
    let unpooled = geometry.scratchShared[id];
    if ((this.crossed & InstructionTrait.ArgumentPoint) !== 0 || this.isBoundAtEntry(value)) {
      let staging = geometry.argumentStaging[id];
      for (let stop = firstStop; stop < stops.start[value + 1]; stop++) {
        if (stops.fixed[stop] !== NONE) staging = Registers.without(staging, stops.fixed[stop]);
      }
      unpooled = Registers.union(unpooled, staging);
    }
    this.pools[value] = Registers.subtract(whole, unpooled);
  }

  /** What the value loses from one site up to another. Its ranges and its stops are read from these on. */
  private survey(value: ValueId, from: Site, to: Site, firstRange: number, firstStop: number): RegisterSet {
    const { problem, liveness, reservations } = this;
    const { sitesBefore } = reservations;
    const { sites, losses, fixed, start } = this.stops;
    const sets = reservations.setsOf(problem.classOf(value));
    const endStop = start[value + 1];
    let lost = Registers.none;
    let crossed = InstructionTrait.None;
    let stop = firstStop;
    for (let range = firstRange, endRange = liveness.endRange(value); range < endRange; range++) {
      let first = Math.max(from, sitesBefore[liveness.firstCrossed(range)]);
      const end = Math.min(to, sitesBefore[liveness.endCrossed(range)]);
      if (first >= to) break;
      if (first >= end) continue;
      crossed |= reservations.traitsBetween(first, end);
      if (sets === undefined) continue;
      for (; stop < endStop && sites[stop] < end; stop++) {
        lost = Registers.union(lost, losses[stop]);
        if (fixed[stop] === NONE || sites[stop] < first) continue;
        // Where it is fixed itself, its stop says all that it loses.
        if (first < sites[stop]) lost = Registers.union(lost, sets.between(first, sites[stop]));
        first = sites[stop] + 1;
      }
      if (first < end) lost = Registers.union(lost, sets.between(first, end));
    }
    for (; stop < endStop && sites[stop] < to; stop++) lost = Registers.union(lost, losses[stop]);
    this.crossed = crossed;
    if ((crossed & InstructionTrait.Call) === 0) return lost;
    return Registers.union(lost, this.machine.clobberedByCall(problem.classOf(value), problem.sizeOf(value)));
  }

  private isBoundAtEntry(value: ValueId): boolean {
    const { start, sites, fixed } = this.stops;
    const stop = start[value];
    return stop < start[value + 1] && this.reservations.instructions[sites[stop]] === 0 && fixed[stop] !== NONE;
  }

  /** Then a register of its own gains nothing: the def can as well be repeated where each move would go. */
  private isOnlyMoved(value: ValueId): boolean {
    return (this.readInPlace ??= markReadInPlace(this.problem))[value] === 0;
  }
}

/** Marks the values that some instruction with code can read wherever they are. */
function markReadInPlace(problem: Problem): Uint8Array {
  const marks = newBytes(problem.valueCount);
  for (let operand = 0; operand < problem.operandCount; operand++) {
    const constraint = problem.constraintOf(operand);
    if (problem.isDef(operand) || constraint === Constraint.Fixed || constraint === Constraint.State) continue;
    if (!problem.instructionIs(problem.flow.instructionOf(operand), InstructionTrait.Copy))
      marks[problem.valueOf(operand)] = 1;
  }
  return marks;
}
