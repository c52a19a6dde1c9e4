import { type ClassId, type InstructionId, isRegister, type Location, NONE, NOWHERE } from '@placement/contracts';
import { Registers, type RegisterSetColumn, type ValueId } from '@placement/contracts';
import type { EditList } from './edit-list.js';
import type { FrameSlots } from './frame-slots.js';
import type { RewriteInput } from './input.js';
import type { Occupancy } from './occupancy.js';
import type { SpareRegisters } from './spare-registers.js';

/** Which registers, beside the moves' own, must keep their contents. */
export enum Keep {
  LiveBefore,
  LiveAcross,
}

/**
 * Turns moves that happen at once into edits in a row. A move is ready when nothing still has to read its destination.
 * Once none is ready the rest are cycles, and parking one source opens each. A move with a register at neither end goes
 * through a free one, or else through one that is saved and restored around it.
 */
export class ParallelMove {
  private readonly values: ValueId[] = [];
  private readonly sources: Location[] = [];
  /** `NOWHERE` once the move is done. */
  private readonly destinations: Location[] = [];
  private count = 0;
  /** By location key: the pending move that writes it, and how many read it. */
  private readonly writer: number[] = [];
  private readonly readers: number[] = [];
  private readonly ready: number[] = [];
  /** By class: the registers that the moves mention. */
  private readonly mentioned: RegisterSetColumn;
  private keep = Keep.LiveBefore;
  private instruction: InstructionId = 0;

  constructor(
    private readonly input: RewriteInput,
    private readonly occupancy: Occupancy,
    private readonly spares: SpareRegisters,
    private readonly slots: FrameSlots,
  ) {
    this.mentioned = Registers.column(input.machine.classes.length);
  }

  /** A move to where the value is already makes no edit, but keeps its register from being used as a carrier. */
  add(value: ValueId, from: Location, to: Location): void {
    this.mention(value, from);
    this.mention(value, to);
    if (from === to || to === NOWHERE) return;
    const key = this.keyOf(to);
    // Only values that are equal share a place, so one move serves them all.
    if (this.writer[key] !== NONE) return;
    this.writer[key] = this.count;
    this.readers[this.keyOf(from)]++;
    this.values[this.count] = value;
    this.sources[this.count] = from;
    this.destinations[this.count++] = to;
  }

  emit(edits: EditList, keep: Keep, instruction: InstructionId): void {
    this.keep = keep;
    this.instruction = instruction;
    if (this.count > 0) this.emitAll(edits);
    for (let classId = 0; classId < this.mentioned.length; classId++) this.mentioned[classId] = Registers.none;
  }

  private emitAll(edits: EditList): void {
    for (let move = this.count - 1; move >= 0; move--) {
      if (this.readers[this.keyOf(this.destinations[move])] === 0) this.ready.push(move);
    }
    this.emitReady(edits);
    for (let move = 0; move < this.count; move++) if (this.destinations[move] !== NOWHERE) this.emitCycle(edits, move);
    this.count = 0;
  }

  private emitReady(edits: EditList): void {
    for (let move = this.ready.pop(); move !== undefined; move = this.ready.pop()) {
      this.transfer(edits, this.values[move], this.sources[move], this.destinations[move]);
      this.writer[this.keyOf(this.destinations[move])] = NONE;
      this.destinations[move] = NOWHERE;
      this.release(this.sources[move]);
    }
  }

  private release(source: Location): void {
    const key = this.keyOf(source);
    if (--this.readers[key] === 0 && this.writer[key] !== NONE) this.ready.push(this.writer[key]);
  }

  private emitCycle(edits: EditList, move: number): void {
    const value = this.values[move];
    const classId = this.input.problem.classOf(value);
    const mentioned = this.mentioned[classId];
    const register = this.freeRegister(classId);
    const parking = register === NONE ? this.slots.takeTemporary(classId) : register;
    this.transfer(edits, value, this.sources[move], parking);
    this.release(this.sources[move]);
    this.sources[move] = parking;
    this.readers[this.keyOf(parking)]++;
    this.mention(value, parking);
    this.emitReady(edits);
    this.mentioned[classId] = mentioned;
    if (register === NONE) this.slots.returnTemporary(classId, parking);
  }

  private transfer(edits: EditList, value: ValueId, from: Location, to: Location): void {
    if (isRegister(from) || isRegister(to)) return this.edit(edits, value, from, to);
    const classId = this.input.problem.classOf(value);
    const free = this.freeRegister(classId);
    const carrier = free === NONE ? this.spares.choose(classId, this.input.machine.classes[classId].allocatable) : free;
    const refuge = free === NONE ? this.slots.takeTemporary(classId) : NOWHERE;
    if (free === NONE) this.edit(edits, this.slots.widestValue(classId), carrier, refuge);
    this.edit(edits, value, from, carrier);
    this.edit(edits, value, carrier, to);
    if (free !== NONE) return;
    this.edit(edits, this.slots.widestValue(classId), refuge, carrier);
    this.slots.returnTemporary(classId, refuge);
  }

  private edit(edits: EditList, value: ValueId, from: Location, to: Location): void {
    edits.add(value, from, to);
    if (isRegister(to)) this.spares.noteWritten(to);
  }

  private freeRegister(classId: ClassId): Location {
    const { occupancy, instruction } = this;
    const live =
      this.keep === Keep.LiveBefore ? occupancy.before(instruction, classId) : occupancy.across(instruction, classId);
    const taken = Registers.union(live, this.mentioned[classId]);
    return this.spares.choose(classId, Registers.subtract(this.input.machine.classes[classId].allocatable, taken));
  }

  private mention(value: ValueId, location: Location): void {
    if (!isRegister(location)) return;
    const classId = this.input.problem.classOf(value);
    this.mentioned[classId] = Registers.with(this.mentioned[classId], location);
  }

  /** Registers take the even keys, and `NOWHERE` and the slots the odd ones. */
  private keyOf(location: Location): number {
    const key = isRegister(location) ? location * 2 : -1 - location * 2;
    while (this.writer.length <= key) {
      this.writer.push(NONE);
      this.readers.push(0);
    }
    return key;
  }
}
