import type { AllocatorInput, Cut, Placement, SplitMethod, WeigherInput } from '@placement/contracts';
import { validateCuts, validateHints, validatePlacement, validateWeights } from '@placement/contracts';
import { computeHints } from '@placement/hints';
import { admissionMasks } from '@placement/interference';
import { loopWeights } from '@placement/loop-weights';
import { grantScratchRegisters } from '@placement/scratch-pass';
import { divideValues } from '@placement/splitting';
import type { AllocateOptions } from './options.js';
import { complete, type Steps } from './steps.js';
import { withUnspillablePlaced } from './unspillable.js';

/** Adds all that an allocator is given. */
export function* analyse(
  { machine, problem, liveness }: WeigherInput,
  options: AllocateOptions,
): Steps<AllocatorInput> {
  const { weights: weigh = loopWeights, hints: hint = computeHints, noteFallback } = options;
  const weights = weigh({ machine, problem, liveness });
  validateWeights(problem, weights);
  yield 'weights';
  const masks = admissionMasks(machine, problem, liveness);
  yield 'masks';
  const hints = hint({ machine, problem, liveness, weights, masks });
  validateHints(machine, problem, hints);
  yield 'hints';
  return {
    machine,
    problem,
    liveness,
    weights,
    masks,
    hints,
    usualWeights: weigh === loopWeights ? weights : undefined,
    noteFallback,
  };
}

export function* place(input: AllocatorInput, { allocator }: AllocateOptions): Steps<Placement> {
  const answer = allocator.place(input);
  validatePlacement(input.machine, input.problem, answer);
  const placed = input.machine.hasUnspillable ? withUnspillablePlaced(input, answer) : answer;
  yield 'allocator';
  const granted = allocator.leavesScratch ? grantScratchRegisters(input, placed) : placed;
  yield 'scratch-pass';
  return granted;
}

/** The allocator sees each piece as a value of its own, so it need know nothing of splitting. */
export function placeInPieces(input: AllocatorInput, method: SplitMethod, options: AllocateOptions): Placement {
  const { observe } = options;
  let whole: Placement | undefined;
  const placeWith = (cuts: readonly Cut[]): Placement => {
    validateCuts(input.problem, cuts);
    if (cuts.length === 0) return (whole ??= complete(place(input, options), observe));
    const { problem, problemWithCopies, liveness, rejoin } = divideValues(input.problem, input.liveness, cuts);
    observe?.('split');
    const pieces = complete(
      analyse({ machine: input.machine, problem: problemWithCopies, liveness }, options),
      observe,
    );
    // The allocator can't weigh the copies for itself, since it isn't shown them.
    const usualWeights = pieces.usualWeights ?? loopWeights(pieces);
    return rejoin(complete(place({ ...pieces, problem, usualWeights }, options), observe));
  };
  return placeWith(method.cut({ ...input, place: placeWith }));
}
