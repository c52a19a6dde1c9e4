import { type ClassId, isRegister, type Location, NONE, NOWHERE, type OperandId } from '@placement/contracts';
import { type EdgeId, type Machine, type Part, type RegisterId, Registers, type ValueId } from '@placement/contracts';

/** What a location holds at a point: a value that is read, a def's own mark, or this. */
export const EMPTY = NONE;

/** Two defs never share, so each has a mark that is no value's id. */
export function markOfDef(def: OperandId): number {
  return -2 - def;
}

/** The choice of a location in memory, before it is known which. */
export const MEMORY: Location = -2;

export const NO_MEMBERS: readonly Need[] = [];

/**
 * One location that an instruction needs: for a use, for a def, or for a def and the use that it is tied to. A group has
 * one too, for the register that it fills, and that decides its members'.
 */
export class Need {
  use: OperandId = NONE;
  def: OperandId = NONE;
  classId: ClassId = 0;
  /** The value that is read, and where from. */
  used: ValueId = NONE;
  source: Location = NOWHERE;
  /** The value that is written, and where it must end. */
  defined: ValueId = NONE;
  home: Location = NOWHERE;
  /** What the location holds at the instruction's two points. */
  early = EMPTY;
  late = EMPTY;
  registers = Registers.none;
  /** Its only choice, where its constraint names one. */
  fixed: RegisterId = NONE;
  allowsMemory = false;
  /** A `state` operand in memory doesn't count towards the instruction's limit. */
  isState = false;
  /** Where memory costs no edit. */
  prefersMemory = false;
  /** For a def that is defined on one edge alone. */
  edge: EdgeId = NONE;
  /** For a group; and for each of those, where in the group's register it lies. */
  members = NO_MEMBERS;
  part: Part | undefined = undefined;
  /** How many choices it has. */
  slack = 0;

  // The search's state.
  chosen: Location = NOWHERE;
  untried = Registers.none;
  isMemoryUntried = false;
  /** A bit for each bank whose choices have a share in this need's failures. */
  blame = 0;

  /** The operand whose constraint it has. */
  get governor(): OperandId {
    return this.use === NONE ? this.def : this.use;
  }

  get isInRegister(): boolean {
    return isRegister(this.chosen);
  }

  registerCount(machine: Machine): number {
    const { allocatable, order } = machine.classes[this.classId];
    // Counting a wide set is slow.
    return this.registers === allocatable ? order.length : Registers.count(this.registers);
  }

  /** A member's register, when its group fills this one. */
  partOf(whole: RegisterId): RegisterId {
    return this.part?.of(whole) ?? NONE;
  }
}
