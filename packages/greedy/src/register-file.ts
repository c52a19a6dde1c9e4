import { type AllocatorInput, type ClassId, NONE, type Point } from '@placement/contracts';
import { type RegisterId, Registers, type RegisterSet } from '@placement/contracts';
import { RegisterTimeline } from '@placement/interference';
import { FIRST_ROOM } from './columns.js';
import type { Costs } from './costs.js';
import type { Piece, Pieces } from './piece.js';

/** Which piece holds which register, and where. */
export class RegisterFile {
  private readonly timelines: (RegisterTimeline | undefined)[] = [];
  private readonly unsaved: RegisterSet[] = [];
  private readonly tenantCounts: number[];
  private visit = 0;

  constructor(
    private readonly input: AllocatorInput,
    private readonly pieces: Pieces,
    private readonly costs: Costs,
    /** By register and point: the last range that has signed there. None is ever rubbed out, so it may be stale. */
    private readonly signatures: (Int32Array | undefined)[],
  ) {
    const { classes, registers } = input.machine;
    for (const { calleeSaved } of classes) {
      this.timelines.push(undefined);
      this.unsaved.push(calleeSaved);
    }
    this.tenantCounts = new Array<number>(registers.length).fill(0);
  }

  /** The callee-saved registers that hold nothing, and so would cost a save. */
  unsavedOf(classId: ClassId): RegisterSet {
    return this.unsaved[classId];
  }

  /** The registers that cost no new save. */
  paidFor(classId: ClassId): RegisterSet {
    return Registers.subtract(this.input.machine.classes[classId].allocatable, this.unsaved[classId]);
  }

  timelineOf(classId: ClassId): RegisterTimeline {
    return (this.timelines[classId] ??= new RegisterTimeline(this.input.problem));
  }

  /** The registers that the piece may take, and that are free wherever it is. */
  freeFor(piece: Piece): RegisterSet {
    const { from, to } = this.pieces.ranges;
    const timeline = this.timelineOf(piece.bundle.classId);
    let free = piece.allowed;
    for (let range = piece.firstRange; range < piece.endRange && !Registers.isEmpty(free); range++) {
      free = timeline.freeAmong(free, from[range], to[range]);
    }
    return free;
  }

  /** The pieces in the way, or nothing if there are more than `most` or one weighs as much as `limit`. */
  conflicts(register: RegisterId, piece: Piece, most: number, limit: number): Piece[] | undefined {
    const { from, to, owner } = this.pieces.ranges;
    const timeline = this.timelineOf(piece.bundle.classId);
    const found: Piece[] = [];
    this.visit++;
    for (let range = piece.firstRange; range < piece.endRange; range++) {
      for (let point = timeline.firstTaken(register, from[range], to[range]); point !== NONE;) {
        const held = this.rangeAt(register, point);
        const tenant = this.pieces.all[owner[held]];
        if (tenant.visit !== this.visit && (this.costs.weightOf(tenant) >= limit || found.push(tenant) > most))
          return undefined;
        tenant.visit = this.visit;
        point = timeline.firstTaken(register, to[held], to[range]);
      }
    }
    return found;
  }

  assign(piece: Piece, register: RegisterId): void {
    const { from, to } = this.pieces.ranges;
    const { classId } = piece.bundle;
    const timeline = this.timelineOf(classId);
    const signatures = this.signaturesOf(register);
    for (let range = piece.firstRange; range < piece.endRange; range++) {
      timeline.take(register, from[range], to[range]);
      sign(signatures, from[range], to[range], range);
    }
    setRegister(piece, register);
    this.tenantCounts[register]++;
    this.unsaved[classId] = Registers.without(this.unsaved[classId], register);
  }

  release(piece: Piece): void {
    const { register } = piece;
    if (register === NONE) return;
    const { from, to } = this.pieces.ranges;
    const { classId } = piece.bundle;
    const timeline = this.timelineOf(classId);
    for (let range = piece.firstRange; range < piece.endRange; range++) {
      timeline.release(register, from[range], to[range]);
    }
    setRegister(piece, NONE);
    if (--this.tenantCounts[register] > 0 || this.input.machine.registers[register].savedSize === 0) return;
    this.unsaved[classId] = Registers.with(this.unsaved[classId], register);
  }

  /** The range that holds the register at a point where it is taken. */
  private rangeAt(register: RegisterId, point: Point): number {
    const { ranges, all } = this.pieces;
    const signatures = this.signaturesOf(register);
    for (let signed = point; ; signed &= signed - 1) {
      const range = signatures[signed];
      const covers = range < ranges.count && ranges.from[range] <= point && point < ranges.to[range];
      if (covers && all[ranges.owner[range]].register === register) return range;
    }
  }

  private signaturesOf(register: RegisterId): Int32Array {
    const pointCount = this.input.problem.instructionCount * 2;
    const kept = this.signatures[register];
    if (kept !== undefined && kept.length >= pointCount) return kept;
    return (this.signatures[register] = new Int32Array(Math.max(pointCount, 2 * (kept?.length ?? FIRST_ROOM))));
  }
}

/** Signs at ever rounder points, as a Fenwick tree would. Clearing the low bits of any point in the range leads to one. */
function sign(signatures: Int32Array, from: Point, to: Point, signature: number): void {
  for (let point = from; point < to; point += point & -point || to) signatures[point] = signature;
}

function setRegister(piece: Piece, register: RegisterId): void {
  const { affinities } = piece;
  piece.register = register;
  for (let affinity = affinities; affinity !== undefined; affinity = affinity.next) {
    const { twin } = affinity;
    if (twin !== undefined) twin.wanted = register;
  }
}
