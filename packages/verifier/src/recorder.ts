import { type Allocation, type BlockId, type EditId, type InstructionId, InstructionTrait } from '@placement/contracts';
import { type Location, NOWHERE, type Problem, Role } from '@placement/contracts';
import { slotLocation, type ValueId } from '@placement/contracts';
import { valueAt } from './constraints.js';
import type { DemandQueue } from './demand-queue.js';
import { CALLS, causeOf, EventKind, Mark, markOf, MOMENTS, Phase } from './events.js';
import { SAFEPOINTS, type Subjects } from './events.js';
import { EventLog } from './history.js';

const ACTS_IN_BODY = InstructionTrait.Call | InstructionTrait.Safepoint;

/** Goes down an Allocation and logs its events. Given a queue, it adds the demands of the uses too. */
export class Recorder {
  readonly log: EventLog;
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
    const first = problem.firstInstruction(block);
    const end = problem.endInstruction(block);
    let edit = gapEditStart[first * 2];
    for (let at = first; at < end; at++) {
      for (const before = gapEditStart[at * 2 + 1]; edit < before; edit++) this.recordEdit(edit, at * MOMENTS + 1);
      this.recordInstruction(at, edit + at * MOMENTS + 1);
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

  private recordInstruction(at: InstructionId, start: number): void {
    const { problem, allocation } = this;
    const { instructionOperandStart, instructionTraits, operandRole, operandValue } = problem.columns;
    const { operandLocation, instructionSwapped } = allocation.columns;
    const first = instructionOperandStart[at];
    const end = instructionOperandStart[at + 1];
    const traits = instructionTraits[at];
    for (let operand = first; operand < end; operand++) {
      if (operandRole[operand] !== Role.EarlyDef) continue;
      this.recordWrite(operandLocation[operand], start + Phase.EarlyWrite, causeOf(EventKind.Def, operand));
    }
    for (let operand = first; operand < end; operand++) {
      const role: Role = operandRole[operand];
      const location = operandLocation[operand];
      if (role >= Role.Def || location === NOWHERE) continue;
      const value = instructionSwapped[at] === 0 ? operandValue[operand] : valueAt(problem, allocation, at, operand);
      if (role === Role.Use && this.isFresh(value, location)) continue;
      this.uses?.addRead(at, value, this.block, start + (role === Role.Use ? Phase.Body : Phase.LateRead), location);
    }
    if ((traits & ACTS_IN_BODY) !== 0 || problem.clobberCount(at) > 0) this.recordBody(at, start + Phase.Body);
    const isCopy = (traits & InstructionTrait.Copy) !== 0;
    const isUndefined = (traits & InstructionTrait.Undefined) !== 0;
    const kind = isCopy ? EventKind.Copy : isUndefined ? EventKind.Undefined : EventKind.Def;
    for (let operand = first; operand < end; operand++) {
      if (operandRole[operand] < Role.Def) continue;
      this.log.add(this.subjects.ofValue(operandValue[operand]), start + Phase.Write, causeOf(kind, operand));
      if (!isCopy) this.recordWrite(operandLocation[operand], start + Phase.Write, causeOf(EventKind.Def, operand));
    }
  }

  /** Whether the value's latest def has just put it there, and nothing can have harmed it. That needs no tracing. */
  private isFresh(value: ValueId, location: Location): boolean {
    const { log, subjects } = this;
    const def = log.lastOf(subjects.ofValue(value));
    const write = log.lastOf(subjects.ofLocation(location));
    const time = log.timeOf(def);
    return time > this.straightSince && log.timeOf(write) === time && log.causeOf(write) === log.causeOf(def);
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
