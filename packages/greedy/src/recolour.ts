import { type Machine, NONE, type RegisterId, Registers, type RegisterSet } from '@placement/contracts';
import type { Chooser } from './chooser.js';
import type { Settings } from './options.js';
import type { Piece } from './piece.js';
import type { RegisterFile } from './register-file.js';

/**
 * A piece chooses its register before many of its partners have theirs. Once all are placed, each moves to a register
 * that saves more moves, if it is free, or if those in the way lose less by going to other free ones.
 */
export class Recolouring {
  constructor(
    private readonly machine: Machine,
    private readonly settings: Settings,
    private readonly file: RegisterFile,
    private readonly chooser: Chooser,
  ) {}

  run(pieces: readonly Piece[]): void {
    for (let round = 0, changed = true; round < this.settings.recolourRounds && changed; round++) {
      changed = false;
      for (let index = 0; index < pieces.length; index++) {
        const piece = pieces[index];
        if (piece.register !== NONE && piece.affinities !== undefined && this.improve(piece)) changed = true;
      }
    }
  }

  private improve(piece: Piece): boolean {
    const saved = movesSaved(piece);
    let untried = Registers.intersect(piece.allowed, this.file.paidFor(piece.bundle.classId));
    for (;;) {
      const register = this.chooser.mostWanted(piece, untried, saved);
      if (register === NONE) return false;
      if (this.tryMoving(piece, register)) return true;
      untried = Registers.without(untried, register);
    }
  }

  private tryMoving(piece: Piece, register: RegisterId): boolean {
    const { file } = this;
    const displaced = file.conflicts(register, piece, this.settings.mostDisplaced, Infinity);
    if (displaced === undefined) return false;
    const home = piece.register;
    if (!displaced.every((member) => this.mayFindRefuge(member, register, home))) return false;
    const homes = displaced.map((member) => member.register);
    const refuges = displaced.map((member) => this.refugesFrom(register, member));
    const savedBefore = movesSavedBy(piece, displaced);
    file.release(piece);
    let moved = 0;
    for (; moved < displaced.length; moved++) {
      const member = displaced[moved];
      const refuge = Registers.intersect(file.freeFor(member), refuges[moved]);
      if (Registers.isEmpty(refuge)) break;
      this.move(member, this.chooser.bestOf(member, refuge));
    }
    if (moved === displaced.length) {
      file.assign(piece, register);
      if (movesSavedBy(piece, displaced) > savedBefore) return true;
      file.release(piece);
    }
    while (moved > 0) this.move(displaced[--moved], homes[moved]);
    file.assign(piece, home);
    return false;
  }

  private refugesFrom(register: RegisterId, { bundle: { classId } }: Piece): RegisterSet {
    return Registers.subtract(this.file.paidFor(classId), this.machine.blockedBy(register, classId));
  }

  /** Most tries fail here, before anything has moved. */
  private mayFindRefuge(piece: Piece, lost: RegisterId, vacated: RegisterId): boolean {
    const opened = this.machine.blockedBy(vacated, piece.bundle.classId);
    if (!Registers.isEmpty(Registers.intersect(piece.allowed, opened))) return true;
    return !Registers.isEmpty(Registers.intersect(this.file.freeFor(piece), this.refugesFrom(lost, piece)));
  }

  private move(piece: Piece, register: RegisterId): void {
    this.file.release(piece);
    this.file.assign(piece, register);
  }
}

function movesSaved({ affinities, register }: Piece): number {
  let saved = 0;
  for (let affinity = affinities; affinity !== undefined; affinity = affinity.next) {
    if (affinity.wanted === register) saved += affinity.weight;
  }
  return saved;
}

function movesSavedBy(piece: Piece, others: readonly Piece[]): number {
  let saved = movesSaved(piece);
  for (let index = 0; index < others.length; index++) saved += movesSaved(others[index]);
  return saved;
}
