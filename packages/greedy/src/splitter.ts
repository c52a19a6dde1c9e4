import {
  type AllocatorInput,
  type BlockId,
  earlyPoint,
  instructionAt,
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

/** A piece that gives up its register around another, and keeps it in a region. */
export interface Yielding {
  readonly tenant: Piece;
  readonly region: Region;
  readonly loss: number;
}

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

  /**
   * For a piece within a loop's block: the tenant that loses least, and less than `mostLoss`, by being split around it.
   * A weight is a mean over a whole piece, so one that is busy elsewhere can't be evicted even where it is idle.
   */
  cheapestYielding(piece: Piece, mostLoss: number): Yielding | undefined {
    const { file, costs } = this;
    const { machine, problem } = this.input;
    const { classId } = piece.bundle;
    const block = problem.flow.blockOf(instructionAt(piece.start));
    if (costs.blockRate[block] <= costs.blockRate[0]) return undefined;
    let best: Yielding | undefined;
    for (const register of machine.membersOf(classId, Registers.intersect(piece.allowed, file.paidFor(classId)))) {
      // The other half of the work is kept for the cuts that pieces can't do without.
      if (this.cut.work > this.mostWork / 2 || this.graph.partCount > this.mostParts / 2) break;
      const tenant = file.conflicts(register, piece, 1, Number.MAX_VALUE)?.at(0);
      if (tenant?.register !== register || !this.isIdleIn(block, tenant)) continue;
      file.release(tenant);
      file.assign(piece, register);
      best = this.yieldingOf(tenant, register, best?.loss ?? mostLoss) ?? best;
      file.release(piece);
      file.assign(tenant, register);
    }
    return best;
  }

  private isIdleIn(block: BlockId, tenant: Piece): boolean {
    if (tenant.isLocal) return false;
    const { graph } = this;
    const { problem } = this.input;
    if (tenant.partCount === 0) this.cutter.cut(tenant);
    const start = earlyPoint(problem.firstInstruction(block));
    const part = graph.partAt(tenant.bundle, start);
    return graph.from[part] <= start && graph.to[part] >= earlyPoint(problem.endInstruction(block));
  }

  private yieldingOf(tenant: Piece, register: RegisterId, mostLoss: number): Yielding | undefined {
    const { offers, cut } = this;
    cut.work += tenant.partCount;
    offers.consider(tenant, this.file.timelines.of(tenant.bundle.classId));
    const worth = offers.worthOf(register);
    const region = cut.regionIn(tenant, register, worth - mostLoss, this.mostWork);
    return region && { tenant, region, loss: worth - region.saving };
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
