import { isRegister, NONE, slotAt } from '@placement/contracts';
import type { Allocation, Location, Machine, RegisterId } from '@placement/contracts';
import { GARBAGE } from './trace.js';

/** What one execution of a def writes. */
export interface Cell {
  readonly content: number;
  /** For a reference, how many collections had run when it was last right. Else `NONE`. */
  readonly collection: number;
  /** The bytes of the whole value. */
  readonly width: number;
}

const MOST_BYTES = 64;
const TRASH = 0;

const addresses = new WeakMap<Machine, number[][]>();

/** For each byte of the register, a number that tells its unit and its place in that. Aliases have some in common. */
export function addressesOf(machine: Machine, register: RegisterId): readonly number[] {
  let known = addresses.get(machine);
  if (known === undefined) addresses.set(machine, (known = []));
  const { classId, units, unitOffsets } = machine.registers[register];
  return (known[register] ??= Array.from({ length: machine.classes[classId].size }, (_, byte) => {
    const index = unitOffsets.findLastIndex((offset) => offset <= byte);
    return units[index] * MOST_BYTES + byte - unitOffsets[index];
  }));
}

const survivors = new WeakMap<Machine, Set<number>>();

/** The addresses that the description's own list of callee-saved registers covers. */
function survivorsOfCalls(machine: Machine): Set<number> {
  let known = survivors.get(machine);
  if (known !== undefined) return known;
  const saved = machine.data.classes.flatMap(({ calleeSaved }) => calleeSaved);
  known = new Set(
    saved.flatMap(({ register, size }) => addressesOf(machine, machine.registerNamed(register)).slice(0, size)),
  );
  survivors.set(machine, known);
  return known;
}

/** The units and the slots of a run, byte by byte. */
export class Storage {
  /** For each unit and slot that has been written, its bytes: each is `TRASH`, or a cell's number and a byte of that. */
  private readonly stores = new Map<number, number[]>();
  private readonly cells: Cell[] = [{ content: GARBAGE, collection: NONE, width: 0 }];

  constructor(
    private readonly machine: Machine,
    private readonly allocation: Allocation,
  ) {}

  /** It destroys the whole of each unit, as a write to `eax` does to `rax`. */
  trash(location: Location): void {
    if (!isRegister(location)) this.stores.delete(this.storeOfSlot(location));
    else for (const unit of this.machine.registers[location].units) this.stores.delete(unit);
  }

  /** Changes only these bytes. */
  write(location: Location, cell: Cell, from = 0, to = cell.width): void {
    const first = (this.cells.push(cell) - 1) * MOST_BYTES;
    for (let byte = from; byte < to; byte++) this.setByte(location, byte, first + byte);
  }

  /** The contents that these bytes all have, each in its own place, or else garbage. */
  read(location: Location, from: number, to: number): number {
    return this.cellIn(location, from, to).content;
  }

  /** The cell that the location holds the whole of, or else one of garbage. */
  wholeCellIn(location: Location): Cell {
    return this.cellIn(location, 0, this.cellIn(location, 0, 1).width);
  }

  /** Carries the low bytes alone. */
  move(from: Location, to: Location, size: number): void {
    const bytes: number[] = [];
    for (let byte = 0; byte < size; byte++) bytes.push(this.byteAt(from, byte));
    this.trash(to);
    for (let byte = 0; byte < size; byte++) this.setByte(to, byte, bytes[byte]);
  }

  call(): void {
    const kept = survivorsOfCalls(this.machine);
    for (const [unit, bytes] of this.stores) {
      for (let byte = 0; unit >= 0 && byte < bytes.length; byte++) {
        if (!kept.has(unit * MOST_BYTES + byte)) bytes[byte] = TRASH;
      }
    }
  }

  private cellIn(location: Location, from: number, to: number): Cell {
    const id = Math.floor(this.byteAt(location, from) / MOST_BYTES);
    for (let byte = from; byte < to; byte++)
      if (this.byteAt(location, byte) !== id * MOST_BYTES + byte) return this.cells[TRASH];
    return this.cells[id];
  }

  /** Negative, unlike a unit. Slots that are one frame object are one store. */
  private storeOfSlot(location: Location): number {
    const objects = this.allocation.columns.slotFrameObject;
    const slot = slotAt(location);
    return ~(objects[slot] === NONE ? slot : objects.indexOf(objects[slot]));
  }

  private addressOf(location: Location, byte: number): number | undefined {
    return isRegister(location)
      ? addressesOf(this.machine, location)[byte]
      : this.storeOfSlot(location) * MOST_BYTES + byte;
  }

  private byteAt(location: Location, byte: number): number {
    const address = this.addressOf(location, byte);
    return address === undefined ? TRASH : (this.stores.get(address >> 6)?.[address & 63] ?? TRASH);
  }

  private setByte(location: Location, byte: number, contents: number): void {
    const address = this.addressOf(location, byte);
    if (address === undefined) return;
    let bytes = this.stores.get(address >> 6);
    if (bytes === undefined) this.stores.set(address >> 6, (bytes = []));
    bytes[address & 63] = contents;
  }
}
