import { isRegister, PlacementBuilder, placeOutsideRegisters, Registers } from '@placement/contracts';
import type { AllocatorInput, RegisterId, RegisterSet, RegisterSetColumn, ValueId } from '@placement/contracts';
import { RegisterMatrix, Saves } from '@placement/interference';

/** Which value holds which register, for an allocator that gives each value one home out of its pool. */
export class Occupancy {
  readonly homes: PlacementBuilder;
  /** The registers that each value may take. Empty for one that is never live. */
  readonly pools: RegisterSetColumn;
  readonly saves: Saves;
  private readonly matrix: RegisterMatrix;

  constructor(private readonly input: AllocatorInput) {
    const { machine, problem, liveness, masks } = input;
    this.homes = new PlacementBuilder(problem);
    this.pools = Registers.column(problem.valueCount, machine);
    for (let value = 0; value < problem.valueCount; value++) {
      if (liveness.isEverLive(value)) this.pools[value] = masks.poolOf(value);
    }
    this.matrix = new RegisterMatrix(problem, liveness, machine);
    this.saves = new Saves(machine);
  }

  isFree(register: RegisterId, value: ValueId): boolean {
    return this.matrix.isFree(register, value);
  }

  /** Those of these registers that are in the value's pool, and free wherever it is live. */
  freeAmong(registers: RegisterSet, value: ValueId): RegisterSet {
    const pool = this.pools[value];
    return this.matrix.freeAmong(registers === pool ? pool : Registers.intersect(registers, pool), value);
  }

  assign(value: ValueId, register: RegisterId): void {
    this.homes.setHome(value, register);
    this.matrix.assign(register, value);
    this.saves.count(register, 1);
  }

  release(value: ValueId): void {
    const register = this.homes.homeOf(value);
    if (!isRegister(register)) return;
    this.homes.setHome(value, placeOutsideRegisters(this.input.problem, value));
    this.matrix.release(register, value);
    this.saves.count(register, -1);
  }
}
