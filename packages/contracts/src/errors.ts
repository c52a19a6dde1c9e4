import type { InstructionId } from './ids.js';

/** Data doesn't meet its contract's schema. */
export class ContractError extends Error {
  override readonly name = 'ContractError';
}

/** Why there is no Allocation. `rejected` blames an allocator or a later phase, and the others the Problem. */
export type AllocationFailure =
  'invalid-problem' | 'undefined-value' | 'unsatisfiable' | 'unspillable' | 'unsplittable' | 'rejected';

/** The part of a Problem that an `AllocationError` needs to say where the fault is. */
export interface Described {
  readonly name: string;
  describeInstruction(instruction: InstructionId): string;
}

/** A function can't be allocated, or the verifier has rejected the result. */
export class AllocationError extends Error {
  override readonly name = 'AllocationError';
  readonly functionName: string;

  constructor(
    readonly kind: AllocationFailure,
    problem: Described,
    /** Where the fault is, if it is at one instruction. */
    readonly instruction: InstructionId | undefined,
    /** The message without the function and the instruction. */
    readonly reason: string,
  ) {
    const place = instruction === undefined ? '' : `, ${problem.describeInstruction(instruction)}`;
    super(`function \`${problem.name}\`${place}: ${reason}`);
    this.functionName = problem.name;
  }
}
