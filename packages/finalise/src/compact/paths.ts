import { newBytes, newIntegers, NONE } from '@placement/contracts';
import { Exit, type FinishedFunction, Kind, type Line, type MachineFunction, Meaning } from '@placement/machine-ir';
import { LABEL } from '@placement/machine-ir/internal';

/** What control does at a line. */
export enum Course {
  GoesOn,
  /** Nothing follows it: it leaves the function, or never comes back, or goes where no label says. */
  Stops,
  Label,
  /** A plain jump after an instruction. It only says what comes next, and is made anew where that is needed. */
  Jump,
}

/** Finished lines as a graph of instructions, in which labels and jumps are just edges. A line is known by its index. */
export class Paths {
  readonly lines: readonly Line[];
  readonly courses: Uint8Array;
  /** By line: one more than the line that does its work in its stead, or 0 while it is kept. */
  readonly twins: Int32Array;
  /** By label: one more than its line. A label that a pass adds gets the line of its instruction. */
  private readonly labelLines: Int32Array;
  labelCount: number;
  /** The lines after which control jumps or stops, but for traps. */
  readonly ends: number[] = [];
  /** The jumps and branches to an earlier label, with no call between the two. */
  readonly backward: number[] = [];
  /** The line that a call runs first. */
  readonly entry: number;
  /** The labels from here on are those of blocks and edges that run with no frame, and then the added ones. */
  private readonly pieceCount: number;

  constructor(
    private readonly selected: MachineFunction,
    { lines }: FinishedFunction,
  ) {
    this.lines = lines;
    this.pieceCount = selected.problem.blockCount + selected.problem.edgeCount;
    const courses = (this.courses = newBytes(lines.length + 1));
    this.twins = newIntegers(lines.length + 1);
    this.labelCount = 2 * this.pieceCount;
    const labelLines = (this.labelLines = newIntegers(this.labelCount + lines.length));
    let latestCall = NONE;
    for (let at = 0; at < lines.length; at++) {
      const { opcode, args } = lines[at];
      if (opcode.meaning < Meaning.Jump) continue;
      if (opcode === LABEL) {
        courses[at] = Course.Label;
        labelLines[args[0].id] = at + 1;
        this.noteStopBefore(at);
      } else if (opcode.meaning === Meaning.Call) latestCall = at;
      else if (opcode.meaning <= Meaning.Branch && args[args.length - 1].kind === Kind.Label) {
        if (labelLines[args[args.length - 1].id] - 1 > latestCall) this.backward.push(at);
        if (opcode.meaning === Meaning.Jump) this.noteJump(at);
      }
    }
    this.noteStopBefore(lines.length);
    this.entry = this.placeAt(0);
  }

  /** One that is all of its block stays an instruction, so that no search goes round an empty loop. */
  private noteJump(at: number): void {
    const isAlone = at === 0 || this.courses[at - 1] === Course.Label;
    this.courses[at] = isAlone ? Course.Stops : Course.Jump;
    if (!isAlone) this.ends.push(at - 1);
  }

  private noteStopBefore(label: number): void {
    const { lines, courses } = this;
    let last = label - 1;
    while (last > 0 && isFrameRule(lines, last)) last--;
    let leaving = last;
    while (leaving > 0 && lines[leaving].origin === NONE && lines[leaving].isAttached) leaving--;
    if (leaving < 0 || courses[last] !== Course.GoesOn) return;
    const { origin, opcode } = lines[leaving];
    const { problem, exits } = this.selected;
    const block = origin === NONE ? NONE : problem.flow.blockOf(origin);
    if (block === NONE || exits[block] !== Exit.Away) return;
    courses[last] = Course.Stops;
    // A trap's address is all that tells it from the others.
    const isTrap = opcode.meaning < Meaning.Jump && problem.firstEdge(block) === problem.endEdge(block);
    if (!isTrap) this.ends.push(last);
  }

  /** The first kept instruction that control reaches from the line, or the count of lines. */
  placeAt(line: number): number {
    const { courses, twins } = this;
    for (let at = line; ;) {
      if (courses[at] === Course.Label) at++;
      else if (courses[at] === Course.Jump) at = this.lineOf(this.labelIn(at));
      else if (twins[at] !== 0) at = twins[at] - 1;
      else return at;
    }
  }

  /** The instruction that follows this one unless it branches, or `NONE`. */
  placeAfter(line: number): number {
    return this.courses[line] === Course.Stops ? NONE : this.placeAt(line + 1);
  }

  /** `NONE` for a number that is no label. */
  lineOf(label: number): number {
    return this.labelLines[label] - 1;
  }

  addLabel(line: number): void {
    this.labelLines[this.labelCount++] = line + 1;
  }

  /** The label that a line defines or leads to. */
  labelIn(line: number): number {
    const { args } = this.lines[line];
    return args[args.length - 1].id;
  }

  targetOf(branch: number): number {
    return this.placeAt(this.lineOf(this.labelIn(branch)));
  }

  /** The kept instruction that falls into the line, or `NONE`. */
  before(line: number): number {
    const { courses } = this;
    let at = line - 1;
    while (at >= 0 && courses[at] === Course.Label) at--;
    return at >= 0 && courses[at] === Course.GoesOn && this.twins[at] === 0 ? at : NONE;
  }

  /** Whether nothing may come between the line and the one before it. */
  isGlued(line: number): boolean {
    const { origin, isAttached } = this.lines[line];
    return isAttached || (origin !== NONE && line > 0 && origin === this.lines[line - 1].origin);
  }

  /** How often the latest label before the line is reached in one call. */
  frequencyAt(line: number): number {
    const { problem, edgeFrequencies } = this.selected;
    let at = line;
    while (at >= 0 && this.courses[at] !== Course.Label) at--;
    const piece = at < 0 ? 0 : this.labelIn(at) % this.pieceCount;
    const { blockCount } = problem;
    return piece < blockCount ? problem.columns.blockFrequency[piece] : edgeFrequencies[piece - blockCount];
  }
}

/** A directive that is no part of an instruction or an epilogue. What it says holds from its address on. */
export function isFrameRule(lines: readonly Line[], at: number): boolean {
  const { opcode, origin, isAttached } = lines[at];
  if (opcode.meaning !== Meaning.Directive || origin !== NONE || isAttached) return false;
  return at + 1 === lines.length || !lines[at + 1].isAttached;
}
