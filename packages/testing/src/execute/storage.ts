import { isRegister, NONE, slotAt } from '@placement/contracts';
import type { Allocation, Location, Machine, RegisterId } from '@placement/contracts';
import { between } from '@placement/contracts/internal';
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

const survivors = new WeakMap<Machine, Uint8Array>();

/** By unit: how many of its bytes the description's own list of callee-saved registers covers. */
function survivorsOfCalls(machine: Machine): Uint8Array {
  const known = survivors.get(machine);
  if (known !== undefined) return known;
  const kept = new Uint8Array(machine.registers.length);
  for (const { register, size } of machine.data.classes.flatMap(({ calleeSaved }) => calleeSaved)) {
    for (const address of addressesOf(machine, machine.registerNamed(register)).slice(0, size)) {
      const unit = Math.floor(address / MOST_BYTES);
      kept[unit] = Math.max(kept[unit], (address % MOST_BYTES) + 1);
    }
  }
  survivors.set(machine, kept);
  return kept;
}

/** The bytes of a location, and the units or the slot that they lie in. */
interface Extent {
  readonly addresses: readonly number[];
  readonly stores: readonly number[];
}

/** The units and then the slots of a run, byte by byte. */
export class Storage {
  /** Each is `TRASH`, or a cell's number and a byte of that. */
  private readonly bytes: Int32Array;
  private readonly cells: Cell[] = [{ content: GARBAGE, collection: NONE, width: 0 }];
  /** By store: no byte from this one on holds anything. */
  private readonly ends: Uint8Array;
  /** The slots backwards, and then the registers. */
  private readonly extents: (Extent | undefined)[];
  private readonly touchedUnits: number[] = [];
  private readonly carried = new Int32Array(MOST_BYTES);

  constructor(
    private readonly machine: Machine,
    private readonly allocation: Allocation,
  ) {
    const stores = machine.registers.length + allocation.slotCount;
    this.bytes = new Int32Array(stores * MOST_BYTES);
    this.ends = new Uint8Array(stores);
    this.extents = new Array<Extent | undefined>(stores + 1);
  }

  /** It destroys the whole of each unit, as a write to `eax` does to `rax`. */
  trash(location: Location): void {
    for (const store of this.extentOf(location).stores) this.trashFrom(store, 0);
  }

  /** Changes only these bytes. */
  write(location: Location, cell: Cell, from = 0, to = cell.width): void {
    const { addresses } = this.extentOf(location);
    const first = (this.cells.push(cell) - 1) * MOST_BYTES;
    for (let byte = from; byte < to; byte++) this.store(addresses[byte], first + byte);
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
    const { bytes, carried } = this;
    const source = this.extentOf(from).addresses;
    const target = this.extentOf(to).addresses;
    for (let byte = 0; byte < size; byte++) carried[byte] = bytes[source[byte]];
    this.trash(to);
    for (let byte = 0; byte < size; byte++) this.store(target[byte], carried[byte]);
  }

  call(): void {
    const kept = survivorsOfCalls(this.machine);
    for (const unit of this.touchedUnits) this.trashFrom(unit, kept[unit]);
  }

  private store(address: number, contents: number): void {
    const store = Math.floor(address / MOST_BYTES);
    this.bytes[address] = contents;
    this.ends[store] = Math.max(this.ends[store], (address % MOST_BYTES) + 1);
  }

  private trashFrom(store: number, byte: number): void {
    const { bytes, ends } = this;
    while (ends[store] > byte) bytes[store * MOST_BYTES + --ends[store]] = TRASH;
  }

  private cellIn(location: Location, from: number, to: number): Cell {
    const { addresses } = this.extentOf(location);
    const id = Math.floor(this.bytes[addresses[from]] / MOST_BYTES);
    for (let byte = from; byte < to; byte++) {
      if (this.bytes[addresses[byte]] !== id * MOST_BYTES + byte) return this.cells[TRASH];
    }
    return this.cells[id];
  }

  private extentOf(location: Location): Extent {
    return (this.extents[location + this.allocation.slotCount + 1] ??= this.findExtent(location));
  }

  /** Slots that are one frame object are one store. */
  private findExtent(location: Location): Extent {
    const { machine } = this;
    if (isRegister(location)) {
      const { units } = machine.registers[location];
      this.touchedUnits.push(...units);
      return { addresses: addressesOf(machine, location), stores: units };
    }
    const objects = this.allocation.columns.slotFrameObject;
    const slot = slotAt(location);
    const store = machine.registers.length + (objects[slot] === NONE ? slot : objects.indexOf(objects[slot]));
    return { addresses: between(store * MOST_BYTES, (store + 1) * MOST_BYTES), stores: [store] };
  }
}
