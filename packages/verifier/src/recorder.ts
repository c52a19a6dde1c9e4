import { type Allocation, type BlockId, type EditId, type InstructionId, InstructionTrait } from '@placement/contracts';
import { type Location, type Machine, NONE, NOWHERE, type Problem, Role } from '@placement/contracts';
import { type EdgeId, newIntegers, type OperandId, slotLocation, type ValueId } from '@placement/contracts';
import { isRegister, type RegisterId, ValueTrait } from '@placement/contracts';
import { valueAt } from './constraints.js';
import type { DemandQueue } from './demand-queue.js';
import { changesNothing, type EdgeDefs } from './edge-defs.js';
import { CALLS, causeOf, EventKind, Mark, markOf, MOMENTS, Phase } from './events.js';
import { SAFEPOINTS, sideOf, type Subjects } from './events.js';
import { EventLog } from './history.js';
import { Knowledge } from './knowledge.js';

const ACTS_IN_BODY = InstructionTrait.Call | InstructionTrait.Safepoint;

/** Goes down an Allocation and logs its events. Given a queue, it adds the demands of the uses too. */
export class Recorder {
  readonly log: EventLog;
  /** By argument: a location that is known to hold it at the end of its edge, or `NOWHERE`. */
  readonly argumentLocations: Int32Array;
  private readonly known: Knowledge;
  /** For each stretch: its summary for registers, and that for slots. */
  readonly summaries: Int32Array;
  private stretch = 0;
  /** The next one. Few instructions have any. */
  private earlyDef: OperandId;

  constructor(
    private readonly machine: Machine,
    private readonly problem: Problem,
    private readonly allocation: Allocation,
    private readonly subjects: Subjects,
    private readonly edgeDefs: EdgeDefs | undefined,
    private readonly uses: DemandQueue | undefined,
  ) {
    this.known = new Knowledge(machine, problem, subjects);
    this.summaries = newIntegers((problem.blockCount + problem.edgeCount) * 2);
    this.argumentLocations = newIntegers(problem.columns.argumentValue.length);
    this.earlyDef = this.earlyDefFrom(0);
    this.log = new EventLog(subjects.count, problem.operandCount + problem.blockCount + allocation.editCount);
  }

  /** Takes the reachable blocks in rising order. */
  recordBlock(block: BlockId, start: number): void {
    const { problem, known } = this;
    const { gapEditStart } = this.allocation.columns;
    const { instructionOperandStart, instructionTraits, instructionClobberStart, operandRole } = problem.columns;
    this.stretch = block;
    if (!this.followsStraightOn(block)) known.forgottenAt = start;
    for (let index = problem.parameterCount(block) - 1; index >= 0; index--) {
      this.recordValue(problem.parameterOf(block, index), start, causeOf(EventKind.Parameter, index));
    }
    const first = problem.firstInstruction(block);
    const end = problem.endInstruction(block);
    const hasClobbers = instructionClobberStart[first] < instructionClobberStart[end];
    let edit = gapEditStart[first * 2];
    for (let at = first, firstOperand = instructionOperandStart[first]; at < end; at++) {
      for (const before = gapEditStart[at * 2 + 1]; edit < before; edit++) this.recordEdit(edit, at * MOMENTS + 1);
      const time = edit + at * MOMENTS + 1;
      const traits = instructionTraits[at];
      const endOperand = instructionOperandStart[at + 1];
      if (this.earlyDef < endOperand) this.recordEarlyDefs(firstOperand, endOperand, time + Phase.EarlyWrite);
      let firstDef = 0;
      let endDef = 0;
      for (let operand = firstOperand; operand < endOperand; operand++) {
        if (operandRole[operand] < Role.Def) this.recordUse(at, operand, time);
        else {
          if (endDef === 0) firstDef = operand;
          endDef = operand + 1;
        }
      }
      if ((traits & ACTS_IN_BODY) !== 0 || (hasClobbers && problem.clobberCount(at) > 0))
        this.recordBody(at, time + Phase.Body);
      for (let def = firstDef; def < endDef; def++) {
        if (operandRole[def] >= Role.Def) this.recordDef(def, traits, time + Phase.Write);
      }
      for (const after = gapEditStart[at * 2 + 2]; edit < after; edit++) this.recordEdit(edit, (at + 1) * MOMENTS);
      firstOperand = endOperand;
    }
    for (let edge = problem.firstEdge(block); edge < problem.endEdge(block); edge++) this.locateArguments(edge);
  }

  private locateArguments(edge: EdgeId): void {
    const { allocation, argumentLocations } = this;
    const { edgeArgumentStart, argumentValue } = this.problem.columns;
    for (let argument = edgeArgumentStart[edge], end = edgeArgumentStart[edge + 1]; argument < end; argument++) {
      const isKept = changesNothing(allocation, this.edgeDefs, edge);
      argumentLocations[argument] = isKept ? this.known.locationOf(argumentValue[argument]) : NOWHERE;
    }
  }

  /** Takes the edits of each edge, after the blocks. */
  recordEdge(stretch: number, first: EditId, end: EditId): void {
    this.stretch = stretch;
    for (let edit = first; edit < end; edit++) this.recordEdit(edit, this.problem.instructionCount * MOMENTS);
  }

  /** Whether the only way in is from the block before, by an edge that changes nothing. */
  private followsStraightOn(block: BlockId): boolean {
    const { flow } = this.problem;
    if (block === 0 || flow.incomingCount(block) !== 1) return false;
    const edge = flow.incomingEdge(block, 0);
    return flow.sourceOf(edge) === block - 1 && changesNothing(this.allocation, this.edgeDefs, edge);
  }

  private recordEdit(edit: EditId, offset: number): void {
    const { problem, allocation } = this;
    const moved = allocation.valueOf(edit);
    const from = allocation.from(edit);
    const held = from === NOWHERE ? moved : this.known.valueIn(from);
    const isWhole =
      held === moved ||
      (held !== NONE &&
        problem.classOf(held) === problem.classOf(moved) &&
        problem.sizeOf(held) <= problem.sizeOf(moved));
    this.recordWrite(allocation.to(edit), isWhole ? held : NONE, edit + offset, causeOf(EventKind.Edit, edit));
  }

  private recordWrite(location: Location, contents: ValueId, time: number, cause: number): void {
    if (location === NOWHERE) return;
    this.summaries[this.stretch * 2 + sideOf(location)] |= markOf(location);
    this.log.add(this.subjects.ofLocation(location), time, cause);
    this.known.learn(location, contents, time);
    if (this.machine.hasOverlap && isRegister(location)) this.recordOverlaps(location, time);
  }

  private recordOverlaps(written: RegisterId, time: number): void {
    const { aliases } = this.machine.registers[written];
    for (let index = 0; index < aliases.length; index++) {
      const alias = aliases[index];
      if (alias === written) continue;
      this.summaries[this.stretch * 2] |= markOf(alias);
      this.log.add(this.subjects.ofLocation(alias), time, causeOf(EventKind.Overlap, written));
      this.known.learn(alias, NONE, time);
    }
  }

  private recordValue(value: ValueId, time: number, cause: number): void {
    this.log.add(this.subjects.ofValue(value), time, cause);
    this.known.noteDef(value, time);
  }

  private recordEarlyDefs(first: OperandId, end: OperandId, time: number): void {
    for (; this.earlyDef < end; this.earlyDef = this.earlyDefFrom(this.earlyDef + 1)) {
      const def = this.earlyDef;
      if (def >= first) this.recordWrite(this.allocation.locationOf(def), NONE, time, causeOf(EventKind.Def, def));
    }
  }

  private earlyDefFrom(operand: OperandId): OperandId {
    const found = this.problem.columns.operandRole.indexOf(Role.EarlyDef, operand);
    return found === NONE ? this.problem.operandCount : found;
  }

  /** Once a demand stands for it, a use is known to be right, and so tells what its location holds. */
  private recordUse(at: InstructionId, use: OperandId, start: number): void {
    const { problem, allocation, known, uses } = this;
    const location = allocation.locationOf(use);
    if (location === NOWHERE || uses === undefined) return;
    const value = valueAt(problem, allocation, at, use);
    const isLate = problem.roleOf(use) === Role.LateUse;
    if ((!isLate && known.valueIn(location) === value) || problem.valueIs(value, ValueTrait.Pinned)) return;
    uses.addRead(at, value, this.stretch, start + (isLate ? Phase.LateRead : Phase.Body), location);
    if (!isLate) known.learn(location, value, start + Phase.Body);
  }

  private recordDef(def: OperandId, traits: InstructionTrait, time: number): void {
    const value = this.problem.valueOf(def);
    if ((traits & InstructionTrait.Copy) !== 0) return this.recordValue(value, time, causeOf(EventKind.Copy, def));
    const kind = (traits & InstructionTrait.Undefined) !== 0 ? EventKind.Undefined : EventKind.Def;
    this.recordValue(value, time, causeOf(kind, def));
    this.recordWrite(this.allocation.locationOf(def), value, time, causeOf(EventKind.Def, def));
  }

  private recordBody(at: InstructionId, time: number): void {
    const { problem, log } = this;
    const cause = causeOf(EventKind.Clobber, at);
    for (let index = problem.clobberCount(at) - 1; index >= 0; index--) {
      this.recordWrite(problem.clobberOf(at, index), NONE, time, cause);
    }
    if (problem.instructionIs(at, InstructionTrait.Call)) {
      this.summaries[this.stretch * 2] |= Mark.Call;
      log.add(CALLS, time, cause);
      this.known.calledAt = time;
    }
    if (!problem.instructionIs(at, InstructionTrait.Safepoint)) return;
    this.summaries[this.stretch * 2] |= Mark.Safepoint;
    this.summaries[this.stretch * 2 + 1] |= Mark.Safepoint;
    log.add(SAFEPOINTS, time, cause);
    this.known.forgottenAt = time;
    const { instructionMapStart, mapSlot } = this.allocation.columns;
    for (let entry = instructionMapStart[at]; entry < instructionMapStart[at + 1]; entry++) {
      this.recordWrite(slotLocation(mapSlot[entry]), NONE, time, causeOf(EventKind.Mapped, entry));
    }
    const { instructionRegisterMapStart: starts, mapRegister } = this.allocation.columns;
    if (starts === undefined || mapRegister === undefined) return;
    for (let entry = starts[at]; entry < starts[at + 1]; entry++) {
      this.recordWrite(mapRegister[entry], NONE, time, causeOf(EventKind.Mapped, mapSlot.length + entry));
    }
  }
}
