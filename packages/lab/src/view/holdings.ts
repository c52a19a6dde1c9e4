/**
 * Finds the live values that each location holds at each row, on every path to it. A Placement can't tell: it has no
 * word of a register that a value is reloaded into, nor of the moments between two edits. So this runs the Allocation.
 */
import { type Allocation, type AllocatorInput, type BlockId, earlyPoint, type EdgeId } from '@placement/contracts';
import { EditKind, type Gap, type InstructionId, InstructionTrait, isRegister } from '@placement/contracts';
import { type Location, NONE, NOWHERE, type OperandId, type ValueId } from '@placement/contracts';
import { between } from '@placement/contracts/internal';
import { Contents, type Pair } from './contents.js';
import type { Listing } from './listing.js';
import type { Holding, Pane } from './picture.js';

type Span = [location: Location, value: ValueId, first: number, end: number];

export function traceHoldings(input: AllocatorInput, allocation: Allocation, listing: Listing): Holding[] {
  return new Tracer(input, allocation, listing).run();
}

/** For a rejected answer, which has no Allocation: the homes that it gave. */
export function holdingsOfBars({ lanes, bars }: Pick<Pane, 'lanes' | 'bars'>): Holding[] {
  return bars.flatMap(({ lane, value, top, bottom }): Holding[] => {
    const { register } = lanes[lane];
    return register === undefined ? [] : [[register, value, Math.ceil(top), Math.ceil(bottom)]];
  });
}

class Tracer {
  private readonly contents = new Contents((location, value, isThere) => this.record(location, value, isThere));
  /** By block, once a path has reached it. */
  private readonly atStart: (Pair[] | undefined)[] = [[]];
  private readonly stale = new Set<BlockId>([0]);
  private readonly spans: Span[] = [];
  private readonly latestSpans = new Map<number, Span>();
  private isRecording = false;
  /** The first row that sees a change made now. */
  private row = 0;

  constructor(
    private readonly input: AllocatorInput,
    private readonly allocation: Allocation,
    private readonly listing: Listing,
  ) {}

  run(): Holding[] {
    const { problem } = this.input;
    while (this.stale.size > 0) {
      for (const block of problem.flow.reversePostorder) if (this.stale.delete(block)) this.runBlock(block);
    }
    this.contents.reset([]);
    this.isRecording = true;
    for (let block = 0; block < problem.blockCount; block++) this.runBlock(block);
    return this.spans.filter(([, , first, end]) => first < end);
  }

  private record(location: Location, value: ValueId, isThere: boolean): void {
    if (!this.isRecording) return;
    const key = location * this.input.problem.valueCount + value;
    let span = this.latestSpans.get(key);
    if (span === undefined || (isThere && span[3] < this.row)) {
      this.spans.push((span = [location, value, this.row, 0]));
      this.latestSpans.set(key, span);
    }
    span[3] = isThere ? this.listing.rows.length : this.row;
  }

  private runBlock(block: BlockId): void {
    const { allocation, listing, contents } = this;
    const { problem } = this.input;
    this.row = listing.rowOfBlock[block];
    contents.reset(this.atStart[block] ?? []);
    if (this.atStart[block] === undefined) return;
    const last = problem.terminatorOf(block);
    for (let at = problem.firstInstruction(block); at <= last; at++) {
      this.runGap(allocation.gapBefore(at), listing.rowBefore[at]);
      this.row = listing.rowOfInstruction[at] + 1;
      this.execute(at);
      // What outlives a terminator depends on the edge.
      if (at < last) this.forgetDead(block, at);
      this.runGap(allocation.gapAfter(at), listing.rowOfInstruction[at] + 1);
    }
    const atEnd = contents.pairs();
    for (let edge = problem.firstEdge(block); edge < problem.endEdge(block); edge++) this.follow(edge, last, atEnd);
  }

  private execute(at: InstructionId): void {
    const { machine, problem } = this.input;
    const { contents } = this;
    const operands = between(problem.firstOperand(at), problem.endOperand(at));
    const defs = operands.filter((operand) => problem.isDef(operand) && problem.edgeOf(operand) === NONE);
    for (let index = 0; index < problem.clobberCount(at); index++) this.overwrite(problem.clobberOf(at, index), []);
    for (const [location, value] of problem.instructionIs(at, InstructionTrait.Call) ? contents.pairs() : []) {
      const classId = problem.classOf(value);
      const lost = isRegister(location) ? machine.clobberedByCall(classId, problem.sizeOf(value)) : undefined;
      if (lost !== undefined && machine.membersOf(classId, lost).includes(location)) contents.remove(location, value);
    }
    if (problem.instructionIs(at, InstructionTrait.Copy)) {
      this.copy(defs.map((def) => [problem.valueOf(def), problem.valueOf(def + 1)]));
    } else {
      for (const def of defs) this.define(def);
    }
  }

  /** Within a block a value dies where it is named, or at once if it arrives and nothing reads it. */
  private forgetDead(block: BlockId, at: InstructionId): void {
    const { problem, liveness } = this.input;
    const candidates = [
      ...(at === problem.firstInstruction(block) ? this.contents.pairs().map(([, value]) => value) : []),
      ...between(problem.firstOperand(at), problem.endOperand(at)).map((operand) => problem.valueOf(operand)),
    ];
    for (const value of candidates) if (!liveness.covers(value, earlyPoint(at + 1))) this.contents.forget(value);
  }

  private follow(edge: EdgeId, terminator: InstructionId, atEnd: readonly Pair[]): void {
    const { problem, liveness } = this.input;
    const { contents } = this;
    const target = problem.targetOf(edge);
    const copies = between(0, problem.parameterCount(target)).map(
      (index) => [problem.parameterOf(target, index), problem.argumentOf(edge, index)] as const,
    );
    const passed = new Set(copies.map(([, from]) => from));
    const isLive = ([, value]: Pair): boolean => liveness.covers(value, earlyPoint(problem.firstInstruction(target)));
    this.row = this.listing.rowOfEdge[edge];
    contents.reset(atEnd.filter((pair) => isLive(pair) || passed.has(pair[1])));
    for (let def = problem.firstOperand(terminator); def < problem.endOperand(terminator); def++) {
      if (problem.edgeOf(def) === edge) this.define(def);
    }
    this.runGap(this.allocation.gapOn(edge), this.row + 1);
    if (this.isRecording) return;
    this.copy(copies);
    const earlier = this.atStart[target];
    const met = earlier?.filter((pair) => contents.has(...pair)) ?? contents.pairs().filter(isLive);
    if (met.length !== earlier?.length) this.stale.add(target);
    this.atStart[target] = met;
  }

  private runGap(gap: Gap, firstRow: number): void {
    const { allocation } = this;
    for (let edit = allocation.firstEdit(gap); edit < allocation.endEdit(gap); edit++) {
      const isRemat = allocation.kindOf(edit) === EditKind.Remat;
      this.row = firstRow + edit - allocation.firstEdit(gap) + 1;
      const values = isRemat ? [allocation.valueOf(edit)] : this.contents.valuesIn(allocation.from(edit));
      this.overwrite(allocation.to(edit), values);
    }
  }

  /** The edits have moved the bits, so a copy only gives them another name. All are read before any is written. */
  private copy(copies: readonly (readonly [to: ValueId, from: ValueId])[]): void {
    const sources = copies.map(([, from]) => this.contents.locationsOf(from));
    copies.forEach(([to], index) => {
      this.contents.forget(to);
      for (const location of sources[index]) this.contents.add(location, to);
    });
  }

  private define(def: OperandId): void {
    const [value, location] = [this.input.problem.valueOf(def), this.allocation.locationOf(def)];
    this.contents.forget(value);
    if (location !== NOWHERE) this.overwrite(location, [value]);
  }

  private overwrite(location: Location, values: readonly ValueId[]): void {
    for (const each of isRegister(location) ? this.input.machine.registers[location].aliases : [location]) {
      for (const value of this.contents.valuesIn(each)) this.contents.remove(each, value);
    }
    for (const value of values) this.contents.add(location, value);
  }
}
