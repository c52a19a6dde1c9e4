/**
 * Traces a demand, "this location holds this value now", backwards to what meets it on every path.
 *
 *     r1 = load      <- a def of %a in r1: met
 *     spill r1, s0   <- becomes (r1, %a)
 *     call           <- leaves s0 alone
 *     reload s0, r2  <- becomes (s0, %a)
 *     use %a in r2   <- demands (r2, %a)
 *
 * It is the dual of a forward dataflow over sets of values, and accepts the same programs, but it needs no liveness and
 * no state for each block: a demand leaps from one event that concerns it to the one before, and crosses a block whose
 * summary shows no such event without a look inside.
 */
import { type Allocation, type BlockId, earlyPoint, type EditId, type InstructionId } from '@placement/contracts';
import {
  type EdgeId,
  InstructionTrait,
  isRegister,
  latePoint,
  type Location,
  type Machine,
  NONE,
} from '@placement/contracts';
import { doubled, newBytes, newIntegers, NOWHERE, type Problem, type ValueId, ValueTrait } from '@placement/contracts';
import { AllocationError, type OperandId } from '@placement/contracts';
import { ANY_REFERENCE, type Demand, type DemandQueue } from './demand-queue.js';
import { EqualityProver } from './equality.js';
import { CALLS, detailOf, EventKind, kindOf, Mark, markOf, Phase, SAFEPOINTS, sideOf } from './events.js';
import { Leaps } from './leaps.js';
import { Chain } from './records.js';
import { collide, describeLocation, reject } from './rejection.js';
import type { Timeline } from './timeline.js';
import { Visited } from './visited.js';

/** How many blocks the demands may cross one by one, for each block and operand, before those for slots start to leap. */
const WALKS_BEFORE_LEAPING = 8;
/** Even then a value walks this far first, since most are soon met. */
const SHORT_WALK = 16;

export class DemandTracer {
  /** For each entry of the stack maps, 1 once a demand for a reference has passed through it. */
  readonly provedEntries: Uint8Array;
  /** Its sites are the blocks' ends, their starts, the edits and the stack maps' entries. */
  private readonly visited: Visited;
  // Their sites are the edges' arguments, and the operands. They are never cleared, which ends the tracing of cycles.
  private passedArguments: Visited | undefined = undefined;
  private passedCopies: Visited | undefined = undefined;
  /** The values that were given a demand after their turn. */
  private readonly lateValues: ValueId[] = [];
  private turn: ValueId = NONE;
  /** The steps to take: triples of a stretch, a time and a location. */
  private steps: Int32Array = newIntegers(15);
  private stepCells = 0;
  /** The blocks whose starts a demand has reached, but not yet left. */
  private readonly reached: Int32Array;
  private origin: Demand = Chain.End;
  private value: ValueId = NONE;
  private size = 0;
  private isReference = false;
  /** The times of the value's first and last def. */
  private firstDef = 0;
  private lastDef = 0;
  /** How many blocks the present value has crossed, and how many more all may cross one by one. */
  private walked = 0;
  private patience: number;
  private leaps: Leaps | undefined = undefined;
  private prover: EqualityProver | undefined = undefined;
  private refusesUndefined = false;

  constructor(
    private readonly machine: Machine,
    private readonly problem: Problem,
    private readonly allocation: Allocation,
    private readonly timeline: Timeline,
    private readonly queue: DemandQueue,
    /** Who makes the demands, for a rejection's message. */
    private readonly reader = 'it reads',
  ) {
    this.provedEntries = newBytes(allocation.columns.mapSlot.length + (allocation.columns.mapRegister?.length ?? 0));
    this.visited = new Visited(problem.blockCount * 2 + allocation.editCount + this.provedEntries.length);
    this.reached = newIntegers(problem.blockCount);
    this.patience = (problem.blockCount + problem.operandCount) * WALKS_BEFORE_LEAPING;
  }

  /** Traces the queue's demands for values, and those that copies and edges pass on. */
  traceValues(): void {
    const { problem, queue, lateValues } = this;
    // Sources tend to have lower ids than their copies, so this order finds most renamed demands already waiting.
    for (let value = problem.valueCount - 1; value >= 0; value--) {
      this.turn = value;
      if (queue.has(value)) this.traceValue(value, problem.sizeOf(value));
    }
    this.turn = NONE;
    for (let index = 0; index < lateValues.length; index++) {
      this.traceValue(lateValues[index], problem.sizeOf(lateValues[index]));
    }
  }

  /** A value's demands are traced together, so that each block is crossed once for all of them. */
  traceValue(value: ValueId, size: number): void {
    const { queue } = this;
    this.begin(value, size);
    for (let demand = queue.take(value); demand !== Chain.End; demand = queue.next(demand)) {
      this.origin = queue.originOf(demand);
      this.step(queue.stretchOf(demand), queue.timeOf(demand), queue.locationOf(demand));
      while (this.stepCells > 0) {
        const { steps } = this;
        const top = (this.stepCells -= 3);
        this.step(steps[top], steps[top + 1], steps[top + 2]);
      }
    }
  }

  /** For maps that are otherwise known to be right, so that only an `undefined` reference can refute a demand. */
  traceDefinedReferences(size: number): void {
    this.refusesUndefined = true;
    this.traceValue(ANY_REFERENCE, size);
  }

  private begin(value: ValueId, size: number): void {
    const { events, subjects } = this.timeline;
    this.visited.clear();
    this.patience -= this.walked;
    this.walked = 0;
    this.value = value;
    this.size = size;
    this.isReference = value === ANY_REFERENCE || this.problem.valueIs(value, ValueTrait.Reference);
    const first = events.firstEvent(subjects.ofValue(value));
    const end = events.endEvent(subjects.ofValue(value));
    const hasDefs = value !== ANY_REFERENCE && first < end;
    this.firstDef = hasDefs ? events.timeOf(first) : NONE;
    this.lastDef = hasDefs ? events.timeOf(end - 1) : NONE;
  }

  private push(stretch: number, time: number, location: Location): void {
    const top = this.stepCells;
    if (top === this.steps.length) this.steps = doubled(this.steps);
    const { steps } = this;
    this.stepCells = top + 3;
    steps[top] = stretch;
    steps[top + 1] = time;
    steps[top + 2] = location;
  }

  /** The marks of all that may end the value's stay in the location, apart from its own defs. */
  private threatsTo(location: Location): number {
    const isLostInCall = isRegister(location) && this.machine.registers[location].savedSize < this.size;
    return markOf(location) | (isLostInCall ? Mark.Call : 0) | (this.isReference ? Mark.Safepoint : 0);
  }

  private step(stretch: number, time: number, location: Location): void {
    const { timeline } = this;
    const { events, subjects } = timeline;
    const start = timeline.startOf(stretch);
    const threats = this.threatsTo(location);
    const present = threats & timeline.summaryOf(stretch, sideOf(location));
    const mayBeDefined = this.firstDef < time && this.lastDef >= start;
    const def = mayBeDefined ? events.latest(subjects.ofValue(this.value), start, time) : NONE;
    const afterDef = def === NONE ? start : events.timeOf(def) + 1;
    const write = present === 0 ? NONE : events.latest(subjects.ofLocation(location), afterDef, time);
    const arrival = write === NONE ? afterDef : events.timeOf(write) + 1;
    if ((present & Mark.Call) !== 0) this.checkCalls(arrival, time, location);
    if ((present & Mark.Safepoint) !== 0) this.checkSafepoints(arrival, time, location);
    if (write !== NONE) this.meetWrite(stretch, arrival - 1, events.causeOf(write), location);
    else if (def !== NONE) this.meetDef(stretch, afterDef - 1, events.causeOf(def), location);
    else if (timeline.edgeOf(stretch) < 0) this.spread(stretch, location, threats);
    else this.leaveEdge(timeline.edgeOf(stretch), location);
  }

  /** The demand has reached the start of the edge, where a terminator's defs for the other edges mean nothing. */
  private leaveEdge(edge: EdgeId, location: Location): void {
    const { machine, problem, allocation, value } = this;
    const source = problem.flow.sourceOf(edge);
    const { edgeDefs } = this.timeline;
    if (edgeDefs === undefined) return this.enterFromEnd(source, location);
    const concerning = edgeDefs
      .beside(edge)
      .filter((def) =>
        value === ANY_REFERENCE
          ? collide(machine, location, allocation.locationOf(def))
          : problem.valueOf(def) === value,
      );
    if (concerning.length === 0) return this.enterFromEnd(source, location);
    const own = concerning.find((def) => problem.edgeOf(def) === edge);
    const writer = this.describe(problem.terminatorOf(source));
    if (own === undefined) this.refute(location, `is not defined on this edge of ${writer}`);
    if (value !== ANY_REFERENCE) return this.enterFromEnd(source, location);
    if (allocation.locationOf(own) === location && problem.valueIs(problem.valueOf(own), ValueTrait.Reference)) return;
    this.refute(location, `is overwritten with ${problem.describeValue(problem.valueOf(own))} by ${writer}`);
  }

  /** The value rests in the location from one time up to another. */
  private checkCalls(from: number, to: number, location: Location): void {
    const call = this.timeline.events.latest(CALLS, from, to);
    if (call !== NONE) this.refute(location, `is clobbered by ${this.describe(this.instructionOf(call))}`);
  }

  private checkSafepoints(from: number, to: number, location: Location): void {
    const { timeline } = this;
    let safepoint = timeline.events.latest(SAFEPOINTS, from, to);
    // A safepoint's own late use may be held to a register, where no map can reach it.
    const isOwn = safepoint !== NONE && to === timeline.timeOf(this.instructionOf(safepoint), Phase.LateRead);
    if (isOwn && isRegister(location)) {
      safepoint = timeline.events.latest(SAFEPOINTS, from, timeline.events.timeOf(safepoint));
    }
    if (safepoint === NONE) return;
    this.refute(location, `is not in the stack map of ${this.describe(this.instructionOf(safepoint))}`);
  }

  private instructionOf(callOrSafepoint: number): InstructionId {
    return detailOf(this.timeline.events.causeOf(callOrSafepoint));
  }

  private meetWrite(stretch: number, time: number, cause: number, location: Location): void {
    const { problem, timeline } = this;
    const detail = detailOf(cause);
    const kind = kindOf(cause);
    if (kind === EventKind.Edit) {
      this.passEdit(stretch, time, detail, location);
    } else if (kind === EventKind.Mapped && this.isReference) {
      this.provedEntries[detail] = 1;
      if (isRegister(location)) this.checkMappedRegister(timeline.instructionBy(stretch, time), location);
      const site = problem.blockCount * 2 + this.allocation.editCount + detail;
      if (this.visited.add(site, location)) this.push(stretch, time, location);
    } else if (kind === EventKind.Overlap) {
      const writer = this.describe(timeline.instructionBy(stretch, time));
      this.refute(location, `overlaps ${describeLocation(this.machine, detail)}, which is written at ${writer}`);
    } else if (kind !== EventKind.Def) {
      const fate = kind === EventKind.Mapped ? 'is taken for a reference by' : 'is clobbered by';
      this.refute(location, `${fate} ${this.describe(timeline.instructionBy(stretch, time))}`);
    } else if (this.value !== ANY_REFERENCE || !this.givesReference(detail)) {
      const writer = this.describe(timeline.instructionBy(stretch, time));
      this.refute(location, `is overwritten with ${problem.describeValue(problem.valueOf(detail))} by ${writer}`);
    }
  }

  private givesReference(def: OperandId): boolean {
    const { problem } = this;
    if (!problem.valueIs(problem.valueOf(def), ValueTrait.Reference)) return false;
    return !(
      this.refusesUndefined && problem.instructionIs(problem.flow.instructionOf(def), InstructionTrait.Undefined)
    );
  }

  /** The map's entry and the call have one time, so the entry hides the call from `step`. */
  private checkMappedRegister(safepoint: InstructionId, register: Location): void {
    const isCall = this.problem.instructionIs(safepoint, InstructionTrait.Call);
    if (isCall && this.machine.registers[register].savedSize < this.size) {
      this.refute(register, `is clobbered by ${this.describe(safepoint)}`);
    }
  }

  private passEdit(stretch: number, time: number, edit: EditId, location: Location): void {
    const { problem, allocation, value } = this;
    if (!this.visited.add(problem.blockCount * 2 + edit, location)) return;
    const moved = allocation.valueOf(edit);
    const from = allocation.from(edit);
    if (from === NOWHERE) {
      if (moved === value || this.equalsConstant(moved, stretch, time)) return;
      this.refute(location, `is overwritten by a remat of ${problem.describeValue(moved)}`);
    }
    const isAlike = value === ANY_REFERENCE || problem.classOf(moved) === problem.classOf(value);
    if (!isAlike || problem.sizeOf(moved) < this.size) {
      this.refute(
        location,
        `is filled by an edit of ${problem.describeValue(moved)}, which is narrower or of another class`,
      );
    }
    this.push(stretch, time, from);
  }

  /** A copy of a constant may share the constant's register, and so be refilled with it. */
  private equalsConstant(constant: ValueId, stretch: number, time: number): boolean {
    if (this.value === ANY_REFERENCE) return false;
    const at = this.timeline.instructionBy(stretch, time);
    const point = this.timeline.timeOf(at, Phase.EarlyWrite) < time ? latePoint(at) : earlyPoint(at);
    return (this.prover ??= new EqualityProver(this.problem)).areEqual(this.value, constant, point);
  }

  private meetDef(block: BlockId, time: number, cause: number, location: Location): void {
    const { problem } = this;
    const def = detailOf(cause);
    const kind = kindOf(cause);
    if (kind === EventKind.Def) {
      if (this.allocation.locationOf(def) === location) return;
      const actual = describeLocation(this.machine, this.allocation.locationOf(def));
      const writer = this.describe(this.timeline.instructionBy(block, time));
      this.refute(location, `never receives it from ${actual}, where ${writer} defines it`);
    } else if (kind === EventKind.Parameter) {
      this.passParameter(block, def, location);
    } else if (
      kind === EventKind.Copy &&
      (this.passedCopies ??= new Visited(problem.operandCount)).add(def, location)
    ) {
      this.rename(problem.valueOf(def + 1), block, time, location);
    }
  }

  /** The demand has reached the start of the block, and its value is the parameter of this index. */
  private passParameter(block: BlockId, parameter: number, location: Location): void {
    const { problem, timeline } = this;
    const { flow } = problem;
    const { argumentValue, edgeArgumentStart } = problem.columns;
    if (!this.visited.add(problem.blockCount + block, location)) return;
    const passed = (this.passedArguments ??= new Visited(argumentValue.length));
    for (let index = flow.incomingCount(block) - 1; index >= 0; index--) {
      const edge = flow.incomingEdge(block, index);
      const argument = edgeArgumentStart[edge] + parameter;
      if (timeline.argumentLocations[argument] === location) continue;
      const onEdge = timeline.stretchOf(edge);
      if (passed.add(argument, location))
        this.rename(argumentValue[argument], onEdge, timeline.startOf(onEdge + 1), location);
    }
  }

  /** The demand has reached the start of the block. It goes on through each block that leaves it alone. */
  private spread(from: BlockId, location: Location, threats: number): void {
    const { timeline, visited, reached, firstDef, lastDef } = this;
    const { blockCount } = this.problem;
    const { start, items } = timeline.predecessors;
    if (!visited.add(blockCount + from, location)) return;
    const side = sideOf(location);
    reached[0] = from;
    for (let count = 1; count > 0;) {
      const block = reached[--count];
      if (block === 0) this.refute(location, 'is not written on a path from the entry');
      if (++this.walked > SHORT_WALK && this.patience < 0 && this.leap(block, location)) continue;
      for (let index = start[block], end = start[block + 1]; index < end; index++) {
        const source = items[index];
        const isClear =
          source < blockCount &&
          (timeline.summaryOf(source, side) & threats) === 0 &&
          (lastDef < timeline.startOf(source) || firstDef >= timeline.startOf(source + 1));
        if (!isClear) this.enterFromEnd(source, location);
        else if (visited.add(blockCount + source, location)) reached[count++] = source;
      }
    }
  }

  /** Few values are in registers at any block, so only the demands for slots need to leap. */
  private leap(block: BlockId, location: Location): boolean {
    if (isRegister(location)) return false;
    const { subjects, edgeDefs } = this.timeline;
    // A leap would not see by which edge its landing is left.
    if (edgeDefs !== undefined && (this.value === ANY_REFERENCE || edgeDefs.define(this.value))) return false;
    const concerns = [subjects.ofLocation(location)];
    if (this.value !== ANY_REFERENCE) concerns.push(subjects.ofValue(this.value));
    if (this.isReference) concerns.push(SAFEPOINTS);
    const landing = (this.leaps ??= new Leaps(this.problem, this.timeline)).landingFor(block, concerns);
    if (landing !== block) this.enterFromEnd(landing, location);
    return landing !== block;
  }

  /** An edge is entered only from its target, which is left once. */
  private enterFromEnd(stretch: number, location: Location): void {
    const isNew = this.timeline.edgeOf(stretch) >= 0 || this.visited.add(stretch, location);
    if (isNew) this.push(stretch, this.timeline.startOf(stretch + 1), location);
  }

  private rename(source: ValueId, stretch: number, time: number, location: Location): void {
    if (source === this.value) return this.push(stretch, time, location);
    if (source >= this.turn && !this.queue.has(source)) this.lateValues.push(source);
    this.queue.add(this.origin, source, stretch, time, location);
  }

  private describe(instruction: InstructionId): string {
    return this.problem.describeInstruction(instruction);
  }

  private refute(location: Location, fault: string): never {
    const { machine, problem, queue, origin } = this;
    if (this.refusesUndefined) {
      const reason = 'a collector would follow a reference that is `undefined` here: define it, if only as null';
      throw new AllocationError('undefined-value', problem, queue.readerOf(origin), reason);
    }
    const read = queue.valueOf(origin);
    const source = describeLocation(machine, queue.locationOf(origin));
    const claim =
      read === ANY_REFERENCE
        ? `its stack map has a reference in ${source}`
        : `${this.reader} ${problem.describeValue(read)} from ${source}`;
    const alias = this.value === read ? '' : `, a copy of ${problem.describeValue(this.value)}`;
    reject(problem, queue.readerOf(origin), `${claim}${alias}, but ${describeLocation(machine, location)} ${fault}`);
  }
}
