import { type ClassId, type Machine, NONE, type RegisterId, Registers, type RegisterSet } from '@placement/contracts';
import { newReals } from '@placement/contracts';
import type { Costs } from './costs.js';
import type { Settings } from './options.js';
import type { Piece } from './piece.js';
import type { RegisterFile } from './register-file.js';

export interface Eviction {
  readonly register: RegisterId;
  readonly victims: readonly Piece[];
}

/** Ranks the registers for a piece. */
export class Chooser {
  /** By register, for the piece that was last scored: the moves that it would save there. */
  private readonly scores: Float64Array;

  constructor(
    private readonly machine: Machine,
    private readonly settings: Settings,
    private readonly costs: Costs,
    private readonly file: RegisterFile,
  ) {
    this.scores = newReals(machine.registers.length);
  }

  /** Of these registers, the one that saves most moves, if that is more than `floor`. Or else `NONE`. */
  mostWanted({ affinities }: Piece, among: RegisterSet, floor: number): RegisterId {
    const { scores } = this;
    let scored = Registers.none;
    let best = NONE;
    let highest = floor;
    for (let affinity = affinities; affinity !== undefined; affinity = affinity.next) {
      const { wanted, weight } = affinity;
      if (wanted === NONE || !Registers.has(among, wanted)) continue;
      const score = (scores[wanted] = Registers.has(scored, wanted) ? scores[wanted] + weight : weight);
      scored = Registers.with(scored, wanted);
      if (score > highest || (score === highest && best !== NONE && this.precedes(wanted, best))) {
        best = wanted;
        highest = score;
      }
    }
    return best;
  }

  /** Of these registers, the one that saves most moves, or else the first, or `NONE` if there are none. */
  bestOf(piece: Piece, among: RegisterSet): RegisterId {
    if (Registers.isEmpty(among)) return NONE;
    const wanted = piece.affinities === undefined ? NONE : this.mostWanted(piece, among, -1);
    return wanted === NONE ? this.firstOf(piece.bundle.classId, among) : wanted;
  }

  /** The register whose heaviest tenant in the way is lightest, if that is lighter than the piece. */
  cheapestEviction(piece: Piece): Eviction | undefined {
    let best: Eviction | undefined;
    let limit = this.costs.weightOf(piece);
    for (let untried = piece.allowed; !Registers.isEmpty(untried);) {
      const register = this.firstOf(piece.bundle.classId, untried);
      untried = Registers.without(untried, register);
      const victims = this.file.conflicts(register, piece, this.settings.mostVictims, limit);
      if (victims === undefined) continue;
      best = { register, victims };
      limit = -Infinity;
      for (let index = 0; index < victims.length; index++) limit = Math.max(limit, this.costs.weightOf(victims[index]));
    }
    return best;
  }

  private precedes(register: RegisterId, other: RegisterId): boolean {
    const both = Registers.with(Registers.only(register), other);
    return this.firstOf(this.machine.registers[register].classId, both) === register;
  }

  /** In the Machine's order, with the caller-saved registers first. */
  private firstOf(classId: ClassId, registers: RegisterSet): RegisterId {
    return this.machine.firstOf(classId, Registers.avoiding(registers, this.machine.classes[classId].calleeSaved));
  }
}
