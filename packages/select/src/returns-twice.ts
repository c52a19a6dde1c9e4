import { type InstructionId, type Problem, ValueTrait } from '@placement/contracts';
import { computeLiveness } from '@placement/liveness';

/**
 * A value that only `longjmp`'s return reads looks dead on the path of the first return, where its slot would be given
 * to another. So each value that is live across such a call gets a slot of its own throughout.
 */
export function bindToMemoryAcross(problem: Problem, calls: readonly InstructionId[]): Problem {
  if (calls.length === 0) return problem;
  const liveness = computeLiveness(problem);
  const valueTraits = problem.columns.valueTraits.map((traits, value) =>
    // An allocator may give a slot even to a value that it could rematerialise.
    calls.some((call) => liveness.crosses(value, call))
      ? (traits & ~ValueTrait.Rematerialisable) | ValueTrait.MemoryBound
      : traits,
  );
  return problem.with({ valueTraits });
}
