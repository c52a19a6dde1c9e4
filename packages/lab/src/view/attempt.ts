import { allocate, type Allocated } from '@placement/allocate';
import { AllocationError, type AllocatorInput, type Hinter, type Machine } from '@placement/contracts';
import { type Placement, PlacementBuilder, type Problem } from '@placement/contracts';
import { between } from '@placement/contracts/internal';
import { computeHints } from '@placement/hints';
import { leaveSsa } from '@placement/leave-ssa';
import { computeLiveness } from '@placement/liveness';
import type { Contestant } from '../compare/compare.js';
import { guard, type Strategy } from '../guard.js';
import type { Transcript } from './transcript.js';

/** One allocation, as far as it got. */
export interface Attempt {
  readonly name: string;
  readonly keepsSsa: boolean;
  readonly given: Problem;
  /** For the whole values, before any split. */
  readonly input: AllocatorInput;
  /** By value as given: the one that stands for it in `input`. */
  readonly standsFor: readonly number[];
  readonly placement?: Placement;
  readonly allocated?: Allocated;
  readonly error?: AllocationError;
  /** In place of a Placement and an Allocation. */
  readonly transcript?: Transcript;
}

/** A failure before the allocator's turn leaves nothing to draw, and is thrown. */
export function attempt(machine: Machine, problem: Problem, contestant: Contestant): Attempt {
  const { name } = contestant;
  const { allocator, weights, split } = guard(contestant);
  const keepsSsa = allocator.wantsSsa === true;
  const inputs: AllocatorInput[] = [];
  let recall: (() => Placement) | undefined;
  let isPlaced = false;

  const hints: Hinter = (input) => {
    const found = computeHints(input);
    inputs.push({ ...input, hints: found });
    return found;
  };
  const watched: Strategy = {
    weights,
    allocator: {
      ...allocator,
      place(input) {
        const placement = allocator.place(input);
        if (split === undefined) recall = () => placement;
        return placement;
      },
    },
    split: split && {
      name: split.name,
      cut(input) {
        const cuts = split.cut(input);
        recall = () => input.place(cuts);
        return cuts;
      },
    },
  };
  try {
    const allocated = allocate(machine, problem, {
      ...watched,
      hints,
      observe: (phase) => (isPlaced ||= phase === 'slots'),
    });
    const standsFor = [...allocated.mergedInto];
    return { name, keepsSsa, given: problem, input: inputs[0], standsFor, placement: allocated.placement, allocated };
  } catch (error) {
    if (!(error instanceof AllocationError) || inputs.length === 0) throw error;
    const standsFor = keepsSsa
      ? between(0, problem.valueCount)
      : [...leaveSsa(problem, computeLiveness(problem)).mergedInto];
    return {
      name,
      keepsSsa,
      given: problem,
      input: inputs[0],
      standsFor,
      placement: isPlaced ? recall?.() : undefined,
      error,
    };
  }
}

/** The analyses that the page shows come from an allocation that places nothing. */
export function attemptOfTranscript(machine: Machine, problem: Problem, transcript: Transcript): Attempt {
  const { name } = transcript;
  const allocator = { name, place: (input: AllocatorInput) => new PlacementBuilder(input.problem).build() };
  const { input, standsFor } = attempt(machine, problem, { name, allocator });
  return { name, keepsSsa: false, given: problem, input, standsFor, transcript };
}
