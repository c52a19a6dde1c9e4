import { type AllocatorInput, instructionAt, latePoint, NONE } from '@placement/contracts';
import { type RegisterId, Registers, type RegisterSet } from '@placement/contracts';
import { Price } from '@placement/costs';
import { Chooser } from './chooser.js';
import type { Costs } from './costs.js';
import { Divider, type Division } from './divide.js';
import { Groups } from './groups.js';
import type { Region } from './minimum-cut.js';
import { Openings } from './openings.js';
import type { Settings } from './options.js';
import { type Piece, type Pieces, Stage } from './piece.js';
import { Queue } from './queue.js';
import { Recolouring } from './recolour.js';
import { RegisterFile } from './register-file.js';
import { Splitter } from './splitter.js';
import { operandsOf, stagingPieces } from './staging.js';
import type { Workspace } from './workspace.js';

/** Decides, for each piece in turn, whether it takes a register, evicts others, is split, or stays on the stack. */
export class Contest {
  private readonly queue: Queue;
  private readonly file: RegisterFile;
  private readonly chooser: Chooser;
  private readonly divider: Divider;
  private readonly groups: Groups | undefined;
  private readonly openings: Openings;
  private madeSplitter: Splitter | undefined = undefined;
  /** Those that no cut has improved, and their staging pieces. */
  private readonly spilled: { piece: Piece; staging: Piece[] }[] = [];
  private evictionsLeft: number;
  private isEvictionDenied = false;

  constructor(
    private readonly input: AllocatorInput,
    private readonly settings: Settings,
    private readonly costs: Costs,
    private readonly pieces: Pieces,
    private readonly workspace: Workspace,
  ) {
    this.queue = new Queue(input.problem, pieces);
    this.file = new RegisterFile(input, pieces, costs, workspace.signatures);
    this.groups = input.problem.hasRareColumns ? new Groups(input, settings, costs, this.file, pieces.all) : undefined;
    this.chooser = new Chooser(input, settings, costs, this.file, this.groups);
    this.divider = new Divider(workspace.graph, pieces, costs);
    this.openings = new Openings(input, settings, costs, this.file.saves, pieces.ranges);
    this.evictionsLeft = Math.floor(input.problem.instructionCount * settings.evictionsPerInstruction);
  }

  decideAll(): void {
    for (let piece = this.queue.pop(); piece !== undefined; piece = this.queue.pop()) this.decide(piece);
  }

  /** What a spilled piece's staging pieces evicted may have left room for more of it. */
  giveSecondChances(): void {
    const { costs } = this;
    const hopeful = this.spilled.filter(({ staging }) => staging.some((reservation) => reservation.hasEvicted));
    if (hopeful.length > 1) hopeful.sort((a, b) => costs.weightOf(b.piece) - costs.weightOf(a.piece));
    for (const { piece, staging } of hopeful) this.giveSecondChance(piece, staging);
  }

  recolour(): void {
    new Recolouring(this.input.machine, this.settings, this.file, this.chooser).run(this.pieces.all);
  }

  noteFallbacks(): void {
    const { input } = this;
    if (this.isEvictionDenied) input.noteFallback?.('too many evictions, so later pieces took free registers only');
    if (this.madeSplitter?.isExhausted)
      input.noteFallback?.('splitting ran out of work, so later pieces spilled whole');
  }

  /** Many functions need none. */
  private get splitter(): Splitter {
    return (this.madeSplitter ??= new Splitter(this.input, this.settings, this.costs, this.file, this.workspace));
  }

  private decide(piece: Piece): void {
    if (piece.benefit > 0) {
      if (this.groups !== undefined && this.takeWanted(piece)) return;
      const free = this.file.freeFor(piece);
      if (this.groups !== undefined && this.evictToLineUp(piece, free, this.groups)) return;
      if (!Registers.isEmpty(free)) return this.takeFree(piece, free);
      if (this.takeByEviction(piece, piece.allowed)) return;
    }
    if (piece.stage === Stage.Staging) return;
    if (piece.stage === Stage.Fresh) return this.splitAroundCallsOrDefer(piece);
    const region = isLoneConstant(this.input, piece) ? undefined : this.splitter.bestSplit(piece);
    if (!this.takeFromIdle(piece, piece.benefit - (region?.saving ?? 0))) this.splitOrSpill(piece, region);
  }

  /** A heavier piece that only passes through is split around this one, if it loses clearly less than is at stake. */
  private takeFromIdle(piece: Piece, stake: number): boolean {
    const mostLoss = stake * this.settings.yieldShare;
    if (!piece.isLocal || this.evictionsLeft <= 0 || mostLoss < Price.transfer * this.costs.blockRate[0]) return false;
    const yielding = this.splitter.cheapestYielding(piece, mostLoss);
    if (yielding === undefined) return false;
    const { tenant, region } = yielding;
    this.evictionsLeft--;
    this.file.release(tenant);
    this.file.assign(piece, region.register);
    this.splitOrSpill(tenant, region);
    return true;
  }

  /** Its stretches between calls must compete now, or shorter pieces would break up each caller-saved register. */
  private splitAroundCallsOrDefer(piece: Piece): void {
    const region =
      piece.benefit > 0 && this.needsSavedRegister(piece) ? this.splitter.regionBetweenCalls(piece) : undefined;
    if (region === undefined) this.defer(piece);
    else this.splitOrSpill(piece, region);
  }

  private needsSavedRegister({ bundle, allowed }: Piece): boolean {
    return Registers.isEmpty(Registers.subtract(allowed, this.input.machine.classes[bundle.classId].calleeSaved));
  }

  /** Most members of groups want one register alone. If it is free and costs no save, they need no search. */
  private takeWanted(piece: Piece): boolean {
    const wanted = piece.affinities?.wanted ?? NONE;
    for (let affinity = piece.affinities; affinity !== undefined; affinity = affinity.next) {
      if (affinity.wanted !== wanted) return false;
    }
    if (wanted === NONE || this.input.machine.registers[wanted].savedSize > 0 || !this.file.isFree(wanted, piece))
      return false;
    this.take(piece, wanted);
    return true;
  }

  /** A member out of line may make the rewriter move its whole group, so lighter pieces give way before it is. */
  private evictToLineUp(piece: Piece, free: RegisterSet, groups: Groups): boolean {
    const places = groups.placesOf(piece);
    if (Registers.isEmpty(places) || !Registers.isEmpty(Registers.intersect(places, free))) return false;
    return this.takeByEviction(piece, places);
  }

  /** The rest of its groups go next, before others take their places. It moves at once if they would have none. */
  private take(piece: Piece, register: RegisterId): void {
    this.file.assign(piece, register);
    if (this.groups === undefined) return;
    const better = this.evictionsLeft > 0 ? this.groups.betterPlaceOf(piece) : NONE;
    if (better !== NONE && better !== register) {
      this.file.release(piece);
      this.evict(this.file.conflicts(better, piece, Infinity, Infinity) ?? []);
      this.file.assign(piece, better);
    }
    for (const member of this.groups.waitingBeside(piece))
      if (member.stage !== Stage.Deferred) this.queue.hurry(member);
  }

  private takeFree(piece: Piece, free: RegisterSet): void {
    const paidFor = Registers.subtract(free, this.file.saves.unsavedOf(piece.bundle.classId));
    if (Registers.isEmpty(paidFor)) return this.takeUnsaved(piece, free);
    this.take(piece, this.chooser.bestOf(piece, paidFor));
  }

  /** Opens a callee-saved register, unless the piece would lose less than its save by being split instead. */
  private takeUnsaved(piece: Piece, unsaved: RegisterSet): void {
    const { openings } = this;
    const isCrowdedOut = !this.needsSavedRegister(piece);
    const bearable = openings.bearableLoss(piece, isCrowdedOut);
    if (bearable > 0) {
      const split = this.splitter.bestFreeRegion(piece, Math.max(piece.benefit - bearable, 0));
      const loss = Math.max(piece.benefit - (split?.saving ?? 0), 0);
      if (loss < bearable) {
        openings.noteLoss(piece, loss);
        const paidFor = Registers.intersect(piece.allowed, this.file.paidFor(piece.bundle.classId));
        if (isCrowdedOut && loss > 0 && this.takeByEviction(piece, paidFor)) return;
        return this.splitOrSpill(piece, split);
      }
    }
    openings.noteOpened(piece);
    this.take(piece, this.chooser.bestOf(piece, unsaved));
  }

  private takeByEviction(piece: Piece, among: RegisterSet): boolean {
    this.isEvictionDenied ||= this.evictionsLeft <= 0;
    const eviction = this.isEvictionDenied ? undefined : this.chooser.cheapestEviction(piece, among);
    if (eviction === undefined) return false;
    this.evict(eviction.victims);
    this.take(piece, eviction.register);
    piece.hasEvicted = true;
    return true;
  }

  private evict(victims: readonly Piece[]): void {
    for (let index = 0; index < victims.length; index++) {
      this.evictionsLeft--;
      this.file.release(victims[index]);
      this.queue.push(victims[index]);
    }
  }

  private splitOrSpill(piece: Piece, region: Region | undefined): void {
    if (region === undefined) return this.spill(piece);
    const { inside, outside } = this.divide(piece, region);
    for (let index = 0; index < inside.length; index++) {
      if (region.register === NONE) this.queue.push(inside[index]);
      else this.file.assign(inside[index], region.register);
    }
    for (let index = 0; index < outside.length; index++) this.defer(outside[index]);
  }

  private divide(piece: Piece, { parts }: Region): Division {
    const division = this.divider.divide(piece, parts);
    for (const half of this.groups === undefined ? [] : [...division.inside, ...division.outside])
      this.groups?.adopt(half);
    return division;
  }

  private spill(piece: Piece): void {
    const operands = piece.partCount === 0 ? operandsOf(this.input, piece) : this.workspace.graph.operandsOf(piece);
    const staging = stagingPieces(this.input, this.pieces, piece.bundle, operands, this.groups);
    for (let index = 0; index < staging.length; index++) this.queue.push(staging[index]);
    if (staging.length > 0 && piece.partCount > 0) this.spilled.push({ piece, staging });
  }

  private giveSecondChance(piece: Piece, staging: readonly Piece[]): void {
    const { file } = this;
    const reserved = staging.map(({ register }) => register);
    for (const reservation of staging) file.release(reservation);
    const region = this.splitter.bestFreeRegion(piece, 0);
    if (region !== undefined) {
      for (const inside of this.divide(piece, region).inside) file.assign(inside, region.register);
    }
    staging.forEach((reservation, index) => {
      if (reserved[index] === NONE || (region !== undefined && !this.isStillNeeded(reservation))) return;
      if (Registers.has(file.freeFor(reservation), reserved[index])) file.assign(reservation, reserved[index]);
    });
  }

  private isStillNeeded({ bundle, firstRange }: Piece): boolean {
    const { graph, ranges } = this.workspace;
    const part = graph.partAt(bundle, latePoint(instructionAt(ranges.from[firstRange])));
    return this.pieces.all[graph.owner[part]].register === NONE;
  }

  private defer(piece: Piece): void {
    piece.stage = Stage.Deferred;
    this.queue.push(piece);
  }
}

/** A constant with one use gains nothing from any region. There are many, so they are spared their parts. */
function isLoneConstant({ problem }: AllocatorInput, { bundle, benefit }: Piece): boolean {
  return bundle.isRematerialisable && benefit <= 0 && problem.occurrences.count(bundle.values[0]) <= 2;
}
