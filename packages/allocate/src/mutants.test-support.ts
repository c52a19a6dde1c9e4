import { AllocationError, Placement } from '@placement/contracts';
import { rewrite } from '@placement/rewrite';
import { judgeAllocation, Random, randomMachine, randomProblem } from '@placement/testing';
import { verifyAllocation, verifyPlacement } from '@placement/verifier';
import { allocationMutations } from './allocation-mutations.test-support.js';
import { allocators } from './cases.test-support.js';
import { putTogether, takeApart } from './editable-allocation.test-support.js';
import { allocate } from './index.js';
import { placementMutations } from './placement-mutations.test-support.js';
import { allocationMutationsOverUnits, placementMutationsOverUnits } from './register-file-mutations.test-support.js';

export const plainKinds = Object.keys({ ...placementMutations, ...allocationMutations });
export const kindsOverUnits = Object.keys({ ...placementMutationsOverUnits, ...allocationMutationsOverUnits });

/** Any other error is a crash, which is no rejection. */
function fails(kind, run) {
  try {
    run();
    return false;
  } catch (error) {
    if (error instanceof AllocationError && error.kind === kind) return true;
    throw error;
  }
}

/** `fault` is the executor's verdict, and `isRejected` the verifier's. */
function verdicts(machine, problem, allocation) {
  return {
    fault: judgeAllocation(machine, problem, allocation, { paths: machine.hasOverlap ? 3 : 6 }),
    isRejected: fails('rejected', () => verifyAllocation(machine, problem, allocation)),
  };
}

/** A spoilt Placement is wrong if the code that it leads to is. Then each net must reject it, without the other. */
function judgePlacement(machine, given, allocated, spoil) {
  const { problem, liveness, weights } = allocated;
  const { columns } = allocated.placement;
  const copy = { ...columns, segmentPlace: columns.segmentPlace.slice(), valueSlot: columns.valueSlot.slice() };
  spoil(copy);
  const placement = new Placement(copy);
  const { fault, isRejected } = verdicts(machine, given, rewrite({ machine, problem, liveness, weights, placement }));
  return { fault, isRejected: isRejected && fails('rejected', () => verifyPlacement(machine, problem, placement)) };
}

/** Allocates a random Problem, and spoils the result in a few ways of each kind. One `unspoilt` is the control. */
export function mutantsOf(seed, features = []) {
  const random = new Random(seed, 'mutants');
  const machine = randomMachine(seed, { features });
  const problem = randomProblem(machine, seed, { features });
  const allocated = allocate(machine, problem, { allocator: random.pick(Object.values(allocators))(seed) });
  const judgeParts = (spoil) => {
    const parts = takeApart(problem, allocated.allocation);
    spoil(parts);
    return verdicts(machine, problem, putTogether(machine, problem, parts));
  };
  const mutantsBy = (mutations, subject, judge) =>
    Object.entries(mutations).flatMap(([kind, waysToSpoil]) =>
      random
        .sample(waysToSpoil(subject), features.length > 0 ? 4 : 2)
        .map((spoil) => ({ kind, seed, ...judge(spoil) })),
    );
  const among = (plain, overUnits) => (features.length > 0 ? { ...plain, ...overUnits } : plain);
  return [
    { kind: 'unspoilt', seed, ...judgeParts(() => undefined) },
    ...mutantsBy(
      among(allocationMutations, allocationMutationsOverUnits),
      { machine, problem, allocation: allocated.allocation },
      judgeParts,
    ),
    ...mutantsBy(among(placementMutations, placementMutationsOverUnits), { machine, ...allocated }, (spoil) =>
      judgePlacement(machine, problem, allocated, spoil),
    ),
  ];
}
