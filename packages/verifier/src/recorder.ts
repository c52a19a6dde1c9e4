import { type Allocation, type BlockId, type EditId, type InstructionId, InstructionTrait } from '@placement/contracts';
import { type Location, NOWHERE, type Problem, Role } from '@placement/contracts';
import { type OperandId, slotLocation, type ValueId } from '@placement/contracts';
import { valueAt } from './constraints.js';
import type { DemandQueue } from './demand-queue.js';
import { CALLS, causeOf, EventKind, Mark, markOf, MOMENTS, Phase } from './events.js';
import { SAFEPOINTS, type Subjects } from './events.js';
import { EventLog } from './history.js';

const ACTS_IN_BODY = InstructionTrait.Call | InstructionTrait.Safepoint;

/** Goes down an Allocation and logs its events. Given a queue, it adds the demands of the uses too. */
export class Recorder {
  readonly log: EventLog;
  private readonly hasEarlyDefs: boolean;
  /** The marks of the stretch so far. */
  private marks = 0;
  private block: BlockId = 0;
  /** Each path to here has run just the logged events since this time, and none is a call or a safepoint. */
  private straightSince = 0;

  constructor(
    private readonly problem: Problem,
    private readonly allocation: Allocation,
    private readonly subjects: Subjects,
    private readonly uses: DemandQueue | undefined,
  ) {
    this.hasEarlyDefs = problem.columns.operandRole.includes(Role.EarlyDef);
    this.log = new EventLog(subjects.count, problem.operandCount + problem.blockCount + allocation.editCount);
  }

  /** Takes the reachable blocks in rising order, and gives the summary of each. */
  recordBlock(block: BlockId, start: number): number {
    const { problem, log, subjects } = this;
    const { gapEditStart } = this.allocation.columns;
    this.marks = 0;
    this.block = block;
    if (!this.followsStraightOn(block)) this.straightSince = start;
    for (let index = problem.parameterCount(block) - 1; index >= 0; index--) {
      log.add(subjects.ofValue(problem.parameterOf(block, index)), start, causeOf(EventKind.Parameter, index));
    }
    const { instructionOperandStart, instructionTraits, instructionClobberStart } = problem.columns;
    const first = problem.firstInstruction(block);
    const end = problem.endInstruction(block);
    const hasClobbers = instructionClobberStart[first] < instructionClobberStart[end];
    let edit = gapEditStart[first * 2];
    let endOperand = instructionOperandStart[first];
    for (let at = first; at < end; at++) {
      for (const before = gapEditStart[at * 2 + 1]; edit < before; edit++) this.recordEdit(edit, at * MOMENTS + 1);
      const time = edit + at * MOMENTS + 1;
      const traits = instructionTraits[at];
      const firstOperand = endOperand;
      endOperand = instructionOperandStart[at + 1];
      if (this.hasEarlyDefs) this.recordEarlyDefs(at, time + Phase.EarlyWrite);
      const firstDef = firstOperand < endOperand ? this.recordUses(at, firstOperand, endOperand, time) : endOperand;
      if ((traits & ACTS_IN_BODY) !== 0 || (hasClobbers && problem.clobberCount(at) > 0))
        this.recordBody(at, time + Phase.Body);
      if (firstDef < endOperand) this.recordDefs(firstDef, endOperand, traits, time + Phase.Write);
      for (const after = gapEditStart[at * 2 + 2]; edit < after; edit++) this.recordEdit(edit, (at + 1) * MOMENTS);
    }
    return this.marks;
  }

  /** Takes the edits of each edge, after the blocks, and gives their summary. */
  recordEdge(first: EditId, end: EditId): number {
    this.marks = 0;
    for (let edit = first; edit < end; edit++) this.recordEdit(edit, this.problem.instructionCount * MOMENTS);
    return this.marks;
  }

  /** Whether the only way in is from the block before, with no edits. */
  private followsStraightOn(block: BlockId): boolean {
    const { flow } = this.problem;
    if (block === 0 || flow.incomingCount(block) !== 1) return false;
    const edge = flow.incomingEdge(block, 0);
    return flow.sourceOf(edge) === block - 1 && !this.allocation.hasEdits(this.allocation.gapOn(edge));
  }

  private recordEdit(edit: EditId, offset: number): void {
    this.recordWrite(this.allocation.to(edit), edit + offset, causeOf(EventKind.Edit, edit));
  }

  private recordWrite(location: Location, time: number, cause: number): void {
    if (location === NOWHERE) return;
    this.marks |= markOf(location);
    this.log.add(this.subjects.ofLocation(location), time, cause);
  }

  private recordEarlyDefs(at: InstructionId, time: number): void {
    const { problem, allocation } = this;
    for (let operand = problem.firstOperand(at); operand < problem.endOperand(at); operand++) {
      if (problem.roleOf(operand) !== Role.EarlyDef) continue;
      this.recordWrite(allocation.locationOf(operand), time, causeOf(EventKind.Def, operand));
    }
  }

  /** Gives the first def among the operands, or else their end. */
  private recordUses(at: InstructionId, first: OperandId, end: OperandId, start: number): OperandId {
    const { problem, allocation } = this;
    let firstDef = end;
    for (let operand = end - 1; operand >= first; operand--) {
      const role = problem.roleOf(operand);
      if (role >= Role.Def) {
        firstDef = operand;
        continue;
      }
      const location = allocation.locationOf(operand);
      const value = valueAt(problem, allocation, at, operand);
      if (location === NOWHERE || (role === Role.Use && this.isFresh(value, location))) continue;
      this.uses?.addRead(at, value, this.block, start + (role === Role.Use ? Phase.Body : Phase.LateRead), location);
    }
    return firstDef;
  }

  private recordDefs(first: OperandId, end: OperandId, traits: InstructionTrait, time: number): void {
    const { problem } = this;
    const isCopy = (traits & InstructionTrait.Copy) !== 0;
    const isUndefined = (traits & InstructionTrait.Undefined) !== 0;
    const kind = isCopy ? EventKind.Copy : isUndefined ? EventKind.Undefined : EventKind.Def;
    for (let operand = first; operand < end; operand++) {
      if (!problem.isDef(operand)) continue;
      this.log.add(this.subjects.ofValue(problem.valueOf(operand)), time, causeOf(kind, operand));
      if (!isCopy) this.recordWrite(this.allocation.locationOf(operand), time, causeOf(EventKind.Def, operand));
    }
  }

  /** Whether the value's latest def has just put it there, and nothing can have harmed it. That needs no tracing. */
  private isFresh(value: ValueId, location: Location): boolean {
    const { log, subjects } = this;
    const def = log.lastOf(subjects.ofValue(value));
    const write = log.lastOf(subjects.ofLocation(location));
    return write > def && log.timeOf(def) > this.straightSince && log.causeOf(write) === log.causeOf(def);
  }

  private recordBody(at: InstructionId, time: number): void {
    const { problem, log } = this;
    const cause = causeOf(EventKind.Clobber, at);
    this.straightSince = time;
    for (let index = problem.clobberCount(at) - 1; index >= 0; index--) {
      this.recordWrite(problem.clobberOf(at, index), time, cause);
    }
    if (problem.instructionIs(at, InstructionTrait.Call)) {
      this.marks |= Mark.Call;
      log.add(CALLS, time, cause);
    }
    if (!problem.instructionIs(at, InstructionTrait.Safepoint)) return;
    this.marks |= Mark.Safepoint;
    log.add(SAFEPOINTS, time, cause);
    const { instructionMapStart, mapSlot } = this.allocation.columns;
    for (let entry = instructionMapStart[at]; entry < instructionMapStart[at + 1]; entry++) {
      this.recordWrite(slotLocation(mapSlot[entry]), time, causeOf(EventKind.Mapped, entry));
    }
  }
}
