import { type EdgeId, EdgeSite, type InstructionId, newBytes, newIntegers, NONE, NOWHERE } from '@placement/contracts';
import { type Allocation, type BlockId, type Problem, ValueTrait } from '@placement/contracts';
import { Exit } from '../machine-function.js';
import { LABEL } from '../opcode.js';
import { type CheckSubject, FinishedCodeError } from './subject.js';

/** A block, or the edits on an edge, by the number that its label has or would have. */
export type Point = number;

/** Says which label an edge of the Problem leads to. */
export class Labels {
  private readonly problem: Problem;
  private readonly allocation: Allocation;
  /** What is added to a point for its label where it runs with no frame. */
  readonly bareShift: number;
  private readonly isDefined: Uint8Array;
  /** By point: one more than what `firstStop` gave for it. */
  private readonly stops: Int32Array;

  constructor(private readonly subject: CheckSubject) {
    const problem = (this.problem = subject.selected.problem);
    this.allocation = subject.allocation;
    this.bareShift = problem.blockCount + problem.edgeCount;
    const count = subject.finished.latePrologues.length > 0 ? 2 * this.bareShift : this.bareShift;
    this.isDefined = newBytes(count);
    this.stops = newIntegers(count);
    const { lines, bodyStart } = subject.finished;
    for (let index = bodyStart; index < lines.length; index++) {
      if (lines[index].opcode !== LABEL) continue;
      const { id } = lines[index].args[0];
      if (!(id >= 0 && id < count) || this.isDefined[id] === 1) {
        throw new FinishedCodeError(subject, index, 'the label stands twice, or is that of no block and no edge');
      }
      this.isDefined[id] = 1;
    }
  }

  /** Where control is once it has taken the edge, before any of its edits. */
  pointOn(edge: EdgeId): Point {
    const { problem, allocation } = this;
    const hasOwn = allocation.hasEdits(allocation.gapOn(edge))
      ? problem.flow.siteOf(edge) !== EdgeSite.StartOfTarget
      : this.subject.selected.marksCounts === true && problem.flow.siteOf(edge) === EdgeSite.OwnBlock;
    return hasOwn ? problem.blockCount + edge : problem.targetOf(edge);
  }

  /** The edge whose edits stand at the block's start, or `NONE`. */
  edgeInto(block: BlockId): EdgeId {
    const { flow } = this.problem;
    if (flow.incomingCount(block) !== 1) return NONE;
    const edge = flow.incomingEdge(block, 0);
    const hasEdits = this.allocation.hasEdits(this.allocation.gapOn(edge));
    return hasEdits && flow.siteOf(edge) === EdgeSite.StartOfTarget ? edge : NONE;
  }

  /** Whether going to the label is going to the point: nothing but empty blocks lie between. */
  leadsTo(point: Point, label: number, shift = 0): boolean {
    return this.isDefined[label] === 1 && (point + shift === label || this.firstStop(point + shift, shift) === label);
  }

  /** A def whose value is made again at each use has no code. */
  hasCode(at: InstructionId): boolean {
    const { problem } = this;
    if (this.subject.selected.lines[at] === undefined) return false;
    const first = problem.firstOperand(at);
    if (first === problem.endOperand(at) || this.allocation.locationOf(first) !== NOWHERE) return true;
    return !problem.isDef(first) || !problem.valueIs(problem.valueOf(first), ValueTrait.Rematerialisable);
  }

  /** Whether no pass could leave nothing of the point: an edit, a branch and an exit each take a line. */
  mustHaveLines(point: Point): boolean {
    const { problem, subject } = this;
    if (point >= problem.blockCount) return true;
    return subject.selected.exits[point] !== Exit.Jump && this.hasCode(problem.terminatorOf(point));
  }

  describe(point: Point): string {
    const { problem } = this;
    if (point < problem.blockCount) return `${problem.describeBlock(point)} (.L${point})`;
    return `the edits on an edge to ${problem.describeBlock(problem.targetOf(point - problem.blockCount))} (.L${point})`;
  }

  /** The first point from this one on that has a label or code. */
  private firstStop(start: Point, shift: number): Point {
    const { stops, problem } = this;
    let point = start;
    while (stops[point] === 0) {
      stops[point] = point + 1;
      if (this.isDefined[point] === 1 || !this.isEmpty(point - shift)) break;
      point = this.pointOn(problem.firstEdge(point - shift)) + shift;
    }
    for (let passed = start; passed !== point; passed = this.pointOn(problem.firstEdge(passed - shift)) + shift) {
      stops[passed] = stops[point];
    }
    return stops[point] - 1;
  }

  private isEmpty(point: Point): boolean {
    const { problem, allocation } = this;
    if (point >= problem.blockCount || this.subject.selected.exits[point] !== Exit.Jump) return false;
    for (let at = problem.firstInstruction(point); at < problem.endInstruction(point); at++) {
      const hasEdits = allocation.hasEdits(allocation.gapBefore(at)) || allocation.hasEdits(allocation.gapAfter(at));
      if (hasEdits || this.hasCode(at)) return false;
    }
    return this.edgeInto(point) === NONE;
  }
}
