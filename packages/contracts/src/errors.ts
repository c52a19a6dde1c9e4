import type { InstructionId } from './ids.js';

/** Data doesn't meet its contract's schema. */
export class ContractError extends Error {
  override readonly name = 'ContractError';
}

export type AllocationFailure =
  'invalid-problem' | 'undefined-value' | 'unsatisfiable' | 'unspillable' | 'unsplittable' | 'rejected';

interface Described {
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
    readonly instruction: InstructionId | undefined,
    readonly reason: string,
  ) {
    const place = instruction === undefined ? '' : `, ${problem.describeInstruction(instruction)}`;
    super(`function \`${problem.name}\`${place}: ${reason}`);
    this.functionName = problem.name;
  }
}
