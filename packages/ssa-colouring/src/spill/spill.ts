import { type BlockId, Constraint, earlyPoint, type InstructionId, InstructionTrait } from '@placement/contracts';
import { latePoint, newIntegers, NONE, type OperandId, type Point, Role } from '@placement/contracts';
import { Price } from '@placement/costs';
import type { Context } from '../context.js';
import { Arrival, Plan, type Stay } from '../plan.js';
import { Access } from '../prices.js';
import { Distances } from './distances.js';
import { EntrySets } from './entry-sets.js';
import { Reserved } from './reserved.js';
import { Residents } from './residents.js';

/**
 * Belady's MIN, block by block in reverse postorder (Braun and Hack 2009). A value is reloaded where it is needed, and
 * where registers run short, the one whose next use is furthest leaves. Unlike the paper it knows of instructions that
 * can read memory, and of those that keep registers for themselves, as calls do.
 */
export function spill(context: Context): Plan {
  const { problem, noteFallback } = context.input;
  const plan = new Plan(problem);
  const distances = new Distances(context);
  const residents = new Residents(context, plan, distances);
  const entrySets = new EntrySets(context, plan, residents, distances);
  const spiller = new Spiller(context, plan, residents);
  for (const block of problem.flow.reversePostorder) {
    plan.firstStay[block] = plan.endStay[block] = plan.stays.length;
    entrySets.admitInto(block);
    for (let at = problem.firstInstruction(block); at < problem.endInstruction(block); at++) {
      spiller.readInputs(block, at);
      spiller.writeResults(block, at);
    }
    spiller.passArguments(block);
    residents.endBlock(block);
  }
  if (!distances.isExact) noteFallback?.('the search for next uses ran out of steps, so some follow the layout');
  return plan;
}

class Spiller {
  private readonly reserved: Reserved;
  /** By class: units that the instruction in hand takes beside the residents', and those that its results take. */
  private readonly staged: Int32Array;
  private readonly written: Int32Array;
  private readonly fixedWritten: Int32Array;

  constructor(
    private readonly context: Context,
    private readonly plan: Plan,
    private readonly residents: Residents,
  ) {
    const classCount = context.input.machine.classes.length;
    this.reserved = new Reserved(context, residents);
    this.staged = newIntegers(classCount);
    this.written = newIntegers(classCount);
    this.fixedWritten = newIntegers(classCount);
  }

  /** The early point. */
  readInputs(block: BlockId, at: InstructionId): void {
    const { context, residents, staged } = this;
    const { problem } = context.input;
    const { classes, pools } = context.room;
    const point = earlyPoint(at);
    const end = problem.endOperand(at);
    let memoryLeft = problem.memoryLimitOf(at);
    let hasAbsentInputs = false;
    residents.retireDead(point);
    for (let classId = 0; classId < staged.length; classId++) staged[classId] = 0;
    for (let operand = problem.firstOperand(at); operand < end; operand++) {
      const value = problem.valueOf(operand);
      const isEarlyDef = problem.roleOf(operand) === Role.EarlyDef;
      if (problem.isDef(operand) && !isEarlyDef) continue;
      let access = isEarlyDef ? this.accessOfEarlyDef(operand) : context.prices.accessOf(at, operand);
      let stay = residents.stayOf(value);
      if (stay === undefined && access === Access.Memory && memoryLeft-- <= 0) access = Access.Reload;
      if (stay === undefined && access === Access.Reload && context.isCandidate(value))
        stay = residents.admit(value, block, point, isEarlyDef ? Arrival.Def : Arrival.Reload);
      if (stay !== undefined) {
        if (!isEarlyDef) this.use(stay, at, operand, access);
        if (access === Access.Reload || access === Access.Direct) residents.hold(value, point);
      } else if (access !== Access.Nothing) {
        hasAbsentInputs = true;
        if (access !== Access.Memory) residents.count(staged, value, 1);
      }
    }
    for (let index = 0; index < classes.length; index++) {
      const classId = classes[index];
      residents.limit(classId, pools[classId].units.size - staged[classId], point);
    }
    if (hasAbsentInputs && !problem.instructionIs(at, InstructionTrait.Call)) this.reloadOnSpec(block, at);
  }

  /** The late point. */
  writeResults(block: BlockId, at: InstructionId): void {
    const { context, residents, written, fixedWritten } = this;
    const { problem } = context.input;
    const { classes, pools } = context.room;
    const point = latePoint(at);
    let hasGroup = false;
    for (let classId = 0; classId < written.length; classId++) written[classId] = fixedWritten[classId] = 0;
    for (let operand = problem.firstOperand(at), end = problem.endOperand(at); operand < end; operand++) {
      hasGroup ||= problem.groupOf(operand) !== NONE;
      if (problem.isDef(operand)) this.define(block, at, operand);
      else if (problem.roleOf(operand) === Role.LateUse && context.prices.accessOf(at, operand) === Access.Reload)
        residents.hold(problem.valueOf(operand), point);
    }
    residents.retireDead(point);
    const isSite = context.isSite(at);
    if (problem.instructionIs(at, InstructionTrait.Call | InstructionTrait.Safepoint)) this.reserved.evictDoomed(at);
    if (isSite) this.reserved.survey(at);
    for (let index = 0; index < classes.length; index++) {
      const classId = classes[index];
      const all = pools[classId].units.size;
      const most = isSite ? this.reserved.roomThrough(at, classId) + fixedWritten[classId] : all;
      // A group needs neighbouring registers, and a file that is quite full seldom has them.
      const slack = hasGroup ? Math.floor(all * context.settings.groupSlack) : 0;
      residents.limit(classId, Math.min(all - slack, most), point);
    }
  }

  /** An argument that can't share its parameter's slot has to be read. */
  passArguments(block: BlockId): void {
    const { input, webOf, prices } = this.context;
    const { problem } = input;
    const terminator = problem.terminatorOf(block);
    for (let edge = problem.firstEdge(block); edge < problem.endEdge(block); edge++) {
      const target = problem.targetOf(edge);
      for (let index = 0; index < problem.parameterCount(target); index++) {
        const argument = problem.argumentOf(edge, index);
        const stay = this.residents.stayOf(argument);
        if (stay === undefined || webOf[argument] === webOf[problem.parameterOf(target, index)]) continue;
        noteGain(stay, terminator, prices.fetchOf(argument) - Price.move, earlyPoint(terminator + 1));
      }
    }
  }

  private accessOfEarlyDef(def: OperandId): Access {
    const constraint = this.context.input.problem.constraintOf(def);
    return constraint === Constraint.Stack || constraint === Constraint.Any ? Access.Nothing : Access.Reload;
  }

  private use(stay: Stay, at: InstructionId, operand: OperandId, access: Access): void {
    const { input, prices } = this.context;
    const { problem } = input;
    const { residents } = this;
    const { value } = stay;
    this.plan.serve(operand, stay);
    if (access === Access.Nothing) return;
    residents.noteRead(value, earlyPoint(at));
    // Nothing should cross a call only because it is an argument.
    const isArgument = problem.roleOf(operand) === Role.Use && problem.instructionIs(at, InstructionTrait.Call);
    const gain = prices.gainOf(value, access, residents.lastsTo(value, latePoint(at)));
    noteGain(stay, at, gain, isArgument ? latePoint(at) : earlyPoint(at + 1));
  }

  /** An input that could do without is reloaded too, where there is room. Pruning undoes that if no further use gains. */
  private reloadOnSpec(block: BlockId, at: InstructionId): void {
    const { context, residents, staged } = this;
    const { problem, liveness } = context.input;
    for (let index = 0; index < staged.length; index++) staged[index] += residents.loads[index];
    for (let operand = problem.firstOperand(at); operand < problem.endOperand(at); operand++) {
      const value = problem.valueOf(operand);
      if (problem.isDef(operand) || !context.isCandidate(value) || residents.stayOf(value) !== undefined) continue;
      const access = context.prices.accessOf(at, operand);
      if (access === Access.Nothing || !liveness.covers(value, latePoint(at)) || !residents.fits(staged, value))
        continue;
      residents.count(staged, value, 1);
      this.use(residents.admit(value, block, earlyPoint(at), Arrival.Reload), at, operand, access);
    }
  }

  private define(block: BlockId, at: InstructionId, def: OperandId): void {
    const { context, residents, written } = this;
    const { problem, liveness } = context.input;
    const value = problem.valueOf(def);
    const point = latePoint(at);
    let stay = residents.stayOf(value);
    if (stay !== undefined) {
      residents.renew(value, point);
      if (stay.arrival !== Arrival.Def || stay.from < earlyPoint(at)) noteGain(stay, at, Price.transfer, point + 1);
    } else {
      // A value has one place for a whole instruction, so one that is read outside the registers is written there too.
      if (!context.isCandidate(value) || liveness.covers(value, earlyPoint(at))) return;
      if (problem.constraintOf(def) === Constraint.Stack || !residents.fits(written, value)) return;
      stay = residents.admit(value, block, point, Arrival.Def);
      stay.def = def;
    }
    stay.neededUntil = point + 1;
    this.plan.serve(def, stay);
    residents.hold(value, point);
    residents.count(written, value, 1);
    if (context.isSite(at) && (problem.fixedRegisterOf(at, def) !== NONE || problem.isTemporary(def)))
      residents.count(this.fixedWritten, value, 1);
  }
}

function noteGain(stay: Stay, at: InstructionId, gain: number, neededUntil: Point): void {
  stay.neededUntil = Math.max(stay.neededUntil, neededUntil);
  if (stay.arrival === Arrival.Reload && stay.from === earlyPoint(at)) {
    stay.arrivalGain += gain;
    return;
  }
  if (stay.firstUse === NONE) stay.firstUse = at;
  stay.laterGain += gain;
}
