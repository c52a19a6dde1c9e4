import { type AllocatorInput, type ClassId, firstAbove, NONE, type Point } from '@placement/contracts';
import { type RegisterId, Registers, type RegisterSet, newIntegers } from '@placement/contracts';
import { RegisterTimeline } from '@placement/interference';
import type { Piece, Pieces } from './piece.js';

const UNSIGNED = 0;

/** Which piece holds which register, and where. */
export class RegisterFile {
  private readonly timelines: (RegisterTimeline | undefined)[] = [];
  private readonly unsaved: RegisterSet[] = [];
  /** By register and point: one more than the id of the piece that has signed there. */
  private readonly signatures: (Int32Array | undefined)[];
  private readonly tenantCounts: number[];
  private visit = 0;

  constructor(
    private readonly input: AllocatorInput,
    private readonly pieces: Pieces,
  ) {
    const { classes, registers } = input.machine;
    for (const { calleeSaved } of classes) {
      this.timelines.push(undefined);
      this.unsaved.push(calleeSaved);
    }
    this.signatures = new Array<Int32Array | undefined>(registers.length).fill(undefined);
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
    const { froms, tos } = this.pieces;
    const timeline = this.timelineOf(piece.bundle.classId);
    let free = piece.allowed;
    for (let range = piece.firstRange; range < piece.endRange && !Registers.isEmpty(free); range++) {
      free = timeline.freeAmong(free, froms[range], tos[range]);
    }
    return free;
  }

  /** The pieces in the way, or nothing if there are more than `most` or one weighs as much as `limit`. */
  conflicts(register: RegisterId, piece: Piece, most: number, limit: number): Piece[] | undefined {
    const { froms, tos, all } = this.pieces;
    const timeline = this.timelineOf(piece.bundle.classId);
    const signatures = this.signaturesOf(register);
    const found: Piece[] = [];
    this.visit++;
    for (let range = piece.firstRange; range < piece.endRange; range++) {
      for (let point = timeline.firstTaken(register, froms[range], tos[range]); point !== NONE;) {
        while (signatures[point] === UNSIGNED) point &= point - 1;
        const tenant = all[signatures[point] - 1];
        if (tenant.visit !== this.visit && (tenant.weight >= limit || found.push(tenant) > most)) return undefined;
        tenant.visit = this.visit;
        const end = tos[firstAbove(tos, tenant.firstRange, tenant.endRange, point)];
        point = timeline.firstTaken(register, end, tos[range]);
      }
    }
    return found;
  }

  assign(piece: Piece, register: RegisterId): void {
    const { froms, tos } = this.pieces;
    const { classId } = piece.bundle;
    const timeline = this.timelineOf(classId);
    const signatures = this.signaturesOf(register);
    for (let range = piece.firstRange; range < piece.endRange; range++) {
      timeline.take(register, froms[range], tos[range]);
      sign(signatures, froms[range], tos[range], piece.id + 1);
    }
    setRegister(piece, register);
    this.tenantCounts[register]++;
    this.unsaved[classId] = Registers.without(this.unsaved[classId], register);
  }

  release(piece: Piece): void {
    const { register } = piece;
    if (register === NONE) return;
    const { froms, tos } = this.pieces;
    const { classId } = piece.bundle;
    const timeline = this.timelineOf(classId);
    const signatures = this.signaturesOf(register);
    for (let range = piece.firstRange; range < piece.endRange; range++) {
      timeline.release(register, froms[range], tos[range]);
      sign(signatures, froms[range], tos[range], UNSIGNED);
    }
    setRegister(piece, NONE);
    if (--this.tenantCounts[register] > 0 || this.input.machine.registers[register].savedSize === 0) return;
    this.unsaved[classId] = Registers.with(this.unsaved[classId], register);
  }

  private signaturesOf(register: RegisterId): Int32Array {
    return (this.signatures[register] ??= newIntegers(this.input.problem.instructionCount * 2));
  }
}

/** Signs at ever rounder points, as a Fenwick tree would. Clearing the low bits of any point in the range leads to one. */
function sign(signatures: Int32Array, from: Point, to: Point, signature: number): void {
  for (let point = from; point < to; point += point & -point || to) signatures[point] = signature;
}

function setRegister(piece: Piece, register: RegisterId): void {
  const { affinities } = piece;
  piece.register = register;
  for (let index = 0; index < affinities.length; index++) {
    const { twin } = affinities[index];
    if (twin !== undefined) twin.wanted = register;
  }
}
