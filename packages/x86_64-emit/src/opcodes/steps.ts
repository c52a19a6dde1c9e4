/** Adding 1 or -1, in a byte less than `add` takes. They leave the carry flag alone, and set the others as it does. */
import { family, Flags, Meaning } from '@placement/machine-ir';
import { anywhere, changed, input, SETS_FLAGS, sized, tied } from './forms.js';

const stemOf = (step: 1 | -1): string => (step === 1 ? 'inc#' : 'dec#');
const digitOf = (step: 1 | -1): number => (step === 1 ? 0 : 1);

/** It takes the arguments of `add`, of which the last must be the step. */
export const STEP = family((step: 1 | -1) =>
  sized(`${stemOf(step)} {0}`, `r/m = size FEw /${digitOf(step)}`, (w) => [tied(w), anywhere(w), input(w)], {
    meaning: Meaning.Add,
    flags: Flags.Written,
  }),
);
export const STEP_IN_MEMORY = family((step: 1 | -1) =>
  sized(`${stemOf(step)} {0}`, `m = size FEw /${digitOf(step)}`, (width) => [changed(width)], SETS_FLAGS),
);
