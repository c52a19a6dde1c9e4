import { type AllocatorInput, type ClassId, newReals, Registers } from '@placement/contracts';
import { Price } from '@placement/costs';
import type { Saves } from '@placement/interference';
import { alwaysCalls, HotCalls } from './calls.js';
import type { Costs } from './costs.js';
import type { Settings } from './options.js';
import { type Piece, Stage } from './piece.js';
import type { Ranges } from './ranges.js';

/** Prices the opening of one more callee-saved register. */
export class Openings {
  private readonly saveCost: number;
  /** By class: what one more would probably have saved the pieces that did without it. */
  private readonly forgone: Float64Array;
  private hotCalls: HotCalls | undefined = undefined;
  private alwaysCalls: boolean | undefined = undefined;

  constructor(
    private readonly input: AllocatorInput,
    private readonly settings: Settings,
    private readonly costs: Costs,
    private readonly saves: Saves,
    private readonly ranges: Ranges,
  ) {
    this.saveCost = Price.save * costs.blockRate[0] * settings.saveShare;
    this.forgone = newReals(input.machine.classes.length);
  }

  /** The piece does without one if it loses less than this. One that is crowded out lives over no call. */
  bearableLoss(piece: Piece, isCrowdedOut: boolean): number {
    if (piece.stage === Stage.Staging) return 0;
    const { bundle } = piece;
    let price = this.saveCost * this.shareOfNext(bundle.classId);
    if (isCrowdedOut) price *= this.settings.crowdedShare;
    else if (!bundle.isRematerialisable) price -= this.spillSizeCost(bundle.classId);
    price -= this.forgone[bundle.classId];
    return price <= 0 || this.isSureToOpen(piece) ? 0 : price / this.costs.emphasis.of(bundle);
  }

  noteLoss({ bundle }: Piece, loss: number): void {
    this.forgone[bundle.classId] += loss * this.costs.emphasis.of(bundle) * this.settings.sharingOdds;
  }

  noteOpened({ bundle }: Piece): void {
    this.forgone[bundle.classId] = 0;
  }

  private shareOfNext(classId: ClassId): number {
    const { saves, calleeSaved } = this.input.machine.classes[classId];
    if (saves !== 'paired') return 1;
    const openCount = Registers.count(Registers.subtract(calleeSaved, this.saves.unsavedOf(classId)));
    return openCount % 2 === 0 ? this.settings.pairShare : 0;
  }

  /** A function that always calls spends its time in others and has no path without a frame, so size counts for more. */
  private spillSizeCost(classId: ClassId): number {
    const { machine, problem, weights } = this.input;
    if (machine.classes[classId].saves === undefined) return 0;
    const factor = (this.alwaysCalls ??= alwaysCalls(problem)) ? this.settings.callerFactor : 1;
    return this.settings.spillSizeCost * factor * weights.frequencyOf(0);
  }

  /** A busy piece that lives over a hot call would lose a store and a reload there, so it is spared its cut. */
  private isSureToOpen(piece: Piece): boolean {
    const { costs, saveCost } = this;
    if (
      piece.bundle.isRematerialisable ||
      piece.benefit * costs.emphasis.of(piece.bundle) < saveCost * this.settings.sureMargin
    )
      return false;
    this.hotCalls ??= new HotCalls(this.input.problem, costs.blockRate, saveCost / Price.storeAndReload);
    return this.hotCalls.areCrossedBy(piece, this.ranges);
  }
}
