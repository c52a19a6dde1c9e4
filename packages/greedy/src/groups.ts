import { type AllocatorInput, NONE, type OperandId, type RegisterId, Registers } from '@placement/contracts';
import type { RegisterSet } from '@placement/contracts';
import { Lineup, type Seating } from '@placement/hints';
import type { Affinity, Piece } from './piece.js';
import type { RegisterFile } from './register-file.js';

/** Follows the operands that have `Beside` hints through the splits, and keeps each group's members wanting one whole. */
export class Groups implements Seating {
  private readonly lineup: Lineup;
  /** By operand: the piece that covers it, or stages it, and that piece's affinity for it. */
  private readonly holders: (Piece | undefined)[];
  private readonly affinities: (Affinity | undefined)[];

  constructor(
    private readonly input: AllocatorInput,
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
