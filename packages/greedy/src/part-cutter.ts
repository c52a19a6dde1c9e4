import { type AllocatorInput, type BlockId, earlyPoint, instructionAt } from '@placement/contracts';
import { type InstructionId, type Point, Registers, type RegisterSet, newIntegers } from '@placement/contracts';
import type { RangeId, RegisterSetColumn, ValueId } from '@placement/contracts';
import { type Costs, reloadPriceOf } from './costs.js';
import type { PartGraph } from './part-graph.js';
import type { Bundle, Piece } from './piece.js';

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
    private readonly grain: number,
    private readonly costs: Costs,
    private readonly graph: PartGraph,
  ) {
    const { valueCount, blockCount } = input.problem;
    this.mentionsPassed = newIntegers(valueCount);
    this.afterExit = newIntegers(blockCount);
    this.allowedThrough = Registers.column(blockCount, input.machine);
    this.kindThrough = newIntegers(blockCount);
  }

  /** Gives parts to a piece that is a whole bundle. */
  cut(piece: Piece): void {
    const { graph } = this;
    const { liveness } = this.input;
    const { bundle } = piece;
    piece.firstMember = bundle.firstPart = graph.partCount;
    if (bundle.values.length > 1)
      for (const { value, range } of this.spansOf(bundle)) this.cutRange(piece, value, range);
    else {
      const value = bundle.values[0];
      for (let range = liveness.firstRange(value); range < liveness.endRange(value); range++) {
        this.cutRange(piece, value, range);
      }
    }
    piece.endMember = bundle.endPart = graph.partCount;
    this.linkParts(bundle);
    for (let affinity = piece.affinities; affinity !== undefined; affinity = affinity.next) {
      affinity.part = graph.partAt(bundle, affinity.point);
    }
  }

  /** The ranges of all its values, in program order. */
  private spansOf({ values }: Bundle): { value: ValueId; range: RangeId }[] {
    const { liveness } = this.input;
    const spans = [];
    for (const value of values) {
      for (let range = liveness.firstRange(value); range < liveness.endRange(value); range++) {
        spans.push({ value, range });
      }
    }
    return spans.sort((a, b) => liveness.from(a.range) - liveness.from(b.range));
  }

  private cutRange(piece: Piece, value: ValueId, range: RangeId): void {
    const { graph, afterExit } = this;
    const { problem, liveness, masks } = this.input;
    const { blockInstructionStart } = problem.columns;
    const limit = liveness.to(range);
    let from = liveness.from(range);
    let mention = this.nextMention(value, instructionAt(from));
    for (let block = problem.flow.blockOf(instructionAt(from)); from < limit; block++) {
      const blockStart = earlyPoint(blockInstructionStart[block]);
      const blockEnd = earlyPoint(blockInstructionStart[block + 1]);
      const end = limit < blockEnd ? limit : blockEnd;
      while (from < end) {
        const at = instructionAt(from);
        // A range that starts within an instruction starts at a def, even if the range before has taken its mentions.
        const to = Math.min(end, earlyPoint(at === mention || from !== earlyPoint(at) ? at + 1 : mention));
        const isThrough = from === blockStart && to === blockEnd && at !== mention;
        const allowed = isThrough ? this.through(block, value) : masks.over(value, at, instructionAt(to + 1));
        const isSamePart =
          from === earlyPoint(at)
            ? this.continuesPart(piece, value, from, to, allowed) &&
              this.isCool(block) &&
              (from !== blockStart || this.followsOnly(block))
            : this.sharesInstruction(piece, at);
        if (isSamePart) graph.lengthenPart(value, to, allowed);
        else graph.addPart(piece.id, value, from, to, allowed);
        if (at === mention) mention = this.addMentions(piece.bundle, value, at);
        from = to;
      }
      if (end === blockEnd) afterExit[block] = graph.partCount;
    }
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

  /** Between short stretches that admit the same registers there is seldom a reason to cut. */
  private continuesPart(piece: Piece, value: ValueId, from: Point, to: Point, allowed: RegisterSet): boolean {
    const { graph } = this;
    const last = graph.partCount - 1;
    if (last < piece.firstMember || graph.allowed[last] !== allowed || graph.to[last] !== from) return false;
    return (
      to - graph.from[last] <= earlyPoint(this.grain) &&
      graph.firstValue[last] === value &&
      graph.lastValue[last] === value
    );
  }

  /** A block that runs more often than the entry is cut as finely as can be. */
  private isCool(block: BlockId): boolean {
    return this.costs.blockRate[block] <= this.costs.blockRate[0];
  }

  /** Whether the one way into the block is from the block before it, and that is cool. */
  private followsOnly(block: BlockId): boolean {
    const { flow } = this.input.problem;
    return (
      flow.incomingCount(block) === 1 &&
      flow.sourceOf(flow.incomingEdge(block, 0)) === block - 1 &&
      this.isCool(block - 1)
    );
  }

  /** A stretch that starts in the instruction where the last one ends is of the same part, since no edit fits between. */
  private sharesInstruction(piece: Piece, instruction: InstructionId): boolean {
    const { graph } = this;
    return graph.partCount > piece.firstMember && graph.to[graph.partCount - 1] > earlyPoint(instruction);
  }

  /** Gives the next instruction that mentions the value. */
  private addMentions({ isRematerialisable }: Bundle, value: ValueId, instruction: InstructionId): InstructionId {
    const { occurrences, flow, instructionCount } = this.input.problem;
    const { costs, mentionsPassed } = this;
    const rate = costs.blockRate[flow.blockOf(instruction)];
    for (const count = occurrences.count(value); mentionsPassed[value] < count; mentionsPassed[value]++) {
      const operand = occurrences.operandOf(value, mentionsPassed[value]);
      if (flow.instructionOf(operand) !== instruction) return flow.instructionOf(operand);
      this.graph.addMention(operand, rate * costs.gainOf(instruction, operand, isRematerialisable));
    }
    return instructionCount;
  }

  private nextMention(value: ValueId, from: InstructionId): InstructionId {
    const { occurrences, instructionCount } = this.input.problem;
    for (const passed = this.mentionsPassed; passed[value] < occurrences.count(value); passed[value]++) {
      const instruction = occurrences.instructionOf(occurrences.operandOf(value, passed[value]));
      if (instruction >= from) return instruction;
    }
    return instructionCount;
  }

  /** Links each part to those from which control comes. */
  private linkParts(bundle: Bundle): void {
    const { graph, afterExit } = this;
    const { blockRate, edgeRate } = this.costs;
    const { columns, flow } = this.input.problem;
    const { blockInstructionStart } = columns;
    const { instructionBlock, edgeSource } = flow;
    const { incomingStart: start, incomingEdges: items } = flow;
    const { from, to } = graph;
    const { firstPart, endPart } = bundle;
    const storeCeiling = this.costs.storeCeilingOf(bundle);
    const price = reloadPriceOf(bundle);
    for (let part = firstPart; part < endPart; part++) {
      const block = instructionBlock[instructionAt(from[part])];
      if (from[part] !== earlyPoint(blockInstructionStart[block])) {
        if (part === firstPart || to[part - 1] !== from[part]) continue;
        const cost = blockRate[block] * price;
        graph.link(part - 1, part, cost < storeCeiling ? cost : storeCeiling, cost);
        continue;
      }
      for (let incoming = start[block], end = start[block + 1]; incoming < end; incoming++) {
        const source = afterExit[edgeSource[items[incoming]]] - 1;
        if (source < firstPart || source === part) continue;
        const cost = edgeRate[items[incoming]] * price;
        graph.link(source, part, cost < storeCeiling ? cost : storeCeiling, cost);
      }
    }
  }
}
