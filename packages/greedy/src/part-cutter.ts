import { type AllocatorInput, type BlockId, earlyPoint, instructionAt } from '@placement/contracts';
import { type InstructionId, type Point, Registers, type RegisterSet, newIntegers } from '@placement/contracts';
import type { RangeId, RegisterSetColumn, ValueId } from '@placement/contracts';
import type { Costs } from './costs.js';
import type { PartGraph } from './part-graph.js';
import type { Bundle, PartId, Piece } from './piece.js';

/** Divides bundles into parts, and links those. */
export class PartCutter {
  /** By value: how many of its operands are in parts. */
  private readonly mentionsPassed: Int32Array;
  /** By block: one more than the latest part that ends with it. */
  private readonly afterExit: Int32Array;
  /** By block: what a value that only passes through may take. That depends on its class and size, its `kind`. */
  private readonly allowedThrough: RegisterSetColumn;
  private readonly kindThrough: Int32Array;

  constructor(
    private readonly input: AllocatorInput,
    private readonly costs: Costs,
    private readonly graph: PartGraph,
  ) {
    const { valueCount, blockCount } = input.problem;
    this.mentionsPassed = newIntegers(valueCount);
    this.afterExit = newIntegers(blockCount);
    this.allowedThrough = Registers.column(blockCount);
    this.kindThrough = newIntegers(blockCount);
  }

  /** Gives the parts of a piece that is a whole bundle. */
  cut({ bundle, id }: Piece): PartId[] {
    const { graph } = this;
    const spans = this.spansOf(bundle);
    bundle.firstPart = graph.partCount;
    for (let index = 0; index < spans.length; index++) this.cutRange(bundle, spans[index].value, spans[index].range);
    bundle.endPart = graph.partCount;
    const storeCeiling = this.costs.storeCeilingOf(bundle);
    const parts: PartId[] = [];
    for (let part = bundle.firstPart; part < bundle.endPart; part++) {
      this.linkToPredecessors(bundle, part, storeCeiling);
      graph.owner[part] = id;
      parts.push(part);
    }
    for (let index = 0; index < bundle.affinities.length; index++) {
      const affinity = bundle.affinities[index];
      affinity.part = graph.partAt(bundle, affinity.point);
    }
    return parts;
  }

  private spansOf({ values }: Bundle): { value: ValueId; range: RangeId }[] {
    const { liveness } = this.input;
    const spans = [];
    for (let index = 0; index < values.length; index++) {
      const value = values[index];
      for (let range = liveness.firstRange(value); range < liveness.endRange(value); range++)
        spans.push({ value, range });
    }
    return values.length === 1 ? spans : spans.sort((a, b) => liveness.from(a.range) - liveness.from(b.range));
  }

  private cutRange(bundle: Bundle, value: ValueId, range: RangeId): void {
    const { graph } = this;
    const { problem, liveness, masks } = this.input;
    const { flow } = problem;
    const limit = liveness.to(range);
    let from = liveness.from(range);
    let mention = this.nextMention(value, instructionAt(from));
    while (from < limit) {
      const instruction = instructionAt(from);
      const block = flow.blockOf(instruction);
      const blockEnd = problem.endInstruction(block);
      const to = Math.min(limit, earlyPoint(mention === instruction ? instruction + 1 : Math.min(mention, blockEnd)));
      const isThrough =
        mention >= blockEnd && to === earlyPoint(blockEnd) && from === earlyPoint(problem.firstInstruction(block));
      const allowed = isThrough ? this.through(block, value) : masks.over(value, instruction, instructionAt(to + 1));
      this.addStretch(bundle, value, from, to, allowed);
      if (to === earlyPoint(blockEnd)) this.afterExit[block] = graph.partCount;
      for (; mention === instruction; mention = this.nextMention(value, instruction)) {
        const operand = problem.occurrences.operandOf(value, this.mentionsPassed[value]++);
        graph.addMention(operand, this.costs.operandGain[operand]);
      }
      from = to;
    }
  }

  /** A stretch that starts in the instruction where the last one ends is of the same part. */
  private addStretch(bundle: Bundle, value: ValueId, from: Point, to: Point, allowed: RegisterSet): void {
    const { graph } = this;
    const last = graph.partCount - 1;
    if (last < bundle.firstPart || graph.to[last] <= earlyPoint(instructionAt(from))) {
      graph.addPart(value, from, to, allowed);
      return;
    }
    graph.to[last] = to;
    graph.lastValue[last] = value;
    graph.allowed[last] = Registers.intersect(graph.allowed[last], allowed);
  }

  private through(block: BlockId, value: ValueId): RegisterSet {
    const { machine, problem, masks } = this.input;
    const kind = problem.sizeOf(value) * machine.classes.length + problem.classOf(value);
    if (this.kindThrough[block] !== kind) {
      this.kindThrough[block] = kind;
      this.allowedThrough[block] = masks.over(value, problem.firstInstruction(block), problem.endInstruction(block));
    }
    return this.allowedThrough[block];
  }

  private nextMention(value: ValueId, from: InstructionId): InstructionId {
    const { occurrences, instructionCount } = this.input.problem;
    for (const passed = this.mentionsPassed; passed[value] < occurrences.count(value); passed[value]++) {
      const instruction = occurrences.instructionOf(occurrences.operandOf(value, passed[value]));
      if (instruction >= from) return instruction;
    }
    return instructionCount;
  }

  private linkToPredecessors({ firstPart }: Bundle, part: PartId, storeCeiling: number): void {
    const { graph, costs } = this;
    const { problem } = this.input;
    const { flow } = problem;
    const from = graph.from[part];
    const block = flow.blockOf(instructionAt(from));
    if (from !== earlyPoint(problem.firstInstruction(block))) {
      const cost = costs.blockCost[block];
      if (part > firstPart && graph.to[part - 1] === from)
        graph.link(part - 1, part, Math.min(cost, storeCeiling), cost);
      return;
    }
    for (let incoming = 0, count = flow.incomingCount(block); incoming < count; incoming++) {
      const edge = flow.incomingEdge(block, incoming);
      const source = this.afterExit[flow.sourceOf(edge)] - 1;
      const cost = costs.edgeCost[edge];
      if (source >= firstPart && source !== part) graph.link(source, part, Math.min(cost, storeCeiling), cost);
    }
  }
}
