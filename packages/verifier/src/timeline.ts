/**
 * An Allocation laid out in time: for each location what writes it, and for each value what defines it. The blocks
 * come first and then the edges, each a *stretch* of straight-line time.
 */
import type { Allocation, EdgeId, Groups, InstructionId, Machine, Problem, Step } from '@placement/contracts';
import { newIntegers } from '@placement/contracts';
import type { DemandQueue } from './demand-queue.js';
import { MOMENTS, Phase, Subjects } from './events.js';
import { History } from './history.js';
import { listPredecessors } from './predecessors.js';
import { Recorder } from './recorder.js';

export class Timeline {
  readonly subjects: Subjects;
  readonly events: History;
  /** For each block, the stretches that lead to it. An edge that has no edits is passed over. */
  readonly predecessors: Groups;
  /** For each stretch: when it starts, and its summary. */
  private readonly stretches: Int32Array;

  /** The demands that the uses make are added to the queue, if there is one. */
  constructor(
    machine: Machine,
    private readonly problem: Problem,
    private readonly allocation: Allocation,
    uses?: DemandQueue,
  ) {
    this.subjects = new Subjects(machine, problem, allocation);
    this.stretches = newIntegers((problem.blockCount + problem.edgeCount + 1) * 2);
    const recorder = new Recorder(problem, allocation, this.subjects, uses);
    this.recordBlocks(recorder);
    this.recordEdges(recorder);
    const { flow } = problem;
    this.predecessors = listPredecessors(problem, (edge) =>
      this.summaryOf(this.stretchOf(edge)) === 0 ? flow.sourceOf(edge) : this.stretchOf(edge),
    );
    this.events = new History(recorder.log);
  }

  timeOf(instruction: InstructionId, phase: Phase): number {
    return this.allocation.endEdit(this.allocation.gapBefore(instruction)) + instruction * MOMENTS + 1 + phase;
  }

  /** When the step starts. It is this instruction, or an edit beside it. */
  timeOfStep(instruction: InstructionId, step: Step): number {
    const isAfter = step > this.allocation.stepOf(instruction);
    return step - instruction + instruction * MOMENTS + (isAfter ? MOMENTS - 1 : 1);
  }

  /** A block's stretch is its own id. */
  stretchOf(edge: EdgeId): number {
    return this.problem.blockCount + edge;
  }

  /** Negative for a block's stretch. */
  edgeOf(stretch: number): EdgeId {
    return stretch - this.problem.blockCount;
  }

  /** Each stretch ends where the next starts. */
  startOf(stretch: number): number {
    return this.stretches[stretch * 2];
  }

  summaryOf(stretch: number): number {
    return this.stretches[stretch * 2 + 1];
  }

  /** The last instruction to start by this time in the stretch; for an edge, its source's terminator. */
  instructionBy(stretch: number, time: number): InstructionId {
    const { problem } = this;
    const edge = this.edgeOf(stretch);
    if (edge >= 0) return problem.terminatorOf(problem.flow.sourceOf(edge));
    let low = problem.firstInstruction(stretch);
    let high = problem.terminatorOf(stretch);
    while (low < high) {
      const middle = (low + high + 1) >>> 1;
      if (this.timeOf(middle, Phase.EarlyWrite) <= time) low = middle;
      else high = middle - 1;
    }
    return low;
  }

  private recordBlocks(recorder: Recorder): void {
    const { problem, allocation, stretches } = this;
    const { flow } = problem;
    for (let block = 0; block < problem.blockCount; block++) {
      const first = problem.firstInstruction(block);
      const start = allocation.firstEdit(allocation.gapBefore(first)) + first * MOMENTS;
      stretches[block * 2] = start;
      if (flow.isReachable(block)) stretches[block * 2 + 1] = recorder.recordBlock(block, start);
    }
  }

  private recordEdges(recorder: Recorder): void {
    const { problem, stretches } = this;
    const { gapEditStart } = this.allocation.columns;
    const firstGap = this.allocation.gapOn(0);
    const offset = problem.instructionCount * MOMENTS;
    let end = gapEditStart[firstGap];
    stretches[problem.blockCount * 2] = offset + end;
    for (let edge = 0; edge < problem.edgeCount; edge++) {
      const cell = this.stretchOf(edge) * 2;
      const first = end;
      end = gapEditStart[firstGap + edge + 1];
      if (first < end) stretches[cell + 1] = recorder.recordEdge(first, end);
      stretches[cell + 2] = offset + end;
    }
  }
}
