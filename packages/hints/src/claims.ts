import { type AllocatorInput, HintKind, NONE, type RegisterId, Registers, type ValueId } from '@placement/contracts';
import { newIntegers } from '@placement/contracts';
import type { RegisterSet } from '@placement/contracts';
import { RegisterMatrix } from '@placement/interference';
import type { Occupancy } from './occupancy.js';

/** Anti-hints: the ranges over which values that are still to be placed would like a register left free. */
export class Claims {
  private readonly matrix: RegisterMatrix;
  private readonly claimed: Int32Array;
  private count = 0;

  constructor({ machine, problem, liveness, hints }: AllocatorInput, { pools }: Occupancy) {
    this.matrix = new RegisterMatrix(problem, liveness, machine);
    this.claimed = newIntegers(problem.valueCount).fill(NONE);
    const { valueHintStart, hintKind, hintTarget } = hints.columns;
    for (let hint = 0, value = 0; hint < hintKind.length; hint++) {
      if (hintKind[hint] !== HintKind.Claim) continue;
      while (valueHintStart[value + 1] <= hint) value++;
      if (Registers.has(pools[value], hintTarget[hint])) this.stake(value, hintTarget[hint]);
    }
  }

  /** Or `NONE`. */
  claimOf(value: ValueId): RegisterId {
    return this.claimed[value];
  }

  /** A value has one claim at most, and claims never overlap: the first stands. Says whether this one does. */
  stake(value: ValueId, register: RegisterId): boolean {
    if (this.claimed[value] !== NONE || !this.matrix.isFree(register, value)) return false;
    this.claimed[value] = register;
    this.count++;
    this.matrix.assign(register, value);
    return true;
  }

  withdraw(value: ValueId): void {
    if (this.claimed[value] === NONE) return;
    this.matrix.release(this.claimed[value], value);
    this.claimed[value] = NONE;
    this.count--;
  }

  /** Those of these registers that no value has claimed over this one's range. */
  unclaimed(registers: RegisterSet, value: ValueId): RegisterSet {
    return this.count === 0 ? registers : this.matrix.freeAmong(registers, value);
  }
}
