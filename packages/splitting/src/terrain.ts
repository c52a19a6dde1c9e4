import {
  type AllocatorInput,
  type BlockId,
  Constraint,
  type Cut,
  earlyPoint,
  instructionAt,
} from '@placement/contracts';
import {
  type InstructionId,
  isRegister,
  NONE,
  type Placement,
  Registers,
  type RegisterSet,
} from '@placement/contracts';
import { type ValueId, ValueTrait } from '@placement/contracts';
import { LoopForest } from '@placement/flow';
import { Geometry } from '@placement/interference';

/** The instructions from `from` up to `to`, all in one block. */
export interface Span {
  readonly block: BlockId;
  readonly from: InstructionId;
  readonly to: InstructionId;
}

/** How many spans and operands a method may look at. Past that, it makes no more cuts. */
const WORK_PER_INSTRUCTION = 200;
const SPARE_WORK = 20_000;

/** What the methods ask of a function: its loops, each value's spans, and what a cut would cost. */
export class Terrain {
  private readonly loops: LoopForest;
  private readonly spans = new Map<ValueId, Span[]>();
  private readonly mentioningLoops = new Map<ValueId, Set<BlockId>>();
  private workLeft: number;

  constructor(readonly input: AllocatorInput) {
    this.loops = new LoopForest(input.problem.flow, input.problem.blockCount);
    this.workLeft = input.problem.instructionCount * WORK_PER_INSTRUCTION + SPARE_WORK;
  }

  get isExhausted(): boolean {
    return this.workLeft < 0;
  }

  charge(work: number): void {
    this.workLeft -= work;
    if (this.isExhausted)
      this.input.noteFallback?.('the split method ran out of work, and left the other ranges whole');
  }

  /** Those that could have a register somewhere and have none anywhere, heaviest first. */
  uncoloured(placement: Placement): ValueId[] {
    const { problem, liveness, weights } = this.input;
    const values: ValueId[] = [];
    for (let value = 0; value < problem.valueCount; value++) {
      const hasNone = !placement.isSplit(value) && !isRegister(placement.homeOf(value));
      if (hasNone && liveness.isEverLive(value) && this.isWorthSplitting(value)) values.push(value);
    }
    return values.sort((a, b) => weights.of(b) - weights.of(a));
  }

  isWorthSplitting(value: ValueId): boolean {
    const { machine, problem } = this.input;
    const isSettled = problem.valueIs(value, ValueTrait.MemoryBound | ValueTrait.Rematerialisable | ValueTrait.Pinned);
    return !isSettled && machine.classes[problem.classOf(value)].spillable;
  }

  /** The instructions at which the value is live, in order. */
  spansOf(value: ValueId): readonly Span[] {
    const spans = this.spans.get(value) ?? this.findSpans(value);
    this.spans.set(value, spans);
    this.charge(spans.length);
    return spans;
  }

  /** The instructions that have it as an operand, in order. */
  mentionsOf(value: ValueId): InstructionId[] {
    const { occurrences } = this.input.problem;
    this.charge(occurrences.count(value));
    return Array.from({ length: occurrences.count(value) }, (_, index) =>
      occurrences.instructionOf(occurrences.operandOf(value, index)),
    );
  }

  /** Innermost first. */
  loopsAround(block: BlockId): BlockId[] {
    const { loops } = this;
    const headers: BlockId[] = [];
    for (let header = loops.loopOf(block); header !== NONE; header = loops.enclosingHeader[header])
      headers.push(header);
    this.charge(headers.length);
    return headers;
  }

  /** The loops in which the value is an operand. */
  loopsMentioning(value: ValueId): ReadonlySet<BlockId> {
    const { flow } = this.input.problem;
    const headers =
      this.mentioningLoops.get(value) ??
      new Set(this.mentionsOf(value).flatMap((at) => this.loopsAround(flow.blockOf(at))));
    this.mentioningLoops.set(value, headers);
    return headers;
  }

  /** The outermost loop around the block in which the value is no operand, or `NONE`. */
  idleLoopAround(value: ValueId, block: BlockId): BlockId {
    const mentioning = this.loopsMentioning(value);
    return this.loopsAround(block).findLast((header) => !mentioning.has(header)) ?? NONE;
  }

  /** The registers that a piece could take from an allocator that leaves the scratch-shared ones alone. */
  poolOver(value: ValueId, from: InstructionId, to: InstructionId): RegisterSet {
    const { machine, problem, masks } = this.input;
    return Registers.subtract(masks.over(value, from, to), Geometry.of(machine).scratchShared[problem.classOf(value)]);
  }

  /** How often the value would be loaded or stored, if it had no register at these instructions. */
  spillCost(value: ValueId, isIncluded: (instruction: InstructionId) => boolean = () => true): number {
    const { problem, weights } = this.input;
    let cost = 0;
    this.mentionsOf(value).forEach((at, index) => {
      const constraint = problem.constraintOf(problem.occurrences.operandOf(value, index));
      const isStaged = constraint === Constraint.Register || constraint === Constraint.Subset;
      if (isIncluded(at)) cost += weights.frequencyOf(problem.flow.blockOf(at)) * (isStaged ? 1 : UNSTAGED_SHARE);
    });
    return cost;
  }

  /** How often the live value crosses the border of a region, whose spans don't overlap: each time is a store or a load. */
  borderCost(value: ValueId, region: readonly Span[]): number {
    const { problem, liveness, weights } = this.input;
    const starts = new Set(region.map(({ from }) => from));
    const ends = new Set(region.map(({ to }) => to));
    const flowsInto = (at: InstructionId): boolean => liveness.covers(value, earlyPoint(at));
    let cost = 0;
    for (const { block, from, to } of region) {
      if (from > problem.firstInstruction(block)) {
        if (!ends.has(from) && flowsInto(from)) cost += weights.frequencyOf(block);
      } else if (flowsInto(from)) {
        for (let index = 0; index < problem.flow.incomingCount(block); index++) {
          const edge = problem.flow.incomingEdge(block, index);
          if (!ends.has(problem.endInstruction(problem.flow.sourceOf(edge))))
            cost += weights.edgeFrequency(problem, edge);
        }
      }
      if (to < problem.endInstruction(block)) {
        if (!starts.has(to) && flowsInto(to)) cost += weights.frequencyOf(block);
        continue;
      }
      for (let edge = problem.firstEdge(block); edge < problem.endEdge(block); edge++) {
        const next = problem.firstInstruction(problem.targetOf(edge));
        if (!starts.has(next) && flowsInto(next)) cost += weights.edgeFrequency(problem, edge);
      }
    }
    this.charge(region.length);
    return cost;
  }

  private findSpans(value: ValueId): Span[] {
    const { problem, liveness } = this.input;
    const spans: Span[] = [];
    for (let range = liveness.firstRange(value); range < liveness.endRange(value); range++) {
      const end = instructionAt(liveness.to(range) + 1);
      for (let from = instructionAt(liveness.from(range)); from < end;) {
        const block = problem.flow.blockOf(from);
        const to = Math.min(end, problem.endInstruction(block));
        spans.push({ block, from, to });
        from = to;
      }
    }
    return mergeSpans(spans);
  }
}

/** An operand that needs no register of its own saves less by having one. */
const UNSTAGED_SHARE = 0.5;

/** Sorts the spans, and joins those that share an instruction. */
export function mergeSpans(spans: readonly Span[]): Span[] {
  const merged: Span[] = [];
  for (const span of spans.toSorted((a, b) => a.from - b.from)) {
    const last = merged.at(-1);
    if (last === undefined || last.to <= span.from) merged.push(span);
    else merged[merged.length - 1] = { ...last, to: Math.max(last.to, span.to) };
  }
  return merged;
}

export function cutsOf(value: ValueId, spans: readonly Span[], piece: number): Cut[] {
  return spans.map(({ from, to }) => ({ value, from, to, piece }));
}
