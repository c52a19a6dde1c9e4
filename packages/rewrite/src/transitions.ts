import { type BlockId, earlyPoint, type EdgeId, type InstructionId, instructionAt } from '@placement/contracts';
import { newReals, NONE, type Place, STACK, type ValueId } from '@placement/contracts';
import type { RewriteInput } from './input.js';

export interface Transition {
  readonly value: ValueId;
  readonly from: Place;
  readonly to: Place;
}

/** Where a live value passes from one segment's place to another's: before an instruction, or on an edge. */
export class Transitions {
  /** By instruction, and then by edge. There is none where no value is split. */
  private readonly bySite: (Transition[] | undefined)[] | undefined = undefined;
  private readonly spillFrequencies: Float64Array | undefined = undefined;

  constructor(private readonly input: RewriteInput) {
    const { problem, placement } = input;
    if (placement.columns.segmentFrom.length === problem.valueCount) return;
    this.spillFrequencies = newReals(problem.valueCount);
    this.bySite = new Array<Transition[] | undefined>(problem.instructionCount + problem.edgeCount);
    for (let value = 0; value < problem.valueCount; value++) {
      if (!placement.isSplit(value)) continue;
      this.findWithinBlocks(value);
      this.findOnEdges(value);
    }
  }

  before(instruction: InstructionId): readonly Transition[] | undefined {
    return this.bySite?.[instruction];
  }

  /** Marks with 1 each instruction that has some before it. */
  markInstructions(marks: Uint8Array): void {
    const { bySite } = this;
    if (bySite !== undefined) for (let at = 0; at < marks.length; at++) if (bySite[at] !== undefined) marks[at] = 1;
  }

  /** Block parameters aren't listed: the edge gives them new contents anyway. */
  on(edge: EdgeId): readonly Transition[] | undefined {
    return this.bySite?.[this.input.problem.instructionCount + edge];
  }

  /** How often the value passes to the stack. */
  spillFrequency(value: ValueId): number {
    return this.spillFrequencies?.[value] ?? 0;
  }

  private findWithinBlocks(value: ValueId): void {
    const { problem, liveness, placement, weights } = this.input;
    for (let segment = placement.firstSegment(value) + 1; segment < placement.endSegment(value); segment++) {
      const instruction = placement.from(segment);
      const block = problem.flow.blockOf(instruction);
      const range = liveness.rangeAt(value, earlyPoint(instruction));
      if (range === NONE || liveness.from(range) === earlyPoint(instruction)) continue;
      if (instruction === problem.firstInstruction(block)) continue;
      this.add(
        instruction,
        value,
        placement.placeOf(segment - 1),
        placement.placeOf(segment),
        weights.frequencyOf(block),
      );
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
    const { problem, placement, weights } = this.input;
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
        if (from !== to)
          this.add(problem.instructionCount + edge, value, from, to, weights.edgeFrequency(problem, edge));
      }
    }
  }

  private add(site: number, value: ValueId, from: Place, to: Place, frequency: number): void {
    if (from === to || this.bySite === undefined) return;
    (this.bySite[site] ??= []).push({ value, from, to });
    if (to === STACK && this.spillFrequencies !== undefined) this.spillFrequencies[value] += frequency;
  }
}
