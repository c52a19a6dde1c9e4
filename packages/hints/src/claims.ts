import { type AllocatorInput, HintKind, NONE, type RegisterId, Registers, type ValueId } from '@placement/contracts';
import { newIntegers } from '@placement/contracts';
import type { RegisterSet } from '@placement/contracts';
import { RegisterMatrix } from '@placement/interference';
import type { Occupancy } from './occupancy.js';

/** Anti-hints: the ranges over which values that are still to be placed would like a register left free. */
export class Claims {
  private readonly matrix: RegisterMatrix;
  private readonly claimed: Int32Array;

  constructor({ problem, liveness, hints }: AllocatorInput, { pools }: Occupancy) {
    this.matrix = new RegisterMatrix(problem, liveness);
    this.claimed = newIntegers(problem.valueCount).fill(NONE);
    for (let value = 0; value < problem.valueCount; value++) {
      for (let hint = hints.firstHint(value); hint < hints.endHint(value); hint++) {
        const register = hints.targetOf(hint);
        if (hints.kindOf(hint) === HintKind.Claim && Registers.has(pools[value], register)) this.stake(value, register);
      }
    }
  }

  /** A value has one claim at most, and claims on one register never overlap: the first stands. */
  stake(value: ValueId, register: RegisterId): void {
    if (this.claimed[value] !== NONE || !this.matrix.isFree(register, value)) return;
    this.claimed[value] = register;
    this.matrix.assign(register, value);
  }

  withdraw(value: ValueId): void {
    if (this.claimed[value] === NONE) return;
    this.matrix.release(this.claimed[value], value);
    this.claimed[value] = NONE;
  }

  /** Those of these registers that no value has claimed over this one's range. */
  unclaimed(registers: RegisterSet, value: ValueId): RegisterSet {
    return this.matrix.freeAmong(registers, value);
  }
}
