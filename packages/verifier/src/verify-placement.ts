/**
 * The first net. It derives liveness for itself, and sweeps the function from bottom to top with a table of what each
 * register and slot holds. It judges the allocator alone: what the rewriter makes of a Placement is the second net's.
 */
import { type BlockId, Constraint, earlyPoint, type InstructionId } from '@placement/contracts';
import { InstructionTrait, isRegister, latePoint, type Machine, NONE, type Place } from '@placement/contracts';
import { type Placement, type Point, type Problem, type RegisterId, REMAT, Role, STACK } from '@placement/contracts';
import {
  newIntegers,
  type OperandId,
  type SetId,
  SetPool,
  type SlotId,
  type ValueId,
  ValueTrait,
} from '@placement/contracts';
import { EarliestFault } from './earliest-fault.js';
import { EventLog } from './history.js';
import { LiveBlocks } from './live-blocks.js';
import { Occupancy } from './occupancy.js';
import { Chain } from './records.js';
import { admittedClasses, describeLocation, registerFault, reject } from './rejection.js';

/**
 * Throws an `AllocationError` of kind `rejected` unless each live value has a place that keeps it safe.
 * Its arguments must be valid, and the Placement's slots already chosen.
 */
export function verifyPlacement(machine: Machine, problem: Problem, placement: Placement): void {
  const sweep = new PlacementSweep(machine, problem, placement);
  for (let block = problem.blockCount - 1; block >= 0; block--) sweep.sweepBlock(block);
  sweep.fault.report();
}

/** Gives each value's slot a place that follows the registers, and gives the number of places. 0 stands for no slot. */
function numberSlots(valueSlot: Int32Array, slotPlaces: Int32Array, registerCount: number): number {
  let placeOfSlot: Map<SlotId, number> | undefined;
  for (let value = 0; value < valueSlot.length; value++) {
    const slot = valueSlot[value];
    if (slot === NONE) continue;
    placeOfSlot ??= new Map();
    slotPlaces[value] = placeOfSlot.get(slot) ?? registerCount + placeOfSlot.size;
    placeOfSlot.set(slot, slotPlaces[value]);
  }
  return registerCount + (placeOfSlot?.size ?? 0);
}

/** For each instruction, an event caused by each value that changes its segment there. */
function findCuts(problem: Problem, placement: Placement): EventLog | undefined {
  const count = placement.columns.segmentFrom.length - problem.valueCount;
  if (count === 0) return undefined;
  const cuts = new EventLog(problem.instructionCount + 1, count);
  for (let value = problem.valueCount - 1; value >= 0; value--) {
    for (let segment = placement.firstSegment(value) + 1; segment < placement.endSegment(value); segment++) {
      cuts.add(placement.from(segment), 0, value);
    }
  }
  return cuts;
}

/** The place of a value that isn't live. */
const DEAD: Place = REMAT - 1;

const NO_SLOT = 0;

/** Going up, a value takes its place at its last read, and leaves it at the write. */
class PlacementSweep {
  readonly fault: EarliestFault;
  private readonly live: LiveBlocks;
  /** Its places are the registers, and then the slots in use. */
  private readonly occupancy: Occupancy;
  private readonly admits: Int32Array;
  private readonly places: Int32Array;
  private readonly slotPlaces: Int32Array;
  /** For each place that is a slot, the first value that was seen in it. */
  private readonly firstTenants: Int32Array;
  private readonly cuts: EventLog | undefined;
  /** What is live into the block below. */
  private below: SetId = SetPool.EMPTY;

  constructor(
    private readonly machine: Machine,
    private readonly problem: Problem,
    private readonly placement: Placement,
  ) {
    const registerCount = machine.registers.length;
    this.fault = new EarliestFault(problem);
    this.live = new LiveBlocks(problem);
    this.admits = admittedClasses(machine);
    this.places = newIntegers(problem.valueCount).fill(DEAD);
    this.slotPlaces = newIntegers(problem.valueCount);
    this.firstTenants = newIntegers(numberSlots(placement.columns.valueSlot, this.slotPlaces, registerCount)).fill(
      NONE,
    );
    this.cuts = findCuts(problem, placement);
    this.occupancy = new Occupancy(problem, this.fault, this.firstTenants.length, (place) =>
      place < registerCount ? describeLocation(machine, place) : `slot ${placement.slotOf(this.firstTenants[place])}`,
    );
  }

  sweepBlock(block: BlockId): void {
    const { problem, places, cuts } = this;
    const { instructionTraits, instructionClobberStart, instructionOperandStart } = problem.columns;
    const { operandRole, operandValue, operandConstraint } = problem.columns;
    const first = problem.firstInstruction(block);
    const last = problem.terminatorOf(block);
    this.crossBorder(block, last);
    if (!problem.flow.isReachable(block)) return;
    this.enterArguments(block, last);
    const hasClobbers = instructionClobberStart[first] < instructionClobberStart[last + 1];
    for (let at = last, end = instructionOperandStart[last + 1]; at >= first; at--) {
      const start = instructionOperandStart[at];
      // Most instructions have at most one operand that is no `Use`, and that is a def which is not fixed.
      const hasDef = start < end && operandRole[start] === Role.Def;
      const firstUse = hasDef ? start + 1 : start;
      let roles: Role = Role.Use;
      for (let operand = firstUse; operand < end; operand++) roles |= operandRole[operand];
      if (roles !== Role.Use) this.passLatePoint(at, start, end);
      else if (hasDef) {
        const value = operandValue[start];
        if (places[value] === DEAD) this.enter(value, at);
        this.leave(value, latePoint(at));
        if (operandConstraint[start] !== Constraint.Register) this.checkDef(at, start);
      }
      // Between the two points the registers hold what lives through the instruction, its late uses and early defs.
      if (hasClobbers) this.checkClobbers(at);
      if ((instructionTraits[at] & InstructionTrait.Call) !== 0) this.checkCall(at);
      for (let operand = firstUse; operand < end; operand++) {
        const value = operandValue[operand];
        if (places[value] === DEAD && operandRole[operand] === Role.Use) this.enter(value, at);
      }
      if (at === first) this.enterParameters(block, first);
      if (roles !== Role.Use) this.leaveAll(Role.EarlyDef, start, end, earlyPoint(at));
      if (cuts !== undefined && at > first && cuts.lastOf(at) !== Chain.End) this.changeSegments(cuts, at);
      end = start;
    }
    this.leaveParameters(block, first);
    this.occupancy.startBlock(earlyPoint(first));
  }

  /** Goes from the start of the block below to the end of this one. */
  private crossBorder(block: BlockId, last: InstructionId): void {
    const { pool, values, atStart, atEnd } = this.live;
    const { differing } = pool;
    const { cuts } = this;
    const count = pool.compare(this.below, atEnd[block]);
    this.below = atStart[block];
    for (let index = 0; index < count; index++) {
      if (differing[index] >= 0) this.leave(values[differing[index]], earlyPoint(last + 1));
    }
    if (cuts !== undefined && cuts.lastOf(last + 1) !== Chain.End) this.changeSegments(cuts, last + 1);
    for (let index = 0; index < count; index++) if (differing[index] < 0) this.enter(values[~differing[index]], last);
  }

  private enterArguments(block: BlockId, last: InstructionId): void {
    const { problem, places } = this;
    const { edgeArgumentStart, argumentValue } = problem.columns;
    const end = edgeArgumentStart[problem.endEdge(block)];
    for (let argument = edgeArgumentStart[problem.firstEdge(block)]; argument < end; argument++) {
      if (places[argumentValue[argument]] === DEAD) this.enter(argumentValue[argument], last);
    }
  }

  /** A dead parameter takes its place too. */
  private enterParameters(block: BlockId, first: InstructionId): void {
    const { problem, places } = this;
    for (let index = problem.parameterCount(block) - 1; index >= 0; index--) {
      if (places[problem.parameterOf(block, index)] === DEAD) this.enter(problem.parameterOf(block, index), first);
    }
  }

  private leaveParameters(block: BlockId, first: InstructionId): void {
    const { problem } = this;
    for (let index = problem.parameterCount(block) - 1; index >= 0; index--) {
      this.leave(problem.parameterOf(block, index), earlyPoint(first));
    }
  }

  private passLatePoint(at: InstructionId, start: OperandId, end: OperandId): void {
    const { problem, places } = this;
    for (let operand = start; operand < end; operand++) {
      const value = problem.valueOf(operand);
      if (problem.roleOf(operand) !== Role.Use && places[value] === DEAD) this.enter(value, at);
    }
    this.leaveAll(Role.Def, start, end, latePoint(at));
    for (let operand = start; operand < end; operand++) if (problem.isDef(operand)) this.checkDef(at, operand);
  }

  private leaveAll(role: Role, start: OperandId, end: OperandId, point: Point): void {
    const { problem } = this;
    for (let operand = start; operand < end; operand++) {
      if (problem.roleOf(operand) === role) this.leave(problem.valueOf(operand), point);
    }
  }

  private enter(value: ValueId, at: InstructionId): void {
    this.takePlace(value, at);
    if (this.slotPlaces[value] !== NO_SLOT) this.takeSlot(value, at);
  }

  private leave(value: ValueId, point: Point): void {
    const { occupancy, places, slotPlaces } = this;
    const place = places[value];
    if (isRegister(place)) occupancy.leave(place, value, point);
    if (slotPlaces[value] !== NO_SLOT && place !== DEAD) occupancy.leave(slotPlaces[value], value, point);
    places[value] = DEAD;
  }

  /** All at once, so that two values may exchange their registers. */
  private changeSegments(cuts: EventLog, instruction: InstructionId): void {
    for (let cut = cuts.lastOf(instruction); cut !== Chain.End; cut = cuts.previous(cut)) {
      const value = cuts.causeOf(cut);
      if (isRegister(this.places[value])) this.occupancy.leave(this.places[value], value, earlyPoint(instruction));
    }
    for (let cut = cuts.lastOf(instruction); cut !== Chain.End; cut = cuts.previous(cut)) {
      const value = cuts.causeOf(cut);
      if (this.places[value] !== DEAD) this.takePlace(value, instruction - 1);
    }
  }

  private takePlace(value: ValueId, at: InstructionId): void {
    const { problem, placement } = this;
    const place = this.cuts === undefined ? placement.columns.segmentPlace[value] : placement.placeAt(value, at);
    const { valueClass, valueTraits } = problem.columns;
    const isPlain = isRegister(place) && this.admits[place] === valueClass[value] && valueTraits[value] === 0;
    if (!isPlain) this.checkPlace(value, place, at);
    this.places[value] = place;
    if (!isRegister(place)) return;
    this.occupancy.enter(place, value);
    if (this.machine.hasOverlap) this.checkAliases(value, place, at);
  }

  /** Even equal values can't share units under two names. */
  private checkAliases(value: ValueId, register: RegisterId, at: InstructionId): void {
    const { machine, problem } = this;
    const { aliases } = machine.registers[register];
    for (let index = 0; index < aliases.length; index++) {
      const other = this.occupancy.occupantOf(aliases[index]);
      if (other === NONE || aliases[index] === register) continue;
      const one = `${problem.describeValue(value)} in ${describeLocation(machine, register)}`;
      const rival = `${problem.describeValue(other)} in ${describeLocation(machine, aliases[index])}`;
      this.fault.note(at, `${one} and ${rival} are both live, but those registers overlap`);
    }
  }

  private checkPlace(value: ValueId, place: Place, at: InstructionId): void {
    const fault = this.placeFault(value, place);
    if (fault !== undefined) reject(this.problem, at, `${this.problem.describeValue(value)} ${fault}`);
  }

  private placeFault(value: ValueId, place: Place): string | undefined {
    const { machine, problem } = this;
    const { spillable, name } = machine.classes[problem.classOf(value)];
    if (problem.valueIs(value, ValueTrait.Pinned)) {
      return isRegister(place) ? 'is pinned to a reserved register, but is given another' : undefined;
    }
    if (place === STACK && !spillable) return `is on the stack, but class ${name} cannot be spilled`;
    if (place === STACK) return this.slotPlaces[value] === NO_SLOT ? 'is on the stack, but has no slot' : undefined;
    if (problem.valueIs(value, ValueTrait.MemoryBound)) return 'is bound to memory, but is not on the stack';
    if (place === REMAT)
      return problem.valueIs(value, ValueTrait.Rematerialisable) ? undefined : 'cannot be rematerialised';
    if (this.admits[place] === problem.classOf(value)) return undefined;
    return `is in ${describeLocation(machine, place)}, ${registerFault(machine, place, problem.classOf(value))}`;
  }

  private takeSlot(value: ValueId, at: InstructionId): void {
    const { problem } = this;
    const place = this.slotPlaces[value];
    const tenant = this.firstTenants[place];
    if (tenant === NONE) {
      this.firstTenants[place] = value;
    } else if (tenant !== value && (this.needsOwnSlot(value) || this.needsOwnSlot(tenant))) {
      const [owner, other] = this.needsOwnSlot(value) ? [value, tenant] : [tenant, value];
      const sharing = `shares slot ${this.placement.slotOf(value)} with ${problem.describeValue(other)}`;
      reject(problem, at, `${problem.describeValue(owner)} needs a slot of its own, but ${sharing}`);
    }
    this.occupancy.enter(place, value);
  }

  private needsOwnSlot(value: ValueId): boolean {
    return this.problem.valueIs(value, ValueTrait.MemoryBound) || this.problem.frameObjectOf(value) !== NONE;
  }

  private checkClobbers(instruction: InstructionId): void {
    const { problem } = this;
    for (let index = 0; index < problem.clobberCount(instruction); index++) {
      this.requireAliasesVacant(instruction, problem.clobberOf(instruction, index), NONE);
    }
  }

  private checkDef(instruction: InstructionId, def: OperandId): void {
    const register = this.problem.fixedRegisterOf(instruction, def);
    if (register !== NONE) this.requireAliasesVacant(instruction, register, this.problem.valueOf(def));
  }

  private checkCall(call: InstructionId): void {
    const { problem, occupancy } = this;
    const { registers } = this.machine;
    for (let register = registers.length - 1; register >= 0; register--) {
      const value = occupancy.occupantOf(register);
      if (value !== NONE && registers[register].savedSize < problem.sizeOf(value))
        this.requireVacant(call, register, register, NONE);
    }
  }

  private requireAliasesVacant(instruction: InstructionId, written: RegisterId, writer: ValueId): void {
    const { aliases } = this.machine.registers[written];
    for (let index = 0; index < aliases.length; index++)
      this.requireVacant(instruction, aliases[index], written, writer);
  }

  private requireVacant(instruction: InstructionId, register: RegisterId, written: RegisterId, writer: ValueId): void {
    const { problem } = this;
    const value = this.occupancy.occupantOf(register);
    if (value === NONE) return;
    for (let operand = problem.firstOperand(instruction); operand < problem.endOperand(instruction); operand++) {
      if (problem.isDef(operand) && problem.valueOf(operand) === value) return;
    }
    const cause =
      writer === NONE ? 'the instruction clobbers' : `the def of ${problem.describeValue(writer)} is fixed to`;
    const overlap = written === register ? '' : `, and so overlaps ${describeLocation(this.machine, written)}`;
    const where = describeLocation(this.machine, register) + overlap;
    this.fault.note(instruction, `${problem.describeValue(value)} stays live in ${where}, which ${cause}`);
  }
}
