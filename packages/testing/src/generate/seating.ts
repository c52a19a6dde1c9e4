import { InstructionTrait, type Machine, NONE, type RegisterId, Role } from '@placement/contracts';
import type { DraftEdge, DraftInstruction, DraftOperand, DraftPart, DraftValue } from '../draft.js';

export const MEMORY = -1;

/** A place for each operand of one instruction, as an allocator might give it: the proof that a solution exists. */
export class Seating {
  readonly places = new Map<DraftOperand, RegisterId>();

  constructor(
    private readonly machine: Machine,
    private readonly instruction: DraftInstruction,
  ) {}

  get memoryOperands(): number {
    return [...this.places].filter(([operand, place]) => place === MEMORY && operand.tiedTo === undefined).length;
  }

  isClobbered(register: RegisterId): boolean {
    return this.instruction.clobbers.some((clobber) => this.machine.overlaps(register, clobber));
  }

  destroys(register: RegisterId, value: DraftValue): boolean {
    const isCall = (this.instruction.traits & InstructionTrait.Call) !== 0;
    return (isCall && this.machine.registers[register].savedSize < value.size) || this.isClobbered(register);
  }

  /** Uses must be seated before defs. */
  isFree(register: RegisterId, value: DraftValue, role: Role, edge?: DraftEdge): boolean {
    if (role === Role.LateUse && this.destroys(register, value)) return false;
    for (const [other, place] of this.places) {
      if (!this.machine.overlaps(register, place)) continue;
      const isSameRead = role < Role.Def && place === register && other.value === value;
      const isOtherEdge = edge !== undefined && other.edge !== undefined && other.edge !== edge;
      if (!isSameRead && !isOtherEdge && !(role === Role.Def && other.role === Role.Use)) return false;
    }
    return true;
  }
}

/** Each part of an allocatable register, with the register that it is. */
export function partsOf(machine: Machine, whole: RegisterId): (DraftPart & { register: RegisterId })[] {
  const { classId: wholeClass, unitOffsets } = machine.registers[whole];
  return machine.classes[wholeClass].sharers
    .flatMap((classId) =>
      unitOffsets.map((offset) => ({ classId, offset, register: machine.part(wholeClass, classId, offset).of(whole) })),
    )
    .filter(({ register }) => register !== NONE);
}
