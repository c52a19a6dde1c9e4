import {
  type Allocation,
  type InstructionId,
  isSlot,
  type Location,
  NONE,
  type RegisterId,
} from '@placement/contracts';
import { slotAt } from '@placement/contracts';
import { type Argument, Base, type Frame, Kind, type Line, memory, memoryAtRegister } from '@placement/machine-ir';
import { type Opcode, register } from '@placement/machine-ir';

/** A debug build may have 100,000 slots, each of which serves a few lines in a row. */
const MOST_KEPT_SLOTS = 4096;

/** Puts registers and frame offsets in place of a selected line's operands and frame objects. */
export class Resolver {
  private readonly locations: Int32Array;
  private readonly slots: (Argument | undefined)[];

  constructor(
    allocation: Allocation,
    private readonly frame: Frame,
    private readonly stackPointer: RegisterId,
  ) {
    this.locations = allocation.columns.operandLocation;
    this.slots = new Array<Argument | undefined>(Math.min(allocation.slotCount, MOST_KEPT_SLOTS));
  }

  argumentAt(location: Location): Argument {
    if (!isSlot(location)) return register(location);
    const slot = slotAt(location);
    const offset = this.frame.slotOffsets[slot];
    const kept = this.slots[slot % MOST_KEPT_SLOTS];
    return kept?.offset === offset
      ? kept
      : (this.slots[slot % MOST_KEPT_SLOTS] = memoryAtRegister(this.frame.base, offset));
  }

  /** `first` is the instruction's first operand. A branch is given its `destination`. */
  resolve(line: Line, opcode: Opcode, origin: InstructionId, first: number, destination?: Argument): Line {
    const args = line.args.slice();
    for (let index = 0; index < args.length; index++) {
      const argument = args[index];
      if (argument.kind === Kind.Operand) args[index] = this.argumentAt(this.locations[first + argument.id]);
      else if (argument.kind === Kind.Memory) args[index] = this.resolveMemory(argument, first);
      else if (argument.kind === Kind.Label && destination !== undefined) args[index] = destination;
    }
    const resolved = line.restated(opcode, args);
    resolved.origin = origin;
    return resolved;
  }

  /** A line of a rematerialisable def, whose one operand is now in this register. */
  repeat(line: Line, to: RegisterId): Line {
    const args = line.args.slice();
    for (let index = 0; index < args.length; index++) {
      const argument = args[index];
      if (argument.kind === Kind.Operand) args[index] = register(to);
      else if (argument.kind === Kind.Memory) args[index] = this.located(argument, to, NONE);
    }
    return line.restated(line.opcode, args);
  }

  private resolveMemory(argument: Argument, first: number): Argument {
    const base = argument.base === Base.Value ? this.locations[first + argument.id] : NONE;
    return this.located(argument, base, argument.index === NONE ? NONE : this.locations[first + argument.index]);
  }

  private located(argument: Argument, valueRegister: RegisterId, index: RegisterId): Argument {
    const { base, id, offset, mode, symbol } = argument;
    if (base === Base.Value) return memory(Base.Register, valueRegister, offset, index, mode, symbol);
    if (base === Base.Outgoing) return memory(Base.Register, this.stackPointer, offset, index, mode);
    if (base !== Base.FrameObject) return index === NONE ? argument : memory(base, id, offset, index, mode, symbol);
    return memory(Base.Register, this.frame.base, this.frame.objectOffsets[id] + offset, index, mode);
  }
}
