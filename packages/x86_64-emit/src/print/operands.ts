import { type Allocation, isSlot, type Location, NONE, type RegisterId, slotAt } from '@placement/contracts';
import { withOffset } from '@placement/lowering';
import type { Argument, Memory, OperandNames } from '../code.js';
import { REGISTERS, XMM0 } from '../machine.js';
import type { Width } from '../operations.js';
import type { Frame } from './frame.js';

function narrowNameOf(name: string, width: Width): string {
  if (width === 8) return name;
  if (/\d/.test(name)) return name + { 1: 'b', 2: 'w', 4: 'd' }[width];
  const word = name.slice(1);
  return { 1: `${word.replace('x', '')}l`, 2: word, 4: `e${word}` }[width];
}

function namesAt(width: Width): string[] {
  return REGISTERS.map((name, register) => `%${register < XMM0 ? narrowNameOf(name, width) : name}`);
}

const REGISTER_NAMES: Readonly<Record<Width, readonly string[]>> = {
  1: namesAt(1),
  2: namesAt(2),
  4: namesAt(4),
  8: namesAt(8),
};

const INDIRECT = REGISTER_NAMES[8].map((name) => `(${name})`);

/** Spells locations, and the arguments of the instruction in hand, in AT&T syntax. */
export class Operands implements OperandNames {
  readonly outgoingSize: number;
  readonly outgoingAlign: number;
  private readonly locations: Int32Array;
  /** By slot, once it has been spelt. */
  private readonly slotNames: (string | undefined)[];
  private first = 0;
  /** Set while a def is printed into a register that the Allocation doesn't list for it. */
  private only: RegisterId = NONE;

  constructor(
    allocation: Allocation,
    private readonly frame: Frame,
  ) {
    this.locations = allocation.columns.operandLocation;
    this.slotNames = new Array<string | undefined>(allocation.slotCount);
    this.outgoingSize = frame.outgoingSize;
    this.outgoingAlign = frame.outgoingAlign;
  }

  startAt(firstOperand: number): void {
    this.first = firstOperand;
    this.only = NONE;
  }

  standFor(register: RegisterId): void {
    this.only = register;
  }

  locationAt(position: number): Location {
    return this.only === NONE ? this.locations[this.first + position] : this.only;
  }

  nameOf(location: Location, width: Width = 8): string {
    return isSlot(location) ? this.nameOfSlot(location) : REGISTER_NAMES[width][location];
  }

  private nameOfSlot(slot: Location): string {
    return (this.slotNames[slotAt(slot)] ??= `${this.frame.offsetOfSlot(slot)}(${this.frame.base})`);
  }

  at(position: number, width: Width = 8): string {
    return this.nameOf(this.locationAt(position), width);
  }

  argument(argument: Argument, position: number, width: Width = 8): string {
    if (typeof argument === 'number') return this.at(position, width);
    return argument.kind === 'immediate' ? `$${argument.value}` : this.memory(argument, position);
  }

  private memory(memory: Memory, position: number): string {
    if (memory.base === NONE || memory.index !== NONE) return this.anyMemory(memory, position);
    const indirect = INDIRECT[this.locationAt(position)];
    return memory.offset === 0 ? indirect : memory.offset + indirect;
  }

  private anyMemory({ base, object, label, index, scale, offset }: Memory, position: number): string {
    if (label !== '') return `${withOffset(label, offset)}(%rip)`;
    let start = '';
    if (base !== NONE) {
      start = this.at(position++);
    } else if (object !== NONE) {
      start = this.frame.baseOf(object);
      offset += this.frame.offsetOfObject(object);
    }
    const displacement = offset === 0 ? '' : offset;
    return index === NONE ? `${displacement}(${start})` : `${displacement}(${start},${this.at(position)},${scale})`;
  }
}
