export { checkPlacement, placementAsGiven } from './check-placement.js';
export { compare, type CompareOptions, type Comparison, type Contestant, type Subject } from './compare/compare.js';
export type { FunctionResults, Measured, Refused } from './compare/compare.js';
export { countExecuted, type Executed, type RunCounts, withMeasuredFrequencies } from './compare/executed.js';
export { type Score, score } from './compare/score.js';
export { shrinkMachine } from './compare/shrink-machine.js';
export {
  type Difference,
  geometricMean,
  type Measure,
  MEASURES,
  type Ratios,
  type Standing,
  summarise,
  type Summary,
} from './compare/summarise.js';
export { fuzz, type FuzzOptions } from './fuzz.js';
export { guard, type Strategy } from './guard.js';
export { listAllocation } from './list-allocation.js';
export type { Transcript } from './view/transcript.js';
export { type View, view } from './view/view.js';
