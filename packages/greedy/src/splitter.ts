import { type AllocatorInput, type RegisterId, Registers, type RegisterSet, newReals } from '@placement/contracts';
import type { Costs } from './costs.js';
import { MinimumCut, type Region } from './minimum-cut.js';
import { PartCutter } from './part-cutter.js';
import { PartGraph } from './part-graph.js';
import type { Piece } from './piece.js';
import type { RegisterFile } from './register-file.js';

/** How many registers one split tries, of those that promise most. */
const MOST_CANDIDATES = 5;
/** A free region that saves this share of a piece's benefit is taken without looking further. */
const GOOD_SHARE = 0.7;
/** A dense region is at least this much heavier than its piece, so repeated splits soon end. */
const DENSITY_STEP = 2;
/** It has still to win a register, so it must promise this much more than a free region. */
const DENSE_MARGIN = 1.3;
/** The parts that all of a function's cuts may visit. Past that, what finds no register goes to the stack whole. */
const WORK_PER_INSTRUCTION = 400;
const SPARE_WORK = 50_000;
/** Likewise the parts that it may make, which bounds the memory where many values live through many blocks. */
const PARTS_PER_INSTRUCTION = 4;
const SPARE_PARTS = 200_000;
/** About as many parts as a function makes for each instruction. */
const USUAL_PARTS = 2;

/** Decides where to cut a piece that has found no register. */
export class Splitter {
  readonly graph: PartGraph;
  private readonly cutter: PartCutter;
  private cut: MinimumCut;
  /** By register, for the present piece: no region in it can save more. */
  private readonly promises: Float64Array;
  private workLeft: number;
  private readonly mostParts: number;

  constructor(
    private readonly input: AllocatorInput,
    costs: Costs,
    private readonly file: RegisterFile,
  ) {
    const { instructionCount } = input.problem;
    this.graph = new PartGraph(instructionCount * USUAL_PARTS);
    this.cutter = new PartCutter(input, costs, this.graph);
    this.cut = new MinimumCut(this.graph, this.graph.from.length);
    this.promises = newReals(input.machine.registers.length);
    this.workLeft = instructionCount * WORK_PER_INSTRUCTION + SPARE_WORK;
    this.mostParts = instructionCount * PARTS_PER_INSTRUCTION + SPARE_PARTS;
  }

  get isExhausted(): boolean {
    return this.cut.work > this.workLeft || this.graph.partCount > this.mostParts;
  }

  /** The best region in a free register, unless a dense region, which may evict, promises much more. */
  bestSplit(piece: Piece): Region | undefined {
    const free = this.bestFreeRegion(piece, 0);
    const saving = free?.saving ?? 0;
    if (this.isExhausted || piece.benefit <= 0 || saving >= piece.benefit * GOOD_SHARE) return free;
    const dense = this.cut.regionPaying(piece.weight * DENSITY_STEP, this.workLeft);
    if (dense === undefined || dense.parts.length === piece.parts?.length) return free;
    return dense.saving > saving * DENSE_MARGIN ? dense : free;
  }

  /** Of those that save more than `floor`, in the registers that cost no new save. */
  bestFreeRegion(piece: Piece, floor: number): Region | undefined {
    if (this.isExhausted) return undefined;
    const cut = this.cutOf(piece);
    const candidates = this.candidates(piece, Registers.intersect(cut.useful, this.file.paidFor(piece.bundle.classId)));
    let hopeful = cut.useful;
    let best: Region | undefined;
    for (let rank = 0; rank < candidates.length; rank++) {
      const register = candidates[rank];
      const toBeat = best?.saving ?? floor;
      if (this.promises[register] <= toBeat) break;
      // What is free at the uses says nothing of the calls between them, so the registers that outlast those all get a try.
      if (rank >= MOST_CANDIDATES && !Registers.has(piece.allowed, register)) continue;
      if (!Registers.has(hopeful, register)) continue;
      best = cut.regionIn(register, toBeat, this.workLeft) ?? best;
      hopeful = Registers.intersect(hopeful, cut.rivals);
    }
    return best;
  }

  private cutOf(piece: Piece): MinimumCut {
    const { graph } = this;
    piece.parts ??= this.cutter.cut(piece);
    this.workLeft -= this.cut.work;
    if (this.cut.room < graph.partCount) this.cut = new MinimumCut(graph, graph.from.length);
    this.cut.consider(piece, piece.parts, this.file.timelineOf(piece.bundle.classId));
    return this.cut;
  }

  /** Those that promise most come first. */
  private candidates(piece: Piece, registers: RegisterSet): RegisterId[] {
    const { promises } = this;
    const { order } = this.input.machine.classes[piece.bundle.classId];
    const sorted: RegisterId[] = [];
    for (let index = 0; index < order.length; index++) {
      const register = order[index];
      if (!Registers.has(registers, register)) continue;
      const promise = (promises[register] = this.cut.promiseOf(register));
      let rank = sorted.push(register) - 1;
      for (; rank > 0 && promises[sorted[rank - 1]] < promise; rank--) sorted[rank] = sorted[rank - 1];
      sorted[rank] = register;
    }
    return sorted;
  }
}
