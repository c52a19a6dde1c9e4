/**
 * An Allocation laid out in time: for each location what writes it, and for each value what defines it. The blocks
 * come first and then the edges, each a *stretch* of straight-line time.
 */
import type { Allocation, EdgeId, Groups, InstructionId, Machine, Problem, Step } from '@placement/contracts';
import { firstAbove, newIntegers } from '@placement/contracts';
import type { DemandQueue } from './demand-queue.js';
import { changesNothing, EdgeDefs } from './edge-defs.js';
import { MOMENTS, Phase, Subjects } from './events.js';
import { History } from './history.js';
import { Recorder } from './recorder.js';

export class Timeline {
  readonly subjects: Subjects;
  readonly events: History;
  /** For each block, the stretches that lead to it. An edge that changes nothing is passed over. */
  readonly predecessors: Groups;
  /** As the `Recorder` gives them. */
  readonly argumentLocations: Int32Array;
  readonly edgeDefs: EdgeDefs | undefined;
  private readonly starts: Int32Array;
  private readonly summaries: Int32Array;

  /** The demands that the uses make are added to the queue, if there is one. */
  constructor(
    machine: Machine,
    private readonly problem: Problem,
    private readonly allocation: Allocation,
    uses?: DemandQueue,
  ) {
    this.subjects = new Subjects(machine, problem, allocation);
    this.starts = newIntegers(problem.blockCount + problem.edgeCount + 1);
    this.edgeDefs = EdgeDefs.of(problem);
    const recorder = new Recorder(machine, problem, allocation, this.subjects, this.edgeDefs, uses);
    this.summaries = recorder.summaries;
    this.argumentLocations = recorder.argumentLocations;
    this.recordBlocks(recorder);
    this.recordEdges(recorder);
    this.predecessors = this.listPredecessors();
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
    return this.starts[stretch];
  }

  stretchAt(time: number): number {
    return firstAbove(this.starts, 0, this.starts.length - 1, time) - 1;
  }

  summaryOf(stretch: number, side: 0 | 1): number {
    return this.summaries[stretch * 2 + side];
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

  private listPredecessors(): Groups {
    const { incomingStart, incomingEdges, edgeSource } = this.problem.flow;
    const items = newIntegers(incomingStart[this.problem.blockCount]);
    for (let index = 0; index < items.length; index++) {
      const edge = incomingEdges[index];
      items[index] = changesNothing(this.allocation, this.edgeDefs, edge) ? edgeSource[edge] : this.stretchOf(edge);
    }
    return { start: incomingStart, items };
  }

  private recordBlocks(recorder: Recorder): void {
    const { problem, allocation, starts } = this;
    const { flow } = problem;
    for (let block = 0; block < problem.blockCount; block++) {
      const first = problem.firstInstruction(block);
      const start = allocation.firstEdit(allocation.gapBefore(first)) + first * MOMENTS;
      starts[block] = start;
      if (flow.isReachable(block)) recorder.recordBlock(block, start);
    }
  }

  private recordEdges(recorder: Recorder): void {
    const { problem, starts } = this;
    const { gapEditStart } = this.allocation.columns;
    const firstGap = this.allocation.gapOn(0);
    const offset = problem.instructionCount * MOMENTS;
    let end = gapEditStart[firstGap];
    starts[problem.blockCount] = offset + end;
    for (let edge = 0; edge < problem.edgeCount; edge++) {
      const stretch = this.stretchOf(edge);
      const first = end;
      end = gapEditStart[firstGap + edge + 1];
      if (first < end) recorder.recordEdge(stretch, first, end);
      starts[stretch + 1] = offset + end;
    }
  }
}
