/**
 * Follows each run of finished lines from its label, along the path that the Problem takes from there. Where control
 * arrives at a label both sides must be alike, so each run is checked once and alone, with no data flow.
 */
import { type Allocation, type BlockId, type Gap, type InstructionId, InstructionTrait } from '@placement/contracts';
import { newIntegers, NONE, NOWHERE, type Problem, slotLocation, type ValueId } from '@placement/contracts';
import { Kind } from '../argument.js';
import type { Line } from '../line.js';
import { Exit } from '../machine-function.js';
import { LABEL, Meaning, STACK_MAP, UNWINDS } from '../opcode.js';
import { checkBareInstruction, checkBareLines, isOfPrologue } from './bare-code.js';
import { checkComputedJumps } from './computed-jumps.js';
import { Labels, type Point } from './labels.js';
import { isInert, isStraight, Lockstep } from './lockstep.js';
import { type CheckSubject, quote } from './subject.js';

/** The lines from `start` take the frame down, and the line `end` leaves for the instruction `at`. */
export interface Epilogue {
  readonly start: number;
  readonly end: number;
  readonly at: InstructionId;
}

export class Body {
  readonly epilogues: Epilogue[] = [];
  /** For each run that leads to no label: the line after its last instruction. */
  readonly stops: number[] = [];
  readonly lockstep: Lockstep;
  makesCalls = false;
  private readonly problem: Problem;
  private readonly allocation: Allocation;
  private readonly labels: Labels;
  /** What the run in hand adds to a point for its label: not zero just if the prologue has not run. */
  private shift = 0;
  /** By value, once an edit repeats one. */
  private definitions: Int32Array | undefined = undefined;
  private assemblySeen: Set<InstructionId> | undefined = undefined;

  constructor(private readonly subject: CheckSubject) {
    this.problem = subject.selected.problem;
    this.allocation = subject.allocation;
    this.labels = new Labels(subject);
    this.lockstep = new Lockstep(subject);
  }

  check(): void {
    const { lockstep } = this;
    this.followLabel(this.subject.finished.latePrologues.length > 0 ? this.labels.bareShift : 0, false);
    while (!lockstep.isAtEnd) {
      const { opcode, args } = lockstep.next;
      if (opcode !== LABEL) throw lockstep.fault('it follows the end of a block, and has no label');
      lockstep.advance();
      this.followLabel(args[0].id, this.subject.finished.latePrologues.includes(args[0].id));
    }
    checkComputedJumps(this.subject, this.labels);
  }

  private followLabel(label: number, hasPrologue: boolean): void {
    const { lockstep, labels } = this;
    this.shift = label < labels.bareShift ? 0 : labels.bareShift;
    if (hasPrologue) return this.followPrologue(label - labels.bareShift);
    const start = lockstep.cursor;
    this.followRun(label - this.shift);
    if (this.shift > 0) checkBareLines(this.subject, { start, end: lockstep.cursor });
  }

  /** Its lines are checked with the frame. Here it need only lead on to the same point. */
  private followPrologue(point: Point): void {
    const { lockstep, labels } = this;
    if (point < 0) throw lockstep.fault('a prologue follows a label that has a frame already');
    while (!lockstep.isAtEnd && isOfPrologue(lockstep.next.opcode)) lockstep.advance();
    const { opcode, args } = lockstep.next;
    const isJump = opcode.meaning === Meaning.Jump && args[0].kind === Kind.Label;
    if (!(isJump || opcode === LABEL) || !labels.leadsTo(point, args[0].id)) {
      throw lockstep.fault(`after the prologue, control should go to ${labels.describe(point)}`);
    }
    if (isJump) lockstep.advance();
  }

  private noteStop(): void {
    const { lines } = this.subject.finished;
    let line = this.lockstep.cursor;
    while (line > 0 && isInert(lines[line - 1].opcode)) line--;
    this.stops.push(line);
    this.lockstep.meet();
  }

  private followRun(first: Point): void {
    const { lockstep, labels, problem } = this;
    let idle = 0;
    for (let point = first; ;) {
      const before = lockstep.cursor;
      point = this.followPoint(point);
      if (point === NONE) return this.noteStop();
      const { opcode, args } = lockstep.next;
      const isJump = opcode.meaning === Meaning.Jump && args.length > 0 && args[args.length - 1].kind === Kind.Label;
      if ((isJump || opcode === LABEL) && labels.leadsTo(point, args[args.length - 1].id, this.shift)) {
        lockstep.meet();
        if (isJump) lockstep.advance();
        return;
      }
      // Else the code of the point is repeated here, or all of its work is done already.
      idle = lockstep.cursor === before ? idle + 1 : 0;
      const isAstray = (isJump || opcode === LABEL) && !lockstep.hasParted && labels.mustHaveLines(point);
      if (isAstray || idle > problem.blockCount + problem.edgeCount) {
        throw lockstep.fault(`control should go to ${labels.describe(point)}`);
      }
    }
  }

  /** Gives the point that follows, or `NONE` if control has left. */
  private followPoint(point: Point): Point {
    const { problem, allocation, labels } = this;
    if (point >= problem.blockCount) {
      this.followEdits(allocation.gapOn(point - problem.blockCount));
      return problem.targetOf(point - problem.blockCount);
    }
    this.lockstep.forgetFlags();
    const edge = labels.edgeInto(point);
    if (edge !== NONE) this.followEdits(allocation.gapOn(edge));
    const exit = this.subject.selected.exits[point];
    const last = problem.terminatorOf(point);
    if (this.shift > 0 && exit >= Exit.Away && problem.firstEdge(point) < problem.endEdge(point)) {
      throw this.lockstep.fault(`${labels.describe(point)} leads to code with a frame, and the prologue has not run`);
    }
    let way = 0;
    for (let at = problem.firstInstruction(point); at <= last; at++) {
      if (allocation.hasEdits(allocation.gapBefore(at))) this.followEdits(allocation.gapBefore(at));
      if (labels.hasCode(at)) way = this.followInstruction(at, at === last && exit === Exit.Branch ? point : NONE);
      if (allocation.hasEdits(allocation.gapAfter(at))) this.followEdits(allocation.gapAfter(at));
    }
    return exit === Exit.Away ? NONE : labels.pointOn(problem.firstEdge(point) + way);
  }

  /** For the branch that ends `branching`, gives the way out that is not taken. */
  private followInstruction(at: InstructionId, branching: BlockId): number {
    const { lockstep } = this;
    lockstep.places.first = this.problem.firstOperand(at);
    lockstep.requireUnnamed(at);
    if (this.shift > 0) checkBareInstruction(this.subject, at, lockstep.cursor);
    for (let line = this.subject.selected.lines[at]; line !== undefined; line = line.next) {
      const { opcode } = line;
      if (branching !== NONE && line.next === undefined) return this.followBranch(line, branching);
      if (opcode.meaning === Meaning.Exit) this.followExit(line, at);
      else if (opcode.meaning === Meaning.Assembly) this.followAssembly(line, at);
      else if (!isInert(opcode)) {
        if (opcode.meaning === Meaning.Jump) lockstep.leaveBy(line);
        const row = opcode.commuted !== undefined && this.allocation.isSwapped(at) ? opcode.commuted() : opcode;
        lockstep.followLine(line, row, at);
        if (opcode.meaning === Meaning.Call) this.followReturn(at);
      }
    }
    return 0;
  }

  private followBranch(line: Line, block: BlockId): number {
    const { lockstep, labels } = this;
    const { opcode, args } = lockstep.next;
    const taken = opcode.formOf === line.opcode ? 0 : 1;
    const last = args.length - 1;
    const isRow = taken === 0 || opcode.formOf === line.opcode.opposite?.();
    if (!isRow || !lockstep.places.match(line.args, args, last) || args[last].kind !== Kind.Label) {
      throw lockstep.fault(`it should be ${quote(this.subject, lockstep.resolve(line, line.opcode))} or its opposite`);
    }
    lockstep.leaveBy(line);
    const point = labels.pointOn(this.problem.firstEdge(block) + taken);
    if (!labels.leadsTo(point, args[last].id, this.shift)) {
      throw lockstep.fault(`where its condition holds, control should go to ${labels.describe(point)}`);
    }
    lockstep.advance();
    return 1 - taken;
  }

  /** The epilogue is checked later, when all that the body writes is known. */
  private followExit(line: Line, at: InstructionId): void {
    const { lockstep } = this;
    lockstep.leaveBy(line);
    const start = lockstep.cursor;
    while (this.shift === 0 && isStraight(lockstep.next.opcode)) lockstep.advance();
    const { opcode, args } = lockstep.next;
    if (opcode.formOf !== line.opcode || !lockstep.places.match(line.args, args)) {
      throw lockstep.fault(`it should be ${quote(this.subject, lockstep.resolve(line, line.opcode))}`);
    }
    if (this.shift === 0) this.epilogues.push({ start, end: lockstep.cursor, at });
    lockstep.advance();
  }

  /** What must stand at a call's return address. */
  private followReturn(call: InstructionId): void {
    const { problem, lockstep, labels } = this;
    this.makesCalls = true;
    if (problem.instructionIs(call, InstructionTrait.Safepoint)) this.followStackMap(call);
    if (this.subject.selected.handlers === undefined) return;
    const block = problem.flow.blockOf(call);
    if (call !== problem.terminatorOf(block) || this.subject.selected.exits[block] !== Exit.Onward) return;
    const point = labels.pointOn(problem.firstEdge(block) + 1);
    const { opcode, args } = lockstep.next;
    if (opcode !== UNWINDS || !labels.leadsTo(point, args[0].id) || args[1].offset !== block) {
      throw lockstep.fault(`the call before it should unwind to ${labels.describe(point)}`);
    }
    lockstep.advance();
  }

  /** Its labels are its last arguments. */
  private followAssembly(line: Line, at: InstructionId): void {
    const { problem, lockstep, labels } = this;
    this.assemblySeen ??= new Set();
    if (this.assemblySeen.has(at)) throw lockstep.fault('assembly may define labels, so it must stand only once');
    this.assemblySeen.add(at);
    const count = line.args.findIndex(({ kind }) => kind === Kind.Label);
    if (count === NONE) return lockstep.followLine(line, line.opcode, at);
    lockstep.leaveBy(line);
    const { opcode, args } = lockstep.next;
    if (opcode !== line.opcode || !lockstep.places.match(line.args, args, count)) {
      throw lockstep.fault(`it should be ${quote(this.subject, lockstep.resolve(line, line.opcode))}`);
    }
    for (let index = count; index < args.length; index++) {
      const point = labels.pointOn(problem.firstEdge(problem.flow.blockOf(at)) + line.args[index].id);
      if (args[index].kind === Kind.Label && labels.leadsTo(point, args[index].id)) continue;
      throw lockstep.fault(`one of its labels should lead to ${labels.describe(point)}`);
    }
    lockstep.forgetFlags();
    lockstep.advance();
  }

  private followStackMap(call: InstructionId): void {
    const { lockstep } = this;
    const slots = this.allocation.stackMapOf(call);
    const { opcode, args } = lockstep.next;
    if (opcode !== STACK_MAP) throw lockstep.fault('a stack map should stand here, just after its call');
    const isTrue =
      args.length === slots.length && args.every((at, n) => lockstep.places.isAt(at, slotLocation(slots[n])));
    if (!isTrue) throw lockstep.fault('it does not name the slots that hold references');
    lockstep.advance();
  }

  private followEdits(gap: Gap): void {
    const { allocation, lockstep } = this;
    for (let edit = allocation.firstEdit(gap); edit < allocation.endEdit(gap); edit++) {
      const value = allocation.valueOf(edit);
      if (allocation.from(edit) !== NOWHERE) {
        lockstep.followEdit(allocation.to(edit), allocation.from(edit), this.problem.sizeOf(value));
        continue;
      }
      lockstep.places.repeatedInto = allocation.to(edit);
      for (let line = this.subject.selected.lines[this.definitionOf(value)]; line !== undefined; line = line.next) {
        if (!isInert(line.opcode)) lockstep.followLine(line, line.opcode, NONE);
      }
      lockstep.places.repeatedInto = NONE;
    }
  }

  /** A rematerialisable value's one def is the only operand of its instruction. */
  private definitionOf(value: ValueId): InstructionId {
    const { problem } = this;
    if (this.definitions === undefined) {
      this.definitions = newIntegers(problem.valueCount);
      for (let at = 0; at < problem.instructionCount; at++) {
        const only = problem.firstOperand(at);
        if (only + 1 === problem.endOperand(at) && problem.isDef(only)) this.definitions[problem.valueOf(only)] = at;
      }
    }
    return this.definitions[value];
  }
}
