import { type ClassId, type Machine, NONE, type RegisterId, Registers, type RegisterSet } from '@placement/contracts';
import { type AllocatorInput, newReals } from '@placement/contracts';
import { Geometry, Packer } from '@placement/interference';
import type { Costs } from './costs.js';
import type { Groups } from './groups.js';
import type { Settings } from './options.js';
import type { Piece } from './piece.js';
import type { RegisterFile } from './register-file.js';

export interface Eviction {
  readonly register: RegisterId;
  readonly victims: readonly Piece[];
}

/** A move that is saved for sure wins over one of a group that only might be, if it is about as heavy. */
const SURE_SHARE = 0.9;
/** In a class of up to this many registers, a search for an eviction tries them all. */
const NARROW = 32;

/** Ranks the registers for a piece. */
export class Chooser {
  /** By register, for the piece that was last scored: the moves that it would save there. */
  private readonly scores: Float64Array;
  private readonly machine: Machine;
  private readonly geometry: Geometry;
  private readonly packer: Packer | undefined;
  /** In a wide class, each search for an eviction goes on from the last. */
  private contested = 0;

  constructor(
    { machine, problem }: AllocatorInput,
    private readonly settings: Settings,
    private readonly costs: Costs,
    private readonly file: RegisterFile,
    private readonly groups: Groups | undefined,
  ) {
    this.machine = machine;
    this.geometry = Geometry.of(machine);
    this.packer = machine.hasOverlap ? new Packer(machine, problem) : undefined;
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

  /** Of these free registers, the one that saves most moves, or else the first that packs best, or `NONE`. */
  bestOf(piece: Piece, free: RegisterSet): RegisterId {
    if (Registers.isEmpty(free)) return NONE;
    const { classId } = piece.bundle;
    let among = free;
    if (piece.affinities !== undefined) {
      const stake = this.groups?.stakeOf(piece) ?? 0;
      let wanted = this.mostWanted(piece, among, stake > 0 ? stake * SURE_SHARE : -1);
      if (wanted === NONE && stake > 0) {
        among = this.groups?.suiting(piece, among) ?? among;
        wanted = this.mostWanted(piece, among, -1);
      }
      if (wanted !== NONE) return wanted;
    }
    among = Registers.avoiding(among, this.machine.classes[classId].calleeSaved);
    return this.geometry.firstOf(classId, this.packer?.tightest(classId, among, free) ?? among);
  }

  /** Of these registers, the one whose heaviest tenant in the way is lightest, if that is lighter than the piece. */
  cheapestEviction(piece: Piece, among: RegisterSet): Eviction | undefined {
    const { classId } = piece.bundle;
    const { calleeSaved } = this.machine.classes[classId];
    const { geometry } = this;
    const isWide = this.machine.classes[classId].order.length > NARROW;
    const mostContested = isWide ? Math.floor(this.settings.mostContested) : NARROW;
    let best: Eviction | undefined;
    let limit = this.costs.weightOf(piece);
    for (let round = 0; round < 2; round++) {
      const registers = round === 0 ? Registers.subtract(among, calleeSaved) : Registers.intersect(among, calleeSaved);
      const count = geometry.list(classId, registers);
      const first = count > mostContested ? (this.contested += mostContested) % count : 0;
      for (let rank = 0; rank < count && rank < mostContested; rank++) {
        const register = geometry.listed[(first + rank) % count];
        const victims = this.file.conflicts(register, piece, this.settings.mostVictims, limit);
        if (victims === undefined) continue;
        best = { register, victims };
        limit = -Infinity;
        for (let index = 0; index < victims.length; index++)
          limit = Math.max(limit, this.costs.weightFrom(victims[index], piece.start));
      }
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
