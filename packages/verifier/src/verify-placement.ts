/**
 * The first net. It derives liveness for itself, and sweeps the function from top to bottom with a table of what each
 * register and slot holds. It judges the allocator alone: what the rewriter makes of a Placement is the second net's.
 */
import { type BlockId, Constraint, earlyPoint, instructionAt, type InstructionId } from '@placement/contracts';
import { InstructionTrait, isRegister, latePoint, type Machine, NONE, type Place } from '@placement/contracts';
import { type Placement, type Point, type Problem, type RegisterId, REMAT, Role, STACK } from '@placement/contracts';
import { newIntegers, type OperandId, type SlotId, type ValueId, ValueTrait } from '@placement/contracts';
import { EventLog } from './history.js';
import { RangeBoundaries } from './live-ranges.js';
import { Occupancy } from './occupancy.js';
import { Chain } from './records.js';
import { describeLocation, registerFault, reject } from './rejection.js';

/**
 * Throws an `AllocationError` of kind `rejected` unless each live value has a place that keeps it safe.
 * Its arguments must be valid, and the Placement's slots already chosen.
 */
export function verifyPlacement(machine: Machine, problem: Problem, placement: Placement): void {
  const sweep = new PlacementSweep(machine, problem, placement);
  for (let block = 0; block < problem.blockCount; block++) sweep.sweepBlock(block);
}

/** Renames the slots in use to places that follow the registers, and gives the number of places. */
function numberSlots(valueSlots: Int32Array, registerCount: number): number {
  const placeOfSlot = new Map<SlotId, number>();
  for (let value = 0; value < valueSlots.length; value++) {
    const slot = valueSlots[value];
    if (slot === NONE) continue;
    valueSlots[value] = placeOfSlot.get(slot) ?? registerCount + placeOfSlot.size;
    placeOfSlot.set(slot, valueSlots[value]);
  }
  return registerCount + placeOfSlot.size;
}

/** For each instruction, an event caused by each value that changes its segment there. */
function findCuts(problem: Problem, placement: Placement): EventLog | undefined {
  const count = placement.columns.segmentFrom.length - problem.valueCount;
  if (count === 0) return undefined;
  const cuts = new EventLog(problem.instructionCount, count);
  for (let value = problem.valueCount - 1; value >= 0; value--) {
    for (let segment = placement.firstSegment(value) + 1; segment < placement.endSegment(value); segment++) {
      cuts.add(placement.from(segment), 0, value);
    }
  }
  return cuts;
}

/** The place of a value that isn't live. */
const DEAD: Place = REMAT - 1;

class PlacementSweep {
  private readonly boundaries: RangeBoundaries;
  /** Its places are the registers, and then the slots in use. */
  private readonly occupancy: Occupancy;
  private readonly places: Int32Array;
  private readonly slotPlaces: Int32Array;
  /** For each place that is a slot, the first value that has lived in it. */
  private readonly firstTenants: Int32Array;
  private readonly cuts: EventLog | undefined;

  constructor(
    private readonly machine: Machine,
    private readonly problem: Problem,
    private readonly placement: Placement,
  ) {
    const registerCount = machine.registers.length;
    this.boundaries = new RangeBoundaries(problem);
    this.places = newIntegers(problem.valueCount).fill(DEAD);
    this.slotPlaces = placement.columns.valueSlot.slice();
    this.firstTenants = newIntegers(numberSlots(this.slotPlaces, registerCount)).fill(NONE);
    this.cuts = findCuts(problem, placement);
    this.occupancy = new Occupancy(problem, this.firstTenants.length, (place) =>
      place < registerCount ? describeLocation(machine, place) : `slot ${placement.slotOf(this.firstTenants[place])}`,
    );
  }

  sweepBlock(block: BlockId): void {
    const { problem, boundaries, cuts } = this;
    const first = problem.firstInstruction(block);
    const end = problem.endInstruction(block);
    const { instructionTraits, instructionClobberStart, instructionOperandStart, operandRole } = problem.columns;
    const hasClobbers = instructionClobberStart[first] < instructionClobberStart[end];
    let operand = instructionOperandStart[first];
    for (let at = first; at < end; at++) {
      const early = earlyPoint(at);
      const late = latePoint(at);
      if (boundaries.firstClosing(early) !== Chain.End) this.closeRanges(early);
      if (cuts !== undefined && cuts.lastOf(at) !== Chain.End) this.changeSegments(cuts, at);
      if (at === first) this.occupancy.startBlock(early);
      if (boundaries.firstOpening(early) !== Chain.End) this.openRanges(early);
      if (boundaries.firstClosing(late) !== Chain.End) this.closeRanges(late);
      // Between the two points the registers hold what lives through the instruction, its late uses and early defs.
      if (hasClobbers) this.checkClobbers(at);
      for (const endOperand = instructionOperandStart[at + 1]; operand < endOperand; operand++) {
        if (operandRole[operand] >= Role.Def && problem.constraintOf(operand) !== Constraint.Register)
          this.checkDef(at, operand);
      }
      if ((instructionTraits[at] & InstructionTrait.Call) !== 0) this.checkCall(at);
      if (boundaries.firstOpening(late) !== Chain.End) this.openRanges(late);
    }
  }

  private closeRanges(point: Point): void {
    const { boundaries, occupancy, places, slotPlaces } = this;
    for (let boundary = boundaries.firstClosing(point); boundary !== Chain.End; boundary = boundaries.next(boundary)) {
      const value = boundaries.valueOf(boundary);
      const place = places[value];
      if (isRegister(place)) occupancy.leave(place, value);
      if (slotPlaces[value] !== NONE) occupancy.leave(slotPlaces[value], value);
      places[value] = DEAD;
    }
  }

  private openRanges(point: Point): void {
    const { boundaries } = this;
    for (let boundary = boundaries.firstOpening(point); boundary !== Chain.End; boundary = boundaries.next(boundary)) {
      const value = boundaries.valueOf(boundary);
      this.takePlace(value, point);
      if (this.slotPlaces[value] !== NONE) this.takeSlot(value, point);
    }
  }

  /** All at once, so that two values may exchange their registers. */
  private changeSegments(cuts: EventLog, instruction: InstructionId): void {
    for (let cut = cuts.lastOf(instruction); cut !== Chain.End; cut = cuts.previous(cut)) {
      const value = cuts.causeOf(cut);
      if (isRegister(this.places[value])) this.occupancy.leave(this.places[value], value);
    }
    for (let cut = cuts.lastOf(instruction); cut !== Chain.End; cut = cuts.previous(cut)) {
      const value = cuts.causeOf(cut);
      if (this.places[value] !== DEAD) this.takePlace(value, earlyPoint(instruction));
    }
  }

  private takePlace(value: ValueId, point: Point): void {
    const place = this.placement.placeAt(value, instructionAt(point));
    const fault = this.placeFault(value, place);
    if (fault !== undefined)
      reject(this.problem, instructionAt(point), `${this.problem.describeValue(value)} ${fault}`);
    this.places[value] = place;
    if (isRegister(place)) this.occupancy.enter(place, value, point);
  }

  private placeFault(value: ValueId, place: Place): string | undefined {
    const { machine, problem } = this;
    if (place === STACK) return this.slotPlaces[value] === NONE ? 'is on the stack, but has no slot' : undefined;
    if (problem.valueIs(value, ValueTrait.MemoryBound)) return 'is bound to memory, but is not on the stack';
    if (place === REMAT)
      return problem.valueIs(value, ValueTrait.Rematerialisable) ? undefined : 'cannot be rematerialised';
    const fault = registerFault(machine, place, problem.classOf(value));
    return fault && `is in ${describeLocation(machine, place)}, ${fault}`;
  }

  private takeSlot(value: ValueId, point: Point): void {
    const { problem } = this;
    const place = this.slotPlaces[value];
    const tenant = this.firstTenants[place];
    if (tenant === NONE) {
      this.firstTenants[place] = value;
    } else if (tenant !== value && (this.needsOwnSlot(value) || this.needsOwnSlot(tenant))) {
      const [owner, other] = this.needsOwnSlot(value) ? [value, tenant] : [tenant, value];
      const sharing = `shares slot ${this.placement.slotOf(value)} with ${problem.describeValue(other)}`;
      reject(problem, instructionAt(point), `${problem.describeValue(owner)} needs a slot of its own, but ${sharing}`);
    }
    this.occupancy.enter(place, value, point);
  }

  private needsOwnSlot(value: ValueId): boolean {
    return this.problem.valueIs(value, ValueTrait.MemoryBound) || this.problem.frameObjectOf(value) !== NONE;
  }

  private checkClobbers(instruction: InstructionId): void {
    const { problem } = this;
    for (let index = 0; index < problem.clobberCount(instruction); index++) {
      this.requireVacant(instruction, problem.clobberOf(instruction, index), NONE);
    }
  }

  private checkDef(instruction: InstructionId, def: OperandId): void {
    const register = this.problem.fixedRegisterOf(instruction, def);
    if (register !== NONE) this.requireVacant(instruction, register, this.problem.valueOf(def));
  }

  private checkCall(call: InstructionId): void {
    const { problem, occupancy } = this;
    const { registers } = this.machine;
    for (let register = registers.length - 1; register >= 0; register--) {
      const value = occupancy.occupantOf(register);
      if (value !== NONE && registers[register].savedSize < problem.sizeOf(value))
        this.requireVacant(call, register, NONE);
    }
  }

  private requireVacant(instruction: InstructionId, register: RegisterId, writer: ValueId): void {
    const { problem } = this;
    const value = this.occupancy.occupantOf(register);
    if (value === NONE) return;
    for (let operand = problem.firstOperand(instruction); operand < problem.endOperand(instruction); operand++) {
      if (problem.isDef(operand) && problem.valueOf(operand) === value) return;
    }
    const cause =
      writer === NONE ? 'the instruction clobbers' : `the def of ${problem.describeValue(writer)} is fixed to`;
    const where = describeLocation(this.machine, register);
    reject(problem, instruction, `${problem.describeValue(value)} stays live in ${where}, which ${cause}`);
  }
}
