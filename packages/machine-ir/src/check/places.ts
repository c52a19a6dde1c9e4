import { Constraint, isSlot, type Location, NONE, type RegisterId, slotAt } from '@placement/contracts';
import { areSame, type Argument, Base, Kind, memory, memoryAtRegister, register, Stepping } from '../argument.js';
import type { Frame } from '../finished-function.js';
import type { Line } from '../line.js';
import { Meaning, type Parameter } from '../opcode.js';
import type { CheckSubject } from './subject.js';

/** Where the Allocation and the frame put what a selected line names. */
export class Places {
  /** The first operand of the instruction in hand. */
  first = 0;
  /** While a def is repeated: the register that stands for its one operand. */
  repeatedInto: RegisterId = NONE;
  private readonly locations: Int32Array;
  private readonly frame: Frame;
  private readonly stackPointer: RegisterId;

  constructor({ allocation, finished, instructionSet }: CheckSubject) {
    this.locations = allocation.columns.operandLocation;
    this.frame = finished.frame;
    this.stackPointer = instructionSet.stackPointer;
  }

  argumentAt(location: Location): Argument {
    if (!isSlot(location)) return register(location);
    return memoryAtRegister(this.frame.base, this.frame.slotOffsets[slotAt(location)]);
  }

  resolve(argument: Argument): Argument {
    if (argument.kind === Kind.Operand) return this.argumentAt(this.locationAt(argument.id));
    if (argument.kind !== Kind.Memory || (argument.base < Base.Value && argument.index === NONE)) return argument;
    const { base, id, offset, mode, symbol } = argument;
    const index = argument.index === NONE ? NONE : this.locationAt(argument.index);
    if (base === Base.FrameObject) {
      return memory(Base.Register, this.frame.base, this.frame.objectOffsets[id] + offset, index, mode, symbol);
    }
    if (base < Base.Value) return memory(base, id, offset, index, mode, symbol);
    const start = base === Base.Value ? this.locationAt(id) : this.stackPointer;
    return memory(Base.Register, start, offset, index, mode, symbol);
  }

  /** Whether the finished arguments are the selected ones. A branch's label, its last, is left out by the count. */
  match(selected: readonly Argument[], finished: readonly Argument[], count = selected.length): boolean {
    if (selected.length !== finished.length) return false;
    for (let index = 0; index < count; index++) {
      const argument = selected[index];
      const actual = finished[index];
      if (argument.kind === Kind.Operand) {
        if (!this.isAt(actual, this.locationAt(argument.id))) return false;
      } else if (!areSame(this.resolve(argument), actual)) return false;
    }
    return true;
  }

  /** Whether the line is just this edit. */
  isMove({ opcode, args }: Line, to: Location, from: Location, size: number): boolean {
    if (opcode.meaning !== Meaning.Move || !this.isAt(args[0], to) || !this.isAt(args[1], from)) return false;
    return carries(opcode.parameters[0], to, size) && carries(opcode.parameters[1], from, size);
  }

  isAt(argument: Argument, location: Location): boolean {
    if (!isSlot(location)) return argument.kind === Kind.Register && argument.id === location;
    return (
      argument.kind === Kind.Memory &&
      argument.base === Base.Register &&
      argument.id === this.frame.base &&
      argument.offset === this.frame.slotOffsets[slotAt(location)] &&
      argument.index === NONE &&
      argument.stepping === Stepping.Never &&
      argument.symbol === ''
    );
  }

  private locationAt(position: number): Location {
    return this.repeatedInto === NONE ? this.locations[this.first + position] : this.repeatedInto;
  }
}

/** A spelling may leave out an argument that is tied or fixed, and then the processor takes no other for it. */
export function keepsConstraints({ opcode: { parameters }, args }: Line): boolean {
  for (let index = 0; index < args.length; index++) {
    const { constraint, detail } = parameters[index];
    if (constraint === Constraint.Tied && !areSame(args[index], args[detail])) return false;
    if (constraint === Constraint.Fixed && args[index].kind === Kind.Register && args[index].id !== detail)
      return false;
  }
  return true;
}

/** A register may be copied whole, but a slot has no room to spare. */
function carries({ view }: Parameter, location: Location, size: number): boolean {
  return isSlot(location) ? view.size === size : view.size >= size;
}
