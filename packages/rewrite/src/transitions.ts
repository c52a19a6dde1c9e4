import { type BlockId, earlyPoint, type EdgeId, type InstructionId, instructionAt } from '@placement/contracts';
import { NONE, type Place, STACK, type ValueId } from '@placement/contracts';
import type { RewriteInput } from './input.js';

export class Transition {
  /** Whether the value is stored there. One that goes to the stack need not be, and one that stays may be. */
  stores: boolean;
  /** Another that takes the same value to the stack. */
  nextExit: Transition | undefined = undefined;

  constructor(
    /** The instruction that it precedes, or its edge, counted on from the last instruction. */
    readonly site: number,
    readonly value: ValueId,
    readonly from: Place,
    readonly to: Place,
  ) {
    this.stores = to === STACK;
  }
}

/** Where a live value passes from one segment's place to another's: before an instruction, or on an edge. */
export class Transitions {
  /** By site. There is none where no value is split. */
  private readonly bySite: (Transition[] | undefined)[] | undefined = undefined;
  /** By value. */
  private readonly exits: (Transition | undefined)[] | undefined = undefined;

  constructor(private readonly input: RewriteInput) {
    const { problem, placement } = input;
    if (placement.columns.segmentFrom.length === problem.valueCount) return;
    this.exits = new Array<Transition | undefined>(problem.valueCount);
    this.bySite = new Array<Transition[] | undefined>(problem.instructionCount + problem.edgeCount);
    for (let value = 0; value < problem.valueCount; value++) {
      if (!placement.isSplit(value)) continue;
      this.findWithinBlocks(value);
      this.findOnEdges(value);
    }
    this.findInArguments();
  }

  before(instruction: InstructionId): readonly Transition[] | undefined {
    return this.bySite?.[instruction];
  }

  /** Marks with 1 each instruction that has some before it. */
  markInstructions(marks: Uint8Array): void {
    const { bySite } = this;
    if (bySite !== undefined) for (let at = 0; at < marks.length; at++) if (bySite[at] !== undefined) marks[at] = 1;
  }

  /** A block parameter is listed only where it is its own argument. */
  on(edge: EdgeId): readonly Transition[] | undefined {
    return this.bySite?.[this.input.problem.instructionCount + edge];
  }

  /** The first of a list of those that take the value to the stack. */
  firstExit(value: ValueId): Transition | undefined {
    return this.exits?.[value];
  }

  /** The value stays in its register there, or moves to another. */
  addStore(value: ValueId, before: InstructionId): void {
    const { problem, placement } = this.input;
    const isFirst = before === problem.firstInstruction(problem.flow.blockOf(before));
    const from = placement.placeAt(value, isFirst ? before : before - 1);
    this.add(before, value, from, from).stores = true;
  }

  private findWithinBlocks(value: ValueId): void {
    const { problem, liveness, placement } = this.input;
    for (let segment = placement.firstSegment(value) + 1; segment < placement.endSegment(value); segment++) {
      const instruction = placement.from(segment);
      const block = problem.flow.blockOf(instruction);
      const range = liveness.rangeAt(value, earlyPoint(instruction));
      if (range === NONE || liveness.from(range) === earlyPoint(instruction)) continue;
      const from = placement.placeOf(segment - 1);
      const to = placement.placeOf(segment);
      if (from !== to && instruction !== problem.firstInstruction(block)) this.add(instruction, value, from, to);
    }
  }

  private findOnEdges(value: ValueId): void {
    const { problem, liveness } = this.input;
    const { flow } = problem;
    for (let range = liveness.firstRange(value); range < liveness.endRange(value); range++) {
      const from = liveness.from(range);
      const first = flow.blockOf(instructionAt(from));
      const last = flow.blockOf(instructionAt(liveness.to(range) - 1));
      const isLiveIn = from === earlyPoint(problem.firstInstruction(first)) && !problem.startsBlock(first, value);
      this.findOnEdgesInto(isLiveIn ? first : first + 1, last, value);
    }
  }

  private findOnEdgesInto(first: BlockId, last: BlockId, value: ValueId): void {
    const { problem, placement } = this.input;
    const { flow } = problem;
    const { blockInstructionStart } = problem.columns;
    // The segment in which the block starts.
    let segmentStart = 0;
    let segmentEnd = 0;
    let to = STACK;
    for (let block = first; block <= last; block++) {
      if (blockInstructionStart[block] >= segmentEnd) {
        const segment = placement.segmentAt(value, blockInstructionStart[block]);
        segmentStart = placement.from(segment);
        segmentEnd = segment + 1 < placement.endSegment(value) ? placement.from(segment + 1) : problem.instructionCount;
        to = placement.placeOf(segment);
      }
      for (let index = 0, count = flow.incomingCount(block); index < count; index++) {
        const edge = flow.incomingEdge(block, index);
        const terminator = blockInstructionStart[flow.sourceOf(edge) + 1] - 1;
        if (terminator >= segmentStart && terminator < segmentEnd) continue;
        const from = placement.placeAt(value, terminator);
        if (from !== to) this.add(problem.instructionCount + edge, value, from, to);
      }
    }
  }

  private findInArguments(): void {
    const { problem, placement } = this.input;
    const { edgeArgumentStart, argumentValue } = problem.columns;
    for (let argument = 0, edge = 0; argument < argumentValue.length; argument++) {
      const value = argumentValue[argument];
      if (!placement.isSplit(value)) continue;
      while (edgeArgumentStart[edge + 1] <= argument) edge++;
      const source = problem.flow.sourceOf(edge);
      const target = problem.targetOf(edge);
      if (value !== problem.parameterOf(target, argument - edgeArgumentStart[edge])) continue;
      const from = placement.placeAt(value, problem.terminatorOf(source));
      const to = placement.placeAt(value, problem.firstInstruction(target));
      if (from !== to && problem.flow.isReachable(source)) this.add(problem.instructionCount + edge, value, from, to);
    }
  }

  private add(site: number, value: ValueId, from: Place, to: Place): Transition {
    const { bySite = [], exits = [] } = this;
    const transition = new Transition(site, value, from, to);
    (bySite[site] ??= []).push(transition);
    if (to === STACK) {
      transition.nextExit = exits[value];
      exits[value] = transition;
    }
    return transition;
  }
}
