import {
  type AllocatorInput,
  NONE,
  newReals,
  type RegisterId,
  Registers,
  type RegisterSet,
} from '@placement/contracts';
import { Geometry } from '@placement/interference';
import type { Costs } from './costs.js';
import type { MinimumCut, Region } from './minimum-cut.js';
import type { Offers } from './offers.js';
import type { Settings } from './options.js';
import { PartCutter } from './part-cutter.js';
import type { PartGraph } from './part-graph.js';
import type { Piece } from './piece.js';
import type { RegisterFile } from './register-file.js';
import type { Workspace } from './workspace.js';

/** Decides where to cut a piece that has found no register. */
export class Splitter {
  /** Whether a bound has denied a piece its cut. */
  isExhausted = false;
  private readonly graph: PartGraph;
  private readonly offers: Offers;
  private readonly cut: MinimumCut;
  private readonly cutter: PartCutter;
  private readonly geometry: Geometry;
  /** By register, for the present piece: no region in it can save more. */
  private readonly promises: Float64Array;
  private readonly mostWork: number;
  private readonly mostParts: number;

  constructor(
    private readonly input: AllocatorInput,
    private readonly settings: Settings,
    private readonly costs: Costs,
    private readonly file: RegisterFile,
    { graph, offers, cut }: Workspace,
  ) {
    const size = input.problem.instructionCount + settings.spareInstructions;
    this.graph = graph;
    this.offers = offers;
    this.cut = cut;
    this.geometry = Geometry.of(input.machine);
    this.cutter = new PartCutter(input, settings.grain, costs, graph);
    this.promises = newReals(input.machine.registers.length);
    this.mostWork = Math.floor(size * settings.workPerInstruction);
    this.mostParts = Math.floor(size * settings.partsPerInstruction);
  }

  /** The best region in a free register, unless a dense region, which may evict, promises much more. */
  bestSplit(piece: Piece): Region | undefined {
    const { goodShare, densityStep, denseMargin } = this.settings;
    const free = this.bestFreeRegion(piece, 0);
    const saving = free?.saving ?? 0;
    if (this.isExhausted || piece.benefit <= 0 || saving >= piece.benefit * goodShare) return free;
    if (!this.isWorthAnotherCut(piece, piece.benefit - saving)) return free;
    const dense = this.cut.regionPaying(piece, this.costs.densityOf(piece) * densityStep, this.mostWork);
    if (!this.isWithinBounds() || dense === undefined || dense.parts.length === piece.partCount) return free;
    return dense.saving > saving * denseMargin ? dense : free;
  }

  /** What is worth a caller-saved register, whatever is in the way, if that is not the whole piece. */
  regionBetweenCalls(piece: Piece): Region | undefined {
    if (!this.isWithinBounds()) return undefined;
    const { offers, cut } = this;
    if (piece.partCount === 0) this.cutter.cut(piece);
    cut.work += piece.partCount;
    offers.consider(piece, undefined);
    offers.shunned = this.input.machine.classes[piece.bundle.classId].calleeSaved;
    const region = cut.regionPaying(piece, 0, this.mostWork);
    return this.isWithinBounds() && region?.parts.length !== piece.partCount ? region : undefined;
  }

  /** Of those that save more than `floor`, in the registers that cost no new save. */
  bestFreeRegion(piece: Piece, floor: number): Region | undefined {
    if (!this.isWithinBounds()) return undefined;
    const { offers, cut, promises } = this;
    const { classId } = piece.bundle;
    if (piece.partCount === 0) this.cutter.cut(piece);
    cut.work += piece.partCount;
    offers.consider(piece, this.file.timelines.of(classId));
    offers.sumPromises(this.input.machine.classes[classId], this.geometry, promises);
    let hopeful = Registers.intersect(offers.useful, this.file.paidFor(classId));
    let best: Region | undefined;
    for (let tries = 0; tries < this.settings.mostCandidates && this.isWithinBounds(); tries++) {
      const register = this.mostPromising(piece, hopeful);
      if (register === NONE) break;
      const toBeat = best?.saving ?? floor;
      const stake = promises[register] - toBeat;
      if (stake <= 0 || (tries > 0 && !this.isWorthAnotherCut(piece, stake))) break;
      best = cut.regionIn(piece, register, toBeat, this.mostWork) ?? best;
      hopeful = Registers.without(Registers.intersect(hopeful, offers.rivals), register);
    }
    this.isWithinBounds();
    return best;
  }

  /** A large piece takes long to cut, and most cuts after a piece's first change nothing. */
  private isWorthAnotherCut(piece: Piece, stake: number): boolean {
    const { costs } = this;
    return (
      stake * costs.emphasis.of(piece.bundle) >=
      this.settings.leastStake * costs.blockRate[0] * Math.sqrt(piece.partCount)
    );
  }

  private isWithinBounds(): boolean {
    this.isExhausted ||= this.cut.work > this.mostWork || this.graph.partCount > this.mostParts;
    return !this.isExhausted;
  }

  /** What is free at the bidders says nothing of the calls between them, so of equals it takes one that outlasts those. */
  private mostPromising({ bundle, allowed }: Piece, among: RegisterSet): RegisterId {
    const { promises } = this;
    const { listed } = this.geometry;
    let best = NONE;
    for (let index = 0, count = this.geometry.list(bundle.classId, among); index < count; index++) {
      const register = listed[index];
      if (best === NONE || promises[register] > promises[best]) best = register;
      else if (
        promises[register] === promises[best] &&
        !Registers.has(allowed, best) &&
        Registers.has(allowed, register)
      )
        best = register;
    }
    return best;
  }
}
