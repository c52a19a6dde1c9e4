import { type Problem, ValueTrait } from '@placement/contracts';
import { computeLiveness } from '@placement/liveness';
import type { Step } from './plan.js';

/** When `setjmp` returns again, a slot that was shared holds something else. So what lives across it gets its own. */
export function bindAcrossSecondReturns(
  problem: Problem,
  steps: readonly Step[],
  callees: ReadonlySet<string>,
): Problem {
  const calls = steps.flatMap(({ mask }, at) => (mask === '' ? [] : [at]));
  const calleeOf = (at: number): string | undefined =>
    steps[at].instructions[0].operands
      .flatMap((one) => (typeof one === 'string' && /[@&].*/.exec(one)?.[0]) || [])
      .at(0);
  const suspects = calls.filter((at) => callees.has(calleeOf(at) ?? '') || calleeOf(at) === undefined);
  const liveness = computeLiveness(problem);
  const valueTraits = problem.columns.valueTraits.map((traits, value) =>
    (suspects.length > 0 ? suspects : calls).some((at) => liveness.crosses(value, at))
      ? ValueTrait.MemoryBound
      : traits,
  );
  return problem.with({ valueTraits });
}
