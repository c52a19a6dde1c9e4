import { type Allocator, type AllocatorInput, instructionAt, latePoint, NONE } from '@placement/contracts';
import { type Placement, Registers, type RegisterSet, newReals } from '@placement/contracts';
import FlatQueue from 'flatqueue';
import { formBundles } from './bundles.js';
import { Chooser } from './chooser.js';
import { Costs } from './costs.js';
import { divide } from './divide.js';
import type { Region } from './minimum-cut.js';
import { type Piece, Pieces, Stage } from './piece.js';
import { placementOf } from './placement.js';
import { Recolouring } from './recolour.js';
import { RegisterFile } from './register-file.js';
import { Splitter } from './splitter.js';
import { operandsOf, stagingPieces } from './staging.js';

/**
 * A priority-based allocator with eviction and splitting, after LLVM's greedy allocator and regalloc2's bundles.
 *
 * Long pieces go first, and a denser piece evicts a sparser one. A piece that finds no register is cut into the region
 * that is worth keeping in one, and the rest. Unlike LLVM's, one exact minimum cut finds that region, within blocks and
 * across them alike, so splitting around a call, around a loop and around a rival are all the same step.
 */
export const greedy: Allocator = {
  name: 'greedy',
  place(input) {
    const costs = new Costs(input);
    const pieces = new Pieces();
    const wholes = formBundles(input, costs, pieces);
    return new Contest(input, costs, pieces).run(wholes);
  },
};

/** Each eviction is of a lighter piece, so they end; this bounds how long that takes. */
const EVICTIONS_PER_INSTRUCTION = 8;

class Contest {
  private readonly queue = new FlatQueue<Piece>();
  private readonly file: RegisterFile;
  private readonly chooser: Chooser;
  private madeSplitter: Splitter | undefined = undefined;
  private readonly spilled: { piece: Piece; staging: Piece[] }[] = [];
  /** By class: what pieces have paid so far to do without one more callee-saved register. */
  private readonly paidToAvoidSave: Float64Array;
  private evictionsLeft: number;

  constructor(
    private readonly input: AllocatorInput,
    private readonly costs: Costs,
    private readonly pieces: Pieces,
  ) {
    this.file = new RegisterFile(input, pieces);
    this.chooser = new Chooser(input.machine, this.file);
    this.paidToAvoidSave = newReals(input.machine.classes.length);
    this.evictionsLeft = input.problem.instructionCount * EVICTIONS_PER_INSTRUCTION;
  }

  run(wholes: readonly Piece[]): Placement {
    const { input, pieces, queue, spilled } = this;
    for (let index = 0; index < wholes.length; index++) this.enqueue(wholes[index]);
    for (let piece = queue.pop(); piece !== undefined; piece = queue.pop()) this.decide(piece);
    spilled.sort((a, b) => b.piece.weight - a.piece.weight);
    for (let index = 0; index < spilled.length; index++)
      this.giveSecondChance(spilled[index].piece, spilled[index].staging);
    new Recolouring(this.file, this.chooser).run(pieces.all);
    if (this.evictionsLeft <= 0) input.noteFallback?.('too many evictions, so later pieces took free registers only');
    if (this.madeSplitter?.isExhausted)
      input.noteFallback?.('splitting ran out of work, so later pieces spilled whole');
    return placementOf(input.problem, wholes, pieces.all, this.madeSplitter?.graph);
  }

  /** Many functions need none. */
  private get splitter(): Splitter {
    return (this.madeSplitter ??= new Splitter(this.input, this.costs, this.file));
  }

  private decide(piece: Piece): void {
    if (piece.benefit > 0) {
      const free = this.file.freeFor(piece);
      if (Registers.isEmpty(free) ? this.takeByEviction(piece) : this.takeFree(piece, free)) return;
    }
    if (piece.stage === Stage.Staging) return;
    if (piece.stage === Stage.Fresh) return this.defer(piece);
    this.splitOrSpill(piece, isLoneConstant(this.input, piece) ? undefined : this.splitter.bestSplit(piece));
  }

  private takeFree(piece: Piece, free: RegisterSet): boolean {
    const paidFor = Registers.subtract(free, this.file.unsavedOf(piece.bundle.classId));
    if (Registers.isEmpty(paidFor)) return this.takeUnsaved(piece, free);
    this.file.assign(piece, this.chooser.bestOf(piece, paidFor));
    return true;
  }

  /** Opens a callee-saved register once doing without has cost as much as its save. Until then it splits instead. */
  private takeUnsaved(piece: Piece, unsaved: RegisterSet): boolean {
    const { classId } = piece.bundle;
    if (piece.stage !== Stage.Staging) {
      const affordable = this.costs.saveCost - this.paidToAvoidSave[classId];
      const split = this.splitter.bestFreeRegion(piece, Math.max(piece.benefit - affordable, 0));
      const paid = this.paidToAvoidSave[classId] + Math.max(piece.benefit - (split?.saving ?? 0), 0);
      if (paid < this.costs.saveCost) {
        this.paidToAvoidSave[classId] = paid;
        this.splitOrSpill(piece, split);
        return true;
      }
    }
    this.paidToAvoidSave[classId] = 0;
    this.file.assign(piece, this.chooser.bestOf(piece, unsaved));
    return true;
  }

  private takeByEviction(piece: Piece): boolean {
    const eviction = this.evictionsLeft > 0 ? this.chooser.cheapestEviction(piece) : undefined;
    if (eviction === undefined) return false;
    for (let index = 0; index < eviction.victims.length; index++) {
      const victim = eviction.victims[index];
      this.evictionsLeft--;
      this.file.release(victim);
      this.enqueue(victim);
    }
    this.file.assign(piece, eviction.register);
    return true;
  }

  private splitOrSpill(piece: Piece, region: Region | undefined): void {
    if (region === undefined) return this.spill(piece);
    const { inside, outside } = divide(this.splitter.graph, this.pieces, piece, region.parts);
    for (let index = 0; index < inside.length; index++) {
      if (region.register === NONE) this.enqueue(inside[index]);
      else this.file.assign(inside[index], region.register);
    }
    for (let index = 0; index < outside.length; index++) this.defer(outside[index]);
  }

  private spill(piece: Piece): void {
    const operands =
      piece.parts === undefined ? operandsOf(this.input, piece) : this.splitter.graph.operandsOf(piece.parts);
    const staging = stagingPieces(this.input, this.pieces, piece.bundle, operands);
    if (!isLoneConstant(this.input, piece)) this.spilled.push({ piece, staging });
    for (let index = 0; index < staging.length; index++) this.enqueue(staging[index]);
  }

  /** What its staging pieces evicted may have left room for more, and its neighbours now have their registers. */
  private giveSecondChance(piece: Piece, staging: readonly Piece[]): void {
    const { file, pieces, splitter } = this;
    const reserved: number[] = [];
    for (let index = 0; index < staging.length; index++) {
      reserved.push(staging[index].register);
      file.release(staging[index]);
    }
    const region = splitter.bestFreeRegion(piece, 0);
    if (region !== undefined) {
      for (const inside of divide(splitter.graph, pieces, piece, region.parts).inside)
        file.assign(inside, region.register);
    }
    for (let index = 0; index < staging.length; index++) {
      const reservation = staging[index];
      if (reserved[index] === NONE || (region !== undefined && !this.isStillNeeded(reservation))) continue;
      if (Registers.has(file.freeFor(reservation), reserved[index])) file.assign(reservation, reserved[index]);
    }
  }

  private isStillNeeded({ bundle, firstRange }: Piece): boolean {
    const { graph } = this.splitter;
    const part = graph.partAt(bundle, latePoint(instructionAt(this.pieces.froms[firstRange])));
    return this.pieces.all[graph.owner[part]].register === NONE;
  }

  private defer(piece: Piece): void {
    piece.stage = Stage.Deferred;
    this.enqueue(piece);
  }

  /** Staging pieces; fresh ones that span blocks, longest first; those within a block, in order; then the deferred. */
  private enqueue(piece: Piece): void {
    const { flow, instructionCount } = this.input.problem;
    const band = instructionCount * 2 + 1;
    const start = this.pieces.froms[piece.firstRange];
    const isLocal =
      flow.blockOf(instructionAt(start)) === flow.blockOf(instructionAt(this.pieces.tos[piece.endRange - 1] - 1));
    if (piece.stage === Stage.Staging) this.queue.push(piece, -1);
    else if (piece.stage === Stage.Deferred) this.queue.push(piece, 4 * band - piece.length);
    else this.queue.push(piece, isLocal ? band + start : band - piece.length);
  }
}

/** A constant with one use gains nothing from any region. There are many, so they are spared their parts. */
function isLoneConstant({ problem }: AllocatorInput, { bundle, benefit }: Piece): boolean {
  return bundle.isRematerialisable && benefit <= 0 && problem.occurrences.count(bundle.values[0]) <= 2;
}
