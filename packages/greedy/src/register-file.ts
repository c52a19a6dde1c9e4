import { type AllocatorInput, type ClassId, NONE, type Point } from '@placement/contracts';
import { type RegisterId, Registers, type RegisterSet } from '@placement/contracts';
import { Saves, Timelines } from '@placement/interference';
import { FIRST_ROOM } from './columns.js';
import type { Costs } from './costs.js';
import type { Piece, Pieces } from './piece.js';

/** So many units share a column of signatures, point by point, since a search asks one after another at one point. */
const LANE_BITS = 3;
const LANE = 1 << LANE_BITS;

/** Which piece holds which register, and where. */
export class RegisterFile {
  readonly timelines: Timelines;
  readonly saves: Saves;
  /** Told of each piece that gains or loses a register. */
  onChange: ((piece: Piece) => void) | undefined = undefined;
  private visit = 0;

  constructor(
    private readonly input: AllocatorInput,
    private readonly pieces: Pieces,
    private readonly costs: Costs,
    /** By lane, point and unit: the last range that has signed there. None is ever rubbed out, so it may be stale. */
    private readonly signatures: (Int32Array | undefined)[],
  ) {
    this.timelines = new Timelines(input.problem, input.machine);
    this.saves = new Saves(input.machine);
  }

  /** The registers that cost no new save. */
  paidFor(classId: ClassId): RegisterSet {
    return Registers.subtract(this.input.machine.classes[classId].allocatable, this.saves.unsavedOf(classId));
  }

  /** The registers that the piece may take, and that are free wherever it is. */
  freeFor(piece: Piece): RegisterSet {
    return this.timelines
      .of(piece.bundle.classId)
      .freeOver(piece.allowed, this.pieces.ranges, piece.firstRange, piece.endRange);
  }

  isFree(register: RegisterId, { bundle, allowed, firstRange, endRange }: Piece): boolean {
    const timeline = this.timelines.of(bundle.classId);
    return Registers.has(allowed, register) && timeline.isFreeOver(register, this.pieces.ranges, firstRange, endRange);
  }

  /** The other pieces in the way, or nothing if there are more than `most` or one weighs as much as `limit`. */
  conflicts(register: RegisterId, piece: Piece, most: number, limit: number): Piece[] | undefined {
    const { from, to, owner } = this.pieces.ranges;
    const timeline = this.timelines.of(piece.bundle.classId);
    const { units } = this.input.machine.registers[register];
    const found: Piece[] = [];
    piece.visit = ++this.visit;
    for (let index = 0; index < units.length; index++) {
      const unit = units[index];
      for (let range = piece.firstRange; range < piece.endRange; range++) {
        for (let point = timeline.firstTaken(unit, from[range], to[range]); point !== NONE;) {
          const held = this.rangeAt(unit, point);
          const tenant = this.pieces.all[owner[held]];
          if (
            tenant.visit !== this.visit &&
            (this.costs.weightFrom(tenant, piece.start) >= limit || found.push(tenant) > most)
          )
            return undefined;
          tenant.visit = this.visit;
          point = timeline.firstTaken(unit, to[held], to[range]);
        }
      }
    }
    return found;
  }

  assign(piece: Piece, register: RegisterId): void {
    const { from, to } = this.pieces.ranges;
    const timeline = this.timelines.of(piece.bundle.classId);
    const { units } = this.input.machine.registers[register];
    for (let range = piece.firstRange; range < piece.endRange; range++) timeline.take(register, from[range], to[range]);
    for (let index = 0; index < units.length; index++) {
      const signatures = this.signaturesOf(units[index]);
      for (let range = piece.firstRange; range < piece.endRange; range++)
        sign(signatures, units[index], from[range], to[range], range);
    }
    this.saves.count(register, 1);
    setRegister(piece, register);
    this.onChange?.(piece);
  }

  release(piece: Piece): void {
    const { register } = piece;
    if (register === NONE) return;
    const { from, to } = this.pieces.ranges;
    const timeline = this.timelines.of(piece.bundle.classId);
    for (let range = piece.firstRange; range < piece.endRange; range++) {
      timeline.release(register, from[range], to[range]);
    }
    this.saves.count(register, -1);
    setRegister(piece, NONE);
    this.onChange?.(piece);
  }

  /** The range that holds the unit at a point where it is taken. */
  private rangeAt(unit: RegisterId, point: Point): number {
    const { ranges, all } = this.pieces;
    const { registers } = this.input.machine;
    const signatures = this.signaturesOf(unit);
    for (let signed = point; ; signed &= signed - 1) {
      const range = signatures[signed * LANE + (unit & (LANE - 1))];
      if (range >= ranges.count || ranges.from[range] > point || point >= ranges.to[range]) continue;
      const { register } = all[ranges.owner[range]];
      if (register === unit || (register !== NONE && registers[register].units.includes(unit))) return range;
    }
  }

  private signaturesOf(unit: RegisterId): Int32Array {
    const length = this.input.problem.instructionCount * 2 * LANE;
    const kept = this.signatures[unit >> LANE_BITS];
    if (kept !== undefined && kept.length >= length) return kept;
    return (this.signatures[unit >> LANE_BITS] = new Int32Array(Math.max(length, 2 * (kept?.length ?? FIRST_ROOM))));
  }
}

/** Signs at ever rounder points, as a Fenwick tree would. Clearing the low bits of any point in the range leads to one. */
function sign(signatures: Int32Array, unit: RegisterId, from: Point, to: Point, signature: number): void {
  for (let point = from; point < to; point += point & -point || to)
    signatures[point * LANE + (unit & (LANE - 1))] = signature;
}

function setRegister(piece: Piece, register: RegisterId): void {
  const { affinities } = piece;
  piece.register = register;
  for (let affinity = affinities; affinity !== undefined; affinity = affinity.next) {
    const { twin } = affinity;
    if (twin !== undefined) twin.wanted = register;
  }
}
