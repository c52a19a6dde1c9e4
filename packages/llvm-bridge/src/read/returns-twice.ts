import { NONE, type Problem, type ValueId } from '@placement/contracts';
import { computeLiveness } from '@placement/liveness';
import { newAccess, newStep, type Step, type Value } from './plan.js';

/**
 * When `setjmp` returns again, each value must be as it was at the call. Its own slot may since have gone to another, or
 * have been overwritten by a later def. So it waits in a memory-bound value that only this call writes:
 *
 *     %kept = COPY %v;  CALL @setjmp;  %v = COPY %kept
 *
 * `problem` is that of `steps`, and `callees` has a symbol for each such call in the IR. Adds to `values`.
 */
export function keepAcrossSecondReturns(
  problem: Problem,
  steps: readonly Step[][],
  values: Value[],
  callees: readonly string[],
): Step[][] {
  const suspects = callsAmong(steps.flat(), callees);
  const liveness = computeLiveness(problem);
  const originals = [...values.keys()];
  const keeperOf = (value: ValueId): ValueId => {
    const { name, bank, size } = values[value];
    values[value].maker = undefined;
    const keeper = { name: `${name}_kept_${values.length}`, bank, size, defCount: 1, maker: undefined };
    return values.push({ ...keeper, isMemoryBound: true }) - 1;
  };
  return steps.map((stretch, block) =>
    stretch.flatMap((step, position) => {
      if (!suspects.has(step)) return step;
      const live = originals.filter((value) => liveness.crosses(value, problem.firstInstruction(block) + position));
      const keepers = live.map(keeperOf);
      return [
        ...live.map((value, at) => copy(keepers[at], value)),
        step,
        ...live.map((value, at) => copy(value, keepers[at])),
      ];
    }),
  );
}

/** If some are not found by name, llc calls them through a register, and any such call may be one. */
function callsAmong(steps: readonly Step[], callees: readonly string[]): Set<Step> {
  const calls = steps.filter(({ mask }) => mask !== '');
  const named = calls.filter((call) => callees.includes(calleeOf(call) ?? ''));
  const unnamed = named.length < callees.length ? calls.filter((call) => calleeOf(call) === undefined) : [];
  return new Set([...named, ...unnamed]);
}

function calleeOf({ instructions: [{ operands }] }: Step): string | undefined {
  return operands.flatMap((one) => (typeof one === 'string' && /@.*/.exec(one)?.[0]) || []).at(0);
}

function copy(to: ValueId, from: ValueId): Step {
  return newStep('copy', [newAccess(NONE, to), newAccess(from, NONE)]);
}
