import { type AllocatorInput, NONE, type OperandId, type RegisterId, Registers } from '@placement/contracts';
import type { GroupId, RegisterSet } from '@placement/contracts';
import { Lineup, type Seating } from '@placement/hints';
import type { Costs } from './costs.js';
import type { Settings } from './options.js';
import type { Affinity, Piece } from './piece.js';
import type { RegisterFile } from './register-file.js';

/** Follows the operands that have `Beside` hints through the splits, and keeps each group's members wanting one whole. */
export class Groups implements Seating {
  private readonly lineup: Lineup;
  /** By operand: the piece that covers it, or stages it, and that piece's affinity for it. */
  private readonly holders: (Piece | undefined)[];
  private readonly affinities: (Affinity | undefined)[];
  /** In a wide class, each search for a whole to clear goes on from the last. */
  private contested = 0;

  constructor(
    private readonly input: AllocatorInput,
    private readonly settings: Settings,
    private readonly costs: Costs,
    private readonly file: RegisterFile,
    pieces: readonly Piece[],
  ) {
    const { machine, problem, hints } = input;
    this.lineup = new Lineup(machine, problem, hints, this);
    this.holders = new Array<Piece | undefined>(problem.operandCount).fill(undefined);
    this.affinities = new Array<Affinity | undefined>(problem.operandCount).fill(undefined);
    for (const piece of pieces) this.adopt(piece);
    file.onChange = (piece) => this.spreadChoice(piece);
  }

  /** Notes a new piece. */
  adopt(piece: Piece): void {
    for (let affinity = piece.affinities; affinity !== undefined; affinity = affinity.next) {
      if (affinity.operand === NONE) continue;
      this.holders[affinity.operand] = piece;
      this.affinities[affinity.operand] = affinity;
    }
  }

  affinityAt(operand: OperandId): Affinity | undefined {
    return this.affinities[operand];
  }

  registerAt(operand: OperandId): RegisterId {
    return this.holders[operand]?.register ?? NONE;
  }

  roomAt(operand: OperandId): RegisterSet {
    const piece = this.holders[operand];
    return piece?.isWaiting === true ? this.file.freeFor(piece) : Registers.none;
  }

  /** Those of these registers that suit the piece's operands, the most frequent first. */
  suiting({ affinities }: Piece, among: RegisterSet): RegisterSet {
    const heaviest = heaviestOf(affinities);
    if (heaviest === undefined) return among;
    let suiting = this.lineup.suiting(heaviest.operand, among);
    for (
      let affinity = affinities, left = MOST_CONSULTED;
      affinity !== undefined && left > 0;
      affinity = affinity.next
    ) {
      if (affinity.operand === NONE || affinity === heaviest) continue;
      suiting = this.lineup.suiting(affinity.operand, suiting);
      left--;
    }
    return suiting;
  }

  /** What the piece loses, at the least, in a register that suits none of its operands. */
  stakeOf({ affinities }: Piece): number {
    return heaviestOf(affinities)?.weight ?? 0;
  }

  /** The registers, free or not, in which the piece's most frequent such operand needs no move. None, if it has none. */
  placesOf({ affinities, allowed }: Piece): RegisterSet {
    const { machine, problem } = this.input;
    const heaviest = heaviestOf(affinities);
    if (heaviest === undefined) return Registers.none;
    const { operand, wanted } = heaviest;
    if (wanted !== NONE) return Registers.intersect(allowed, Registers.only(wanted));
    if (problem.groupOf(operand) !== NONE) return Registers.intersect(allowed, this.lineup.partAt(operand).members);
    const governor = problem.governorOf(problem.flow.instructionOf(operand), operand);
    return Registers.intersect(allowed, problem.registersFor(machine, governor));
  }

  /**
   * If the piece is the first of a group to have a register, and a place beside it is taken: its own place in the
   * register of the group's class that is cheapest to clear for them all. Or else `NONE`.
   */
  betterPlaceOf(piece: Piece): RegisterId {
    const { machine, problem } = this.input;
    const operand = heaviestOf(piece.affinities)?.operand ?? NONE;
    const group = operand === NONE ? NONE : problem.groupOf(operand);
    if (group === NONE || !this.isFirstAndHemmedIn(piece, group)) return NONE;
    const { order } = machine.classes[problem.classOfGroup(group)];
    let cheapest = NONE;
    let lowestLoss = Infinity;
    for (let tried = 0; tried < order.length && tried < this.settings.mostContested; tried++) {
      const whole = order[this.contested++ % order.length];
      const loss = this.lossOfClearing(group, whole, lowestLoss);
      if (loss < lowestLoss) [cheapest, lowestLoss] = [whole, loss];
    }
    return this.lineup.partAt(operand).of(cheapest);
  }

  private isFirstAndHemmedIn(piece: Piece, group: GroupId): boolean {
    const { problem } = this.input;
    let isHemmedIn = false;
    for (let member = problem.firstMember(group); member < problem.endMember(group); member++) {
      const other = this.holders[member];
      if (other === undefined || other === piece) continue;
      if (other.register !== NONE) return false;
      const wanted = this.affinities[member]?.wanted ?? NONE;
      isHemmedIn ||= other.isWaiting && (wanted === NONE || !this.file.isFree(wanted, other));
    }
    return isHemmedIn;
  }

  /** The weight of the pieces in the members' way, or `Infinity` if one is too heavy to evict. Stops at `limit`. */
  private lossOfClearing(group: GroupId, whole: RegisterId, limit: number): number {
    const { problem } = this.input;
    let loss = 0;
    for (let member = problem.firstMember(group); member < problem.endMember(group) && loss < limit; member++) {
      const piece = this.holders[member];
      if (piece === undefined || (!piece.isWaiting && piece.register === NONE)) continue;
      const register = this.lineup.partAt(member).of(whole);
      if (register === NONE || !Registers.has(piece.allowed, register)) return Infinity;
      const victims = this.file.conflicts(register, piece, this.settings.mostVictims, this.costs.weightOf(piece));
      if (victims === undefined) return Infinity;
      for (const victim of victims) loss += this.costs.weightOf(victim);
    }
    return loss;
  }

  /** The pieces that share a group with this one, and are still waiting for their turn. */
  waitingBeside({ affinities }: Piece): Piece[] {
    const { problem } = this.input;
    const waiting: Piece[] = [];
    for (let affinity = affinities; affinity !== undefined; affinity = affinity.next) {
      const group = affinity.operand === NONE ? NONE : problem.groupOf(affinity.operand);
      if (group === NONE) continue;
      for (let member = problem.firstMember(group); member < problem.endMember(group); member++) {
        const piece = this.holders[member];
        if (piece?.isWaiting === true) waiting.push(piece);
      }
    }
    return waiting;
  }

  private spreadChoice({ affinities }: Piece): void {
    const { problem } = this.input;
    for (let affinity = affinities; affinity !== undefined; affinity = affinity.next) {
      const group = affinity.operand === NONE ? NONE : problem.groupOf(affinity.operand);
      if (group === NONE) continue;
      const whole = this.lineup.leadingWhole(group);
      for (let member = problem.firstMember(group); member < problem.endMember(group); member++) {
        const other = this.affinities[member];
        if (other !== undefined) other.wanted = this.lineup.partAt(member).of(whole);
      }
    }
  }
}

/** How many further operands of a piece have a say in its register. */
const MOST_CONSULTED = 4;

function heaviestOf(affinities: Affinity | undefined): Affinity | undefined {
  let heaviest: Affinity | undefined;
  for (let affinity = affinities; affinity !== undefined; affinity = affinity.next) {
    if (affinity.operand === NONE || affinity.weight < (heaviest?.weight ?? 0)) continue;
    // Of equals, one whose group has its register already.
    if (heaviest === undefined || affinity.weight > heaviest.weight || heaviest.wanted === NONE) heaviest = affinity;
  }
  return heaviest;
}
