import { type ClassId, Constraint, type InstructionId, InstructionTrait, latePoint } from '@placement/contracts';
import { newIntegers, NONE, type RegisterId, Role, type UnitId, ValueTrait } from '@placement/contracts';
import type { Context } from '../context.js';
import type { Residents } from './residents.js';

/** What an instruction keeps for itself, and so denies to the values that live through it. */
export class Reserved {
  /** Those of the latest `survey`. */
  private readonly units: UnitId[] = [];
  private readonly listedAt: Int32Array;

  constructor(
    private readonly context: Context,
    private readonly residents: Residents,
  ) {
    this.listedAt = newIntegers(context.input.machine.registers.length).fill(NONE);
  }

  /** Evicts those that no register would carry through a call or a safepoint. */
  evictDoomed(at: InstructionId): void {
    const { machine, problem } = this.context.input;
    const { residents } = this;
    const isCall = problem.instructionIs(at, InstructionTrait.Call);
    const mapsOnlySlots =
      problem.instructionIs(at, InstructionTrait.Safepoint) &&
      !problem.instructionIs(at, InstructionTrait.MapsRegisters);
    for (let index = residents.stays.length - 1; index >= 0; index--) {
      const { value } = residents.stays[index];
      const { id, allocatable } = machine.classes[problem.classOf(value)];
      const isDoomed =
        (mapsOnlySlots && problem.valueIs(value, ValueTrait.Reference)) ||
        (isCall && machine.clobberedByCall(id, problem.sizeOf(value)) === allocatable);
      if (isDoomed && !residents.isHeld(value, latePoint(at))) residents.evict(index, latePoint(at));
    }
  }

  survey(at: InstructionId): void {
    const { problem } = this.context.input;
    const isPlain = problem.clobberCount(at) === 0 && !problem.instructionIs(at, InstructionTrait.Call);
    this.units.length = 0;
    for (let index = 0; index < problem.clobberCount(at); index++) this.list(problem.clobberOf(at, index), at);
    for (let operand = problem.firstOperand(at); operand < problem.endOperand(at); operand++) {
      const register = problem.fixedRegisterOf(at, operand);
      if (register === NONE) continue;
      // An input that lives on may stay in the register that it is fixed to.
      const isInput = problem.roleOf(operand) <= Role.LateUse && problem.constraintOf(operand) === Constraint.Fixed;
      if (!(isPlain && isInput && this.residents.stayOf(problem.valueOf(operand)))) this.list(register, at);
    }
  }

  /** The units of a class's pool that are left at the surveyed instruction. */
  roomThrough(at: InstructionId, classId: ClassId): number {
    const { input, room } = this.context;
    const { units } = room.pools[classId];
    let left = units.size;
    for (let index = 0; index < this.units.length; index++) if (units.has(this.units[index])) left--;
    return input.problem.instructionIs(at, InstructionTrait.Call) ? Math.min(left, room.overCalls[classId]) : left;
  }

  private list(register: RegisterId, at: InstructionId): void {
    for (const unit of this.context.input.machine.registers[register].units) {
      if (this.listedAt[unit] !== at) this.units.push(unit);
      this.listedAt[unit] = at;
    }
  }
}
