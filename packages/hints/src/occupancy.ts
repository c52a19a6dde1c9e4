import { isRegister, PlacementBuilder, placeOutsideRegisters, Registers, newIntegers } from '@placement/contracts';
import type {
  AllocatorInput,
  ClassId,
  RegisterId,
  RegisterSet,
  RegisterSetColumn,
  ValueId,
} from '@placement/contracts';
import { RegisterMatrix } from '@placement/interference';

/** Which value holds which register, for an allocator that gives each value one home out of its pool. */
export class Occupancy {
  readonly homes: PlacementBuilder;
  /** The registers that each value may take. Empty for one that is never live. */
  readonly pools: RegisterSetColumn;
  private readonly matrix: RegisterMatrix;
  private readonly tenantCounts: Int32Array;
  private readonly unsaved: RegisterSetColumn;

  constructor(private readonly input: AllocatorInput) {
    const { machine, problem, liveness, masks } = input;
    this.homes = new PlacementBuilder(problem);
    this.pools = Registers.column(problem.valueCount);
    for (let value = 0; value < problem.valueCount; value++) {
      if (liveness.isEverLive(value)) this.pools[value] = masks.poolOf(value);
    }
    this.matrix = new RegisterMatrix(problem, liveness);
    this.tenantCounts = newIntegers(machine.registers.length);
    this.unsaved = Registers.column(machine.classes.length);
    for (const { id, calleeSaved } of machine.classes) this.unsaved[id] = calleeSaved;
  }

  /** The callee-saved registers that hold nothing, and so would cost a save. */
  unsavedOf(classId: ClassId): RegisterSet {
    return this.unsaved[classId];
  }

  /** Those of these registers that are in the value's pool, and free wherever it is live. */
  freeAmong(registers: RegisterSet, value: ValueId): RegisterSet {
    return this.matrix.freeAmong(Registers.intersect(registers, this.pools[value]), value);
  }

  assign(value: ValueId, register: RegisterId): void {
    const classId = this.input.problem.classOf(value);
    this.homes.setHome(value, register);
    this.matrix.assign(register, value);
    this.tenantCounts[register]++;
    this.unsaved[classId] = Registers.without(this.unsaved[classId], register);
  }

  release(value: ValueId): void {
    const { machine, problem } = this.input;
    const register = this.homes.homeOf(value);
    if (!isRegister(register)) return;
    const classId = problem.classOf(value);
    this.homes.setHome(value, placeOutsideRegisters(problem, value));
    this.matrix.release(register, value);
    if (--this.tenantCounts[register] === 0 && machine.registers[register].savedSize > 0) {
      this.unsaved[classId] = Registers.with(this.unsaved[classId], register);
    }
  }
}
