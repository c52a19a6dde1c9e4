import { doubled, isRegister, type Location, type Machine, newIntegers, NONE } from '@placement/contracts';
import type { RegisterId, ValueId } from '@placement/contracts';

/** What `waiting` has for a move that is made. */
const DONE = -1;
const LIKELY_KEYS = 128;

/**
 * Which of a parallel move's moves wait for which. It works on units: those of a register, or a slot as its own one. A
 * move whose two ends overlap waits for itself.
 */
export class MoveGraph {
  count = 0;
  // By move.
  readonly values: ValueId[] = [];
  readonly sources: Location[] = [];
  readonly destinations: Location[] = [];
  /** How many units of its destination still have to be read. */
  private readonly waiting: number[] = [];
  /** By unit's key: the move after the pending one that writes it, or 0; and how many read it. */
  private writer = newIntegers(LIKELY_KEYS);
  private readers = newIntegers(LIKELY_KEYS);
  private readonly ready: number[] = [];
  /** The moves with a register at an end, once they are asked for. Thousands of others may go from slot to slot. */
  private inRegisters: number[] | undefined = undefined;

  private readonly hasOverlap: boolean;

  constructor(private readonly machine: Machine) {
    this.hasOverlap = machine.hasOverlap;
  }

  add(value: ValueId, from: Location, to: Location): void {
    this.makeRoomFor(from);
    this.makeRoomFor(to);
    const { writer } = this;
    const width = this.widthOf(to);
    // Only values that are equal share a place, so one move serves them all.
    for (let unit = 0; unit < width; unit++) if (writer[this.keyOf(to, unit)] !== 0) return;
    const move = this.count++;
    for (let unit = 0; unit < width; unit++) writer[this.keyOf(to, unit)] = move + 1;
    for (let unit = this.widthOf(from) - 1; unit >= 0; unit--) this.readers[this.keyOf(from, unit)]++;
    this.values[move] = value;
    this.sources[move] = from;
    this.destinations[move] = to;
    this.waiting[move] = 0;
  }

  /** Follows the last `add`. */
  start(): void {
    const { waiting } = this;
    this.inRegisters = undefined;
    for (let move = this.count - 1; move >= 0; move--) {
      const to = this.destinations[move];
      for (let unit = this.widthOf(to) - 1; unit >= 0; unit--) {
        if (this.readers[this.keyOf(to, unit)] > 0) waiting[move]++;
      }
      if (waiting[move] === 0) this.ready.push(move);
    }
  }

  /** A move that can be made now, or `NONE`. */
  takeReady(): number {
    return this.ready.pop() ?? NONE;
  }

  finish(move: number): void {
    const to = this.destinations[move];
    for (let unit = this.widthOf(to) - 1; unit >= 0; unit--) this.writer[this.keyOf(to, unit)] = 0;
    this.waiting[move] = DONE;
    this.release(this.sources[move]);
  }

  /** No move may write the new source. */
  changeSource(move: number, source: Location): void {
    this.release(this.sources[move]);
    this.makeRoomFor(source);
    this.sources[move] = source;
    if (isRegister(source)) this.inRegisters?.push(move);
    for (let unit = this.widthOf(source) - 1; unit >= 0; unit--) this.readers[this.keyOf(source, unit)]++;
  }

  isPending(move: number): boolean {
    return this.waiting[move] !== DONE;
  }

  /** Whether some move waits until this one has read its source. */
  holdsUpAnother(move: number): boolean {
    if (!this.isPending(move)) return false;
    const from = this.sources[move];
    for (let unit = this.widthOf(from) - 1; unit >= 0; unit--) {
      if (this.writer[this.keyOf(from, unit)] !== 0) return true;
    }
    return false;
  }

  /** Whether it is the very source of a pending move. */
  isRead(register: RegisterId): boolean {
    return this.some((move) => this.isPending(move) && this.sources[move] === register);
  }

  /** Whether it is the very destination of a move that is made. */
  isFilled(register: RegisterId): boolean {
    return this.some((move) => !this.isPending(move) && this.destinations[move] === register);
  }

  /** Whether it overlaps a destination, or a source other than itself. */
  displaces(register: RegisterId): boolean {
    const { sources, destinations } = this;
    const overlaps = (location: Location): boolean => isRegister(location) && this.machine.overlaps(register, location);
    return this.some((move) => overlaps(destinations[move]) || (sources[move] !== register && overlaps(sources[move])));
  }

  private some(holds: (move: number) => boolean): boolean {
    const { sources, destinations } = this;
    this.inRegisters ??= Array.from({ length: this.count }, (_, move) => move).filter(
      (move) => isRegister(sources[move]) || isRegister(destinations[move]),
    );
    return this.inRegisters.some(holds);
  }

  private release(source: Location): void {
    for (let unit = this.widthOf(source) - 1; unit >= 0; unit--) {
      const key = this.keyOf(source, unit);
      const move = this.writer[key] - 1;
      if (--this.readers[key] === 0 && move !== NONE && --this.waiting[move] === 0) this.ready.push(move);
    }
  }

  private widthOf(location: Location): number {
    return this.hasOverlap && isRegister(location) ? this.machine.registers[location].units.length : 1;
  }

  /** Registers' units take the even keys, and `NOWHERE` and the slots the odd ones. */
  private keyOf(location: Location, unit: number): number {
    if (!isRegister(location)) return -1 - location * 2;
    return (this.hasOverlap ? this.machine.registers[location].units[unit] : location) * 2;
  }

  /** A register's units have no higher ids than its own. */
  private makeRoomFor(location: Location): void {
    const key = isRegister(location) ? location * 2 : -1 - location * 2;
    while (this.writer.length <= key) {
      this.writer = doubled(this.writer);
      this.readers = doubled(this.readers);
    }
  }
}
